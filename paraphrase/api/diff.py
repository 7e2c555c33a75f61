"""Check a rewrite: whether two documents state the same facts, and what was changed, added and dropped."""

from paraphrase.api.workspace import current_workspace
from paraphrase.core import pair
from paraphrase.core.messages import counted
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.report import Diff, compare_documents
from paraphrase.documents.splitting import split
from paraphrase.errors import InputError
from paraphrase.files.document import MAX_CHARACTERS

MAX_SENTENCES = 2_000


def diff(
    a: str, b: str, scorer: str = "strict", *, threshold: float | None = None, progress: Progress = silent
) -> Diff:
    """Whether two texts of up to 50,000 characters state the `same` facts, with their `differences` and `pieces`.

    Args:
        scorer: strict, strict-fast, multilingual, or a trained model of facts.
        threshold: From 0 to 1; higher reports more. By default, the scorer's own.
    """
    check(a, b)
    workspace = current_workspace()
    model = workspace.scorers.of_facts(scorer, threshold=threshold)
    return compare_documents(a, b, model, lambda texts: workspace.embedder.sentences(texts, progress), progress)


def check(a: str, b: str) -> None:
    """Raise what `diff` would about the texts themselves. No model is needed."""
    _check(a, "first")
    _check(b, "second")


def is_long(a: str, b: str) -> bool:
    """Whether two texts are better shown as documents than as a pair: both have several sentences, or one is long."""
    return max(len(a), len(b)) > pair.MAX_CHARACTERS or min(len(split(a)), len(split(b))) > 1


def summary(result: Diff) -> str:
    """How many pieces fared how: "1 changed, 12 reworded, 3 identical"."""
    statuses = [piece.status for piece in result.pieces]
    order = ("changed", "added", "dropped", "reworded", "identical")
    return ", ".join(f"{statuses.count(status):,} {status}" for status in order if status in statuses)


def _check(text: object, which: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"The {which} document is not a string. Give its text, as in path.read_text().")
    if len(text) > MAX_CHARACTERS:
        raise _too_long(which, counted(len(text), "character"), MAX_CHARACTERS)
    if "\0" in text or text != text.encode(errors="replace").decode():
        raise InputError(f"The {which} document holds bytes that are not text. Save it as plain text, in UTF-8.")
    if not (sentences := split(text)):
        raise InputError(f"The {which} document is empty. Give two texts of 1 to {MAX_CHARACTERS:,} characters each.")
    if len(sentences) > MAX_SENTENCES:
        raise _too_long(which, f"{len(sentences):,} sentences or lines", MAX_SENTENCES)
    words = " ".join(sentence.text for sentence in sentences)
    for start in range(0, len(words), pair.MAX_CHARACTERS):  # a model's time goes by tokens, not by characters
        if (part := words[start : start + pair.MAX_CHARACTERS]).strip() and Pair(part, part).fault():
            raise InputError(f"The {which} document is mostly symbols from “{part[:20]}” on. Leave that part out.")


def _too_long(which: str, amount: str, limit: int) -> InputError:
    return InputError(f"The {which} document has {amount} and the limit is {limit:,}. Compare it in parts.")
