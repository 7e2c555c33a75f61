"""Each file format, read into records of text cells."""
