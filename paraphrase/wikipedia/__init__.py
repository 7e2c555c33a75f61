"""How related two names are, from the number of Wikipedia articles that hold them."""

from paraphrase.wikipedia.nwd import Counts
from paraphrase.wikipedia.relating import Wikipedia
from paraphrase.wikipedia.source import BY_NAME, Relatedness, by_name

__all__ = ["BY_NAME", "Counts", "Relatedness", "Wikipedia", "by_name"]
