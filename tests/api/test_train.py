import json
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial

import pytest
import torch

import paraphrase
from paraphrase.api import train
from paraphrase.catalogue import HUB_MODELS, NLI_BASE
from paraphrase.core.progress import silent
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError, StaleError
from paraphrase.training import terms
from paraphrase.training.terms import MSRPC_TERMS, licence
from tests.support import ROOT
from tests.training.cards import PAIRS, assert_card_reproduces
from tests.training.tickets import label_all, tickets

pytestmark = pytest.mark.slow


@pytest.fixture
def project(workspace, tiny_model, monkeypatch):
    """Training on it takes a few steps."""
    monkeypatch.setattr("paraphrase.training.adapter.MOST_EPOCHS", 1)
    monkeypatch.setattr("paraphrase.training.trainer.GENERAL_PAIRS", 8)
    label_all(workspace.store, "tickets", tickets(40))
    return workspace.store.projects.get("tickets")


def small_bert(tiny_base, folder, labels):
    """A published cross-encoder with these labels, or with none an embedder."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
    from transformers import BertConfig, BertForSequenceClassification, BertModel

    shutil.copytree(tiny_base, folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = BertConfig(vocab_size=200, initializer_range=0.4, id2label=dict(enumerate(labels or "a")), **sizes)
    torch.manual_seed(0)
    (BertForSequenceClassification if labels else BertModel)(config).save_pretrained(folder)
    if not labels:
        embedder = SentenceTransformer(modules=[Transformer(str(folder)), Pooling(16, "cls")])
        embedder.save(str(folder := folder.with_name("embedder")), create_model_card=False)
    return folder


@pytest.mark.parametrize("labels", [(), ("score",), ("duplicate", "other"), ("neutral", "entailment", "no")], ids=str)
def test_any_published_model_can_be_trained_promoted_and_exported(workspace, project, tiny_base, tmp_path, labels):
    base = f"hf:{small_bert(tiny_base, tmp_path / 'published', labels)}"
    report = paraphrase.train("tickets", base=base)
    model = workspace.models.get(report.model)
    assert (report.rival, model.record.parent, model.record.question) == ("tiny-1", base, "point")
    assert "has not been checked" in licence(model)
    paraphrase.promote(report.model)
    assert workspace.scorers.get("neural").name == report.model

    folder = paraphrase.export_model(report.model, tmp_path / "exported")
    card = assert_card_reproduces(folder, model)
    if not labels:
        from sentence_transformers import SentenceTransformer

        vector = SentenceTransformer(str(folder)).encode(PAIRS[0].a)
        assert vector == pytest.approx(card["vector"](PAIRS[0].a)[0].numpy(), abs=1e-4)


@pytest.mark.parametrize(
    ("question", "rival", "benchmarks"),
    [("facts", "tiny-strict", ["CondaQA", "IteraTeR", "PAWS"]), ("request", "tiny-intent", ["Quora", "TREC-9"])],
)
def test_retraining_follows_the_projects_question(
    mirror, workspace, project, tiny_base, monkeypatch, tmp_path, question, rival, benchmarks
):
    workspace.store.projects.change(project, question=question)
    report = paraphrase.train("tickets")
    record = workspace.models.get(report.model).record
    assert (report.rival, record.parent, record.question, record.non_commercial) == (rival, rival, question, False)
    assert [corpus["corpus"] for corpus in report.figures["general"]] == [*benchmarks, "Built-in pairs"]
    assert "no corpus was used" in report._repr_html_()
    paraphrase.promote(report.model)
    assert (workspace.models.active(question).name, workspace.models.active().name) == (report.model, "tiny-1")

    monkeypatch.setattr(terms, "HUB_MODELS", {str(tiny_base): HUB_MODELS[NLI_BASE.name]})
    card = (paraphrase.export_model(report.model, tmp_path / "exported") / "README.md").read_text(encoding="utf-8")
    assert "Its own training used no corpus that bars commercial use" in card


def test_a_model_that_learns_msrpc_carries_its_terms_and_so_does_its_child(mirror, workspace, project):
    news = CORPORA["msrpc"].read(workspace.resources, "train")[:30]
    label_all(workspace.store, "news", [(row.pair, row.label) for row in news])
    parent = paraphrase.train("news", from_base=True).model
    for name in (parent, paraphrase.train("tickets", base=parent).model):
        model = workspace.models.get(name)
        assert model.record.non_commercial and (model.folder / MSRPC_TERMS.name).exists()
        assert licence(model).startswith("For non-commercial use only: it learnt from Microsoft Research")


def test_a_run_whose_parent_has_changed_or_gone_can_only_be_discarded(workspace, project, tiny_model):
    def stopped(plan):
        with pytest.raises(KeyboardInterrupt), workspace.runs.running(plan, silent):
            raise KeyboardInterrupt
        return workspace.runs.status()

    plan = train.plan(workspace, project)
    other = stopped(replace(plan, parent_weights="as before a restore"))
    assert "is gone or has changed" in train.why_not_resumable(workspace)
    run = stopped(plan)
    assert run.state == "interrupted" and train.why_not_resumable(workspace) is None
    for action in (partial(train.resume, workspace), workspace.runs.discard):
        with pytest.raises(StaleError):
            action(other)

    shutil.rmtree(tiny_model.folder)
    with pytest.raises(InputError, match="tiny-1, from which it started, is gone"):
        paraphrase.train(resume=True)
    workspace.runs.discard(run)
    assert workspace.runs.status() is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Name a project with project="),
        ({"project": "tickets", "base": "tfidf"}, "no model named 'tfidf'"),
        ({"project": "tickets", "base": "general", "from_base": True}, "cannot start both"),
        ({"recipe": "general", "base": "general"}, "Only a project's training"),
    ],
)
def test_a_request_that_makes_no_sense_is_explained(workspace, options, message):
    workspace.store.projects.create("tickets")
    with pytest.raises(InputError, match=message):
        paraphrase.train(**options)


TWO_THREADS = """
import json, sys, threading
from concurrent.futures import ThreadPoolExecutor
import paraphrase.training.export, paraphrase.training.trainer, paraphrase.ui.train.report, paraphrase.ui.train.run
from paraphrase.api import train
from paraphrase.api.workspace import Workspace
from paraphrase.training.learner import AdapterLearner
from tests.training.cards import PAIRS

workspace, together = Workspace(), threading.Barrier(2)
train.plan(workspace, "tickets")
assert "transformers" not in sys.modules

def learn():
    together.wait()
    return len(AdapterLearner(workspace.models.active().record).logits(PAIRS))

def score():
    together.wait()
    return len(workspace.scorers.get("neural").score(PAIRS))

with ThreadPoolExecutor() as threads:
    print(json.dumps([future.result() for future in [threads.submit(learn), threads.submit(score)]]))
"""


def test_training_and_scoring_can_begin_together_in_a_fresh_process(project):
    assert json.loads(subprocess.check_output([sys.executable, "-c", TWO_THREADS], cwd=ROOT)) == [2, 2]
