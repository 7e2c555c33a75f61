"""Tune all-MiniLM on our topics, so that its cosine tells close but different requests apart.

python -m recipes.embedder
"""

import random
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

from paraphrase.catalogue import EMBEDDER
from paraphrase.resources import model_folder
from paraphrase.training.loop import Schedule, optimise
from recipes import topics

WEIGHTS = Path(__file__).parents[1] / "paraphrase/text/data/requests-embedder.safetensors"
SCHEDULE = Schedule(epochs=1, learning_rate=5e-5, batch_size=3)  # topics
SCALE = 20
TUNED_SHARE = 0.6  # the rest is the original, without which it gets worse at fields that no topic covers


def contrastive_loss(model: Any, tokeniser: Any, batch: list[topics.Topic]) -> Tensor:
    """Each phrasing should be nearer to its request's other phrasings than to any other text of the batch."""
    requests = [request for topic in batch for request in topic]
    inputs = tokeniser([text for request in requests for text in request], padding=True, return_tensors="pt")
    with torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))):
        states = model(**inputs).last_hidden_state
    vectors = normalize((states.float() * inputs["attention_mask"][..., None]).sum(dim=1))
    numbers = torch.tensor([number for number, request in enumerate(requests) for _ in request])
    is_same = numbers[:, None] == numbers
    similarities = SCALE * vectors @ vectors.T
    others = similarities.masked_fill(is_same, -torch.inf).logsumexp(dim=1, keepdim=True)
    losses = torch.logaddexp(similarities, others) - similarities
    return losses[is_same.clone().fill_diagonal_(False)].mean()


def main() -> None:
    folder = model_folder(EMBEDDER.name)
    model, tokeniser = AutoModel.from_pretrained(folder, add_pooling_layer=False), AutoTokenizer.from_pretrained(folder)
    model.embeddings.word_embeddings.requires_grad_(False)
    tuned = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    original = {name: weight.detach().clone() for name, weight in tuned.items()}

    written, size = topics.written("train"), SCHEDULE.batch_size
    random.Random(0).shuffle(written)
    batches = [written[start : start + size] for start in range(0, len(written), size)]
    optimise(model, [batches], lambda batch: contrastive_loss(model, tokeniser, batch), SCHEDULE)
    save_file({name: original[name].lerp(tuned[name].detach(), TUNED_SHARE).half() for name in tuned}, WEIGHTS)


if __name__ == "__main__":
    main()
