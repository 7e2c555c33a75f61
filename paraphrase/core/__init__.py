"""Small values and rules that every part shares. With `api`, all that a face may import."""
