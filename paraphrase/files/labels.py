"""What the cells of a label column mean. That depends on the whole column: -1 is "different" only where 0 is not."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from paraphrase.errors import InputError, Remedy
from paraphrase.files import names
from paraphrase.files.names import PIT_JUDGEMENT, is_undecided, number, usual_label
from paraphrase.files.table import cell_text

PRINTED_LIST = re.compile(r"\['([^']*)'\]|\[([^,{]*)\]")  # of one answer, as pandas leaves it in a CSV file
MAX_WRAPPED_CHARACTERS = 300
NO_ANSWER = ("#", "=", "[", "{")  # how a spreadsheet's error or formula begins, or several answers in one cell
STRAY_SHARE = 0.1  # up to this share of other values among yes and no are slips, not a scale
THIRD_CLASS_SHARE = 0.02  # more 2s than this among 0 and 1 are no slips

DROPPED, REVERSED = "left out", "reversed"
NO_LABEL = "none"
NAME_SAME = Remedy("name the value that means the same", ("same",))
CUT_GRADES = Remedy("give the lowest grade that means the same", ("positive_from",))
IGNORE = Remedy("ignore the labels", ("label",), NO_LABEL)


class Meaning(NamedTuple):
    label: int | None = None
    grade: float | None = None
    fault: str | None = None


def bare(cell: str) -> str:
    """One answer, without the lists and objects that labelling tools wrap it in."""
    cell = cell.strip()
    if not cell.startswith(("[", "{")) or len(cell) > MAX_WRAPPED_CHARACTERS:
        return cell
    try:
        return cell_text(_unwrapped(json.loads(cell)))
    except ValueError:
        printed = PRINTED_LIST.fullmatch(cell)
        return "".join(printed.groups("")) if printed else cell


def _unwrapped(value: object) -> object:
    if isinstance(value, list) and len(value) < 2:
        return _unwrapped(value[0]) if value else None
    if isinstance(value, dict) and len(value) == 1:
        [(question, answer)] = value.items()
        return value if names.is_reversed(question) or usual_label(question) == 0 else _unwrapped(answer)
    if isinstance(value, dict) and len(ticked := [box for box in value if value[box] is not False]) == 1:
        return ticked[0] if value[ticked[0]] is True else value
    return value


def spelling(cell: str) -> float | str:
    """What two spellings of one label share."""
    return value if (value := number(cell)) is not None else names.plain(cell) or cell.strip()


def meanings(
    column: str, cells: Counter[str], same: Sequence[str], positive_from: float | None, *, is_nli: bool
) -> dict[str, Meaning]:
    """The meaning of each distinct cell. Where that would be a guess, an InputError asks."""
    given = Counter({cell: count for cell, count in cells.items() if not is_undecided(cell)})
    numbers = {cell: value for cell in given if (value := number(cell)) is not None}
    values, wanted = set(numbers.values()), set(map(spelling, same))
    holds = f'the column "{column}" holds {listed(cell for cell, _ in given.most_common())}'

    def meaning(cell: str) -> Meaning:
        value = numbers.get(cell)
        if spelling(cell) in wanted:
            return Meaning(1)
        if value is not None and positive_from is not None:
            return Meaning(int(value >= positive_from), value)
        if cell not in given or (value == -1 and (0 in values or 1 not in values)):  # GLUE's mark for no label
            return Meaning()
        if same:
            return _unknown(cell) if cell.startswith(NO_ANSWER) else Meaning(0)
        label = usual_label(cell)
        return _unknown(cell) if label is None else Meaning(label)

    def share(some: Iterable[str]) -> float:
        return sum(given[cell] for cell in some) / max(given.total(), 1)

    found = {cell: meaning(cell) for cell in cells}
    unknown = [cell for cell in given if found[cell].fault]
    if absent := [value for value in same if spelling(value) not in map(spelling, cells)]:
        raise InputError(f"{holds}, and never {listed(absent)}.", NAME_SAME)
    if not same and positive_from is None:
        has_three = share(cell for cell in numbers if numbers[cell] == 2) > THIRD_CLASS_SHARE and 0 in values
        if values - {-1} and values <= {-1, 0, 1, 2} and (is_nli or has_three):
            cause = f"{holds}. In the usual NLI files 0 is entailment, so reading 1 as the same would be backwards."
            raise InputError(cause, NAME_SAME, *([] if is_nli else [CUT_GRADES]), IGNORE)
        if share(cell for cell in unknown if cell in numbers) > STRAY_SHARE:
            cause = f'the column "{column}" holds grades from {min(values):g} to {max(values):g}, not yes or no.'
            raise InputError(cause, CUT_GRADES, NAME_SAME, IGNORE)
        words = set(map(names.plain, given))
        if names.is_reversed(column) and (values or words & names.YES_NO):
            raise InputError(f"{holds}, and by its name yes may mean different.", NAME_SAME, IGNORE)
        if "similar" in words and words & names.SAME - {"similar"}:
            raise InputError(f"{holds}, of which more than one may mean the same.", NAME_SAME, IGNORE)
    # Beside a single known answer, an unknown one is likelier the other answer than a slip.
    is_one_sided = not {0, 1} <= {meaning.label for meaning in found.values()} and positive_from is None
    may_be_answer = is_one_sided and not all(cell.startswith(NO_ANSWER) for cell in unknown)
    if may_be_answer or share(unknown) > 0.5 or share(cell for cell in unknown if given[cell] > 1) > STRAY_SHARE:
        cause = f"{holds}, of which {listed(unknown)} {'are' if unknown[1:] else 'is'} not yes or no."
        if len(unknown) == len(given):
            cause = f"{holds}, which are not yes or no."
        raise InputError(cause, NAME_SAME, Remedy("choose another column", ("label",)), IGNORE)
    return found


def fate(column: str, cell: str) -> str | None:
    """What a cell that reviews its row does to the label. In Prodigy the label is the question, `answer` the reply."""
    name, word = names.plain(column), names.plain(cell)
    if name == "answer":
        return {"reject": REVERSED, "rejected": REVERSED, "ignore": DROPPED}.get(word)
    is_withdrawn = name in names.WITHDRAWALS and not is_undecided(cell) and usual_label(cell) != 0
    return DROPPED if is_withdrawn or word in names.REFUSALS else None


def is_review(column: str) -> bool:
    return names.plain(column) in {"answer", *names.WITHDRAWALS} or names.mentions(names.REVIEWS, column)


def pit_meaning(cell: str, positive_from: float | None) -> Meaning:
    """PIT's votes or grade out of five, cut as its authors do unless a cut-off is given."""
    if not PIT_JUDGEMENT.fullmatch(cell):
        return _unknown(cell)
    label, grade = pit_judgement(cell)
    return Meaning(label if positive_from is None else int(round(5 * grade) >= positive_from), grade)


def pit_judgement(cell: str) -> tuple[int | None, float]:
    """The label and grade in PIT's "(yes, no)" crowd votes or its expert's 0-5. Debatable pairs have no label."""
    votes = re.fullmatch(r"\((\d), ?\d\)", cell)
    value, debatable = (int(votes[1]), 2) if votes else (int(cell), 3)
    return None if value == debatable else int(value > debatable), value / 5


def listed(cells: Iterable[str]) -> str:
    quoted = [repr(cell[:30]) for cell in cells]
    return ", ".join(quoted[:6]) + (" and more" if quoted[6:] else "") or "nothing"


def _unknown(cell: str) -> Meaning:
    return Meaning(fault=f"the label {listed([cell])} is neither yes nor no")
