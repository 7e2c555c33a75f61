"""Which language a text is in, as an ISO 639 code. In doubt it is English, since any other answer downloads a model."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import regex

from paraphrase.core.pair import Pair
from paraphrase.lexicon.wordnet import NOUN, VERB, load_wordnet
from paraphrase.text.vocabulary import STOP_WORDS

ENGLISH, UNKNOWN = "en", "und"

LONGEST_READ = 2_000  # characters
CACHED_TEXTS, CACHED_WORDS = 4_096, 20_000
LATIN_SHARE = 0.8  # of the letters: a few Korean or Chinese ones are a whole sentence around some Latin names
ENGLISH_SHARE = 0.15  # of the words: with so many from _ONLY_ENGLISH, the detector need not be loaded
KNOWN_SHARE = 0.7  # of the words: with more in WordNet, a text is English whatever the detector says
ODDS = 8  # how many times likelier than English another language must be
LEAST_CHANCE = 0.1  # below this, a text in another script is in none of the languages that are known
SAMPLED_ROWS = 500
FOREIGN_SHARE = 0.1  # of a list's rows

_ONLY_ENGLISH = re.compile(
    r"\b(?:the|and|with|that|this|these|those|from|which|what|when|where|who|why|how|you|your|our|they|their|she|his|it"
    r"|its|are|were|been|has|have|does|did|not|can|could|should|would|must|shall|please|there|about|than|if|my)\b"
)
# Code, addresses and anything with a digit in it are in no language.
_NOT_PROSE = re.compile(r"```.*?```|`[^`\n]*`|(?<!\S)(?:[-@#]\w|[!-~]*?(?:\d|\w[/\\_@.=]\w))[!-~]*", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]+")
_OPENING_NAME = regex.compile(r"\p{Lu}\p{Ll}{4,} \p{Lu}\p{Ll}")  # longer than "Der" in "Der Hund"
# The detector also knows pidgins, dialects and dead languages, which attract short English texts.
_LANGUAGES = """af am ar az be bg bn ca cs cy da de el en es et eu fa fi fr gu he hi hr hu hy id is it ja ka kk km kn ko
    lo lt lv mk ml mn mr my ne nl no pa pl pt ro ru si sk sl sq sr sv sw ta te th tl tr uk ur vi zh"""

_lock = threading.Lock()


@lru_cache(CACHED_TEXTS)
def language(text: str) -> str:
    """A text with no words, such as an emoji or a product's name, counts as English."""
    prose = _prose(text)
    words = _WORD.findall(prose)
    if not _is_latin(words):
        best, chance = next(iter(_chances(prose).items()))
        return best if best != ENGLISH and chance > LEAST_CHANCE else UNKNOWN
    # Past the first word a capital suggests a name, and English text is full of foreign names.
    has_common_word = prose.isupper() or any(word.islower() for word in words[1:])
    uncapitalised = prose[:1].lower() + prose[1:]
    if not has_common_word or len(_ONLY_ENGLISH.findall(uncapitalised)) >= ENGLISH_SHARE * len(words):
        return ENGLISH
    if _are_english(prose, words):
        return ENGLISH
    chances = _chances(prose)
    best = next(iter(chances))
    return best if chances[best] > ODDS * chances[ENGLISH] else ENGLISH


def languages(pair: Pair) -> tuple[str, str]:
    """A text that is too short to tell alone takes the other's language, if that is also its likeliest."""
    a, b = map(language, pair)
    if a != b and ENGLISH in (a, b):
        unclear, other = (pair.a, b) if a == ENGLISH else (pair.b, a)
        if next(iter(_chances(_prose(unclear)))) == other:
            return other, other
    return a, b


def list_language(texts: Sequence[str]) -> str:
    """English, unless a tenth of an even sample of the rows is not. Then the commonest of the other languages."""
    sample = texts[:: max(1, len(texts) // SAMPLED_ROWS)]
    others = Counter(code for code in map(language, sample) if code != ENGLISH)
    return others.most_common(1)[0][0] if others and others.total() >= FOREIGN_SHARE * len(sample) else ENGLISH


def language_name(code: str) -> str:
    """Such as "German" for "de", and "an unknown language" for UNKNOWN."""
    from babel import Locale

    return "an unknown language" if code == UNKNOWN else str(Locale(ENGLISH).languages[code])


def _prose(text: str) -> str:
    return _NOT_PROSE.sub(" ", unicodedata.normalize("NFKC", text[:LONGEST_READ]))


def _is_latin(words: list[str]) -> bool:
    """A Greek letter or two is a symbol, as in "10 mΩ"."""
    letters = "".join(word for word in words if not re.fullmatch(r"[a-zA-Z]?[Α-ω][a-zA-Z]?", word))
    if letters.isascii():
        return True
    return sum("LATIN" in unicodedata.name(letter, "") for letter in letters) >= LATIN_SHARE * len(letters)


def _are_english(prose: str, words: list[str]) -> bool:
    """The detector takes most of a second to load, and a few words such as "cancel subscription" can mislead it."""
    plain = [word.lower() for word in words[1:] if not word.istitle()]
    if not _OPENING_NAME.match(prose):
        plain += [word.lower() for word in words[:1]]
    return sum(map(_is_english, plain)) > KNOWN_SHARE * len(plain)


@lru_cache(CACHED_WORDS)
def _is_english(word: str) -> bool:
    wordnet = load_wordnet()
    lemmas = (wordnet.lemmatise(word, pos, inflected=True) for pos in (NOUN, VERB))
    return word in STOP_WORDS or any(map(wordnet.is_attested, lemmas))


def _chances(prose: str) -> dict[str, float]:
    """The likeliest language first."""
    with _lock:
        detector = _detector()
    return dict(detector.rank(prose))


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    detector.set_languages(_LANGUAGES.split())
    return detector
