"""Each file format, read into records of text cells. Nothing here knows what the cells mean."""
