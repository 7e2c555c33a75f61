"""A DeBERTa small enough to train in a test, with a vocabulary of letters and a few words."""

import string
from dataclasses import replace

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from paraphrase.scorers.models import ModelRecord

WORDS = "the a is was of to in and not alpha bravo charlie delta echo ticket order parcel open closed late lost"


def build_base(folder):
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification, PreTrainedTokenizerFast

    characters = string.ascii_lowercase + string.digits + string.punctuation
    specials = ["[PAD]", "[CLS]", "[SEP]", "[UNK]"]
    pieces = dict.fromkeys([*specials, *characters, *(f"##{c}" for c in characters), *WORDS.split()])
    tokeniser = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokeniser.normalizer = normalizers.Lowercase()
    tokeniser.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokeniser.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]", pair="[CLS] $A [SEP] $B [SEP]", special_tokens=[("[CLS]", 1), ("[SEP]", 2)]
    )
    PreTrainedTokenizerFast(tokenizer_object=tokeniser, pad_token="[PAD]", unk_token="[UNK]").save_pretrained(folder)

    classes = ["contradiction", "entailment", "neutral"]
    config = DebertaV2Config(
        vocab_size=len(pieces),
        hidden_size=32,
        pooler_hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.2,
        relative_attention=True,
        position_buckets=32,
        position_biased_input=False,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        id2label=dict(enumerate(classes)),
        label2id={name: n for n, name in enumerate(classes)},
    )
    torch.manual_seed(0)
    model = DebertaV2ForSequenceClassification(config).requires_grad_(False).eval()
    # Even attention and an undecided head let a short run at the real learning rate change its verdicts.
    for layer in model.deberta.encoder.layer:
        layer.attention.self.query_proj.weight *= 0.1
    model.classifier.weight *= 4
    model.classifier.bias -= model(torch.tensor([tokeniser.encode("echo 123 is open", "echo 123 was not").ids])).logits[
        0
    ]
    model.save_pretrained(folder)
    return folder


def install(workspace, base, name="tiny-1"):
    """Make an untrained model over `base` the active one for each question, and return the one behind `neural`."""
    from paraphrase.training.learner import AdapterLearner

    point = ModelRecord("transformer", created="2026-01-01T00:00:00+00:00", seed=0, base=str(base))
    torch.manual_seed(0)
    learner = AdapterLearner(point, precision="fp32")
    for its_name, record in {
        "tiny-strict": replace(point, question="facts", orders="least"),
        "tiny-intent": replace(point, question="request"),
        name: point,
    }.items():
        draft = workspace.models.folder / ".tiny"
        draft.mkdir(parents=True)
        learner.save(draft)
        record.write(draft)
        workspace.models.promote(workspace.models.add(draft, its_name).name)
    return workspace.models.active()
