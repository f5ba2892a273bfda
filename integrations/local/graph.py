"""The ONNX building blocks that the transformer encoders share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

BLOCK = 128  # Weights that share one scale when stored as 8 bits.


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

    def linear(self, x: str, name: str) -> str:
        """A dense layer in 8 bits.

        Scales are by block, for the input too. One scale for a whole tensor would blur DeBERTa's
        few very large values, and would make a text's result depend on the others in its batch.
        """
        weight = self.weight(f"{name}.weight")
        rows, columns = weight.shape
        blocks = weight.reshape(rows, columns // BLOCK, BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / np.float32(127)
        stored = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)
        shape = {"K": columns, "N": rows, "bits": 8, "block_size": BLOCK}
        product = self.op("MatMulNBits", x, stored, scales, domain="com.microsoft", accuracy_level=4, **shape)
        return self.op("Add", product, self.weight(f"{name}.bias"))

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
        return self.add_and_norm(x, inner, f"{layer}.output.dense", f"{layer}.output.LayerNorm")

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
