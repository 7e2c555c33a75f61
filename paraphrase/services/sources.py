"""Taking a table from a person: a path, an upload, a list of rows, or a pandas or Polars frame."""

from paraphrase.files.columns import NO_LABEL, Choice
from paraphrase.files.reader import PairFile, Rejection, SentenceList, read_pairs, read_sentences
from paraphrase.files.table import TableSource, Upload
from paraphrase.files.writer import FORMATS, Columns, Format, Rows, Value

__all__ = [
    "FORMATS",
    "NO_LABEL",
    "Choice",
    "Columns",
    "Format",
    "PairFile",
    "Rejection",
    "Rows",
    "SentenceList",
    "TableSource",
    "Upload",
    "Value",
    "read_pairs",
    "read_sentences",
]
