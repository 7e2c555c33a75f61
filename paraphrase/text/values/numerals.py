"""A number in figures or in words: the patterns that find one, and its amount."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

from text_to_num import alpha2digit


def any_of(spellings: Iterable[str]) -> str:
    """A pattern that prefers the longest, and takes a hyphen for a space."""
    longest_first = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    return "(?:" + "|".join(re.escape(spelling).replace(r"\ ", r"[\s-]") for spelling in longest_first) + ")"


LETTER = r"[^\W\d_\u0e00-\u1dff\u2e80-\U0010ffff]"  # of the scripts that put a space between words
MINUS = r"(?:(?<![^\s(\[=:,~<>ぁ-ん])[-–‒‐‑﹣－]|−)"
# 2 × 10^6, 10⁻⁶, 2^10 and 1.5e-3, after their first figure
POWER = (
    r"(?:(?P<times_ten>\s?[×x*·]\s?10)?(?:\^|\*\*)[({]?(?P<power>[-–−+]?\d\d?)[)}]?"
    r"|(?P<times_ten_raised>\s?[×x*·]\s?10)?(?<!\d{4})(?P<raised>⁻?[⁰¹²³⁴-⁹]{1,2})"
    r"|e(?P<exponent>[-–−+]?\d\d?))(?![.,]?\d)"
)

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

_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d\d){0,3}(?:,\d{3}){1,4}|(?:[\s'’]\d{3}){1,4})(?:\.\d{1,9})?"  # 12,00,000, 1'200
_CONTINENTAL = r"[1-9]\d{0,2}(?:(?:\.\d{3}){2,4}|(?:[.\s]\d{3}){1,4},\d\d?)|\d{1,9},\d\d?"  # 1.200.000 and 3,5
FIGURES = rf"(?:{_GROUPED}|{_CONTINENTAL}|\d{{0,12}}\.\d{{1,9}}|0|[1-9]\d{{0,11}})(?![.,:/]?\d)"


def amount_and_step(numeral: str) -> tuple[Fraction, Fraction] | None:
    """Of whatever FIGURES, WORDS or ORDINAL_WORDS found. None for words that make no one number."""
    if numeral[0].isalpha():
        spelt = re.sub(r"^a\s", "one ", " ".join(numeral.lower().replace("-", " ").split()))
        numeral = alpha2digit(spelt, "en", threshold=0).rstrip("stndrh")
    elif re.fullmatch(_CONTINENTAL, numeral):
        numeral = re.sub(r"[.\s]", "", numeral).replace(",", ".")
    else:
        numeral = re.sub(r"[,\s'’]", "", numeral)
    return of_decimal(numeral) if re.fullmatch(r"\d*\.?\d+", numeral) else None


def of_decimal(numeral: str) -> tuple[Fraction, Fraction]:
    """The amount of "12000" or "4.2", and the place of its last digit that is no trailing zero."""
    whole, _, decimals = numeral.partition(".")
    zeros = len(whole) - len(whole.rstrip("0") or "0")
    return Fraction(numeral), Fraction(10) ** (-len(decimals) if decimals else zeros)


def raised(amount: Fraction, step: Fraction, match: re.Match[str]) -> tuple[Fraction, Fraction]:
    """After whatever POWER found."""
    written = match["power"] or match["raised"] or match["exponent"]
    if not written or not amount:
        return amount, step
    power = int(re.sub("[–−]", "-", unicodedata.normalize("NFKC", written)))
    if match["times_ten"] or match["times_ten_raised"] or match["exponent"]:
        return amount * Fraction(10) ** power, step * Fraction(10) ** power
    return amount**power, amount**power


def whole_number(numeral: str) -> int:
    """Of a day, an hour or a minute: "04", "4th", "four" or "fourth"."""
    found = amount_and_step(numeral if numeral[0].isalpha() else re.sub(r"\D", "", numeral))
    return int(found[0]) if found else 0
