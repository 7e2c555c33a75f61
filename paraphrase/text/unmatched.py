"""The words that one text has and the other lacks, as character spans. No model is needed."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from snowballstemmer.english_stemmer import EnglishStemmer

from paraphrase.core.pair import Pair
from paraphrase.lexicon.wordnet import NOUN, VERB, Entry, load_wordnet
from paraphrase.text.tagging import is_known
from paraphrase.text.tokens import Token, tokenise
from paraphrase.text.vocabulary import GLUE, NEGATIONS, NUMBERS, STOP_WORDS, cardinal

Kind = Literal["word", "number", "name", "negation"]

CACHED_STEMS = 20_000

_SAME_AS = {"%": "percent", "&": "and", "'ll": "will", "'d": "would"}


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


class Unmatched(NamedTuple):
    """The unmatched parts of each text, in order. Offsets count code points, as Python does."""

    a: tuple[Span, ...]
    b: tuple[Span, ...]

    @property
    def kinds(self) -> frozenset[Kind]:
        return frozenset(span.kind for span in self.a + self.b)


def unmatched(pair: Pair) -> Unmatched:
    """Case, endings and the spelling of a number do not count. Negations differ when their counts do."""
    a, b = tokenise(pair.a), tokenise(pair.b)
    return Unmatched(_unmatched(a, b), _unmatched(b, a))


def _unmatched(tokens: Sequence[Token], others: Sequence[Token]) -> tuple[Span, ...]:
    matched = {stem(token.lower) for token in others}
    more_negated = _negations(tokens) > _negations(others)
    # Where every word has a capital, as in a headline, a capital does not mark a name.
    capitals_tell = any(token.text.islower() for token in tokens)
    spans = []
    for n, token in enumerate(tokens):
        lower = _SAME_AS.get(token.lower, token.lower)
        if lower in NEGATIONS:
            if more_negated:
                spans.append(Span(token.start, token.end, "negation"))
        elif stem(lower) not in matched and lower not in GLUE and not (token.is_punctuation and lower == token.lower):
            opens = n == 0 or tokens[n - 1].text in '.!?:"“'
            spans.append(Span(token.start, token.end, _kind(token, opens=opens, capitals_tell=capitals_tell)))
    return tuple(spans)


def _negations(tokens: Sequence[Token]) -> int:
    return sum(token.lower in NEGATIONS for token in tokens)


def _kind(token: Token, *, opens: bool, capitals_tell: bool) -> Kind:
    if token.lower in NUMBERS or token.text.lstrip("-−")[:1].isdigit():
        return "number"
    capitalised = capitals_tell and token.text[0].isupper() and token.lower not in STOP_WORDS
    if token.text[0] == "@" or (capitalised and not (opens and _is_common(token))):
        return "name"
    return "word"


def _is_common(token: Token) -> bool:
    """WordNet has rarer words than the tagger, but has names too, so it is asked only about what the tagger lacks."""
    if is_known(token.lower) or is_known(token.text):
        return is_known(token.lower)
    wordnet = load_wordnet()
    return any(Entry(wordnet.lemmatise(token.lower, pos, inflected=False), pos) in wordnet for pos in (NOUN, VERB))


@lru_cache(CACHED_STEMS)
def stem(lower: str) -> str:
    word = _SAME_AS.get(lower, lower).lstrip("#")
    if word[:1].isalpha():
        word = word.replace(".", "")
    return cardinal(word) or NUMBERS.get(word) or str(EnglishStemmer().stemWord(load_wordnet().regular(word)))
