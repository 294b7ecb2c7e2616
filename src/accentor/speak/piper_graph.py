"""Cuts a Piper voice's ONNX graph in three, and rewrites its vocoder to give the same sound sooner.

ONNX Runtime's fastest convolutions are for images, so the sound becomes an image of one row. They
keep their own memory layout only from one convolution to the next, so scaling becomes one too.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from accentor.graphs import WEIGHTS_FILE, GraphWriter, extract
from accentor.speak.piper import PARTS, VOCODER_FILE


def build_piper(voice: Path, destination: Path) -> None:
    model = onnx.load(voice)
    with (destination / WEIGHTS_FILE).open("wb") as store:
        graph = GraphWriter(store)
        samples = _copy_vocoder(model, graph)
        graph.save(destination / VOCODER_FILE, {"latent": [None] * 3}, {"samples": samples})
    for name, (inputs, outputs) in PARTS.items():
        onnx.save(extract(model, inputs, outputs), destination / name)


def _copy_vocoder(model: onnx.ModelProto, graph: GraphWriter) -> str:
    """[pieces, channels, frames] -> [pieces, samples]"""
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    nodes = [node for node in model.graph.node if node.name.startswith("/dec/")]
    values, channels, gain = {nodes[0].input[0]: graph.node("Unsqueeze", "latent", [2])}, 0, 1.0

    def scale(hidden: str, factor: float) -> str:
        factors = np.full((channels, 1, 1, 1), factor, np.float32)
        return graph.node("Conv", hidden, factors, group=channels)

    for node in nodes:
        options = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        if node.op_type == "Constant":  # the number of blocks to average, before a LeakyRelu
            gain = 1 / float(numpy_helper.to_array(options["value"]))
            continue
        inputs = [values[name] for name in node.input if name in values]
        if node.op_type.startswith("Conv"):
            kernel, *bias = (numpy_helper.to_array(weights[name]) for name in node.input[1:])
            shape = {name: [1, *options[name]] for name in ("strides", "dilations")}
            shape["pads"] = [0, options["pads"][0]] * 2
            value = graph.node(node.op_type, *inputs, kernel[:, :, None], *bias, **shape)
            channels = kernel.shape[node.op_type == "ConvTranspose"]
            if node.op_type == "ConvTranspose":
                value = scale(value, 1)
        elif node.op_type == "LeakyRelu":
            value, gain = graph.node("LeakyRelu", scale(inputs[0], gain), **options), 1
        else:
            value = inputs[0] if node.op_type == "Div" else graph.node(node.op_type, *inputs)
        values[node.output[0]] = value
    return graph.node("Flatten", value)
