"""`wiki`: the article counts behind the similarity of names."""

from dataclasses import asdict
from typing import Annotated

import typer

from paraphrase.api.wikipedia import wiki_counts, wiki_index, wiki_remove
from paraphrase.cli.console import print_json, print_result, print_table, progress_bar, remark
from paraphrase.cli.options import AsJson
from paraphrase.comparison import wording

commands = typer.Typer()
wiki = typer.Typer(help="Count Wikipedia articles, to relate names.", no_args_is_help=True)
commands.add_typer(wiki, name="wiki")


@wiki.command()
def index(
    dump: Annotated[str, typer.Argument(help="simple, en, or the path of an XML dump or of Parquet.")],
    as_json: AsJson = False,
) -> None:
    """Build a local index, which is the source of counts from then on."""
    with progress_bar() as progress:
        built = wiki_index(dump, progress=progress)
    print_result(built, f"Indexed {built.articles:,} articles as {built.source}.", as_json)


@wiki.command()
def counts(a: str, b: str, as_json: AsJson = False) -> None:
    """Count the articles that hold two names, and give the names' similarity."""
    related = wiki_counts(a, b)
    numbers = {key: getattr(related.counts, key, None) for key in ("articles", "a", "b", "both")}
    if related.basis != "counts":
        remark(wording.BASES[related.basis].sentence)
    if related.few_articles:
        remark(wording.FEW_ARTICLES)
    if as_json:
        print_json(asdict(related) | numbers)
        return
    titles = "All articles (N)", f"With {a}", f"With {b}", "With both"
    rows = [(title, f"{count:,}") for title, count in zip(titles, numbers.values(), strict=True) if count is not None]
    if related.distance is not None:
        rows.append(("NWD", f"{related.distance:.3f}"))
    print_table(("Source", related.source), [*rows, ("Similarity", f"{related.similarity:.3f}")])


@wiki.command()
def remove() -> None:
    """Delete the local index, and go back to the live API or the built-in counts."""
    print("Removed the local index." if wiki_remove() else "There is no local index.")
