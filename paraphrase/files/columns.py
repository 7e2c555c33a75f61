"""Which columns hold the sentences and the label: as the user says, by their usual names, or by their contents."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from paraphrase.errors import InputError, Remedy
from paraphrase.files import names
from paraphrase.files.formats.sheet import Nested
from paraphrase.files.labels import IGNORE, NO_LABEL, bare, is_binary, is_undecided, number, spelling, word_label
from paraphrase.files.table import PIT_COLUMNS, Table

MAX_CLASSES = 7
MAX_CLASS_CHARACTERS = 50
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
        found = [*given, *others] if choice.a is not None else [*others, *given]
    if len(found) == 2:
        return found[0], found[1]
    if len(found) > 2:
        raise InputError(_could_hold(table, found, "sentences"), Remedy("choose two", ("a", "b")))
    if len(table.columns) == 1:
        raise InputError("it has one column, and a pair needs two. To find pairs in a list of sentences, mine it.")
    cause = f"two columns of sentences were not found among {_listed(table)}."
    raise InputError(cause, Remedy("choose them", ("a", "b")))


def list_column(table: Table, choice: Choice) -> int:
    """The column of a file that lists single sentences."""
    if choice.a is not None or len(table.columns) == 1:
        return locate(table, choice.a or "1")
    found = _text_columns(table, 1, [])
    named = [n for n in found if names.plain(table.columns[n]) in ("sentence", "text", "question")]
    if len(named or found) != 1:
        raise InputError(_could_hold(table, found, "sentences"), Remedy("choose one", ("column",)))
    return (named or found)[0]


def label_column(table: Table, choice: Choice, sentences: tuple[int, int], notes: list[str]) -> int | None:
    """The one column that is likeliest to hold labels. `notes` is told of others that might."""
    if choice.label == NO_LABEL:
        return None
    if choice.label is not None:
        if (column := locate(table, choice.label)) in sentences:
            raise InputError(f'"{table.columns[column]}" holds a sentence. Choose another column for the label.')
        return column
    if is_pit(table):
        return PIT_COLUMNS.index("judgement")
    if is_export(table) and annotator_column(table, sentences) is None and 2 not in sentences:
        return 2
    ranks, doubtful = _ranked_label_columns(table, choice, sentences)
    found = next(filter(None, ranks), [])
    if len(found) > 1:
        raise InputError(_could_hold(table, found, "labels"), Remedy("choose one", ("label",)), IGNORE)
    if not found and (choice.same or choice.positive_from is not None):
        raise InputError("no column of labels or grades was found.", Remedy("choose one", ("label",)))
    if found and names.plain(table.columns[found[0]]) not in names.LABELS:
        notes.append(f'The labels were taken from "{table.columns[found[0]]}".')
    if others := [n for n in doubtful if n not in found]:
        notes.append(f"Not read as labels, though they might be: {_listed(table, others)}.")
    return found[0] if found else None


def _ranked_label_columns(table: Table, choice: Choice, sentences: Sequence[int]) -> tuple[list[list[int]], list[int]]:
    """Sets of columns, likeliest first, and the columns that should not be passed over in silence."""
    titles = dict(enumerate(table.columns))
    is_scored = table.columns[:4] == ["a", "b", "score", "paraphrase"]  # by `score` or `mine`: a model's opinion
    skipped = {*sentences, *(table.unnamed if table.header else ())}
    skipped |= {n for n in titles if is_scored and titles[n] in ("score", "paraphrase", "cause", "line")}
    free = [n for n in titles if n not in skipped and not names.is_bookkeeping(titles[n])]
    replies = [n for n in free if titles[n] == "answer" and _mostly(table, n, ("accept", "reject").__contains__, 1)]
    named = [n for n in free if names.plain(titles[n]) in names.LABELS]
    by_name = [n for n in free if names.is_likely_label(titles[n]) and n not in replies]
    filled = [n for n in free if _answers(table, n) and n not in replies]
    binary = [n for n in filled if _mostly(table, n, is_binary, 0.5)]
    numeric = [n for n in filled if _mostly(table, n, lambda cell: number(cell) is not None, 0.5)]
    grades = [n for n in numeric if not _mostly(table, n, is_binary, 0.9)]
    classes = [n for n in filled if n not in grades and (n in binary or _has_classes(table, n))]
    telling = [n for n in classes if _mostly(table, n, _speaks_of_meaning, 0.2)]
    telling = [n for n in telling if not _mostly(table, n, lambda cell: names.plain(cell) in names.YES_NO, 0.5)]
    likely = [n for n in filled if n in named or n in telling or (n in by_name and n in classes)]
    likely_grades = [n for n in grades if n in by_name and n not in likely]
    # Where people answered, a column named label may be what they were shown, so its name is not enough.
    answered = bool(replies) or annotator_column(table, sentences) is not None
    exact = [n for n in likely if titles[n] == "label"]
    rivals = [n for n in likely if re.fullmatch(r"label\d", names.plain(titles[n]))]
    if exact and len(set(_answers(table, exact[0]))) == 1:  # one label throughout may be a question, answered elsewhere
        rivals += [n for n in binary if len(set(_answers(table, n))) > 1 and n not in table.unnamed]
    scales = [n for n in grades if n not in table.unnamed and _has_classes(table, n)]
    fractions = [n for n in grades if not all(map(str.isdigit, table.values(n)))]
    ranks = [
        [n for n in likely if replies and titles[n] == "accept"],  # Prodigy's chosen option
        sorted(likely + likely_grades) if answered and not replies else [],
        [n for n in filled if named and names.plain(titles[n]) in names.LABEL_WORDS],
        sorted({*exact, *rivals}) if exact and not replies else exact,
        [n for n in likely if n in named],
        likely,
        replies,
        likely_grades,
        [n for n in filled if {*map(spelling, choice.same)} & {*map(spelling, _answers(table, n))}],
        named,  # empty in the first rows
        sorted(classes + scales) if answered or any(n in binary for n in classes) else [],
        numeric if choice.positive_from is not None else fractions if len(table.unnamed) == len(titles) == 3 else [],
        [n for n in by_name if answered and n not in filled],
    ]
    has_labels = any(n in filled for rank in ranks for n in rank)
    return ranks, sorted({*likely, *(n for n in binary if n in classes)} if has_labels else {*classes, *by_name})


def annotator_column(table: Table, used: Sequence[int]) -> int | None:
    """Who gave each answer. A column such as `user` counts only where one pair stands under several of its names."""
    people = [n for n, name in enumerate(table.columns) if n not in used and names.plain(name) in names.PEOPLE]
    for n in sorted(people, key=lambda n: names.plain(table.columns[n]) not in names.ANNOTATORS):
        answers = {(row[used[0]], row[used[1]], row[n]) for row in table.sample if len(row) > max(n, *used[:2])}
        if names.plain(table.columns[n]) in names.ANNOTATORS or len({row[:2] for row in answers}) < len(answers):
            return n
    return None


def review_columns(table: Table, label: int | None) -> dict[int, dict[str, str]]:
    """The columns that can drop or reverse a row's label, with the values that do."""
    if label is None or is_export(table):
        return {}
    found = {n: names.REVIEWS.get(names.plain(name)) for n, name in enumerate(table.columns) if n != label}
    is_option = table.columns[label] == "accept"  # a task that was rejected says nothing of its chosen option
    return {n: dict.fromkeys(fates, names.DROPPED) if is_option else fates for n, fates in found.items() if fates}


