"""The forward passes of BERT and DeBERTa-v3. They give transformers' outputs, less the work that nobody reads.

The sequences of a batch lie end to end, in one matrix with a row for each token. Only attention pads them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from paraphrase.inference.checkpoint import Checkpoint, Floats
from paraphrase.inference.graph import Graph, Layer, Value

LONG = 200  # tokens. Beyond this DeBERTa attends one head at a time, which bounds its memory.


class Parts(NamedTuple):
    """What an architecture calls the parts of a layer."""

    query: str
    key: str
    value: str
    attention_output: str = "attention.output.dense"
    attention_norm: str = "attention.output.LayerNorm"
    intermediate: str = "intermediate.dense"
    output: str = "output.dense"
    output_norm: str = "output.LayerNorm"


class Encoder:
    """What the architectures share. Each has a method `output`, which writes its forward pass into the graph."""

    prefix: str
    stack = "encoder.layer"
    parts: Parts

    def __init__(self, graph: Graph, checkpoint: Checkpoint) -> None:
        self.graph, self.op, self.checkpoint = graph, graph.op, checkpoint
        config = checkpoint.config
        self.width = config.get("hidden_size") or config["dim"]
        self.heads = config.get("num_attention_heads") or config["n_heads"]
        self.depth = config.get("num_hidden_layers") or config["n_layers"]
        self.epsilon = config.get("layer_norm_eps", 1e-12)
        self.features = self.width // self.heads
        self._read_batch()

    def _read_batch(self) -> None:
        op, graph = self.op, self.graph
        self.words = graph.input("words", np.float32, 2)  # as (token, feature)
        self.mask = graph.input("mask", np.bool_, 2)  # as (sequence, place): where the padded layout has a token
        self.sequences, self.length = op("Shape", self.mask, end=1), op("Shape", self.mask, start=1)

        flat_mask = op("Reshape", self.mask, [-1])
        self.places = op("Reshape", op("NonZero", flat_mask), [-1])  # each token's, in the padded layout
        rows = op("Sub", op("CumSum", op("Cast", flat_mask, to=TensorProto.INT64), 0), 1)
        self.rows = op("Reshape", rows, op("Shape", self.mask))  # each place's token. Padding repeats the last one.
        self.ignore_padding = op("Unsqueeze", op("Where", self.mask, np.float32(0), np.float32(-1e9)), [1])

        heads = np.arange(self.heads)
        self._to_heads = op("Add", op("Mul", rows, self.heads), heads[:, None])
        self._to_tokens = op("Add", op("Unsqueeze", self.places, [1]), op("Mul", op("Size", self.mask), heads))

    def output(self) -> Value:
        raise NotImplementedError

    def layers(self) -> list[Parts]:
        stack = f"{self.prefix}{self.stack}"
        return [Parts(*(f"{stack}.{depth}.{part}" for part in self.parts)) for depth in range(self.depth)]

    def embedded(self, vectors: Value) -> Value:
        return self.norm(vectors, f"{self.prefix}embeddings.LayerNorm")

    def projections(self, layer: Parts, scale: float) -> list[Layer]:
        """Query, key and value. The query takes in the scale of the attention scores."""
        weight, bias = self.checkpoint.layer(layer.query)
        return [(weight * scale, bias * scale), self.checkpoint.layer(layer.key), self.checkpoint.layer(layer.value)]

    def after_attention(self, layer: Parts, states: Value, context: Value) -> Value:
        attended = self.linear(context, layer.attention_output)
        states = self.norm(self.op("Add", attended, states), layer.attention_norm)
        expanded = self.op("Gelu", self.linear(states, layer.intermediate))
        return self.norm(self.op("Add", self.linear(expanded, layer.output), states), layer.output_norm)

    def linear(self, states: Value, name: str) -> Value:
        return self.graph.linear(states, self.checkpoint.layer(name))

    def fp32_linear(self, states: Value, name: str) -> Value:
        return self.op("Gemm", states, *self.checkpoint.layer(name), transB=1)

    def norm(self, states: Value, name: str) -> Value:
        return self.op("LayerNormalization", states, *self.checkpoint.layer(name), epsilon=self.epsilon)

    def by_head(self, states: Value) -> Value:
        """From (token, feature) to (head, place, feature), padded."""
        return self.op("Gather", self.op("Reshape", states, [-1, self.features]), self._to_heads)

    def by_token(self, states: Value) -> Value:
        rows = self.op("Gather", self.op("Reshape", states, [-1, self.features]), self._to_tokens)
        return self.op("Reshape", rows, [-1, self.width])

    def attention(self, scores: Value, values: Value) -> Value:
        return self.op("MatMul", self.op("Softmax", self.op("Add", scores, self.ignore_padding)), values)


class Bert(Encoder):
    """Gives the sum of each sequence's last states."""

    prefix = ""
    parts = Parts("attention.self.query", "attention.self.key", "attention.self.value")

    def output(self) -> Value:
        counted = self.op("Unsqueeze", self.op("Cast", self.mask, to=TensorProto.FLOAT), [1])
        return self.op("Squeeze", self.op("MatMul", counted, self.op("Gather", self.states(), self.rows)), [1])

    def positions(self) -> Floats:
        first_segment = self.checkpoint.tensor("embeddings.token_type_embeddings.weight")[0]
        return np.asarray(self.checkpoint.tensor("embeddings.position_embeddings.weight") + first_segment)

    def states(self) -> Value:
        op = self.op
        positions = op("Gather", self.positions(), op("Mod", self.places, self.length))
        states = self.embedded(op("Add", self.words, positions))
        blocks = self.graph.shape(self.heads, self.sequences, self.length, self.features)
        for layer in self.layers():
            projected = self.graph.linears(states, self.projections(layer, self.features**-0.5))
            query, key, value = (op("Reshape", self.by_head(part), blocks) for part in projected)
            context = self.attention(op("FusedMatMul", query, key, transB=1), value)
            states = self.after_attention(layer, states, self.by_token(context))
        return states


