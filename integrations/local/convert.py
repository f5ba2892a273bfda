"""Turns a repository's safetensors into an ONNX model, for those that publish none."""

import json
from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import load_file

from integrations.local.graph import Graph

BERT_SEPARATOR = 102


def convert(folder: Path) -> onnx.ModelProto:
    config = json.loads((folder / "config.json").read_bytes())
    graph = Graph(load_file(folder / "model.safetensors"), config)
    builders = {
        "BertModel": _bert,
        "BertForSequenceClassification": _bert_ranker,
        "MPNetForMaskedLM": _mpnet,
        "DebertaV2ForSequenceClassification": _deberta,
    }
    build = builders[config["architectures"][0]]
    return graph.finish(build(graph))


def _bert(g: Graph) -> list[str]:
    """A sentence embedding."""
    return [g.unit_mean(_bert_tokens(g, "", segments=0))]


def _bert_ranker(g: Graph) -> list[str]:
    """A cross-encoder's score for a pair of texts. The second begins after the first separator."""
    separators = g.op("Cast", g.op("Equal", "ids", BERT_SEPARATOR), to=onnx.TensorProto.INT64)
    x = _bert_tokens(g, "bert.", segments=g.op("Min", g.op("CumSum", separators, 1, exclusive=1), 1))
    pooled = g.op("Tanh", g.linear(g.op("Gather", x, 0, axis=1), "bert.pooler.dense"))
    return [_classify(g, pooled)]


def _bert_tokens(g: Graph, prefix: str, segments: str | int) -> str:
    places = g.op(
        "Add",
        g.op("Gather", g.weight(f"{prefix}embeddings.position_embeddings.weight"), g.positions()),
        g.op("Gather", g.weight(f"{prefix}embeddings.token_type_embeddings.weight"), segments),
    )
    x = g.op("Add", g.words(f"{prefix}embeddings.word_embeddings"), places)
    x = g.norm(x, f"{prefix}embeddings.LayerNorm")
    penalty = g.padding_penalty()
    for index in range(g.layers):
        layer = f"{prefix}encoder.layer.{index}"
        projections = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        attended = _attention(g, x, projections, penalty)
        x = g.add_and_norm(
            x, attended, f"{layer}.attention.output.dense", f"{layer}.attention.output.LayerNorm"
        )
        x = g.feed_forward(x, layer)
    return x


def _classify(g: Graph, pooled: str) -> str:
    return g.op("Gemm", pooled, g.weight("classifier.weight"), g.weight("classifier.bias"), transB=1)


def _mpnet(g: Graph) -> list[str]:
    """A sentence embedding: BERT, with a learned bias for the distance between two tokens."""
    places = g.weight("embeddings.position_embeddings.weight")[2:]  # The first two are for padding.
    x = g.op("Add", g.words("embeddings.word_embeddings"), g.op("Gather", places, g.positions()))
    x = g.norm(x, "embeddings.LayerNorm")

    reach = len(places)
    by_distance = g.weight("encoder.relative_attention_bias.weight")[_buckets(np.arange(-reach, reach))].T
    bias = g.op("Gather", by_distance, g.op("Add", g.distances(), reach), axis=1)
    bias = g.op("Add", bias, g.padding_penalty())
    for index in range(g.layers):
        layer = f"encoder.layer.{index}"
        attended = _attention(g, x, [f"{layer}.attention.attn.{part}" for part in "qkv"], bias)
        x = g.add_and_norm(x, attended, f"{layer}.attention.attn.o", f"{layer}.attention.LayerNorm")
        x = g.feed_forward(x, layer)
    return [g.unit_mean(x)]


def _buckets(distances: np.ndarray) -> np.ndarray:
    """MPNet has 16 buckets each way: one for each distance under 8, then ever wider ones up to 128."""
    size = np.abs(distances)
    far = 8 + (2 * np.log2(np.maximum(size, 8) / 8)).astype(int)
    return np.where(size < 8, size, np.minimum(far, 15)) + 16 * (distances < 0)


def _attention(g: Graph, x: str, projections: list[str], bias: str) -> str:
    queries, keys, values = (g.by_head(x, name) for name in projections)
    scores = g.op("Div", g.op("MatMul", queries, g.swap(keys)), np.float32(np.sqrt(g.width / g.heads)))
    return g.attend(g.op("Add", scores, bias), values)


def _deberta(g: Graph) -> list[str]:
    """A classifier's logits.

    Right for up to 128 tokens: past that DeBERTa groups distances, which this leaves out.
    """
    x = g.norm(g.words("deberta.embeddings.word_embeddings"), "deberta.embeddings.LayerNorm")
    table = g.weight("deberta.encoder.rel_embeddings.weight")
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + g.epsilon)
    table = table * g.weight("deberta.encoder.LayerNorm.weight") + g.weight("deberta.encoder.LayerNorm.bias")

    # Only the distances that occur in a text this long are scored.
    length, middle = g.length(), len(table) // 2
    window = g.op("Sub", [middle], length), g.op("Add", [middle], length)
    leading = g.op("Concat", g.op("Shape", "ids", end=1), [g.heads, 1, 1], axis=0)
    in_window = g.op("Expand", g.op("Add", g.distances(), length), leading)
    in_window_swapped = g.swap(in_window)

    def against_distance(content: str, projection: str, index: str) -> str:
        projected = table @ g.weight(f"{projection}.weight").T + g.weight(f"{projection}.bias")
        by_head = projected.reshape(len(table), g.heads, -1).transpose(1, 2, 0)
        scores = g.op("MatMul", content, g.op("Slice", by_head, *window, [2]))
        return g.op("GatherElements", scores, index, axis=3)

    penalty = g.padding_penalty()
    for index in range(g.layers):
        layer = f"deberta.encoder.layer.{index}"
        query, key, value = (f"{layer}.attention.self.{part}_proj" for part in ("query", "key", "value"))
        queries, keys = g.by_head(x, query), g.by_head(x, key)
        scores = g.op(
            "Sum",
            g.op("MatMul", queries, g.swap(keys)),
            against_distance(queries, key, in_window),
            g.swap(against_distance(keys, query, in_window_swapped)),
        )
        scores = g.op("Div", scores, np.float32(np.sqrt(3 * g.width / g.heads)))
        attended = g.attend(g.op("Add", scores, penalty), g.by_head(x, value))
        if index == g.layers - 1:  # The classifier reads the first token alone.
            x, attended = g.op("Gather", x, 0, axis=1), g.op("Gather", attended, 0, axis=1)
        x = g.add_and_norm(
            x, attended, f"{layer}.attention.output.dense", f"{layer}.attention.output.LayerNorm"
        )
        x = g.feed_forward(x, layer)

    return [_classify(g, g.gelu(g.linear(x, "pooler.dense")))]
