"""Which columns hold the sentences and the label: as the user says, by their usual names, or by their contents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from paraphrase.errors import InputError
from paraphrase.files import names
from paraphrase.files.labels import is_binary, is_undecided, number
from paraphrase.files.table import PIT_COLUMNS, Table

NO_LABEL = "none"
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


def locate(table: Table, wanted: str) -> int:
    for form in (str, names.plain):
        matches = [n for n, name in enumerate(table.columns) if form(name) == form(wanted)]
        if len(matches) == 1 and not (wanted.isdecimal() and form is names.plain):
            return matches[0]
    if wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(table.columns):
        return int(wanted[:9]) - 1
    raise InputError(f'it has no column "{wanted}". Give a number from 1, or one of: {_listed(table)}.')


def sentence_columns(table: Table, choice: Choice) -> tuple[int, int]:
    given = [locate(table, wanted) for wanted in (choice.a, choice.b) if wanted is not None]
    if len(set(given)) < len(given):
        raise InputError("both sentences are set to the same column. Choose two different ones.")
    if len(given) == 2:
        return given[0], given[1]
    label = [locate(table, choice.label)] if choice.label not in (None, NO_LABEL) else []
    found = _named_pair(table) or _text_columns(table, 2, label)
    if given:
        others = [n for n in found if n not in given]
        found = [*given, *others][:: 1 if choice.a is not None else -1]
    if len(found) == 2:
        return found[0], found[1]
    if len(found) > 2:
        raise InputError(
            f"{_count(found)} columns could hold the sentences ({_listed(table, found)}). Choose two with --a and --b."
        )
    if len(table.columns) == 1:
        raise InputError("it has one column, and a pair needs two. To find pairs in a list of sentences, use mine.")
    raise InputError(f"two columns of sentences were not found among {_listed(table)}. Choose them with --a and --b.")


def list_column(table: Table, wanted: str | None) -> int:
    """The column of a file that lists single sentences."""
    if wanted is not None or len(table.columns) == 1:
        return locate(table, wanted or "1")
    found = _text_columns(table, 1, [])
    named = [n for n in found if names.plain(table.columns[n]) in ("sentence", "text", "question")]
    if len(named or found) != 1:
        raise InputError(
            f"{_count(found)} columns could hold the sentences ({_listed(table, found)}). Choose one with --column."
        )
    return (named or found)[0]


def label_column(table: Table, choice: Choice, sentences: tuple[int, int]) -> int | None:
    if choice.label == NO_LABEL:
        return None
    if choice.label is not None:
        if (column := locate(table, choice.label)) in sentences:
            raise InputError(f'"{table.columns[column]}" holds a sentence. Choose another column for the label.')
        return column
    if is_pit(table):
        return PIT_COLUMNS.index("judgement")
    others = {n: names.plain(name) for n, name in enumerate(table.columns) if n not in sentences}
    if table.columns[:4] == ["a", "b", "score", "paraphrase"]:  # what `score` and `mine` write is a model's opinion
        others = {n: name for n, name in others.items() if name not in ("score", "paraphrase")}
    free = [n for n in others if not names.is_id(table.columns[n]) and not (table.header and n in table.unnamed)]
    binary = [n for n in free if _mostly(table, n, is_binary, 0.9)]
    numeric = [n for n in free if _mostly(table, n, lambda cell: number(cell) is not None, 0.9)]
    graded = [n for n in numeric if choice.positive_from is not None or not all(map(str.isdigit, table.values(n)))]
    for found in (
        [n for n in others if table.columns[n] == "label"],
        [n for n in others if others[n] in names.LABELS],
        [n for n in binary if others[n] in names.LIKELY_LABELS],
        [n for n in numeric if others[n] in names.LIKELY_LABELS],
        binary,
        graded if choice.positive_from is not None or len(table.unnamed) == len(table.columns) == 3 else [],
    ):
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(
                f"{_count(found)} columns could hold the labels ({_listed(table, found)}). "
                "Choose one with --label, or ignore them with --label none."
            )
    if choice.positive_from is not None:
        raise InputError("it has no column of grades to cut. Choose one with --label.")
    return None


def is_pit(table: Table) -> bool:
    return table.header is None and table.sheet.names is None and table.columns[:5] == PIT_COLUMNS[:5]


def _named_pair(table: Table) -> list[int]:
    likely = names.pairs_among(table.columns, names.LIKELY_SENTENCES)
    usual = names.pairs_among(table.columns, names.SENTENCES)
    if table.columns[:3] in (["a", "b", "label"], ["a", "b", "score"]):
        return [0, 1]  # what we write ourselves, whatever other columns it carries
    texts = _text_columns(table, 2, [])
    if len(usual) > 1:
        usual = [pair for pair in usual if {*pair} <= {*texts}] or usual
    if not usual:
        usual = [pair for pair in likely if {*pair} <= {*texts} or len(texts) < 2]
    found = list(dict.fromkeys(n for pair in usual for n in pair))
    if len(found) == 2 and (second := names.plain(table.columns[found[1]])).endswith("2"):
        found += [n for n in texts if names.plain(table.columns[n]) == second[:-1] + "3"]
    return found


def _text_columns(table: Table, needed: int, excluded: Sequence[int]) -> list[int]:
    """The columns of phrases or, where there are too few, of words."""
    free = [n for n, name in enumerate(table.columns) if n not in excluded and not names.is_id(name)]
    free = [
        n for n in free if names.plain(table.columns[n]) not in names.LABELS and not _mostly(table, n, is_binary, 0.9)
    ]
    words = [n for n in free if _mostly(table, n, lambda cell: any(map(str.isalpha, cell)), 0.5)]
    phrases = [n for n in words if _mostly(table, n, _is_phrase, 0.5)]
    return phrases if len(phrases) >= needed else words


def _is_phrase(cell: str) -> bool:
    return len(cell.split(maxsplit=1)) > 1


def _mostly(table: Table, column: int, test: Callable[[str], bool], share: float) -> bool:
    values = [value for value in table.values(column) if not is_undecided(value)]
    return bool(values) and sum(map(test, values)) >= share * len(values)


def _count(found: Sequence[int]) -> str:
    return COUNTS[len(found)] if len(found) < len(COUNTS) else str(len(found))


def _listed(table: Table, columns: Sequence[int] = ()) -> str:
    return ", ".join(table.columns[n][:40] for n in (columns or range(len(table.columns)))[:30])
