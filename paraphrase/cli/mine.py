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
        mined = mine_list(source(file), **options, progress=progress)
    for note in mined.listing.remarks():
        remark(f"{file.name}: {note}")
    if mined.groups is not None and as_json:
        for n, lines in enumerate(mined.groups, 1):
            print_json({"group": n, "sentences": list(map(mined.listing.text, lines)), "lines": lines})
    else:
        FORMATS["jsonl" if as_json else "csv"].write(data_output(), *mined.table())
    data_output().flush()
    remark(f"Signature: {mined.scorer.signature}; threshold {mined.scorer.threshold:g}")
    remark(mined.summary() + (" Raise --judge to score more." if mined.unjudged else ""))
    if mined.queued:
        remark(str(mined.queued))
