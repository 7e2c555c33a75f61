"""DeBERTa-v3's forward pass over transformers' own modules, without the work that a verdict never reads.

It gives transformers' logits, and differs in three ways: only the relative positions that occur are projected
(and at inference only once), they are not copied for each sequence, and the last layer computes one token.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

QUERY_BLOCK = 256  # bounds the attention tables of very long texts

Positions = tuple[Tensor, Tensor]  # one layer's position queries and keys: (head, position, feature)


def project_positions(model: Any, rows: slice = slice(None)) -> list[Positions]:
    """Each layer's view of the relative position embeddings. It depends on the weights alone."""
    encoder = model.deberta.encoder
    embeddings = encoder.get_rel_embedding()[rows]
    shape = len(embeddings), model.config.num_attention_heads, -1
    return [
        (
            layer.attention.self.query_proj(embeddings).view(shape).transpose(0, 1).contiguous(),
            layer.attention.self.key_proj(embeddings).view(shape).transpose(0, 1).contiguous(),
        )
        for layer in encoder.layer
    ]


def class_logits(model: Any, tokens: Tensor, present: Tensor, projected: list[Positions] | None = None) -> Tensor:
    """The three NLI logits for each padded row of `tokens`; `present` is false on padding."""
    encoder, embeddings = model.deberta.encoder, model.deberta.embeddings
    buckets = _buckets(encoder, tokens.shape[1], tokens.device)
    rows = slice(int(buckets.min()), int(buckets.max()) + 1)
    buckets = buckets - rows.start
    positions = [(q[:, rows], k[:, rows]) for q, k in projected] if projected else project_positions(model, rows)

    hidden = embeddings.LayerNorm(embeddings.word_embeddings(tokens).float())
    padding = torch.where(present, 0.0, -torch.inf)[:, None, :]
    for layer, layer_positions in zip(encoder.layer, positions, strict=True):
        wanted = hidden[:, :1] if layer is encoder.layer[-1] else hidden
        context = _attend(layer.attention.self, wanted, hidden, layer_positions, buckets, padding)
        hidden = layer.attention.output.LayerNorm(layer.attention.output.dense(context) + wanted)
        hidden = layer.output.LayerNorm(layer.output.dense(gelu(layer.intermediate.dense(hidden))) + hidden)
    logits: Tensor = model.classifier(gelu(model.pooler.dense(hidden[:, 0])))
    return logits.float()


def _buckets(encoder: Any, length: int, device: torch.device) -> Tensor:
    """For each query and key, the row of the position embeddings that stands for their distance."""
    span = encoder.position_buckets
    places = torch.arange(length, device=device)
    distances = torch.arange(1 - length, length, device=device)
    rows = make_log_bucket_position(distances, span, encoder.max_relative_positions).long() + span
    buckets: Tensor = rows.clamp(0, 2 * span - 1)[places[:, None] - places + length - 1]
    return buckets


def _attend(
    attention: Any, wanted: Tensor, hidden: Tensor, positions: Positions, buckets: Tensor, padding: Tensor
) -> Tensor:
    """Disentangled attention: content to content, content to position and position to content."""
    heads, batch = attention.num_attention_heads, len(hidden)

    def by_head(states: Tensor) -> Tensor:
        return states.unflatten(-1, (heads, -1)).permute(2, 0, 1, 3).contiguous()

    def against(states: Tensor, table: Tensor) -> Tensor:
        return (states.flatten(1, 2) @ (scale * table.mT)).unflatten(1, (batch, -1))

    query = by_head(attention.query_proj(wanted))
    key, value = by_head(attention.key_proj(hidden)), by_head(attention.value_proj(hidden))
    scale = (3 * query.shape[-1]) ** -0.5
    query_to_position, key_to_position = against(query, positions[1]), against(key, positions[0])

    blocks = []
    for start in range(0, query.shape[2], QUERY_BLOCK):
        block = slice(start, min(start + QUERY_BLOCK, query.shape[2]))
        index = buckets[block].expand(heads, batch, -1, -1)
        bias = query_to_position[:, :, block].gather(-1, index) + key_to_position.gather(-1, index.mT).mT + padding
        blocks.append(scaled_dot_product_attention(query[:, :, block], key, value, bias.to(query.dtype), scale=scale))
    return torch.cat(blocks, dim=2).permute(1, 2, 0, 3).flatten(2)
