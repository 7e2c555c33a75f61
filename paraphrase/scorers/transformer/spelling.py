"""The spelling in which a network reads a pair: no difference of spacing is kept, and none of meaning is lost.

One spacing also hides which corpus a pair is from: only PAWS puts a space before its commas.
"""

import re
import unicodedata
from collections.abc import Callable

import regex
from tokenizers import Tokenizer

from paraphrase.core.pair import Pair

MOST_SPELT = 40  # symbols of one text: each costs several tokens, and so many already show a difference

_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\u200b": None, "\ufeff": None, "\xad": None})
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\s+", " "),
        (r"``|''", '"'),
        (r'" ?([^"]*?) ?"', r' "\1" '),
        (r"([(\[])", r" \1"),
        (r"([)\];!?])(?=\w)", r"\1 "),
        (r"\s+", " "),
        (r" (?=[,;:!?%)\]]|\.(?!\d)|'(?:s|re|ve|ll|d|m)\b|n't\b)", ""),
        (r"(?<=[(\[$£€]) ", ""),
        (r"(?<=[,:])(?=[^\W\d])|(?<=\D[,:])(?=\d)|(?<=[a-z]{2}\.)(?=[A-Z][a-z])", " "),
        (r"(?<=[^\W\d]) ?([-/]) ?(?=[^\W\d])", r"\1"),
    )
]


def respace(text: str) -> str:
    text = text.translate(_PLAIN)
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return text.strip()


_OPERATORS = {
    "equals": ["==", "==="],
    "does not equal": ["!=", "!==", "<>", "≠"],
    "is less than": ["<"],
    "is greater than": [">"],
    "is at most": ["<=", "≤"],
    "is at least": [">=", "≥"],
    "and": ["&&"],
    "or": ["||"],
}
_FACES = {"(happy)": [":)", ":-)", ":D", ":-D", "=)", "<3"], "(sad)": [":(", ":-(", ":'(", "=(", "</3"]}
_WORDS = {sign: words for words, signs in (_OPERATORS | _FACES).items() for sign in signs}
_SIGNS = regex.compile(
    r"(?<=[\w)\]] ?)(?:[=!]==?|<>|[<>]=|[≠≤≥]|&&|\|\|)(?= ?[-\w($\"'])"
    r"|(?<=\S )[<>](?= \S)|(?<=\w)[<>](?=\d)"
    r"|(?<!\S)(?::-?[()D]|:'\(|=[()]|</?3)(?=[\s.,!?]|$)|(?<=\p{L}):-?[()]$"
    r"|\p{Extended_Pictographic}(?<![©®™])|[⁰¹²³⁴-⁹⁻]+"
)
_CONTROL = re.compile(r"([\[<])(/?s|pad|unk|mask|PAD|UNK|MASK|CLS|SEP)([\]>])")


def spelt(pair: Pair, is_unknown: Callable[[str], bool]) -> Pair:
    """Emoji, faces and operators become words, and a character that the tokeniser lacks becomes its number.

    Only what the texts do not share is spelt out, since that is where a tokeniser can lose their difference.
    """
    signs = [_SIGNS.findall(text) for text in pair]
    if signs[0] != signs[1]:
        pair = Pair(*(_SIGNS.sub(lambda sign: f" {_in_words(sign[0])} ", text, count=MOST_SPELT) for text in pair))
    a, b = map(respace, pair)
    unknown = sorted(mark for mark in set(a) ^ set(b) if not mark.isascii() and is_unknown(mark))
    numbers = {ord(mark): f" u{ord(mark):x} " for mark in unknown[:MOST_SPELT]}
    return Pair(*(_CONTROL.sub(r"\1 \2 \3", _numbered(text, numbers)) for text in (a, b)))


def unknown_stretches(tokeniser: Tokenizer, text: str) -> list[str]:
    """The parts of a text that are outside the vocabulary."""
    unknown = {tokeniser.token_to_id(token) for token in ("[UNK]", "<unk>")}
    read = tokeniser.encode(text, add_special_tokens=False)
    return [text[start:end] for token, (start, end) in zip(read.ids, read.offsets, strict=True) if token in unknown]


def _in_words(sign: str) -> str:
    if sign in _WORDS:
        return _WORDS[sign]
    if unicodedata.decomposition(sign[0]).startswith("<super>"):
        return f"to the power {unicodedata.normalize('NFKC', sign)}"
    return f"({unicodedata.name(sign, f'symbol {ord(sign):x}').lower()})"


def _numbered(text: str, numbers: dict[int, str]) -> str:
    """Each character once, so that a run of them cannot grow without bound."""
    for code, number in numbers.items():
        text = text.replace(chr(code), number, 1)
    return text
