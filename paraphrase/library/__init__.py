"""The Python face. `paraphrase` exports these functions."""
