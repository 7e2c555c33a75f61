"""Real sentences from Simple English Wikipedia, edited by rule so that the answer is known."""

import random
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import pyarrow.parquet as parquet

from paraphrase.core.pair import Pair
from paraphrase.corpora.meanings import Related, Relation
from recipes.mirror import mirrored

Rule = Callable[[str, random.Random], str | None]

_NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)?"
_QUALIFIERS = "only|usually|often|sometimes|mostly|partly|almost|nearly|at least|up to|mainly|probably|allegedly|former"
_CLAUSES = "unless|except|if|because|but|although|while|until|including|such as|which|where|without"
_OPPOSITES = {
    "must": ["may", "should", "can"],
    "may": ["must", "shall", "will"],
    "can": ["must", "cannot"],
    "all": ["some", "most"],
    "some": ["all", "no"],
    "before": ["after", "during"],
    "after": ["before", "until"],
    "or": ["and"],
    "more": ["less"],
    "above": ["below"],
    "with": ["without"],
    "buy": ["use", "sell", "rent"],
    "sold": ["bought", "used", "made"],
}
_SYNONYMS = re.findall(
    r"([\w' ]+)/([\w' ]+),",
    "color/colour,center/centre,organization/organisation,recognized/recognised,defense/defence,labor/labour,"
    "program/programme,traveled/travelled,cannot/can not,do not/don't,does not/doesn't,percent/per cent,"
    "about/approximately,buy/purchase,began/started,often/frequently,because of/due to,before/prior to,"
    "for example/for instance,movie/film,big/large,in order to/to,until/till,mostly/mainly,United States/US,",
)


def _replacing(pattern: str, new: Callable[[re.Match[str], random.Random], str]) -> Rule:
    """A rule that rewrites one match, or gives None if there is none."""

    def rule(text: str, chance: random.Random) -> str | None:
        if not (matches := list(re.finditer(pattern, text))):
            return None
        found = chance.choice(matches)
        return text[: found.start()] + new(found, chance) + text[found.end() :]

    return rule


def _dropping(pattern: str) -> Rule:
    return _replacing(pattern, lambda found, chance: "")


def _any_of(words: Iterable[str]) -> str:
    return rf"\b(?:{'|'.join(words)})\b"


_SPELLINGS = {one: other for pair in _SYNONYMS for one, other in (pair, pair[::-1]) if one not in ("to", "about")}
_SHALL = _replacing(r"\bmust\b(?! have)", lambda found, chance: "shall")
_HARMLESS: list[Rule] = [
    _replacing(_any_of(_SPELLINGS), lambda found, chance: _SPELLINGS[found[0]]),
    _replacing(r"(?<=the )[a-z]{5,}", lambda found, chance: found[0].title()),
    _replacing(r"\b([a-z]{3})([a-z])([a-z])([a-z]{3,})\b", lambda found, chance: found.expand(r"\1\3\2\4")),
    _replacing(r"(?<=[a-z])-(?=[a-z])", lambda found, chance: " "),
    _dropping(r",(?= (?:and|or|but) )"),
    _SHALL,
]
_CHANGES: list[tuple[Rule, Relation]] = [
    (_dropping(rf"(?<=, ){_NAME}, (?=[A-Z]|and |or )"), "a says more"),
    (_dropping(r"(?<=[a-z], )[a-z]+s, (?=[a-z]+s\b|and |or )"), "a says more"),
    (_dropping(rf"(?<=[a-z]) (?:and|or) {_NAME}(?=[.,])"), "a says more"),
    (_dropping(r"(?<=s) (?:and|or) [a-z]+s(?=[.,])"), "a says more"),
    (_dropping(rf" (?:in|from|by|for|with|at) (?:the )?{_NAME}(?=[.,])"), "a says more"),
    (_dropping(rf"\b(?:{_QUALIFIERS}) "), "not the same"),
    (_dropping(rf",? (?:{_CLAUSES}) [^,.]{{10,70}}(?=\.$)"), "not the same"),
    (_dropping(r" \([^()]{12,60}\)"), "a says more"),
    (_replacing(_any_of(_OPPOSITES), lambda found, chance: chance.choice(_OPPOSITES[found[0]])), "not the same"),
    (_replacing(r"(?<=\d)[1-8]\b", lambda found, chance: str(int(found[0]) + 1)), "contradiction"),
]


def edited(each: int) -> list[Related]:
    """So many pairs for each rule. Half of the changes come with a harmless edit too, which must not excuse them."""
    chance, pool = random.Random(0), _sentences()
    harmless: list[tuple[Rule, Relation]] = [(rule, "same") for rule in _HARMLESS]
    rows = []
    for rule, relation in _CHANGES + harmless:
        for a, b in islice(_applied(rule, pool, chance), each):
            if chance.random() < 0.5:
                b = chance.choice(_HARMLESS)(b, chance) or b
            rows.append(Related(Pair(a, b), relation, None))
    return rows


def with_shall(rows: list[Related]) -> list[Related]:
    """Those that say "must", again with "shall" on one side, as a contract has it."""
    chance = random.Random(0)
    return [row._replace(pair=Pair(a, row.pair.b)) for row in rows if (a := _SHALL(row.pair.a, chance))]


def window(pair: Pair, words: int) -> Pair:
    """What differs, with so many words on either side."""
    a, b = (text.split() for text in pair)
    before = _shared_start(a, b)
    after = _shared_start(a[before:][::-1], b[before:][::-1])
    return Pair(*(" ".join(text[max(before - words, 0) : len(text) - after + words]) for text in (a, b)))


def _shared_start(a: list[str], b: list[str]) -> int:
    return next((n for n, (one, other) in enumerate(zip(a, b, strict=False)) if one != other), min(len(a), len(b)))


def _applied(rule: Rule, sentences: list[str], chance: random.Random) -> Iterator[Pair]:
    for sentence in chance.sample(sentences, len(sentences)):
        if (new := rule(sentence, chance)) and new != sentence:
            yield Pair(sentence, new)


def _sentences() -> list[str]:
    articles = parquet.read_table(mirrored("wikipedia/simple-2021/part-0.parquet"), columns=["text"])["text"]
    sentence = re.compile(r"(?:^|(?<=[a-z]\. ))[A-Z][^.\n&\"]{50,170}[a-z)]\.(?= [A-Z]|$)", re.MULTILINE)
    return [found for text in articles.to_pylist()[:8_000] for found in sentence.findall(text)]
