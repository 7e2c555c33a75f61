"""Which columns hold the sentences and the label: those that the user names, or those with known names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from paraphrase.errors import InputError, Remedy
from paraphrase.files import names
from paraphrase.files.labels import IGNORE, NO_LABEL, bare, spelling
from paraphrase.files.names import is_binary, is_undecided, number, usual_label
from paraphrase.files.table import NotText, Table

MAX_CLASSES = 7
MAX_CLASS_CHARACTERS = 50
CHOOSE_LABEL = Remedy("choose one", ("label",))
COUNTS = ("no", "one", "two", "three", "four", "five")


@dataclass(frozen=True)
class Choice:
    """What the user says about a file. A column is given by its name or its number from 1; the rest is found."""

    a: str | None = None
    b: str | None = None
    label: str | None = None  # NO_LABEL ignores the labels
    positive_from: float | None = None
    sheet: str | None = None
    header: bool | None = None
    same: tuple[str, ...] = ()  # the labels that mean the same; the others then mean different
    columns: tuple[str, ...] = ()  # of the texts, in a list of single texts

    def __post_init__(self) -> None:
        for column in (self.a, self.b, self.label, *self.columns):
            if not isinstance(column, str | None):
                raise InputError(
                    f'Give a column by its name, or by its number from 1 as text ("1"), not as {column!r}.'
                )

    def with_same(self, same: str | float | Iterable[str | float] | None) -> "Choice":
        """`same` as a caller may give it: one value, or several."""
        if same is None:
            return replace(self, same=())
        values = same if isinstance(same, Iterable) and not isinstance(same, str) else [same]
        return replace(self, same=tuple(map(str, values)))


class _Column:
    """What a column's first cells hold."""

    def __init__(self, table: Table, index: int) -> None:
        self.index, self.title, self.name = index, table.columns[index], names.plain(table.columns[index])
        self.cells = [bare(row[index]) for row in table.sample]
        self.answers = [cell for cell in self.cells if not is_undecided(cell)]
        self.is_graded = self.mostly(lambda cell: number(cell) is not None) and not self.mostly(is_binary, 0.9)
        self.is_binary = self.mostly(is_binary) and not self.is_graded
        is_short = self.mostly(lambda cell: len(cell) <= MAX_CLASS_CHARACTERS and cell[-1] not in ".?!", 1)
        self.has_classes = self.is_binary or (is_short and len({*self.answers}) <= MAX_CLASSES and not self.is_graded)
        self.is_reply = self.name == "answer" and self.mostly(lambda cell: cell.lower() in ("accept", "reject"), 1)

    def mostly(self, test: Callable[[str], bool], share: float = 0.5) -> bool:
        return bool(self.answers) and sum(map(test, self.answers)) >= share * len(self.answers)

    def disputes(self, label: "_Column") -> bool:
        """Whether this holds answers, and in some row another one than the label."""
        if not (self.is_binary or (self.has_classes and len({*self.answers}) > 1)):
            return False
        both = (cells for cells in zip(self.cells, label.cells, strict=True) if not any(map(is_undecided, cells)))
        return any(a != b and (not is_binary(a) or usual_label(a) != usual_label(b)) for a, b in both)


def locate(titles: Sequence[str], wanted: str) -> int:
    for form in (str,) if wanted.isdecimal() else (str, names.plain):
        if len(matches := [n for n, name in enumerate(titles) if form(name) == form(wanted)]) == 1:
            return matches[0]
    if wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(titles):
        return int(wanted[:9]) - 1
    raise InputError(f'it has no column "{wanted}". Give a number from 1, or one of: {_listed(titles)}.')


def sentence_columns(table: Table, choice: Choice) -> tuple[int, int]:
    found = [locate(table.columns, wanted) for wanted in (choice.a, choice.b) if wanted is not None]
    if len(set(found)) < len(found):
        raise InputError("both sentences are set to the same column. Choose two different ones.")
    if len(found) < 2:
        label = None if choice.label in (None, NO_LABEL) else locate(table.columns, choice.label)
        others = [n for n in _named_pair(table) or _text_columns(table, 2, label) if n not in found]
        found = [*others, *found] if choice.a is None else [*found, *others]
    if len(found) == 2:
        return found[0], found[1]
    if len(found) > 2:
        raise InputError(_could_hold(table, found, "sentences"), Remedy("choose two", ("a", "b")))
    if len(table.columns) == 1:
        raise InputError("it has one column, and a pair needs two. To find pairs in a list of sentences, mine it.")
    cause = f"two columns of sentences were not found among {_listed(table.columns)}."
    raise InputError(cause, Remedy("choose them", ("a", "b")))


def list_columns(table: Table, choice: Choice) -> list[int]:
    """The columns of a file that lists single texts."""
    if wanted := choice.columns or ([] if choice.a is None else [choice.a]):
        return list(dict.fromkeys(locate(table.columns, name) for name in wanted))
    if len(table.columns) == 1:
        return [0]
    found = _text_columns(table, 1)
    named = [n for n in found if names.plain(table.columns[n]) in ("sentence", "text", "question")]
    if len(named or found) != 1:
        raise InputError(_could_hold(table, found, "sentences"), Remedy("choose one", ("column",)))
    return named or found


