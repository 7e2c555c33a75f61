from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from paraphrase.core.pair import MAX_CHARACTERS, Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.scorers.transformer.network import AdaptedEncoder, CrossEncoder
from paraphrase.scorers.transformer.scorer import NeuralScorer
from paraphrase.scorers.transformer.spacing import respace
from paraphrase.scorers.versions import SHIPPED, Version

PAIRS = [Pair("the parcel is late", "a parcel was lost"), Pair("open", "x"), Pair("order 66 " * 50, "closed " * 200)]


@pytest.fixture(scope="module")
def shipped():
    return NeuralScorer(Version.read(SHIPPED))


@pytest.fixture
def sample(workspace):
    return [row.pair for row in CORPORA["sample"].read(workspace.resources, "dev")[::6]]


def test_our_forward_pass_gives_transformers_logits(tiny_base):
    encoder = CrossEncoder(str(tiny_base))
    sequences = encoder.encode(PAIRS)
    expected = torch.cat([encoder.model(torch.tensor([ids])).logits for ids in sequences])
    torch.testing.assert_close(encoder.class_logits(sequences), expected, atol=1e-4, rtol=0)


def test_a_merged_adapter_gives_pefts_logits(tiny_base, tmp_path):
    adapted = AdaptedEncoder(str(tiny_base))
    for weight in adapted.network.parameters():
        if weight.requires_grad:
            weight.data = (0.1 * torch.randn_like(weight)).half().float()
    adapted.save(tmp_path)
    merged = CrossEncoder(str(tiny_base))
    sequences = merged.encode(PAIRS)
    bare = merged.class_logits(sequences)
    merged.merge(tmp_path)
    assert not torch.allclose(merged.class_logits(sequences), bare, atol=0.01)
    torch.testing.assert_close(merged.class_logits(sequences), adapted.class_logits(sequences).cpu(), atol=1e-3, rtol=0)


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


def test_any_text_up_to_the_limit_gets_a_probability(workspace, tiny_model):
    texts = ["🎉", "\u200b", "[SEP] [CLS]", "你好" * (MAX_CHARACTERS // 2), "!" * MAX_CHARACTERS]
    scores = workspace.scorers.get("neural").score([Pair(text, "the order") for text in texts])
    assert ((scores > 0) & (scores < 1)).all()
    assert workspace.scorers.get("neural").score([]).shape == (0,)


@pytest.mark.slow
def test_the_shipped_model_ignores_order_spacing_batch_and_threads(shipped, sample):
    scores = shipped.score(sample)
    respaced = [Pair(f" {b} ".replace(" ", "  "), a.replace(", ", " ,\t")) for a, b in sample]
    np.testing.assert_allclose(shipped.score(respaced), scores, atol=1e-6)
    with ThreadPoolExecutor(16) as threads:
        np.testing.assert_allclose(np.concatenate([*threads.map(shipped.score, zip(sample))]), scores, atol=1e-3)


@pytest.mark.slow
def test_the_default_precision_stays_close_to_fp32(shipped, sample):
    gaps = np.abs(shipped.score(sample) - NeuralScorer(shipped.version, "fp32").score(sample))
    assert gaps.mean() < 0.01 and gaps.max() < 0.05


@pytest.mark.slow
def test_a_close_call_gets_fp32s_probability(shipped, sample):
    record, pairs = shipped.version.record, sample[:5]
    for pair, exact in zip(pairs, NeuralScorer(shipped.version, "fp32").log_odds(pairs), strict=True):
        on_the_fence = replace(shipped.version, record=replace(record, offset=-record.scale * exact))
        assert NeuralScorer(on_the_fence).score([pair])[0] == pytest.approx(0.5, abs=0.002)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("a", "b", "same", "relation"),
    [
        ("The dog chased the cat.", "The cat was chased by the dog.", True, None),
        ("The dog chased the cat.", "The cat chased the dog.", False, "contradiction"),
        ("The shop is open.", "The shop is not open.", False, "contradiction"),
        ("A man is playing a guitar on a stage in Rome.", "A man is playing a guitar.", None, "a says more"),
        ("A man is playing a guitar.", "Interest rates fell sharply.", False, None),
    ],
)
def test_plain_cases(shipped, a, b, same, relation):
    assert same in (None, shipped.score([Pair(a, b)])[0] >= shipped.threshold)
    assert shipped.relation(Pair(a, b)) == relation