def is_export(table: Table) -> bool:
    """Whether this is what `export` writes, whose other columns only came along."""
    return table.columns[:3] == ["a", "b", "label"] and set(table.values(2)) <= {"0", "1"}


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
    free = [n for n in free if names.plain(table.columns[n]) not in names.LABELS | names.ANNOTATORS]
    free = [n for n in free if not _mostly(table, n, is_binary, 0.9)]
    free = [n for n in free if not all(isinstance(cell, Nested) for cell in table.values(n))]
    words = [n for n in free if _mostly(table, n, lambda cell: any(map(str.isalpha, cell)), 0.5)]
    phrases = [n for n in words if _mostly(table, n, _is_phrase, 0.5)]
    return phrases if len(phrases) >= needed else words


def _is_phrase(cell: str) -> bool:
    return len(cell.split(maxsplit=1)) > 1


def _answers(table: Table, column: int) -> list[str]:
    return [value for value in map(bare, table.values(column)) if not is_undecided(value)]


def _has_classes(table: Table, column: int) -> bool:
    values = set(_answers(table, column))
    return 0 < len(values) <= MAX_CLASSES and all(len(v) <= MAX_CLASS_CHARACTERS and v[-1] not in ".?!" for v in values)


def _speaks_of_meaning(cell: str) -> bool:
    return names.is_nli(cell) or any(word_label(word) is not None for word in re.findall(r"[^\W_]{4,}", cell))


def _mostly(table: Table, column: int, test: Callable[[str], bool], share: float) -> bool:
    values = _answers(table, column)
    return bool(values) and sum(map(test, values)) >= share * len(values)


def _could_hold(table: Table, found: Sequence[int], what: str) -> str:
    count = COUNTS[len(found)] if len(found) < len(COUNTS) else len(found)
    return f"{count} columns could hold the {what} ({_listed(table, found)})."


def _listed(table: Table, columns: Sequence[int] = ()) -> str:
    return ", ".join(table.columns[n][:40] for n in (columns or range(len(table.columns)))[:30])
