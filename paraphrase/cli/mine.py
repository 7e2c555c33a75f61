"""`mine`: the pairs, or the groups, of duplicates in a list of sentences."""

from typing import Any

import typer

from paraphrase.api.mine import mine_list
from paraphrase.cli.console import data_output, print_json, progress_bar, remark, source
from paraphrase.cli.options import AsJson, ListFile, with_options
from paraphrase.files.writer import FORMATS

commands = typer.Typer()


@commands.command()
@with_options(mine_list)
def mine(file: ListFile, as_json: AsJson = False, **options: Any) -> None:
    """Find the sentences in a list that mean the same."""
    with progress_bar() as progress:
        found = mine_list(source(file), **options, progress=progress)
    for note in found.remarks():
        remark(f"{file.name}: {note}")
    mined, lines = found.mined, found.listed.sentences
    if options["groups"] and as_json:
        for n, group in enumerate(mined.groups[: options["top"]], 1):
            print_json({"group": n, "sentences": [lines[line] for line in group], "lines": group})
    else:
        FORMATS["jsonl" if as_json else "csv"].write(data_output(), *found.table)
    data_output().flush()
    remark(f"Signature: {mined.signature}; threshold {mined.threshold:g}")
    remark(mined.summary() + (" Raise --judge to score more." if mined.unjudged else ""))
    if found.queued:
        remark(str(found.queued))
