"""Silero's weights, rearranged to take one frame each of many streams.

Its convolutions run frame by frame on at most four steps. As matrices they run once for all the frames.
"""

import numpy as np
import onnx
from onnx import numpy_helper, parser

WINDOW, HOP, WINDOWS = 256, 128, 4
STRIDES = (1, 2, 2, 1)

GRAPH = f"""
<ir_version: 8, opset_import: ["" : 18]>
silero (float[N, samples] input, float[1, N, 128] h, float[1, N, 128] c)
    => (float[1, N, 1] chance, float[1, N, 128] next_h, float[1, N, 128] next_c)
<int64[2] flat = {{0, -1}}, int64[1] first = {{0}}>
{{
    windows = Gather<axis = 1>(input, places)
    waves = MatMul(windows, basis)
    squares = Mul(waves, waves)
    real, imaginary = Split<axis = 2, num_outputs = 2>(squares)
    power = Add(real, imaginary)
    spectrum = Sqrt(power)
    x0 = Reshape(spectrum, flat)
    {" ".join(f"y{n} = Gemm(x{n}, w{n}, b{n}) x{n + 1} = Relu(y{n})" for n in range(len(STRIDES)))}
    features = Unsqueeze(x{len(STRIDES)}, first)
    unused, next_h, next_c = LSTM<hidden_size = 128>(features, lstm_w, lstm_r, lstm_b, "", h, c)
    kept = Relu(next_h)
    weighed = MatMul(kept, out_w)
    logit = Add(weighed, out_b)
    chance = Sigmoid(logit)
}}
"""


def across_streams(stock: onnx.ModelProto, samples: int) -> onnx.ModelProto:
    given = {each.name: numpy_helper.to_array(each) for each in stock.graph.initializer}
    lstm = next(node for node in stock.graph.node if node.op_type == "LSTM")
    mirrored = np.pad(np.arange(samples), (0, HOP), mode="reflect")
    weights = {
        "places": np.array([mirrored[n * HOP : n * HOP + WINDOW] for n in range(WINDOWS)], np.int64),
        "basis": given["encoder.feature_extractor.forward_basis_buffer"][:, 0].T,
        **dict(zip(("lstm_w", "lstm_r", "lstm_b"), (given[name] for name in lstm.input[1:4]), strict=True)),
        "out_w": given["decoder.conv1d.weight"][0],
        "out_b": given["decoder.conv1d.bias"],
    }
    steps = WINDOWS
    for n, stride in enumerate(STRIDES):
        weights[f"w{n}"] = _as_matrix(given[f"encoder.conv_layers.{n}.weight"], steps, stride)
        steps = len(range(0, steps, stride))
        weights[f"b{n}"] = np.tile(given[f"encoder.conv_layers.{n}.bias"], steps)
    model = parser.parse_model(GRAPH)
    model.graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in weights.items())
    return model


def _as_matrix(kernel: np.ndarray, steps: int, stride: int) -> np.ndarray:
    """A convolution three steps wide, padded with zeros, from steps × inputs to steps × outputs."""
    outputs, inputs, _ = kernel.shape
    centres = range(0, steps, stride)
    matrix = np.zeros((steps + 2, inputs, len(centres), outputs), np.float32)
    for index, centre in enumerate(centres):
        matrix[centre : centre + 3, :, index] = kernel.T
    return matrix[1:-1].reshape(steps * inputs, -1)
