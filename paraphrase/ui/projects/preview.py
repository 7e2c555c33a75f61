"""What was found in an uploaded file, with controls to change it."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from paraphrase.core.pair import LABEL_NAMES
from paraphrase.errors import InputError
from paraphrase.files import columns, names
from paraphrase.files.columns import NO_LABEL
from paraphrase.files.labels import GradesError
from paraphrase.files.reader import Choice, PairFile, SentenceList, Upload, choose_table, list_sentences
from paraphrase.files.table import Table, find_table, load, read_sheets
from paraphrase.labelling.importing import counted
from paraphrase.ui.session import literal, show_error

Value = TypeVar("Value")

PREVIEW_ROWS = 4
CHECKED_ROWS = 1_000  # the import itself reports on them all
NAMED_FAULTS = 3


def pairs(upload: UploadedFile) -> PairFile | None:
    """The file as it will be imported, or None while something about it is unsettled."""
    try:
        table = _table(upload, lambda table: columns.sentence_columns(table, Choice()), prose=False)
    except InputError as error:
        _explain(error)
        return None
    key = f"{upload.file_id} {table.sheet.title} {table.header is None}"
    try:
        file = _with_cut_off(upload.name, table, _choose_columns(table, key), key)
    except InputError as error:
        _explain(error)
        rows = islice(table.records(), PREVIEW_ROWS)
        _grid([dict(zip(table.columns, cells, strict=True)) for _, cells, _ in rows])
        return None
    first = list(islice(file, CHECKED_ROWS))
    valid = [row for row in first if not row.cause][:PREVIEW_ROWS]
    left_out = [f"Line {row.line} is left out: {row.cause}." for row in first if row.cause][:NAMED_FAULTS]
    _grid(
        [
            {"First sentence": row.pair.a, "Second sentence": row.pair.b}
            | ({} if file.label is None else {"Label": "" if row.label is None else LABEL_NAMES[row.label]})
            for row in valid
        ]
    )
    kept = f" Also kept: {', '.join(file.other_columns)[:200]}." if file.other_columns else ""
    st.caption(
        literal(" ".join([f"{counted(len(file), 'row')}.{kept}", *map(_without_options, file.notes), *left_out]))
    )
    return file


def sentences(upload: UploadedFile) -> SentenceList | None:
    try:
        table = _table(upload, lambda table: columns.list_column(table, None), prose=True)
        key, found = f"{upload.file_id} {table.sheet.title} {table.header is None}", None
        with suppress(InputError):
            found = columns.list_column(table, None)
        column = st.selectbox("Sentences", table.columns, found, key=key) if len(table.columns) > 1 else None
        listed = _kept("sentence list", (key, column), lambda: list_sentences(table, column))
    except InputError as error:
        _explain(error)
        return None
    _grid([{"Sentence": text} for text in islice(listed.sentences.values(), PREVIEW_ROWS - 1)])
    left_out = [f"Line {line} is left out: {cause}." for line, cause in listed.rejected[:NAMED_FAULTS]]
    if len(listed.rejected) > len(left_out):
        left_out.append(f"So are {len(listed.rejected) - len(left_out):,} more.")
    st.caption(literal(" ".join([f"{counted(len(listed.sentences), 'sentence')}.", *left_out])))
    return listed


def _table(upload: UploadedFile, check: Callable[[Table], object], *, prose: bool) -> Table:
    """Draw the choice of sheet and header, where the format leaves one."""
    source = Upload(upload.name, upload.getvalue())
    sheets = _kept(f"sheets {prose}", upload.file_id, lambda: read_sheets(source.name, load(source), prose=prose))
    row = st.container(horizontal=True, vertical_alignment="bottom")
    title = None
    if len(sheets) > 1:
        titles, found = [sheet.title for sheet in sheets], None
        with suppress(InputError):
            found = titles.index(choose_table(sheets, Choice(), check).sheet.title)
        title = row.selectbox("Sheet", titles, found, key=f"sheet {upload.file_id}", width=220)
    table = choose_table(sheets, Choice(sheet=title), check)
    if table.sheet.names is not None:
        return table
    has_header = table.header is not None
    wanted = row.checkbox("The file has a header row", has_header, key=f"header {upload.file_id} {title}")
    return table if wanted == has_header else find_table(table.sheet, wanted)


def _choose_columns(table: Table, key: str) -> Choice:
    a = b = None
    label: int | None = 0
    with suppress(InputError):
        a, b = columns.sentence_columns(table, Choice())
    first, second, third = st.columns(3)
    chosen_a = first.selectbox("First sentence", table.columns, a, key=f"a {key}")
    chosen_b = second.selectbox("Second sentence", table.columns, b, key=f"b {key}")
    try:
        found = columns.label_column(table, Choice(), columns.sentence_columns(table, Choice(chosen_a, chosen_b)))
        label = 0 if found is None else found + 1
    except InputError:
        label = None
    chosen_label = third.selectbox(
        "Label",
        [NO_LABEL, *table.columns],
        label,
        format_func=lambda name: "No labels" if name == NO_LABEL else name,
        key=f"label {key} {label}",
        help="Pairs that arrive with a label count as labelled. Choose No labels to label them afresh.",
    )
    return Choice(chosen_a, chosen_b, chosen_label)


def _with_cut_off(name: str, table: Table, choice: Choice, key: str) -> PairFile:
    try:
        return _kept("pair file", (key, choice), lambda: PairFile(name, table, choice))
    except GradesError:
        cut_off = st.number_input("Lowest grade that means the same", value=None, step=0.5, key=f"cut {key}", width=260)
        if cut_off is None:
            raise
    cut = Choice(choice.a, choice.b, choice.label, cut_off)
    return _kept("cut file", (key, cut), lambda: PairFile(name, table, cut))


def _kept(slot: str, key: Hashable, build: Callable[[], Value]) -> Value:
    """One value a slot, kept between runs so that a large file is read once."""
    kept = st.session_state.setdefault("upload cache", {})
    if slot not in kept or kept[slot][0] != key:
        with st.spinner("Reading the file"):
            kept[slot] = key, build()
    value: Value = kept[slot][1]
    return value


def forget() -> None:
    st.session_state.pop("upload cache", None)


def _grid(rows: list[dict[str, Any]]) -> None:
    if rows:
        shown = [{name: names.storable(text[:300]) for name, text in row.items()} for row in rows]
        st.dataframe(shown, hide_index=True)


def _explain(error: InputError) -> None:
    message = str(error)[0].upper() + str(error)[1:]
    if (on_page := _without_options(message)) != message:
        st.info(literal(on_page), icon=":material/tune:")
    else:
        show_error(InputError(message))


def _without_options(message: str) -> str:
    """The reader's remedies name command-line options, which here are the controls above."""
    message = message.replace("ignore it with --label none", "choose No labels")
    message = message.replace("ignore them with --label none", "choose No labels")
    message = message.replace("use mine.", "use Mine a list.")
    return re.sub(r" with --[a-z-]+( and --b)?", " above", message)
