"""The ONNX building blocks that the transformer encoders share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

WEIGHT_STEPS = 63  # Seven bits: with eight, sums overflow on processors that have only AVX2.
INPUT_STEP = np.float32(1 / 127)
INPUT_ZERO = np.uint8(128)
OUTLIERS = 16


class Graph:
    """An encoder under construction. Its inputs are `ids` and `mask`, both texts × tokens.

    Methods take and return the names of tensors; an array in place of a name becomes a constant.
    """

    def __init__(self, weights: Mapping[str, np.ndarray], config: Mapping[str, Any]) -> None:
        self.weights = weights
        self.layers: int = config["num_hidden_layers"]
        self.heads: int = config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        self.epsilon: float = config["layer_norm_eps"]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def weight(self, name: str) -> np.ndarray:
        return self.weights[name].astype(np.float32)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"t{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def words(self, name: str) -> str:
        """Each token's vector. The table is most of a model's size, so it is kept at half precision."""
        rows = self.op("Gather", self.weights[f"{name}.weight"].astype(np.float16), "ids")
        return self.op("Cast", rows, to=TensorProto.FLOAT)

    def length(self) -> str:
        return self.op("Gather", self.op("Shape", "ids"), 1)

    def positions(self) -> str:
        return self.op("Range", 0, self.length(), 1)

    def distances(self) -> str:
        """Tokens × tokens: the row's position less the column's."""
        positions = self.positions()
        return self.op("Sub", self.op("Unsqueeze", positions, [1]), positions)

    def padding_penalty(self) -> str:
        """Added to attention scores, so that no token attends to padding."""
        penalty = self.op("Mul", self.op("Sub", "mask", np.float32(1)), np.float32(1e9))
        return self.op("Unsqueeze", penalty, [1, 2])

    def linear(self, x: str, name: str, outliers: int = 0) -> str:
        """A dense layer in whole numbers, which takes half the time.

        A few inputs can have weights so large that they would flatten the rest: that many
        `outliers` stay in floating point.
        """
        weight = self.weight(f"{name}.weight").T.copy()
        rest: Any = self.weight(f"{name}.bias")
        if outliers:
            largest = np.argsort(-np.abs(weight).max(axis=1))[:outliers]
            rest = self.op(
                "Add", self.op("MatMul", self.op("Gather", x, largest, axis=-1), weight[largest]), rest
            )
            weight[largest] = 0
            x = self.op("Mul", x, weight.any(axis=1).astype(np.float32))

        # Each token has its own scale, so that a text's result doesn't depend on the others in its batch.
        peak = self.op("ReduceMax", self.op("Abs", x), axes=[-1])
        rounded = self.op("QuantizeLinear", self.op("Div", x, peak), INPUT_STEP, INPUT_ZERO)
        steps = np.abs(weight).max(axis=0) / np.float32(WEIGHT_STEPS)
        stored = np.rint(weight / steps).astype(np.int8)
        product = self.op(
            "MatMulIntegerToFloat", rounded, stored, INPUT_STEP, steps, INPUT_ZERO, domain="com.microsoft"
        )
        return self.op("Add", self.op("Mul", product, peak), rest)

    def norm(self, x: str, name: str) -> str:
        scale, shift = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, shift, epsilon=self.epsilon)

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain="com.microsoft")

    def by_head(self, x: str, name: str) -> str:
        """A projection, as texts × heads × tokens × head width."""
        split = self.op("Reshape", self.linear(x, name), [0, 0, self.heads, -1])
        return self.op("Transpose", split, perm=[0, 2, 1, 3])

    def swap(self, x: str) -> str:
        return self.op("Transpose", x, perm=[0, 1, 3, 2])

    def attend(self, scores: str, values: str) -> str:
        mixed = self.op("MatMul", self.op("Softmax", scores, axis=-1), values)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, self.width])

    def add_and_norm(self, x: str, update: str, dense: str, norm: str) -> str:
        return self.norm(self.op("Add", self.linear(update, dense), x), norm)

    def feed_forward(self, x: str, layer: str) -> str:
        inner = self.gelu(self.linear(x, f"{layer}.intermediate.dense"))
        update = self.linear(inner, f"{layer}.output.dense", OUTLIERS)
        return self.norm(self.op("Add", update, x), f"{layer}.output.LayerNorm")

    def unit_mean(self, x: str) -> str:
        """The mean of a text's tokens, at length one."""
        total = self.op("MatMul", self.op("Unsqueeze", "mask", [1]), x)
        return self.op("LpNormalization", self.op("Squeeze", total, [1]), axis=-1, p=2)

    def finish(self, outputs: Sequence[str]) -> onnx.ModelProto:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [
                helper.make_tensor_value_info("ids", TensorProto.INT64, ["texts", "tokens"]),
                helper.make_tensor_value_info("mask", TensorProto.FLOAT, ["texts", "tokens"]),
            ],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)
