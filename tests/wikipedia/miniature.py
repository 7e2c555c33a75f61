"""A Wikipedia small enough to count by eye."""

from paraphrase.wikipedia.nwd import Counts

ARTICLES = {
    "One": "[[Joseph Chamberlain]] founded a university in '''Birmingham'''.",
    "Two": "Birmingham remembers Joseph Chamberlain.",
    "Three": "Birmingham is a city.",
    "Four": "Joseph met a chamberlain in Birmingham.",
    "Five": "London is a city.",
    "Six": "Joseph Chamberlain died in London.",
    "Seven": "Zürich is a city.",
    "Eight": "Nothing happens here.",
}
NAMES = "Joseph Chamberlain", "Birmingham"
COUNTS = Counts(a=3, b=4, both=2, articles=8)
