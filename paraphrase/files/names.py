"""What columns and labels are usually called."""

import re
from collections.abc import Sequence

STEMS = ("sentence", "sent", "s", "text", "question", "q", "string", "query", "phrase", "utterance", "claim", "title")
SIDES = (("1", "2"), ("a", "b"), ("0", "1"), ("one", "two"), ("first", "second"), ("left", "right"))
SENTENCES = [
    *((stem + a, stem + b) for stem in STEMS for a, b in SIDES),
    *((a + stem, b + stem) for stem in STEMS for a, b in SIDES),
    ("text", "textpair"),
    ("premise", "hypothesis"),
]
# These also name things that are not sentences, so the contents must agree.
LIKELY_SENTENCES = [
    *SIDES[1:2],
    *SIDES[4:],
    ("source", "target"),
    ("anchor", "positive"),
    ("reference", "candidate"),
    *((first, "paraphrase") for first in ("original", "source", "text", "sentence")),
]
ONE_SENTENCE = {*STEMS, *(f"{stem}s" for stem in STEMS), "queries", "message", "description"} - {"s", "ss", "q", "qs"}
LABELS = {"label", "labels", "goldlabel", "isduplicate", "isparaphrase", "issame", "samemeaning"}
LIKELY_LABELS = {
    *("quality", "paraphrase", "duplicate", "same", "match", "gold", "class", "target", "result", "answer", "y"),
    *("score", "similarity", "similarityscore", "grade", "rating", "relatedness", "relatednessscore", "judgement"),
}
IDS = ("id", "pairid", "idx", "index", "uid", "guid")

SAME = {"yes", "y", "true", "t", "same", "samemeaning", "paraphrase", "duplicate", "dup", "equivalent", "match"}
SAME |= {"similar", "positive", "pos"}
DIFFERENT = {"no", "n", "false", "f", "different", "differentmeaning", "diff", "dissimilar", "negative", "neg"}
DIFFERENT |= {"mismatch", *(negation + word for negation in ("not", "non", "no") for word in SAME)}
UNDECIDED = {"na", "nan", "null", "none", "unsure", "unknown", "unclear", "maybe", "skip", "debatable", "tbd"}

_ALL = {name for pair in (*SENTENCES, *LIKELY_SENTENCES) for name in pair} | ONE_SENTENCE | LABELS | {*IDS}


def plain(name: str) -> str:
    """A name without its case, spacing and punctuation: `#1 String` is `1string`."""
    return re.sub(r"[\W_]+", "", name.casefold())


def pairs_among(names: Sequence[str], usual: Sequence[tuple[str, str]]) -> list[tuple[int, int]]:
    plains = [plain(name) for name in names]
    present = set(plains)
    return [(plains.index(a), plains.index(b)) for a, b in usual if a in present and b in present]


def is_usual(name: str) -> bool:
    return len(name) < 40 and not name.rstrip().endswith((".", "!")) and plain(name) in _ALL


def is_usual_header(cells: Sequence[str]) -> bool:
    """Whether a row names two usual columns, or is one usual name alone."""
    return sum(map(is_usual, cells)) >= min(2, max(len(cells), 1))


def is_id(name: str) -> bool:
    return plain(name) in IDS or bool(re.search(r"(?i:(\b|_)q?id[ _]?\d?$|^unnamed|^__index)|[a-z]I[Dd]$", name))


def distinct(names: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """The names, with a number after any that is already in use."""
    used, result = set(taken), []
    for name in names:
        candidate, n = name, 1
        while candidate in used:
            n += 1
            candidate = f"{name} ({n})"
        used.add(candidate)
        result.append(candidate)
    return result


def storable(text: str) -> str:
    """Text without the NUL bytes and half characters that no database holds."""
    return text.encode(errors="replace").decode().replace("\0", "?")
