"""Models named hf:FOLDER, against what transformers and sentence-transformers make of the same folders."""

import json
import shutil

import numpy as np
import pytest
import torch
from sklearn.metrics import log_loss

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError
from paraphrase.scorers.models import Model
from paraphrase.scorers.pipeline import NeuralScorer
from paraphrase.training.learner import AdapterLearner
from paraphrase.training.loop import Example, Schedule, fit

PAIRS = [Pair("the parcel is late", "a parcel was lost"), Pair("open", "the ticket is not closed"), Pair("x 1", "y")]


@pytest.fixture
def publish(tiny_base, tmp_path):
    """Saves a small BERT with these labels, or a bare encoder with none."""
    from transformers import BertConfig, BertForSequenceClassification, BertModel

    def save(*labels):
        folder = shutil.copytree(tiny_base, tmp_path / "published")
        config = BertConfig(
            vocab_size=json.loads((folder / "config.json").read_text())["vocab_size"],
            hidden_size=16,
            intermediate_size=32,
            num_hidden_layers=2,
            num_attention_heads=2,
            initializer_range=0.4,
            max_position_embeddings=64,
            **({"id2label": dict(enumerate(labels))} if labels else {}),
        )
        torch.manual_seed(0)
        (BertForSequenceClassification if labels else BertModel)(config).save_pretrained(folder)
        return folder

    return save


def both_orders(folder):
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(str(folder), activation_fn=torch.nn.Identity())
    return torch.stack([torch.tensor(model.predict(pairs)) for pairs in (PAIRS, [(b, a) for a, b in PAIRS])])


@pytest.mark.parametrize(
    "labels",
    [
        ("ENTAILMENT", "neutral", "contradiction"),
        ("neutral", "contradiction", "entailment"),
        ("not_entailment", "entailment"),
    ],
)
def test_an_nli_model_must_find_entailment_both_ways_wherever_its_config_puts_that_label(workspace, publish, labels):
    folder = publish(*labels)
    entailed = both_orders(folder).softmax(dim=2)[..., [label.lower() for label in labels].index("entailment")]
    np.testing.assert_allclose(workspace.scorers.get(f"hf:{folder}").score(PAIRS), entailed.amin(dim=0), atol=1e-4)


@pytest.mark.parametrize(
    ("labels", "signs"),
    [(["LABEL_0"], [1.0]), (["LABEL_0", "LABEL_1"], [-1.0, 1.0]), (["duplicate", "other"], [1.0, -1.0])],
)
def test_a_cross_encoder_gives_the_mean_log_odds_of_both_orders(workspace, publish, labels, signs):
    folder = publish(*labels)
    expected = (both_orders(folder).reshape(2, len(PAIRS), -1) @ torch.tensor(signs)).mean(dim=0).sigmoid()
    np.testing.assert_allclose(workspace.scorers.get(f"hf:{folder}").score(PAIRS), expected, atol=1e-4)


@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_an_embedder_gives_its_cosine(workspace, publish, tmp_path, pooling):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

    model = SentenceTransformer(modules=[Transformer(str(publish())), Pooling(16, pooling)])
    model.save(str(tmp_path / "embedder"), create_model_card=False)
    a, b = (model.encode(list(texts), normalize_embeddings=True) for texts in zip(*PAIRS, strict=True))
    scores = workspace.scorers.get(f"hf:{tmp_path / 'embedder'}").score(PAIRS)
    np.testing.assert_allclose(scores, (a * b).sum(axis=1).clip(0, 1), atol=1e-4)


