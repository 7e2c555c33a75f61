"""A text's tokens, tags, lemmas, nouns and entities, with character offsets."""
