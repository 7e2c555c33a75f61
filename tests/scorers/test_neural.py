import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from paraphrase.core.pair import MAX_CHARACTERS, Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.inference.checkpoint import Checkpoint
from paraphrase.scorers.models import ADAPTER_FILE, SHIPPED, Model, ModelRecord
from paraphrase.scorers.pipeline import NeuralScorer
from paraphrase.scorers.transformer.engine import OnnxEngine
from paraphrase.scorers.transformer.network import Deberta, load_network
from paraphrase.scorers.transformer.spelling import respace, spelt
from paraphrase.training.learner import AdapterLearner
from tests.support import ROOT

PAIRS = [Pair("the parcel is late", "a parcel was lost"), Pair("open", "x"), Pair("order 66 " * 50, "closed " * 200)]


@pytest.fixture(scope="module")
def shipped():
    return NeuralScorer(Model.read(SHIPPED["general"]))


@pytest.fixture
def sample(workspace):
    return [row.pair for row in CORPORA["sample"].read(workspace.resources, "dev")[::6]]


@pytest.fixture
def record(tiny_base):
    return ModelRecord("transformer", "", 0, str(tiny_base))


def shaken(record):
    """A learner whose adapter is not zero."""
    torch.manual_seed(0)
    learner = AdapterLearner(record, precision="fp32")
    for weight in learner.network.parameters():
        if weight.requires_grad:
            weight.data = (0.1 * torch.randn_like(weight)).half().float()
    return learner


def test_our_forward_pass_gives_transformers_logits(record):
    network = load_network(record)
    sequences = network.encode(PAIRS)
    expected = torch.cat([network.model(torch.tensor([sequence.ids])).logits for sequence in sequences])
    assert isinstance(network, Deberta)
    torch.testing.assert_close(network.logits(sequences), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("change", [{}, {"rank": 4, "alpha": 12}, {"head": "request"}])
def test_a_merged_adapter_gives_pefts_logits(record, tmp_path, change):
    record = replace(record, **change)
    learner = shaken(record)
    learner.save(tmp_path)
    bare, merged = load_network(record), load_network(record, tmp_path / ADAPTER_FILE)
    sequences = merged.encode(PAIRS)
    assert not torch.allclose(merged.logits(sequences)[:, :3], bare.logits(sequences), atol=0.01)
    expected = learner.outputs(PAIRS).detach().cpu()
    torch.testing.assert_close(merged.logits(sequences), expected, atol=1e-3, rtol=0)
    compiled = OnnxEngine(Checkpoint(merged.folder, tmp_path / ADAPTER_FILE, record.alpha / record.rank), "fp32")
    np.testing.assert_allclose(compiled.logits(PAIRS), expected, atol=1e-3)


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("  Paris ,\tFrance\n.", "Paris, France."),
        ("Paris,France;yes!Really", "Paris, France; yes! Really"),
        ("He said `` no '' ( twice ) .", 'He said "no" (twice).'),
        ("Ann 's well - known $ 1,000.50 is n't 5 %", "Ann's well-known $1,000.50 isn't 5%"),
        ("At 10:30 it fell .5 to -3", "At 10:30 it fell .5 to -3"),
    ],
)
def test_spacing_has_one_spelling(typed, tidy):
    assert respace(typed) == respace(tidy) == tidy


@given(st.text())
def test_respacing_changes_no_letter_or_digit(text):
    assert [*filter(str.isalnum, respace(text))] == [*filter(str.isalnum, text)]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (("x==0", "x != 0"), ("x equals 0", "x does not equal 0")),
        (("ok :)", "ok 🤮"), ("ok (happy)", "ok (face with open mouth vomiting)")),
        (("10²", "102"), ("10 to the power 2", "102")),
        (("𓀀 here", "𓀁 here"), (" u13000  here", " u13001  here")),
        (("thanks 🙏 𓀀", "ta 🙏 𓀀"), ("thanks 🙏 𓀀", "ta 🙏 𓀀")),
        (("<b>Note</b> (see below)", "a [SEP]"), ("<b>Note</b> (see below)", "a [ SEP ]")),
    ],
)
def test_symbols_are_spelt_out_where_the_texts_differ_in_them(typed, read):
    assert spelt(Pair(*typed), lambda character: True) == read


