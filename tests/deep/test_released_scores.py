import hashlib
import json
import shutil
from pathlib import Path

import pytest

from paraphrase.core.pair import Pair
from paraphrase.scorers.deep.model import DESIGNS
from paraphrase.scorers.deep.scorer import REVISION, DeepScorer
from paraphrase.scorers.models import SHIPPED, Model

PAIRS = [
    Pair("The company said profits rose sharply last year.", "Profits rose sharply last year, the firm said."),
    Pair("Twelve happy fans cheered the Bulls!", "12 glad supporters cheer for the Bulls, not 13"),
]
RELEASED = Path(__file__).parent / "released"  # networks as the releases before pooling trained them

# What the code gave with random word vectors. When these move, raise `scorer.REVISION` or ship new weights.
SHIPPED_SCORES = {
    1: {
        "sentmod": [0.82939, 0.61288],
        "pairwise": [0.84048, 0.65883],
        "deep": [0.8919, 0.78443],
        "augdeep": [0.53942, 0.13165],
    }
}
# What the releases themselves gave. Never edit these.
RELEASED_SCORES = {"deep": [0.87895, 0.65060], "augdeep": [0.41347, 0.06159]}


@pytest.mark.parametrize("name", DESIGNS)
def test_a_shipped_networks_scores_change_only_with_the_revision(name, analyser, encoder_sized_vectors):
    scorer = DeepScorer(Model.read(SHIPPED[name]), analyser, encoder_sized_vectors)
    assert scorer.score(PAIRS) == pytest.approx(SHIPPED_SCORES[REVISION][name], abs=1e-4)


@pytest.mark.parametrize("name", RELEASED_SCORES)
def test_a_network_without_pooling_scores_as_it_did(name, analyser, encoder_sized_vectors):
    scorer = DeepScorer(Model.read(RELEASED / name), analyser, encoder_sized_vectors)
    assert scorer.score(PAIRS) == pytest.approx(RELEASED_SCORES[name], abs=1e-4)


def test_a_network_that_the_first_release_trained_still_opens(workspace, encoder_sized_vectors):
    (folder := workspace.models.folder / "deep-1").mkdir(parents=True)
    weights = shutil.copy(RELEASED / "deep" / "weights.safetensors", folder / "weights.safetensors")
    layout = {"design": {"sentences": True, "matrix": True, "features": []}, "threshold": 0.5, "vectors": "random"}
    record = {"kind": "deep", "created": "2026-01-01T00:00:00+00:00", "seed": 0, "recipe": "deep", "threshold": 0.5}
    record["digest"] = hashlib.sha256(weights.read_bytes()).hexdigest()
    for file, fields in (("deep.json", layout), ("model.json", record)):
        (folder / file).write_text(json.dumps({"format": 1} | fields))
    workspace.embedder = encoder_sized_vectors
    assert workspace.scorers.get("deep-1").score(PAIRS) == pytest.approx(RELEASED_SCORES["deep"], abs=1e-4)
