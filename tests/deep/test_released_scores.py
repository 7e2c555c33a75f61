import hashlib
import json
import shutil

import pytest

from paraphrase.core.pair import Pair
from paraphrase.scorers.deep import DeepScorer
from paraphrase.scorers.deep.design import DESIGNS
from paraphrase.scorers.deep.scorer import REVISION
from paraphrase.scorers.models import SHIPPED, Model

PAIRS = [
    Pair("The company said profits rose sharply last year.", "Profits rose sharply last year, the firm said."),
    Pair("Twelve happy fans cheered the Bulls!", "12 glad supporters cheer for the Bulls, not 13"),
]
# What each version's code gave with random word vectors. Add a row for a new version; never edit one.
SCORES = {
    1: {
        "sentmod": [0.50386, 0.24017],
        "pairwise": [0.86825, 0.68312],
        "deep": [0.87895, 0.65060],
        "augdeep": [0.41347, 0.06159],
    }
}


@pytest.mark.parametrize("name", DESIGNS)
def test_a_shipped_networks_scores_change_only_with_the_version(name, analyser, encoder_sized_vectors):
    scorer = DeepScorer(Model.read(SHIPPED[name]), analyser, encoder_sized_vectors)
    assert scorer.score(PAIRS) == pytest.approx(SCORES[REVISION][name], abs=1e-4)


def test_a_network_that_the_first_release_trained_still_opens(workspace, encoder_sized_vectors):
    (folder := workspace.models.folder / "deep-1").mkdir(parents=True)
    weights = shutil.copy(SHIPPED["deep"] / "weights.safetensors", folder / "weights.safetensors")
    layout = {"design": {"sentences": True, "matrix": True, "features": []}, "threshold": 0.5, "vectors": "random"}
    record = {"kind": "deep", "created": "2026-01-01T00:00:00+00:00", "seed": 0, "recipe": "deep", "threshold": 0.5}
    record["digest"] = hashlib.sha256(weights.read_bytes()).hexdigest()
    for file, fields in (("deep.json", layout), ("model.json", record)):
        (folder / file).write_text(json.dumps({"format": 1} | fields))
    workspace.embedder = encoder_sized_vectors
    assert workspace.scorers.get("deep-1").score(PAIRS) == pytest.approx(SCORES[REVISION]["deep"], abs=1e-4)
