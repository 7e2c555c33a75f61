"""A number in figures or in words: the patterns that find one, and its amount."""

import re
from collections.abc import Iterable

from text_to_num import alpha2digit


def any_of(spellings: Iterable[str]) -> str:
    """A pattern that prefers the longest, and takes a hyphen for a space."""
    longest_first = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    return "(?:" + "|".join(re.escape(spelling).replace(r"\ ", r"[\s-]") for spelling in longest_first) + ")"


_DIGIT = "(?:one|two|three|four|five|six|seven|eight|nine)"
_TENS = "(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)"
_TEENS = "(?:(?:thir|four|fif|six|seven|eigh|nine)teen)"
_LARGE = "(?:hundred|thousand|million|billion|trillion)"
_NTH = "(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth)"

SMALL_WORDS = rf"(?:{_TENS}(?:[\s-]{_DIGIT})?|{_TEENS}|{_DIGIT}|ten|eleven|twelve|zero)\b"
ORDINAL_WORDS = rf"(?:(?:{_TENS}[\s-])?{_NTH}|{_TEENS}th|tenth|eleventh|twelfth|(?:twen|thir|for|fif)tieth)\b"
WORDS = (
    rf"(?:{SMALL_WORDS}|a(?=\s{_LARGE}))(?:[\s-]{_LARGE}\b(?:(?:\sand)?[\s-]{SMALL_WORDS})?){{0,6}}"
    rf"(?:\spoint(?:\s(?:{_DIGIT}|zero)\b){{1,6}})?"
)

_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d\d){0,3}(?:,\d{3}){1,4}|(?:\s\d{3}){1,4})(?:\.\d{1,9})?"  # 1,200,000 and 12,00,000
_CONTINENTAL = r"[1-9]\d{0,2}(?:(?:\.\d{3}){2,4}|(?:[.\s]\d{3}){1,4},\d\d?)|\d{1,9},\d\d?"  # 1.200.000 and 3,5
FIGURES = rf"(?:{_GROUPED}|{_CONTINENTAL}|\d{{0,12}}\.\d{{1,9}}|0|[1-9]\d{{0,11}})(?![.,:/]?\d)"


def amount_and_step(numeral: str) -> tuple[float, float] | None:
    """Of whatever FIGURES, WORDS or ORDINAL_WORDS found. None for words that make no one number."""
    if numeral[0].isalpha():
        spelt = re.sub(r"^a\s", "one ", " ".join(numeral.lower().replace("-", " ").split()))
        numeral = alpha2digit(spelt, "en", threshold=0).rstrip("stndrh")
    elif re.fullmatch(_CONTINENTAL, numeral):
        numeral = re.sub(r"[.\s]", "", numeral).replace(",", ".")
    else:
        numeral = re.sub(r"[,\s]", "", numeral)
    if not re.fullmatch(r"\d*\.?\d+", numeral):
        return None
    whole, _, decimals = numeral.partition(".")
    if decimals or len(whole) < 4:
        return float(numeral), 10.0 ** -len(decimals)
    return float(numeral), 10.0 ** (len(whole) - max(2, len(whole.rstrip("0"))))  # 12,000 may stand for 12,340


def whole_number(numeral: str) -> int:
    """Of a day, an hour or a minute: "04", "4th", "four" or "fourth"."""
    found = amount_and_step(numeral if numeral[0].isalpha() else re.sub(r"\D", "", numeral))
    return int(found[0]) if found else 0