class DistilBertTagger(Bert):
    """Gives the logits at each place of each sequence, padding included."""

    prefix = "distilbert."
    stack = "transformer.layer"
    parts = Parts(
        query="attention.q_lin",
        key="attention.k_lin",
        value="attention.v_lin",
        attention_output="attention.out_lin",
        attention_norm="sa_layer_norm",
        intermediate="ffn.lin1",
        output="ffn.lin2",
        output_norm="output_layer_norm",
    )

    def output(self) -> Value:
        return self.op("Gather", self.fp32_linear(self.states(), "classifier"), self.rows)

    def positions(self) -> Floats:
        return self.checkpoint.tensor("distilbert.embeddings.position_embeddings.weight")


class DebertaClassifier(Encoder):
    """Gives each sequence's logits.

    The relative positions are projected once, here, and the last layer computes the first token alone.
    """

    prefix = "deberta."
    parts = Parts("attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj")

    def output(self) -> Value:
        op, scale = self.op, (3 * self.features) ** -0.5
        positions = self._position_embeddings()
        self._find_buckets()
        states, lookups = self.embedded(self.words), self._lookups
        *layers, last = self.layers()
        for layer in layers:
            projections = self.projections(layer, scale)
            contents = [self.by_head(part) for part in self.graph.linears(states, projections)]
            context = self._attend(contents, self._projected(positions, projections), lookups)
            states = self.after_attention(layer, states, self.by_token(context))

        projections = self.projections(last, scale)
        first_tokens = op("Gather", states, op("Gather", self.rows, 0, axis=1))
        query = op("Reshape", self.graph.linear(first_tokens, projections[0]), [0, self.heads, -1])
        contents = [
            op("Transpose", query, perm=[1, 0, 2]),
            *map(self.by_head, self.graph.linears(states, projections[1:])),
        ]
        first_rows = [op("Slice", lookup, [0], self.length, [2]) for lookup in lookups]
        context = self._attend(contents, self._projected(positions, projections), first_rows)
        context = op(
            "Flatten", op("Transpose", op("Reshape", context, [self.heads, -1, self.features]), perm=[1, 0, 2])
        )
        pooled = self.fp32_linear(self.after_attention(last, first_tokens, context), "pooler.dense")
        return self.fp32_linear(op("Gelu", pooled), "classifier")

    def _position_embeddings(self) -> Floats:
        table = self.checkpoint.tensor("deberta.encoder.rel_embeddings.weight")
        weight, bias = self.checkpoint.layer("deberta.encoder.LayerNorm")
        centred = table - table.mean(axis=1, keepdims=True)
        return np.asarray(centred / np.sqrt(table.var(axis=1, keepdims=True) + self.epsilon) * weight + bias)

    def _find_buckets(self) -> None:
        """Work out, for all layers, which position embeddings this length uses and which one each score takes."""
        op, config = self.op, self.checkpoint.config
        furthest = config.get("max_relative_positions", -1)
        furthest = furthest if furthest > 0 else config["max_position_embeddings"]
        places = op("Range", 0, op("Squeeze", self.length), 1)
        queries, keys = op("Unsqueeze", places, [1]), op("Unsqueeze", places, [0])
        distances = op("Clip", op("Sub", queries, keys), -furthest, furthest)
        buckets = op("Gather", log_buckets(config["position_buckets"], furthest), op("Add", distances, furthest))

        first = op("Reshape", op("ReduceMin", buckets), [1])
        end = op("Add", op("Reshape", op("ReduceMax", buckets), [1]), 1)
        self._window = first, end
        self._heads_at_once = op("Where", op("Greater", self.length, LONG), [1], [self.heads])
        self._groups = op("Div", [self.heads], self._heads_at_once)

        # Each is an index into one sequence's flattened (token, bucket) scores, for every (query, key).
        self._lookups = []
        for tokens in (queries, keys):
            index = op("Add", op("Mul", tokens, op("Sub", end, first)), op("Sub", buckets, first))
            flat = op("Reshape", op("Cast", index, to=TensorProto.INT32), [-1])
            self._lookups.append(op("Expand", flat, self.graph.shape(self._heads_at_once, self.sequences, 1)))

    def _projected(self, positions: Floats, projections: list[Layer]) -> list[Value]:
        """The queries and the keys of the positions in use, as (head, bucket, feature)."""
        tables = [(positions @ weight.T + bias) for weight, bias in projections[:2]]
        by_head = [table.reshape(len(table), self.heads, -1).transpose(1, 0, 2) for table in tables]
        return [self.op("Slice", table, *self._window, [1]) for table in by_head]

    def _attend(self, contents: list[Value], positions: list[Value], lookups: list[Value]) -> Value:
        """Disentangled attention: a score adds content to content, content to position and position to content."""
        op, shape, features = self.op, self.graph.shape, self.features
        blocks = shape(self._heads_at_once, self.sequences, -1, features)
        flat = shape(self._heads_at_once, self.sequences, -1)
        grouped = shape(self._groups, self._heads_at_once, -1, features)

        def by_position(tokens: Value, position_table: Value, lookup: Value) -> Value:
            scores = op("FusedMatMul", tokens, position_table, transB=1)
            return op("GatherElements", op("Reshape", scores, flat), lookup, axis=2)

        def attend(query: Value, key: Value, value: Value, position_queries: Value, position_keys: Value) -> Value:
            content = op("FusedMatMul", op("Reshape", query, blocks), op("Reshape", key, blocks), transB=1)
            relative = op(
                "Add", by_position(query, position_keys, lookups[0]), by_position(key, position_queries, lookups[1])
            )
            scores = op("Add", content, op("Reshape", relative, op("Shape", content)))
            return self.attention(scores, op("Reshape", value, blocks))

        return self.graph.scan(attend, *(op("Reshape", part, grouped) for part in (*contents, *positions)))


def log_buckets(span: int, furthest: int) -> NDArray[np.int64]:
    """The position embedding of each distance from `-furthest` to `furthest`. Far ones share theirs."""
    distances, near = np.arange(-furthest, furthest + 1), span // 2
    sizes = np.abs(distances).clip(min=near)
    far = np.ceil(np.log(sizes / near) / np.log((furthest - 1) / near) * (near - 1)) + near
    buckets = np.where(np.abs(distances) <= near, distances, np.sign(distances) * far)
    return np.asarray((buckets + span).clip(0, 2 * span - 1), dtype=np.int64)


def forward_pass(graph: Graph, checkpoint: Checkpoint) -> Value:
    """Write a model into the graph, and return its output."""
    architectures = {"bert": Bert, "distilbert": DistilBertTagger, "deberta-v2": DebertaClassifier}
    return architectures[checkpoint.config["model_type"]](graph, checkpoint).output()
