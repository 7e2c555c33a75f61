"""What is known about single words: WordNet's taxonomy, Wu-Palmer similarity, and the noun behind a word."""
