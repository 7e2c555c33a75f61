"""A transformer in torch, with its tokeniser: for training, for a GPU, and for any model but a DeBERTa-v3."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError, UnavailableError
from paraphrase.inference.checkpoint import ADAPTER_PREFIX
from paraphrase.resources import model_folder
from paraphrase.scorers.models import Head, ModelRecord, Orders
from paraphrase.scorers.transformer import deberta, hub
from paraphrase.scorers.transformer.spelling import spelt, unknown_stretches

SUREST = 1e-6  # a cosine or a grade is kept this far from 0 and 1, so that it has a logit

_PROBE = [  # of two lengths, so that one is padded
    Pair("The firm said on Monday that profit rose 12% to $4.5 million.", "Profit fell, a spokesman for Acme said."),
    Pair("They won.", "Why did the team win?"),
]
_importing = threading.Lock()


@cache
def import_transformers() -> Any:
    """Its lazy modules break when two threads first touch them together, so one thread imports all that is needed."""
    with _importing:
        import transformers.modeling_utils
        import transformers.models.auto.modeling_auto
        import transformers.models.auto.tokenization_auto

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
    return transformers


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def load_network(record: ModelRecord, adapter: Path | None = None) -> "Network":
    """A model's base in fp32, with an adapter added into its weights."""
    folder = model_folder(str(record.base), record.revision)
    try:
        network = _kind(record, folder)(folder)
        if record.revision:  # a base from outside the catalogue
            network.logits(network.encode(_PROBE))
    except (OSError, SafetensorError) as error:
        raise UnavailableError(f"The model {record.base} is damaged. Delete {folder} and fetch it again.") from error
    except InputError:
        raise
    except Exception as error:  # Each architecture fails in its own way.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(f"{record.base} cannot be run on pairs of texts: {cause}") from error
    if adapter:
        network.merge(load_file(adapter), record.alpha / record.rank)
    return network


def _kind(record: ModelRecord, folder: Path) -> type["Network"]:
    if record.kind == "embedder":
        return BiEncoder
    if record.head == "grade":
        return Regressor
    return Deberta if hub.is_plain_deberta(record, folder) else Network


def in_orders(pairs: Sequence[Pair], orders: Orders) -> list[Pair]:
    """Each pair in its sorted order, so that swapping changes no bit, and then in the other if that is read too."""
    firsts = [min(pair, pair.swapped()) for pair in pairs]
    return firsts if orders == "one" else [order for first in firsts for order in (first, first.swapped())]


class Network:
    """A cross-encoder, which reads both texts at once in the order given."""

    loader: ClassVar[str] = "AutoModelForSequenceClassification"

    def __init__(self, folder: Path) -> None:
        transformers = import_transformers()
        self.folder = folder
        self.model: Any = getattr(transformers, self.loader).from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        )
        self.model.requires_grad_(False)
        self.classes = [label.lower() for _, label in sorted(self.model.config.id2label.items())]
        self._prompt = hub.prompt(folder)
        self.tokeniser = self._load_tokeniser()
        self.tokeniser.no_padding()
        self.tokeniser.encode_special_tokens = True  # a typed "[SEP]" is text

    def encode(self, pairs: Sequence[Pair]) -> list[Encoding]:
        """One sequence for each pair."""
        read = (spelt(pair, self._is_unknown) for pair in pairs)
        return [self.tokeniser.encode(self._prompt + a, b) for a, b in read]

    def logits(self, sequences: Sequence[Encoding]) -> Tensor:
        """A row for each pair: its classes, and after them any output that training added."""
        logits: Tensor = self.model(**self._padded(sequences)).logits
        return logits

    def order_log_odds(self, logits: Tensor, head: Head = "match") -> Tensor:
        """For each row of logits, the log-odds of "same" or of "follows"."""
        if head == "request" or logits.shape[-1] == 1:
            return logits[..., -1]
        match = hub.matching_class(self.model.name_or_path, self.classes)
        others = [index for index in range(len(self.classes)) if index != match]
        return logits[..., match] - logits[..., others].logsumexp(dim=-1)

    def log_odds(self, logits: Tensor, record: ModelRecord) -> Tensor:
        """For each pair, from its logits as (pair, order, output)."""
        by_order = self.order_log_odds(logits, record.head)
        return by_order.amin(dim=1) if record.orders == "least" else by_order.mean(dim=1)

    def merge(self, adapter: dict[str, Tensor], strength: float) -> None:
        """Add an adapter into the weights for good. Scoring then needs neither peft nor the extra products."""
        for key, down in adapter.items():
            if key.endswith(".lora_A.weight"):
                up = adapter[key.replace("lora_A", "lora_B")]
                weight = self.model.get_parameter(key.removeprefix(ADAPTER_PREFIX).replace("lora_A.", ""))
                weight.data = torch.addmm(weight, up.float(), down.float(), alpha=strength)
        if "classifier.weight" in adapter:
            self.set_classifier(adapter["classifier.weight"], adapter["classifier.bias"])

    def set_classifier(self, weight: Tensor, bias: Tensor) -> None:
        self.model.classifier = nn.Linear(weight.shape[1], len(weight)).requires_grad_(False)
        self.model.classifier.load_state_dict({"weight": weight, "bias": bias})

    def _load_tokeniser(self) -> Tokenizer:
        loaded = import_transformers().AutoTokenizer.from_pretrained(self.folder, trust_remote_code=False)
        self._takes_types = "token_type_ids" in loaded.model_input_names
        longest = (hub.settings(self.folder, "sentence_bert_config.json") or {}).get("max_seq_length")
        places = getattr(self.model.config, "max_position_embeddings", 0)
        places = places if places > 0 else 512  # XLNet says -1
        tokeniser: Tokenizer = loaded.backend_tokenizer
        tokeniser.enable_truncation(min(longest or loaded.model_max_length, places))
        return tokeniser

    def _is_unknown(self, character: str) -> bool:
        return bool(unknown_stretches(self.tokeniser, character))

    def _padded(self, sequences: Sequence[Encoding]) -> dict[str, Tensor]:
        fields = {"input_ids": "ids", "attention_mask": "attention_mask"}
        if self._takes_types:
            fields["token_type_ids"] = "type_ids"
        return {
            name: pad_sequence(
                [torch.tensor(getattr(sequence, field), device=self.model.device) for sequence in sequences],
                batch_first=True,
                padding_value=(self.model.config.pad_token_id or 0) if field == "ids" else 0,
            )
            for name, field in fields.items()
        }