def label_column(table: Table, choice: Choice, sentences: tuple[int, int], notes: list[str]) -> int | None:
    """The column with a label's name. Where there are several, or labels under another name, an InputError asks."""
    if choice.label == NO_LABEL:
        return None
    if choice.label is not None:
        if (column := locate(table.columns, choice.label)) in sentences:
            raise InputError(f'"{table.columns[column]}" holds a sentence. Choose another column for the label.')
        return column
    free = [_Column(table, n) for n in range(len(table.columns)) if n not in sentences and _may_be_label(table, n)]
    has_people = annotator_column(table, sentences) is not None
    found = [c for c in free if c.index == 2] if is_export(table) and not has_people else _known_labels(table, free)
    found = found or [c for c in free if {*map(spelling, choice.same)} & {*map(spelling, c.answers)}]
    if len(found) > 1:
        raise InputError(_could_hold(table, [c.index for c in found], "labels"), CHOOSE_LABEL, IGNORE)
    others = [c for c in free if c not in found and not c.is_reply and (c.has_classes or c.is_graded)]
    if not found and any(c.is_binary or (has_people and c.has_classes) for c in others):
        cause = f"no column has a label's usual name, but {_listed([c.title for c in others])} may hold labels."
        raise InputError(cause, CHOOSE_LABEL, IGNORE)
    if not found and (choice.same or choice.positive_from is not None):
        raise InputError("no column has a label's usual name.", CHOOSE_LABEL)
    if found and found[0].name not in names.LABELS and not table.is_pit:
        notes.append(f'The labels were taken from "{found[0].title}".')
    if left := [c.title for c in others if names.is_likely_label(c.title) or (c.is_binary if found else c.has_classes)]:
        notes.append(f"Not read as labels, though they might be: {_listed(left)}.")
    return found[0].index if found else None


def _known_labels(table: Table, free: list[_Column]) -> list[_Column]:
    """The column with the surest of the known names, and any that dispute it."""
    if table.is_pit:
        return [c for c in free if c.name == "judgement"]
    if all(title.removeprefix("column ").isdigit() for title in table.columns):
        # Without a header there is no name to know, and whole numbers may be ids.
        return [c for c in free if c.is_binary] or [c for c in free if c.is_graded and not c.mostly(str.isdigit, 1)]
    replies = [c for c in free if c.is_reply]
    named = [c for c in free if names.is_likely_label(c.title) and not c.is_reply]
    sure = [c for c in named if c.name in names.LABELS]
    if label := next((c for c in sure if c.answers), None):
        rivals = [c for c in free if c in named or names.mentions(names.CHECKS, c.title)]
        return [label] if replies else [label, *(c for c in rivals if c.disputes(label))]
    return [c for c in named if c.has_classes] or replies or [c for c in named if c.is_graded] or sure[:1]


def annotator_column(table: Table, used: Sequence[int]) -> int | None:
    """Who gave each answer. A column such as `user` counts only where one pair stands under several of its names."""
    free = {n: names.plain(title) for n, title in enumerate(table.columns) if n not in used}

    def count(*columns: int) -> int:
        return len({tuple(row[n] for n in columns) for row in table.sample})

    people = (n for n in free if free[n] in {*names.PEOPLE, "name"} and count(*used[:2], n) > count(*used[:2]))
    return next((n for n in free if free[n] in names.ANNOTATORS), next(people, None))


def is_export(table: Table) -> bool:
    """Whether this is what `export` writes, whose other columns only came along."""
    if table.columns[:3] != ["a", "b", "label"]:
        return False
    labels, replies = set(table.values(2)), "answer" in table.columns and any("reject" in row for row in table.sample)
    return labels <= {"0", "1"} and not (labels == {"1"} and replies)  # Prodigy may ask with a 1


def _may_be_label(table: Table, n: int) -> bool:
    title, is_scored = table.columns[n], table.columns[:4] == ["a", "b", "score", "paraphrase"]
    is_our_verdict = is_scored and title in ("score", "paraphrase", "cause", "line", "sure", "reasons")
    return not (is_our_verdict or names.is_bookkeeping(title) or (table.header and title == f"column {n + 1}"))


def _named_pair(table: Table) -> list[int]:
    if table.columns[:3] in (["a", "b", "label"], ["a", "b", "score"]):
        return [0, 1]  # what we write ourselves, whatever other columns it carries
    texts, titles = _text_columns(table, 2), list(map(names.plain, table.columns))
    usual, likely = (
        [(titles.index(a), titles.index(b)) for a, b in known if a in titles and b in titles]
        for known in (names.SENTENCES, names.LIKELY_SENTENCES)
    )
    pairs = [pair for pair in usual or likely if {*pair} <= {*texts}] or usual or (likely if len(texts) < 2 else [])
    found = list(dict.fromkeys(n for pair in pairs for n in pair))
    if len(found) == 2 and titles[found[1]].endswith("2"):
        found += [n for n in texts if titles[n] == titles[found[1]][:-1] + "3"]
    return found


def _text_columns(table: Table, needed: int, label: int | None = None) -> list[int]:
    """The columns of phrases or, where there are too few, of words."""
    free = [_Column(table, n) for n, title in enumerate(table.columns) if n != label and not names.is_id(title)]
    free = [c for c in free if c.name not in names.LABELS | names.ANNOTATORS and not c.mostly(is_binary, 0.9)]
    free = [c for c in free if not all(isinstance(cell, NotText) for cell in table.values(c.index))]
    words = [c for c in free if c.mostly(lambda cell: any(map(str.isalpha, cell)))]
    phrases = [c for c in words if c.mostly(lambda cell: len(cell.split(maxsplit=1)) > 1)]
    return [c.index for c in (phrases if len(phrases) >= needed else words)]


def _could_hold(table: Table, found: Sequence[int], what: str) -> str:
    count = COUNTS[len(found)] if len(found) < len(COUNTS) else len(found)
    return f"{count} columns could hold the {what} ({_listed([table.columns[n] for n in found] or table.columns)})."


def _listed(titles: Sequence[str]) -> str:
    return ", ".join(title[:40] for title in titles[:30])
