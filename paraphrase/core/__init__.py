"""Small values and rules that every part shares. With `services`, all that a face may import."""
