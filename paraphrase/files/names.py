"""What columns are usually called, and how labels are usually spelt."""

import re
import unicodedata
from collections.abc import Sequence

YES = {"yes", "y", "true", "t", "positive", "pos", "accept"}
YES_NO = YES | {"no", "n", "false", "f", "negative", "neg", "reject"}
ALIKE = {"same", "samemeaning", "paraphrase", "duplicate", "dup", "equivalent", "match", "similar"}
SAME = YES | ALIKE
DIFFERENT = (YES_NO - YES) | {"different", "differentmeaning", "diff", "dissimilar", "mismatch"}
DIFFERENT |= {negation + word for negation in ("not", "non", "no", "nota", "notthe") for word in ALIKE}
ANSWERS = dict.fromkeys(SAME, 1) | dict.fromkeys(DIFFERENT, 0)
UNDECIDED = {"na", "nan", "null", "none", "unsure", "unknown", "unclear", "maybe", "skip", "debatable", "tbd"}
UNDECIDED |= {"ignore", "skipped", "notsure", "canttell", "cannottell", "dontknow", "undecided", "uncertain"}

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
    *("quality", "labeltext", "labelname", "gold", "class", "target", "result", "answer", "y"),
    *("score", "similarity", "similarityscore", "grade", "rating", "relatedness", "relatednessscore"),
    *("sim", "choice", "choices", "cats", "accept", "annotation", "verdict", "decision", "vote", "classname"),
    *(verb + word for verb in ("", "is", "are") for word in ALIKE),
}
# One of these marks a first row as the header, though it says nothing of what its column is for.
COLUMN_WORDS = {"answer", "groundtruth", "truth", "gold", "expected", "actual", "prediction", "predicted", "response"}
COLUMN_WORDS |= {"input", "output", "prompt", "completion", "word", "word1", "term", "term1", "synonym", "rewrite"}
IDS = ("id", "pairid", "idx", "index", "uid", "guid")
ROLES = {"annotator", "worker", "assignmentworker", "rater", "coder", "labeler", "labeller", "judge", "contributor"}
ROLES |= {"evaluator", "assessor", "tagger", "turker"}
ANNOTATORS = {"annotationagent", *(role + end for role in ROLES for end in ("", "id", "name", "email"))}
ANNOTATORS |= {f"{verb}by" for verb in ("completed", "annotated", "labeled", "labelled", "rated")}
# These may also be a text's authors.
PEOPLE = ANNOTATORS | {"user", "userid", "username", "reviewer", "reviewerid", "email", "sessionid", "who", "person"}

WITHDRAWALS = {"wascancelled", "skipped", "reject", "rejected", "isrejected"}
REFUSALS = {"reject", "rejected", "discarded", "declined", "denied", "wrong", "incorrect", "invalid"}

PIT_JUDGEMENT = re.compile(r"\([0-5], ?[0-5]\)|[0-5]")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)

# Words that a column's name may mention.
REVIEWS = "status|state|decision|review|verdict|action"  # it may turn its row's label down
CHECKS = r"(in)?correct|accepted|approved|confirmed|(dis)?agree\w*|(in)?valid|wrong|right|ok"  # of another column
OPPOSITES = r"not|non|differ\w*|diff|distinct|contradict\w*|mismatch|changed|unique|errors?|distance|keep both"
NLI = r"premise|hypothesis|entail\w*|\w*nli|rte|^question sentence$|^sentence question$"

# An object with such a field may hold sentences or a label.
TELLING = {name for pair in SENTENCES for name in pair} | {*LABELS, *STEMS, "choice", "same", "classname"}
_ALL = {name for pair in (*SENTENCES, *LIKELY_SENTENCES) for name in pair} | ONE_SENTENCE | LABELS | {*IDS}


def plain(name: str) -> str:
    """A name without its case, spacing, punctuation and a tool's prefix: `Input.text_1` is `text1`."""
    return re.sub(r"^(inputs?|data|fields)[.:](?=[a-z])|[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def number(cell: str) -> float | None:
    """A cell's value, with a decimal point or a decimal comma."""
    text = cell.strip().replace("−", "-")
    return float(text.replace(",", ".")) if len(text) < 30 and NUMBER.fullmatch(text) else None


def usual_label(cell: str) -> int | None:
    """What a cell says in one of the usual spellings of yes and no."""
    if (value := number(cell)) in (1, 0, -1):
        return int(value == 1)
    return ANSWERS.get(plain(cell))


def is_binary(cell: str) -> bool:
    return usual_label(cell) is not None


def is_undecided(cell: str) -> bool:
    return not cell.strip().strip("-–—?{}") or plain(cell) in UNDECIDED


def is_likely_label(name: str) -> bool:
    spellings = {plain(name), plain(name.rpartition(".")[2])}
    return bool(spellings & (LABELS | LIKELY_LABELS)) or mentions("^answer |labels?|responses|judge?ment|votes", name)


def is_bookkeeping(name: str) -> bool:
    """Who, when, how often, or what a model thought: never a label, whatever it holds."""
    words = "time|seconds|at$|by$|count|total|max|cancelled|assignment status|responses (status|users)|comments?"
    words += "|suggestions?|pred|predicted|predictions?|model|multi label|overlap|agreement|file upload|allow skip"
    whole = "(is )?(reviewed|checked|verified|flagged|test|labell?ed|done)|needs review|title|description|keywords"
    whole += "|(project|topic|split|fold|batch|round|lang|language)( name)?"
    is_known = is_id(name) or name.startswith("_") or plain(name) in PEOPLE | WITHDRAWALS
    return is_known or mentions(f"{words}|^({whole})$", name)


def is_reversed(name: str) -> bool:
    """Whether yes under this name may mean different."""
    return mentions(OPPOSITES, name) and not mentions("or|vs", name)


def mentions(words: str, name: str) -> bool:
    spaced = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z\d])", " ", name).lower()
    return bool(re.search(rf"\b({words})\b", spaced))


def could_be_title(cell: str) -> bool:
    return len(cell) <= 40 and not cell.rstrip().endswith((".", "!"))


def is_usual(name: str) -> bool:
    return could_be_title(name) and plain(name) in _ALL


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
