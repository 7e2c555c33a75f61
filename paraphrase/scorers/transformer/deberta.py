"""DeBERTa-v3's forward pass over transformers' own modules, without the work that a verdict never reads.

It gives transformers' logits, and training runs on it. Sequences are laid end to end instead of padded, only the
relative positions that occur are projected, and the last layer computes the first token alone.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu

QUERY_BLOCK = 256  # bounds the attention tables of very long texts


def class_logits(model: Any, sequences: Sequence[list[int]]) -> Tensor:
    """The class logits of each sequence of token ids."""
    encoder, embeddings, heads = model.deberta.encoder, model.deberta.embeddings, model.config.num_attention_heads
    lengths = [len(ids) for ids in sequences]
    tokens = torch.tensor([token for ids in sequences for token in ids], device=model.device)
    starts = torch.tensor([0, *lengths[:-1]], device=model.device).cumsum(0)
    buckets = _buckets(encoder, max(lengths), model.device)
    used, buckets = _window(buckets)
    positions = encoder.get_rel_embedding()[used]
    windows = {length: _window(buckets[:length, :length]) for length in set(lengths)}

    hidden = embeddings.LayerNorm(embeddings.word_embeddings(tokens))
    for layer in encoder.layer:
        attention, is_last = layer.attention.self, layer is encoder.layer[-1]
        position_queries = _by_head(attention.query_proj(positions), heads)
        position_keys = _by_head(attention.key_proj(positions), heads)
        wanted = hidden[starts] if is_last else hidden
        queries = attention.query_proj(wanted).split(1 if is_last else lengths)
        keys, values = attention.key_proj(hidden).split(lengths), attention.value_proj(hidden).split(lengths)
        contexts = []
        for length, *states in zip(lengths, queries, keys, values, strict=True):
            rows, index = windows[length]
            query, key, value = (_by_head(state, heads) for state in states)
            contexts += _attend(query, key, value, position_queries[:, rows], position_keys[:, rows], index)
        hidden = layer.attention.output.LayerNorm(layer.attention.output.dense(torch.cat(contexts)) + wanted)
        hidden = layer.output.LayerNorm(layer.output.dense(gelu(layer.intermediate.dense(hidden))) + hidden)
    logits: Tensor = model.classifier(gelu(model.pooler.dense(hidden)))
    return logits


def _attend(
    query: Tensor, key: Tensor, value: Tensor, position_queries: Tensor, position_keys: Tensor, buckets: Tensor
) -> list[Tensor]:
    """One sequence's disentangled attention, as blocks of (token, feature)."""
    heads, queries, features = query.shape
    key_to_position = position_queries @ key.mT
    blocks = []
    for block, index in zip(query.split(QUERY_BLOCK, dim=1), buckets[:queries].split(QUERY_BLOCK), strict=True):
        index = index.expand(heads, -1, -1)
        by_position = (block @ position_keys.mT).gather(2, index) + key_to_position.gather(1, index)
        scale = (3 * features) ** -0.5
        weights = torch.baddbmm(by_position, block, key.mT, beta=scale, alpha=scale).softmax(dim=-1)
        blocks.append((weights @ value).transpose(0, 1).flatten(1))
    return blocks


def _by_head(states: Tensor, heads: int) -> Tensor:
    return states.reshape(len(states), heads, -1).transpose(0, 1).contiguous()


def _buckets(encoder: Any, length: int, device: torch.device) -> Tensor:
    """For each query and key, the row of the position embeddings that stands for their distance."""
    from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

    span = encoder.position_buckets
    places = torch.arange(length, device=device)
    distances = torch.arange(1 - length, length, device=device)
    rows = make_log_bucket_position(distances, span, encoder.max_relative_positions).long() + span
    buckets: Tensor = rows.clamp(0, 2 * span - 1)[places[:, None] - places + length - 1]
    return buckets


def _window(buckets: Tensor) -> tuple[slice, Tensor]:
    """The rows that these buckets use, and the buckets counted from the first of those."""
    first, last = int(buckets[0, -1]), int(buckets[-1, 0])
    return slice(first, last + 1), buckets - first