def test_an_embedder_reads_with_its_prompt_and_as_far_as_its_authors_say(workspace, publish, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

    modules = [Transformer(str(publish()), max_seq_length=8), Pooling(16)]
    model = SentenceTransformer(modules=modules, prompts={"q": "alpha echo "}, default_prompt_name="q")
    model.save(str(tmp_path / "embedder"), create_model_card=False)
    a, b = (model.encode(list(texts), normalize_embeddings=True) for texts in zip(*PAIRS, strict=True))
    verdicts = workspace.scorers.get(f"hf:{tmp_path / 'embedder'}").judge(PAIRS)
    np.testing.assert_allclose([each.score for each in verdicts], (a * b).sum(axis=1).clip(0, 1), atol=1e-4)
    assert [each.sure for each in verdicts] == [True, False, True]


@pytest.mark.parametrize(("bias", "top"), [(0.6, 1), (3.5, 5), (60, None)])
def test_a_regression_model_gives_its_grade_with_no_sigmoid(workspace, publish, bias, top):
    from transformers import BertForSequenceClassification

    folder = publish("LABEL_0")
    model = BertForSequenceClassification.from_pretrained(folder, problem_type="regression").requires_grad_(False)
    model.classifier.weight *= 0.05
    model.classifier.bias.fill_(bias)
    model.save_pretrained(folder)
    scorer = workspace.scorers.get(f"hf:{folder}")
    if top:
        np.testing.assert_allclose(scorer.score(PAIRS), both_orders(folder).mean(dim=0) / top, atol=1e-4)
    else:
        with pytest.raises(InputError, match="neither 0 to 1 nor 0 to 5"):
            scorer.score(PAIRS)


@pytest.mark.parametrize(
    ("architecture", "sizes", "cause"),
    [
        ("BertForTokenClassification", {"hidden_size": 12, "num_hidden_layers": 1}, "neither classifies"),
        ("GPT2LMHeadModel", {"n_embd": 12, "n_layer": 1}, "neither classifies"),
        ("GPT2ForSequenceClassification", {"n_embd": 12, "n_layer": 1}, "cannot be run.*padding"),
        ("T5Model", {"d_model": 8, "d_ff": 8, "num_layers": 1}, "cannot be run"),
        ("XLNetLMHeadModel", {"d_model": 16, "d_inner": 8, "n_layer": 1}, "neither classifies"),
    ],
)
def test_a_model_for_another_task_is_refused_with_the_cause(workspace, publish, architecture, sizes, cause):
    import transformers

    folder, kind = publish(), getattr(transformers, architecture)
    kind(kind.config_class(vocab_size=200, **sizes)).save_pretrained(folder)
    with pytest.raises(InputError, match=cause):
        workspace.scorers.add(f"hf:{folder}")
    assert f"hf:{folder}" not in workspace.scorers.names()


@pytest.mark.parametrize("labels", [(), ("LABEL_0",), ("entailment", "neutral", "contradiction")])
def test_any_model_can_be_trained(workspace, publish, tmp_path, labels):
    name, answers = f"hf:{publish(*labels)}", [0, 1, 0]
    record = workspace.scorers.model(name).record
    torch.manual_seed(0)
    fit(learner := AdapterLearner(record), list(map(Example, PAIRS, answers)), Schedule(30, 1e-2))
    learner.save(tmp_path)
    record.write(tmp_path)
    before, after = workspace.scorers.get(name), workspace.scorers.transformer(Model.read(tmp_path))
    assert log_loss(answers, after.score(PAIRS)) < 0.7 * log_loss(answers, before.score(PAIRS))


def test_a_text_too_long_for_the_model_is_cut_with_a_warning(workspace, publish, caplog):
    scores = workspace.scorers.get(f"hf:{publish('LABEL_0')}").score([Pair("order 66 " * 100, "closed")])
    assert 0 < scores[0] < 1
    assert "its end was left out" in caplog.text


def test_a_folder_saved_again_has_another_signature(workspace, publish):
    folder = publish("LABEL_0")
    before = workspace.scorers.get(f"hf:{folder}").signature
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes())
    assert workspace.scorers.get(f"hf:{folder}").signature != before


def test_a_pickle_and_a_models_own_code_are_refused(workspace, publish):
    folder = publish("LABEL_0")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"auto_map": {"AutoModel": "modeling.Model"}}))
    with pytest.raises(InputError, match="code of its own"):
        workspace.scorers.get(f"hf:{folder}")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="pickled"):
        workspace.scorers.get(f"hf:{folder}")


def test_labels_that_do_not_say_which_means_the_same_are_refused(workspace, publish):
    with pytest.raises(InputError, match="not clear which label"):
        workspace.scorers.get(f"hf:{publish('LABEL_0', 'LABEL_1', 'LABEL_2')}")


def test_int8_is_refused_where_its_operator_is_missing_and_fp32_still_runs(cli, tiny_base, tmp_path, monkeypatch):
    from paraphrase.inference import runtime
    from paraphrase.inference.graph import Graph

    graph = Graph()
    unknown_here = graph.serialised(graph.op("NoSuchOperator", graph.input("levels", np.uint8, 2)))
    monkeypatch.setattr(runtime, "prepared", lambda *_: unknown_here)
    monkeypatch.setattr(runtime, "needs_unsigned_weights", runtime.needs_unsigned_weights.__wrapped__)
    (file := tmp_path / "pairs.csv").write_text("a,b\nthe parcel is late,a parcel was lost\n")
    command = "score", file, "--scorer", f"hf:{shutil.copytree(tiny_base, tmp_path / 'published')}"

    monkeypatch.setenv("PARAPHRASE_PRECISION", "int8")
    refused = cli(*command)
    assert (refused.code, refused.out) == (2, "")
    assert "cannot multiply in int8" in refused.err and "PARAPHRASE_PRECISION=fp32" in refused.err
    monkeypatch.setenv("PARAPHRASE_PRECISION", "fp32")
    assert "precision:fp32" in cli(*command).err


def test_a_model_that_cannot_run_in_int8_does_not_say_that_it_did(workspace, publish, tiny_base):
    bert, deberta = (workspace.scorers.get(f"hf:{folder}").model for folder in (publish("LABEL_0"), tiny_base))
    assert NeuralScorer(bert, "int8").signature.endswith("precision:fp32")
    assert NeuralScorer(deberta, "int8").signature.endswith("precision:int8")


def test_an_added_model_is_listed(workspace, publish):
    name = f"hf:{publish('LABEL_0')}"
    for _ in range(2):
        workspace.scorers.add(name)
    assert workspace.scorers.names().count(name) == 1


@pytest.mark.parametrize(
    ("answer", "cause"), [([0.5], "shape"), ([0, 1, 7], "score 7"), ([0, 1, np.nan], "score nan"), ("no", "numbers")]
)
def test_a_functions_answer_is_checked(workspace, answer, cause):
    with pytest.raises(InputError, match=cause):
        workspace.scorers.get(lambda pairs: answer).score(PAIRS)


def test_a_functions_scores_are_never_cached(workspace):
    for value in (0.25, 0.75):
        scorer = workspace.scorers.get(lambda pairs, value=value: [value] * len(pairs))
        assert workspace.predictions.complete(scorer, PAIRS).tolist() == [value] * 3
