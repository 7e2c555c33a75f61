"""The Python face. `paraphrase` exports these functions, which import what is slow inside their bodies."""
