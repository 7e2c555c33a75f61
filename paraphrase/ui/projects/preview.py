"""What was found in an uploaded file, with controls to change it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from paraphrase.api import sources
from paraphrase.api.sources import Reading
from paraphrase.core.messages import counted, explain
from paraphrase.core.pair import LABEL_NAMES
from paraphrase.errors import InputError
from paraphrase.files.columns import Choice
from paraphrase.files.labels import NO_LABEL
from paraphrase.files.names import storable
from paraphrase.files.reader import PairFile, Rejection, SentenceList, left_out, open_sheets
from paraphrase.files.table import Sheet, Upload
from paraphrase.ui.session import literal

PREVIEW_ROWS = 4
CHECKED_ROWS = 1_000  # the import itself reports on them all
NAMED_FAULTS = 3

# So that a large file is read once, and not on every rerun. No page has more than two uploads.
_kept = st.cache_resource(
    scope="session",
    max_entries=2,
    show_spinner="Reading the file",
    hash_funcs={UploadedFile: lambda upload: upload.file_id},
)


def pairs(upload: UploadedFile) -> PairFile | None:
    """The file as it will be read, or None while something about it is unsettled."""
    reading = _read(upload, prose=False)
    if table := reading.table:
        first, second, third = st.columns(3)
        _control(upload, reading, "a", first.selectbox, "First sentence", table.columns, None)
        _control(upload, reading, "b", second.selectbox, "Second sentence", table.columns, None)
        titles = {NO_LABEL: "No labels"} | {name: name for name in table.columns}
        _control(upload, reading, "label", third.selectbox, "Label", titles, None, titles.get)
    if file := reading.pairs:
        _show_pairs(file)
    else:
        _ask(reading)
    _choose_meanings(upload, reading)
    return file


def sentences(upload: UploadedFile) -> SentenceList | None:
    reading = _read(upload, prose=True)
    if reading.table and len(reading.table.columns) > 1:
        _control(upload, reading, "a", st.selectbox, "Sentences", reading.table.columns, None)
    if not (listed := reading.sentences):
        _ask(reading)
        return None
    _grid([{"Sentence": text} for text in islice(listed.sentences.values(), PREVIEW_ROWS - 1)])
    _caption(f"{counted(len(listed.sentences), 'sentence')}.", *listed.notes, *left_out(listed.rejected))
    return listed


def forget() -> None:
    _sheets.clear()
    _understood.clear()


def _read(upload: UploadedFile, *, prose: bool) -> Reading:
    """Read the file as chosen so far, and draw the choice of sheet and header where the format leaves one."""
    choice = st.session_state.setdefault(f"choice {upload.file_id}", Choice())
    try:
        sheets = _sheets(upload, prose)
    except InputError as error:
        return Reading(choice, question=error)
    reading = _understood(upload, prose, choice)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    if len(sheets) > 1:
        _control(upload, reading, "sheet", row.selectbox, "Sheet", [sheet.title for sheet in sheets], None, width=220)
    if reading.table and reading.table.sheet.names is None:
        _control(upload, reading, "header", row.checkbox, "The file has a header row")
    return reading


def _choose_meanings(upload: UploadedFile, reading: Reading) -> None:
    remedies = reading.question.remedies if reading.question else ()
    if reading.found.positive_from is not None or any("positive_from" in remedy.options for remedy in remedies):
        title = "Lowest grade that means the same"
        _control(upload, reading, "positive_from", st.number_input, title, value=None, step=0.5, width=260)
    if reading.values and reading.found.positive_from is None:
        meanings = reading.pairs.meanings if reading.pairs else {}
        usual = ", ".join(storable(cell) for cell, meaning in meanings.items() if meaning.label)[:60]
        hint = f"As found: {usual}" if usual else "Choose; the others then mean different"
        draw = partial(st.multiselect, format_func=storable, placeholder=hint, select_all=False)
        _control(upload, reading, "same", draw, "Labels that mean the same", reading.values)


def _control(
    upload: UploadedFile, reading: Reading, option: str, draw: Callable[..., object], *arguments: Any, **keywords: Any
) -> None:
    """A widget that shows one option of the reading. A change to it forgets the choices that rested on it."""
    key, slot = f"{option} {upload.file_id}", f"choice {upload.file_id}"

    def choose() -> None:
        value, choice = st.session_state[key], st.session_state[slot]
        if option in ("sheet", "header"):
            choice = Choice(sheet=choice.sheet)
        elif option in ("a", "b"):
            choice = replace(choice, a=reading.found.a, b=reading.found.b)
        else:
            choice = replace(choice, same=(), positive_from=None)
        st.session_state[slot] = replace(choice, **{option: tuple(value) if option == "same" else value})

    shown = vars(reading.found) | {"same": list(reading.found.same)}
    if table := reading.table:
        shown |= {"sheet": table.sheet.title, "header": table.header is not None}
    st.session_state[key] = shown[option]
    draw(*arguments, key=key, on_change=choose, **keywords)


def _show_pairs(file: PairFile) -> None:
    first = list(islice(file, CHECKED_ROWS))
    _grid(
        [
            {"First sentence": row.pair.a, "Second sentence": row.pair.b}
            | ({} if file.label is None else {"Label": "" if row.label is None else LABEL_NAMES[row.label]})
            | ({} if file.annotator is None else {"Annotator": row.annotator or ""})
            for row in [row for row in first if not row.cause][:PREVIEW_ROWS]
        ]
    )
    remarks = left_out([Rejection(row.line, row.cause) for row in first if row.cause][:NAMED_FAULTS])
    kept = f" Also kept: {', '.join(file.other_columns)[:200]}." if file.other_columns else ""
    _caption(f"{counted(len(file), 'row')}.{kept}", *file.notes, *remarks)


def _caption(*sentences: str) -> None:
    st.caption(literal(" ".join(sentences)))


def _ask(reading: Reading) -> None:
    if table := reading.table:
        _grid([dict(zip(table.columns, row.cells, strict=True)) for row in islice(table.rows(), PREVIEW_ROWS)])
    if question := reading.question:
        message = storable(explain(question))
        show, icon = (st.info, "tune") if question.remedies else (st.error, "error")
        show(literal(message[0].upper() + message[1:]), icon=f":material/{icon}:")


@_kept
def _sheets(upload: UploadedFile, prose: bool) -> list[Sheet]:
    return open_sheets(Upload(upload.name, upload.getvalue()), prose=prose)


@_kept
def _understood(upload: UploadedFile, prose: bool, choice: Choice) -> Reading:
    return sources.understand(upload.name, _sheets(upload, prose), choice, prose=prose)


def _grid(rows: list[dict[str, str]]) -> None:
    if rows:
        st.dataframe([{name: storable(text[:300]) for name, text in row.items()} for row in rows], hide_index=True)
