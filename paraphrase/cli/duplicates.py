"""`dedupe` and `match`: a table's rows against each other, or against another table's."""

from pathlib import Path
from typing import Annotated, Any

import typer

from paraphrase.api.duplicates.dedupe import find_duplicates
from paraphrase.api.duplicates.listing import Listing, check_output, format_for
from paraphrase.api.duplicates.match import find_matches
from paraphrase.api.exports import Export
from paraphrase.api.workspace import current_workspace
from paraphrase.cli.console import data_output, progress_bar, remark, source
from paraphrase.cli.options import AsJson, ListFile, Output, with_options
from paraphrase.errors import InputError
from paraphrase.files.writer import FORMATS, Format, format_of

commands = typer.Typer()

QUOTED_CHARACTERS = 70


@commands.command()
@with_options(find_duplicates)
def dedupe(file: ListFile, output: Output = None, as_json: AsJson = False, **options: Any) -> None:
    """Group a table's rows that mean the same, and mark one of each group to keep."""
    if output:
        check_output(current_workspace(), output, file)
    with progress_bar() as progress:
        deduped = find_duplicates(source(file), **options, progress=progress)
    _announce(deduped.listing)
    table = deduped.table(kept_only=deduped.kept_only)
    _write(table, FORMATS["jsonl"] if as_json else format_for(output, table.columns), output)
    remark(f"Signature: {deduped.signature}; threshold {deduped.threshold:g}")
    for n, (lines, a, b, score, is_same) in enumerate(deduped.closest_calls()):
        texts = f"line {lines[0]} {a[:QUOTED_CHARACTERS]!r} and line {lines[1]} {b[:QUOTED_CHARACTERS]!r}"
        heading = "" if n else "Closest calls:\n"
        remark(f"{heading}  {score:.2f} {'same' if is_same else 'different':9} {texts}")
    remark(deduped.summary() + (" Raise --candidates to judge more." if deduped.grouping.unjudged else ""))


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
    if output:
        check_output(current_workspace(), output, file, against)
    with progress_bar() as progress:
        matched = find_matches(source(file), source(against), **options, progress=progress)
    _announce(matched.listing)
    _announce(matched.against)
    format = format_of(output, "jsonl" if as_json else None)
    _write(matched.table_for(format), format, output)
    remark(f"Signature: {matched.signature}; threshold {matched.threshold:g}")
    remark(matched.summary())


def _announce(listing: Listing) -> None:
    for note in listing.remarks():
        remark(f"{listing.name}: {note}")


def _write(table: Export, format: Format, output: Path | None) -> None:
    if output:
        format.to_file(output, *table)
    else:
        format.write(data_output(), *table)
        data_output().flush()
