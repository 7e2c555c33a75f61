"""The named corpora, public and our own."""
