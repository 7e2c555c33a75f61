"""`paraphrase compare`."""

from typing import Annotated, Any

import typer

from paraphrase.api import compare as api
from paraphrase.cli.console import harmless, print_json, print_table, progress_bar, remark
from paraphrase.cli.options import AsJson, with_options
from paraphrase.comparison import wording
from paraphrase.comparison.result import Comparison, Entities
from paraphrase.core.pair import LABEL_NAMES, Pair
from paraphrase.errors import UnavailableError
from paraphrase.wikipedia.source import Relatedness

MOST_NAME_PAIRS = 25  # beyond this, each name is listed with its closest alone
MOST_CONVERSIONS = 6

commands = typer.Typer()


@commands.command()
@with_options(api.compare)
def compare(
    a: Annotated[str, typer.Argument(help="The first sentence. Put -- before one that starts with a dash.")],
    b: Annotated[str, typer.Argument(help="The second sentence.")],
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Compare two sentences: the verdict, what differs, and all the evidence."""
    Pair(a, b).checked()
    with progress_bar() as progress:
        progress("Loading the models")
        comparison = api.compare(a, b, **options)
    if as_json:
        print_json(api.ComparisonJson.of(comparison))
    else:
        _print(comparison)
    no_verdict = comparison.unavailable.get(comparison.scorer)
    for note in (*comparison.notes, *dict.fromkeys(comparison.unavailable.values())):
        if note != no_verdict:
            remark(note)
    if no_verdict:
        raise UnavailableError(no_verdict)


def _print(comparison: Comparison) -> None:
    if comparison.has_verdict:
        verdict = comparison.verdict
        print(wording.headline(comparison))
        print(f"{' '.join(wording.chance(comparison))}, says {verdict.model}.")
        for reason in verdict.reasons:
            print(harmless(reason))
        if note := wording.threshold_note(comparison):
            print(note)
        if verdict.relation:
            print(wording.RELATIONS[verdict.relation])
        print(wording.agreement(comparison), end="\n\n")
    if comparison.differences:
        print_table(["Difference", "In A", "In B"], ((d.kind, d.a or "", d.b or "") for d in comparison.differences))
        print()
    for name, title in wording.questions(comparison).items():
        answer = wording.REPLIES[wording.outcome(comparison, name)].lower()
        print(f"{title}? {answer} ({wording.percent(comparison.scores[name])}, {name})")
    print()
    others = wording.other_scorers(comparison)
    print_table(["Scorer", "Score", "Threshold", "Says"], (_score_row(comparison, name) for name in others))
    if "hybrid" in comparison.scores:
        print(f"hybrid = {wording.hybrid_sum(comparison)}")
    if comparison.conversions:
        print()
        _print_conversions(comparison)
    if comparison.entities.pairs:
        print()
        _print_names(comparison.entities)


def _print_conversions(comparison: Comparison) -> None:
    """A word that both texts have matches as it stands, so the others come first."""
    conversions = sorted(comparison.conversions, key=lambda each: all(each.word in text for text in comparison.pair))
    rows = ((each.word, each.lemma, each.noun, each.source) for each in conversions[:MOST_CONVERSIONS])
    print_table(["Word", "Lemma", "Noun", "Source"], rows)
    if left_out := len(conversions[MOST_CONVERSIONS:]):
        print(f"--json lists {left_out} more.")


def _print_names(entities: Entities) -> None:
    pairs = entities.pairs if len(entities.pairs) <= MOST_NAME_PAIRS else wording.best_matches(entities)
    print_table(["In A", "Articles", "In B", "Articles", "Both", "NWD", "Similarity", "Basis"], map(_names_row, pairs))
    total = next((f", N = {pair.counts.articles:,}" for pair in pairs if pair.counts), "")
    print(f"{wording.count_source(entities.source)}{total}.")
    if any(pair.few_articles for pair in pairs):
        print(f"* {wording.FEW_ARTICLES}")


def _names_row(pair: Relatedness) -> list[str]:
    a, b, both = (f"{getattr(pair.counts, name):,}" if pair.counts else "" for name in ("a", "b", "both"))
    similarity = f"{pair.similarity:.2f}{'*' if pair.few_articles else ''}"
    return [pair.a, a, pair.b, b, both, wording.distance(pair), similarity, wording.BASES[pair.basis].label]


def _score_row(comparison: Comparison, scorer: str) -> tuple[str, str, str, str]:
    score, threshold = comparison.scores[scorer], comparison.thresholds[scorer]
    says = (
        "nothing to compare"
        if wording.is_idle(comparison, scorer)
        else LABEL_NAMES[wording.says_same(comparison, scorer)].lower()
    )
    return scorer, wording.figure(score, threshold), f"{threshold:.2f}", says