class Deberta(Network):
    """DeBERTa-v3, which has no longest text and needs no padding."""

    def logits(self, sequences: Sequence[Encoding]) -> Tensor:
        return deberta.class_logits(self.model, [sequence.ids for sequence in sequences])

    def _load_tokeniser(self) -> Tokenizer:
        file = self.folder / "tokenizer.json"
        tokeniser = Tokenizer.from_file(str(file)) if file.exists() else super()._load_tokeniser()
        tokeniser.no_truncation()
        return tokeniser


class Regressor(Network):
    """A cross-encoder that grades likeness. Its one logit is that of its mean grade as a share of the top grade."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        # Its settings do not give its scale, so it is shown a text with itself, and with an unrelated one.
        a, b = _PROBE[0].a, _PROBE[1].b
        highest, lowest = self._grades(self.encode([Pair(a, a), Pair(a, b)])).tolist()
        self._is_log_odds = lowest < -1  # as a reranker's outputs are
        self._top = 1 if highest < 1.5 else 5
        if highest > 6 and not self._is_log_odds:
            raise InputError(
                f"{folder} grades identical texts {highest:.1f}, so its scale is neither 0 to 1 nor 0 to 5. "
                "In Python, give a function that scales its grades as the scorer."
            )

    def encode(self, pairs: Sequence[Pair]) -> list[Encoding]:
        """Two sequences for each pair."""
        return super().encode([order for pair in pairs for order in (pair, pair.swapped())])

    def logits(self, sequences: Sequence[Encoding]) -> Tensor:
        grades = self._grades(sequences)[:, None]
        return grades if self._is_log_odds else (grades / self._top).logit(SUREST)

    def _grades(self, sequences: Sequence[Encoding]) -> Tensor:
        return super().logits(sequences).view(-1, 2).mean(dim=1)


class BiEncoder(Network):
    """A sentence embedder. Its one logit is that of its cosine, so that the score is the cosine clipped to [0, 1]."""

    loader = "AutoModel"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._pooling = hub.pooling(folder)

    def encode(self, pairs: Sequence[Pair]) -> list[Encoding]:
        """Two sequences for each pair."""
        texts = (text for pair in pairs for text in spelt(pair, self._is_unknown))
        return [self.tokeniser.encode(self._prompt + text) for text in texts]

    def logits(self, sequences: Sequence[Encoding]) -> Tensor:
        inputs = self._padded(sequences)
        states = self.model(**inputs).last_hidden_state
        vectors = states[:, 0] if self._pooling == "cls" else (states * inputs["attention_mask"][..., None]).sum(dim=1)
        return torch.cosine_similarity(vectors[0::2], vectors[1::2]).logit(SUREST)[:, None]
