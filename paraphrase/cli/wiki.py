"""`wiki`: the article counts behind the similarity of names."""

from typing import Annotated

import typer

from paraphrase.cli.console import AsJson, print_json, print_table, progress_bar, remark, workspace
from paraphrase.core.pair import Pair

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
        built = workspace().wikipedia.build_index(dump, progress)
    if as_json:
        print_json({"source": built.name, "articles": built.articles})
    else:
        print(f"Indexed {built.articles:,} articles as {built.name}.")


@wiki.command()
def counts(a: str, b: str, as_json: AsJson = False) -> None:
    """Count the articles that hold two names, and give the names' similarity."""
    Pair(a, b).checked()
    wikipedia = workspace().wikipedia
    related, source = wikipedia.relate(a, b), wikipedia.source
    found = related.counts or (source.counts(a, b) if source else None)
    numbers = {key: getattr(found, key, None) for key in ("articles", "a", "b", "both")}
    if source is None:
        remark(
            "There is no source of counts, so the names were matched by spelling. "
            "Run `paraphrase wiki index simple`, or set PARAPHRASE_WIKI_CONTACT to your e-mail address."
        )
    elif related.by_name:
        remark("One of the names is in no article, so they were matched by spelling.")
    if as_json:
        scores = {"distance": related.distance, "similarity": related.similarity, "basis": related.basis}
        print_json({"source": related.source, **numbers, **scores})
        return
    titles = "All articles (N)", f"With {a}", f"With {b}", "With both"
    rows = [(title, f"{count:,}") for title, count in zip(titles, numbers.values(), strict=True) if count is not None]
    if related.distance is not None:
        rows.append(("NWD", f"{related.distance:.3f}"))
    print_table(("Source", related.source), [*rows, ("Similarity", f"{related.similarity:.3f}")])


@wiki.command()
def remove() -> None:
    """Delete the local index."""
    path = workspace().wikipedia.index_path
    print("Removed the local index." if path.exists() else "There is no local index.")
    path.unlink(missing_ok=True)
