from dataclasses import replace

import numpy as np
import pytest
import torch

from paraphrase.api import models
from paraphrase.errors import InputError
from paraphrase.scorers.models import SHIPPED, ModelRecord
from paraphrase.training.learner import AdapterLearner
from paraphrase.training.terms import MSRPC_TERMS, licence, restricted_by
from tests.training.cards import PAIRS, assert_card_reproduces


def add(workspace, base, **fields):
    record = replace(ModelRecord("transformer", "2026-01-02", 0, str(base), scale=0.7, offset=-0.3), **fields)
    (draft := workspace.models.folder / ".draft").mkdir(parents=True)
    AdapterLearner(record, precision="fp32").save(draft)
    record.write(draft)
    return workspace.models.add(draft, "own-1")


@pytest.mark.slow
@pytest.mark.parametrize(
    "reading",
    [{"orders": "least"}, {"orders": "one"}, {"head": "request", "cosine_weight": 2.0, "embedder": "requests"}],
    ids=str,
)
def test_the_card_gives_our_probability_however_the_model_is_read(workspace, tiny_base, tmp_path, reading, monkeypatch):
    from sentence_transformers import CrossEncoder

    monkeypatch.setenv("PARAPHRASE_PRECISION", "fp32")
    model, folder = add(workspace, tiny_base, **reading), tmp_path / "exported"
    models.export_model(model.name, folder)
    card = assert_card_reproduces(folder, model)
    logits = card["model"](**card["tokeniser"](*PAIRS[0], return_tensors="pt")).logits.detach()
    peer = CrossEncoder(str(folder), activation_fn=torch.nn.Identity())
    np.testing.assert_allclose(peer.predict(PAIRS[:1]), logits, atol=1e-4)
    assert not (folder / MSRPC_TERMS.name).exists()
    assert str(tiny_base) not in (folder / "README.md").read_text()


@pytest.mark.slow
def test_msrpcs_terms_go_into_the_export_of_a_model_that_the_first_release_trained(workspace, tiny_base, tmp_path):
    models.export_model(add(workspace, tiny_base, non_commercial=True).name, tmp_path / "exported")
    assert "may not use or pass them on" in (tmp_path / "exported" / MSRPC_TERMS.name).read_text()
    assert "For non-commercial use only" in (tmp_path / "exported" / "README.md").read_text()
    with pytest.raises(InputError, match="already there"):
        models.export_model("own-1", tmp_path / "exported")


def test_every_shipped_model_that_learnt_from_msrpc_holds_its_terms(workspace):
    bound = [folder for name, folder in SHIPPED.items() if restricted_by(workspace.models.get(name))]
    assert {"general", "sentmod", "pairwise", "deep", "augdeep"} <= {folder.name for folder in bound}
    for folder in bound:
        assert (folder / MSRPC_TERMS.name).read_bytes() == MSRPC_TERMS.read_bytes()


def test_a_licence_names_each_publishers_terms_and_any_narrower_training_data(workspace):
    strict, intent, multilingual = (
        licence(workspace.models.get(n)) for n in ("general-strict", "general-intent", "multilingual")
    )
    assert all(
        terms.startswith("Its own training used no corpus that bars") for terms in (strict, intent, multilingual)
    )
    assert strict.endswith("(Apache 2.0).")
    assert "(Apache 2.0; it learnt from MS MARCO and Quora" in intent
    assert "(MIT; it learnt from XNLI and ANLI" in multilingual
