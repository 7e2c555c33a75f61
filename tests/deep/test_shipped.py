import pytest

from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.evaluation.metrics import measure
from paraphrase.scorers.deep.model import DESIGNS
from paraphrase.scorers.deep.scorer import DeepScorer
from paraphrase.scorers.models import SHIPPED, Model
from paraphrase.text.embeddings import Embedder

pytestmark = pytest.mark.slow

REWORDED = Pair("The company said profits rose sharply last year.", "Profits rose sharply last year, the firm said.")
UNRELATED = Pair("The company said profits rose sharply last year.", "Heavy rain flooded several villages on Monday.")


@pytest.fixture(scope="module")
def embedder():
    return Embedder()


@pytest.mark.parametrize("name", DESIGNS)
def test_each_tells_a_rewording_from_another_subject_without_catvar(name, analyser, embedder):
    scorer = DeepScorer(Model.read(SHIPPED[name]), analyser, embedder)
    same, different = scorer.score([REWORDED, UNRELATED])
    assert same >= scorer.threshold > different


def test_each_still_gives_its_committed_predictions(mirror, workspace):
    pairs = [row.pair for corpus in ("msrpc", "pit") for row in CORPORA[corpus].read(workspace.resources, "test")[:20]]
    for scorer in map(workspace.scorers.get, DESIGNS):
        assert scorer.score(pairs) == pytest.approx(workspace.predictions.known(scorer, pairs), abs=1e-4), scorer.name


def test_the_matrix_pairs_words_of_like_meaning(analyser, embedder):
    matrix = DeepScorer(Model.read(SHIPPED["augdeep"]), analyser, embedder).matrix(
        Pair("huge car", "automobile enormous")
    )
    assert matrix.similarities.argmax(axis=1).tolist() == [1, 0]


@pytest.mark.parametrize(("corpus", "metric", "floor"), [("msrpc", "accuracy", 0.75), ("pit", "f1", 0.66)])
def test_augdeep_reaches_its_floor(mirror, workspace, corpus, metric, floor):
    scorer = workspace.scorers.get("augdeep")
    rows = [row for row in CORPORA[corpus].read(workspace.resources, "test") if row.label is not None]
    scores = workspace.predictions.complete(scorer, [row.pair for row in rows])
    assert getattr(measure([row.label for row in rows], scores, scorer.threshold), metric) >= floor
