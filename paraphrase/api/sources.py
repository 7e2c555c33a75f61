"""Taking a table from a person: a path, an upload, a list of rows, or a pandas or Polars frame."""

from collections import Counter
from dataclasses import dataclass, field, replace

from paraphrase.errors import InputError
from paraphrase.files import columns, labels, names, reader
from paraphrase.files.columns import Choice
from paraphrase.files.labels import NO_LABEL
from paraphrase.files.reader import PairFile, SentenceList
from paraphrase.files.table import Sheet, Table

OFFERED_VALUES = 30


@dataclass
class Reading:
    """How far a table could be understood: a result, or else the question that is open, for a preview to put."""

    found: Choice  # what the person chose, and what follows from it
    table: Table | None = None
    values: list[str] = field(default_factory=list)  # of the label column, commonest first
    pairs: PairFile | None = None
    sentences: SentenceList | None = None
    question: InputError | None = None


def understand(name: str, sheets: list[Sheet], choice: Choice, *, prose: bool) -> Reading:
    """Read pairs, or with `prose` single sentences, up to the first question."""
    reading = Reading(choice)
    find_columns = columns.list_columns if prose else columns.sentence_columns
    try:
        table = reading.table = reader.choose_table(sheets, choice, find_columns)
        if prose:
            reading.found = replace(choice, a=table.columns[columns.list_columns(table, choice)[0]])
            reading.sentences = reader.list_sentences(table, choice)
            return reading
        a, b = columns.sentence_columns(table, choice)
        reading.found = replace(choice, a=table.columns[a], b=table.columns[b])
        label = columns.label_column(table, choice, (a, b), [])
        reading.found = replace(reading.found, label=NO_LABEL if label is None else table.columns[label])
        if label is not None:
            cells = Counter(labels.bare(row.cells[label]) for row in table.rows())
            reading.values = [cell for cell, _ in cells.most_common(OFFERED_VALUES) if not names.is_undecided(cell)]
        reading.pairs = PairFile(name, table, choice)
    except InputError as error:
        reading.question = error
    return reading
