"""How related two names are, from the number of Wikipedia articles that hold them."""
