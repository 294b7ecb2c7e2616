"""Cuts Kokoro's ONNX graph in three, and rewrites its slowest part to give the same sound sooner.

Nine tenths of the work is in the generator's residual blocks. Their convolutions of 7 and 11 taps
become matrix products in the Fourier domain, which take a third of the multiplications.
"""

import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from accentor.arrays import Floats
from accentor.dsp.bilinear import fast_correlation
from accentor.graphs import WEIGHTS_FILE, GraphWriter, extract
from accentor.speak.kokoro import GRAPH_FILE, PARTS, STYLES_FILE, TIMBRE, VOCABULARY_FILE
from accentor.speak.kokoro_styles import find_styles

GENERATOR = "/decoder/decoder/generator"
# Each residual block, and the value that it takes.
BLOCKS = {
    "noise_res.0": "noise_convs.0/Conv_output_0",
    "noise_res.1": "noise_convs.1/Conv_output_0",
    **{f"resblocks.{index}": "Add_2_output_0" for index in (0, 1, 2)},
    **{f"resblocks.{index}": "Add_5_output_0" for index in (3, 4, 5)},
}
DILATIONS = (1, 3, 5)
TILES = {256: 16, 128: 32}  # by channels: with longer tiles the wide layers would fill the memory
MIN_FAST_TAPS = 7
NORM_EPSILON = np.float32(1e-5)


def build_kokoro(checkpoint: Path, destination: Path) -> None:
    model = onnx.load(checkpoint / GRAPH_FILE)
    destination.mkdir()
    np.savez(destination / STYLES_FILE, allow_pickle=False, **find_styles(model))
    with (destination / WEIGHTS_FILE).open("wb") as store:
        graph = GraphWriter(store)
        _replace_blocks(model, graph)
        for name, (inputs, outputs) in PARTS.items():
            part = extract(model, inputs, outputs)
            tensors = [graph.stored(tensor) for tensor in part.graph.initializer]
            del part.graph.initializer[:]
            part.graph.initializer.extend(tensors)
            onnx.save(part, destination / name)
    shutil.copyfile(checkpoint / VOCABULARY_FILE, destination / VOCABULARY_FILE)


def _replace_blocks(model: onnx.ModelProto, graph: GraphWriter) -> None:
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    nodes = list(model.graph.node)
    for node in nodes:  # the export kept the name of a convolution's bias, but not its kernel's
        if node.op_type == "Conv" and node.input[-1].endswith(".bias"):
            tensors[node.input[2].removesuffix("bias") + "weight"] = tensors[node.input[1]]
    for block, source in BLOCKS.items():
        prefix = f"decoder.decoder.generator.{block}."
        weights = {
            name.removeprefix(prefix): numpy_helper.to_array(tensor)
            for name, tensor in tensors.items()
            if name.startswith(prefix)
        }
        first, output = len(graph.nodes), f"{GENERATOR}/{block}/Add_8_output_0"
        result = _residual_block(graph, f"{GENERATOR}/{source}", weights)
        last = next(index for index, node in enumerate(nodes) if output in node.output)
        nodes[last : last + 1] = [
            *graph.nodes[first:],
            helper.make_node("Identity", [result], [output]),
        ]
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    model.graph.initializer.extend(graph.constants)


def _residual_block(graph: GraphWriter, source: str, weights: Mapping[str, Floats]) -> str:
    """[1, channels, time] in and out, and [time, channels] within."""
    hidden = graph.node("Transpose", graph.node("Squeeze", source, [0]))
    for layer, dilation in enumerate(DILATIONS):
        change = _layer(graph, hidden, weights, f"1.{layer}", dilation)  # a norm undoes its bias
        change = _layer(graph, change, weights, f"2.{layer}", 1)
        change = graph.node("Add", change, weights[f"convs2.{layer}.bias"])
        hidden = graph.node("Add", hidden, change)
    return graph.node("Unsqueeze", graph.node("Transpose", hidden), [0])


def _layer(
    graph: GraphWriter, hidden: str, weights: Mapping[str, Floats], name: str, dilation: int
) -> str:
    """Adaptive instance norm, then x + sin²(αx)/α, then a convolution without its bias."""
    alpha = weights[f"alpha{name}"].ravel()  # folded into the steps before and after
    matrices = np.split(weights[f"adain{name}.fc.weight"].T, 2, axis=1)
    biases = np.split(weights[f"adain{name}.fc.bias"], 2)
    gain, shift = (
        graph.node("Gemm", TIMBRE, matrix * alpha, (bias + one) * alpha)
        for matrix, bias, one in zip(matrices, biases, (1, 0), strict=True)
    )
    centred = graph.node("Sub", hidden, graph.node("ReduceMean", hidden, [0]))
    variance = graph.node("ReduceMean", graph.node("Mul", centred, centred), [0])
    gain = graph.node("Div", gain, graph.node("Sqrt", graph.node("Add", variance, NORM_EPSILON)))
    hidden = graph.node("Add", graph.node("Mul", centred, gain), shift)
    sine = graph.node("Sin", hidden)
    hidden = graph.node("Add", hidden, graph.node("Mul", sine, sine))
    kernel = weights[f"convs{name}.weight"].T / alpha[:, None]  # [taps, inputs, outputs]
    return _convolve(graph, hidden, kernel, dilation)


def _convolve(graph: GraphWriter, hidden: str, kernel: Floats, dilation: int) -> str:
    taps, channels, _ = kernel.shape
    tile = TILES[channels] if taps >= MIN_FAST_TAPS else taps
    stride = (tile - taps + 1) * dilation  # outputs of one tile and its interleaved neighbours
    reach = taps // 2 * dilation
    length = graph.node("Shape", hidden, end=1)
    padded = graph.node("Pad", hidden, [reach, 0, reach + stride, 0])
    if taps < MIN_FAST_TAPS:
        rows = graph.node("Unsqueeze", _count(graph, length, 1), [1])
        stacked = graph.node("Gather", padded, graph.node("Add", rows, dilation * np.arange(taps)))
        return graph.node("MatMul", graph.node("Flatten", stacked), kernel.reshape(-1, channels))

    split, spread, merge = fast_correlation(tile, taps)
    starts = graph.node("Unsqueeze", _count(graph, length, stride), [1])
    offsets = np.arange(tile * dilation).reshape(tile, 1, dilation)
    tiles = graph.node("Gather", padded, graph.node("Add", starts, offsets))
    products = graph.node("MatMul", split, graph.node("Flatten", tiles))
    products = graph.node("Reshape", products, [0, -1, channels])
    products = graph.node("MatMul", products, np.tensordot(spread, kernel, 1))
    merged = graph.node("MatMul", merge, graph.node("Flatten", products))
    merged = graph.node("Reshape", merged, [0, -1, dilation * channels])
    ordered = graph.node("Reshape", graph.node("Transpose", merged, perm=[1, 0, 2]), [-1, channels])
    return graph.node("Slice", ordered, [0], length)


def _count(graph: GraphWriter, length: str, step: int) -> str:
    return graph.node("Range", 0, graph.node("Squeeze", length), step)