def test_identical_texts_score_one(workspace, tiny_model):
    assert workspace.scorers.get("neural").score([Pair("caf\u00e9  open", "cafe\u0301 open")]).tolist() == [1]


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_pool_scores_after_its_parent_has(tiny_model):
    program = """
import multiprocessing, paraphrase
pairs = [("the parcel is late", f"a parcel was lost {n} days ago") for n in range(2, 40)]
calls = [(pairs, "neural"), (pairs, "deep")]  # ONNX Runtime, and torch
own = [paraphrase.score(*call) for call in calls]
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(all(abs(a - b).max() < 1e-5 for a, b in zip(own, pool.starmap_async(paraphrase.score, calls).get(120))))
"""
    environment = os.environ | {"OMP_NUM_THREADS": "2", "MKL_NUM_THREADS": "2"}
    assert subprocess.check_output([sys.executable, "-c", program], text=True, cwd=ROOT, env=environment) == "True\n"


def test_any_text_up_to_the_limit_gets_a_probability(workspace, tiny_model):
    texts = ["🎉", "\u200b", "[SEP] [CLS]", "你好" * (MAX_CHARACTERS // 2), "!" * MAX_CHARACTERS]
    scores = workspace.scorers.get("neural").score([Pair(text, "the order") for text in texts])
    assert ((scores > 0) & (scores < 1)).all()
    assert workspace.scorers.get("neural").score([]).shape == (0,)


@pytest.mark.slow
def test_the_shipped_model_ignores_order_spacing_batch_and_threads(shipped, sample):
    scores = shipped.score(sample)
    respaced = [Pair(f"{b} ".replace(" ", "  "), a.replace(", ", " ,\t").replace(" ", "  ")) for a, b in sample]
    np.testing.assert_allclose(shipped.score(respaced), scores, atol=1e-6)
    with ThreadPoolExecutor(16) as threads:
        np.testing.assert_allclose(np.concatenate([*threads.map(shipped.score, zip(sample))]), scores, atol=1e-3)


@pytest.mark.slow
def test_a_leading_space_changes_no_score(shipped, sample):
    indented = [Pair(min(pair), f" {max(pair)}") for pair in sample]
    np.testing.assert_allclose(shipped.score(indented), shipped.score(sample), atol=1e-6)


@pytest.mark.slow
def test_the_default_precision_stays_close_to_fp32(shipped, sample):
    # Both orders are always read: at the edge of `both_orders`, only one precision might read a pair's second order.
    model = replace(shipped.model, record=replace(shipped.record, both_orders=None))
    gaps = np.abs(NeuralScorer(model).score(sample) - NeuralScorer(model, "fp32").score(sample))
    assert gaps.mean() < 0.01 and gaps.max() < 0.05


@pytest.mark.slow
@pytest.mark.parametrize(
    "pair", [("🥰", "🤮"), (":)", ":("), ("x == 0", "x != 0"), ("I tried it 👍", "I tried it 👎"), ("x <= 3", "x >= 3")]
)
def test_a_difference_in_symbols_is_not_lost(shipped, pair):
    assert shipped.score([Pair(*pair)])[0] < shipped.threshold


@pytest.mark.slow
def test_a_typed_control_token_is_text(shipped):
    tokens = shipped.transformer.engine.encode([Pair("Press [SEP] twice", "[CLS] [MASK] [UNK]")])[0].tokens
    assert [token for token in tokens if len(token) > 3 and token[0] == "["] == ["[CLS]", "[SEP]", "[SEP]"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("a", "b", "same", "relation"),
    [
        ("The dog chased the cat.", "The cat was chased by the dog.", True, None),
        ("The dog chased the cat.", "The cat chased the dog.", False, "contradiction"),
        ("The shop is open.", "The shop is not open.", False, "contradiction"),
        ("A man is playing a guitar on a stage in Rome.", "A man is playing a guitar.", None, "a says more"),
        ("The invoice is due on Friday.", "Penguins live in the south.", False, None),
    ],
)
def test_plain_cases(shipped, a, b, same, relation):
    assert same in (None, shipped.score([Pair(a, b)])[0] >= shipped.threshold)
    assert NeuralScorer(Model.read(SHIPPED["general-strict"])).relation(Pair(a, b)) == relation
