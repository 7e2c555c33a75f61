"""Each file format, read into rows of text cells."""
