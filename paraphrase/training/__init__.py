"""One loop for every trainable scorer, and model versions."""
