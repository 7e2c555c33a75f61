"""`dedupe` and `match`: a table's rows against each other, or against another table's."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from paraphrase.api.duplicates.dedupe import Deduped, find_duplicates
from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.duplicates.match import find_matches
from paraphrase.api.workspace import current_workspace
from paraphrase.cli.console import data_output, progress_bar, remark, source
from paraphrase.cli.options import AsJson, ListFile, Output, with_options
from paraphrase.errors import InputError
from paraphrase.files import output as files
from paraphrase.files.writer import FORMATS, Format, format_of

commands = typer.Typer()

QUOTED_CHARACTERS = 70
LISTED_REMOVALS = 30  # more go to a file, if the table does
LISTED_POSSIBLE = 5


@commands.command()
@with_options(find_duplicates)
def dedupe(file: ListFile, output: Output = None, as_json: AsJson = False, **options: Any) -> None:
    """Mark the rows that surely repeat another for removal, and point out those that may."""
    format = format_of(output, as_json=as_json)
    if output:
        current_workspace().check_output(output, file)
    with progress_bar() as progress:
        deduped = find_duplicates(source(file), **options, progress=progress)
    notes = _write(deduped.output(kept_only=deduped.kept_only), format, output)
    remark(f"Signature: {deduped.models.scorer.signature}; threshold {deduped.models.removes_from:g}")
    if deduped.kept_only:
        _list_removed(deduped, output)
    _list("The likeliest possible duplicates, kept:", "may repeat", deduped.listing, deduped.possible, LISTED_POSSIBLE)
    for note in [*deduped.remarks(), *notes]:
        remark(f"{deduped.listing.name}: {note}")
    remark(deduped.summary())


@commands.command()
@with_options(find_matches)
def match(
    file: ListFile,
    against: Annotated[Path, typer.Option(help="The table to look for each row in.")],
    output: Output = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Find each row's best matches in another table."""
    if str(file) == str(against) == "-":
        raise InputError("Standard input can be only one of the two tables. Give the other as a file.")
    format = format_of(output, as_json=as_json)
    if output:
        current_workspace().check_output(output, file, against)
    with progress_bar() as progress:
        matched = find_matches(source(file), source(against), **options, progress=progress)
    notes = _write(matched.output(nested=format.name in ("json", "jsonl")), format, output)
    remark(f"Signature: {matched.models.scorer.signature}; threshold {matched.models.scorer.threshold:g}")
    for note in [*matched.remarks(), *notes]:
        remark(f"{matched.listing.name}: {note}")
    remark(matched.summary())


def _write(table: files.Output, format: Format, output: Path | None) -> list[str]:
    return table.save(output, format) if output else table.write(data_output(), format)


def _list_removed(deduped: Deduped, output: Path | None) -> None:
    """The kept rows alone do not show what was lost."""
    text = deduped.listing.text
    if len(deduped.removed) <= LISTED_REMOVALS or not (output and output.is_file()):
        _list("Removed:", "repeats", deduped.listing, deduped.removed)
        return
    path = output.with_name(f"{output.name}.removed.csv")
    rows = ((line, text(line), kept, text(kept), deduped.fates[line].score) for line, kept in deduped.removed.items())
    FORMATS["csv"].to_file(path, {"line": int, "text": str, "duplicate_of": int, "keeper": str, "score": float}, rows)
    remark(f"The removed rows are listed beside their keepers in {path}.")


def _list(heading: str, verb: str, listing: Listing, originals: Mapping[int, int], most: int | None = None) -> None:
    def quoted(line: int) -> str:
        text = listing.text(line)
        return f"line {line} {text if len(text) <= QUOTED_CHARACTERS else text[:QUOTED_CHARACTERS] + '…'!r}"

    if originals:
        remark(heading)
    for line, original in islice(originals.items(), most):
        remark(f"  {quoted(line)} {verb} {quoted(original)}")
