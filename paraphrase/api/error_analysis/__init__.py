"""Find where scorers go wrong on a corpus, a project or a file, and act on it."""
