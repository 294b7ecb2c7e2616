"""Turns the wav2vec2-base checkpoint into an ONNX graph, without PyTorch.

The graph maps `samples` [n], at 16 kHz, to `log_probs` [frames, letters] and one layer's
`features` [1, frames, width]. It stays in float32: int8 changed the likeliest letter in 2 to 7%
of frames and saved little of a conversion's time.
"""

import json
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import helper
from safetensors.numpy import load_file

from accentor.arrays import Floats
from accentor.graphs import WEIGHTS_FILE, GraphWriter

RUNTIME = "com.microsoft"  # ONNX Runtime's fused operators
FEATURE_LAYER = 9  # tells much of the sounds and little of the voice


def build_wav2vec2(checkpoint: Path, destination: Path) -> None:
    config = json.loads((checkpoint / "config.json").read_bytes())
    destination.mkdir()
    with (destination / WEIGHTS_FILE).open("wb") as store:
        graph = _Graph(load_file(checkpoint / "model.safetensors"), store)
        hidden = _add_position(graph, _extract_features(graph, config), config)
        for index in range(config["num_hidden_layers"]):
            hidden = _transformer_layer(graph, hidden, f"encoder.layers.{index}", config)
            if index + 1 == FEATURE_LAYER:
                graph.nodes.append(helper.make_node("Identity", [hidden], ["features"]))
        logits = graph.node("Squeeze", graph.linear(hidden, "lm_head"), [0])
    graph.nodes.append(helper.make_node("LogSoftmax", [logits], ["log_probs"]))
    onnx.save(graph.model(), destination / "model.onnx")


class _Graph(GraphWriter):
    def __init__(self, weights: dict[str, Floats], store: BinaryIO) -> None:
        self.weights = {name.removeprefix("wav2vec2."): value for name, value in weights.items()}
        super().__init__(store)

    def linear(self, hidden: str, name: str) -> str:
        weight, bias = self.parameters(name)
        return self.node("Add", self.node("MatMul", hidden, weight.T), bias)

    def norm(self, hidden: str, name: str) -> str:
        return self.node("LayerNormalization", hidden, *self.parameters(name))

    def gelu(self, hidden: str) -> str:
        return self.node("Gelu", hidden, domain=RUNTIME)

    def parameters(self, name: str) -> tuple[Floats, Floats]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def model(self) -> onnx.ModelProto:
        samples = helper.make_tensor_value_info("samples", onnx.TensorProto.FLOAT, ["n"])
        outputs = [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
            for name in ("log_probs", "features")
        ]
        graph = helper.make_graph(self.nodes, "wav2vec2", [samples], outputs, self.constants)
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operator_sets, ir_version=8)


def _extract_features(graph: _Graph, config: dict[str, Any]) -> str:
    """samples [n] -> [1, frames, width]"""
    layers = "feature_extractor.conv_layers"
    strides = config["conv_stride"]
    hidden = graph.node("Unsqueeze", "samples", [0, 1])
    hidden = graph.node(
        "Conv", hidden, graph.weights[f"{layers}.0.conv.weight"], strides=strides[:1]
    )
    hidden = graph.node(
        "InstanceNormalization", hidden, *graph.parameters(f"{layers}.0.layer_norm")
    )
    hidden = graph.node("Transpose", graph.gelu(hidden), perm=[0, 2, 1])
    for index, stride in enumerate(strides[1:], start=1):
        # A convolution as a product with stacked frames, which is faster than Conv.
        kernel = graph.weights[f"{layers}.{index}.conv.weight"]  # [outputs, inputs, taps]
        taps = kernel.shape[2]
        ends = [*range(1 - taps, 0), np.iinfo(np.int64).max]
        shifted = [
            graph.node("Slice", hidden, [tap], [end], [1], [stride]) for tap, end in enumerate(ends)
        ]
        stacked = graph.node("Concat", *shifted, axis=2)
        weight = kernel.transpose(2, 1, 0).reshape(-1, len(kernel))
        hidden = graph.gelu(graph.node("MatMul", stacked, weight))
    hidden = graph.norm(hidden, "feature_projection.layer_norm")
    return graph.linear(hidden, "feature_projection.projection")


def _add_position(graph: _Graph, hidden: str, config: dict[str, Any]) -> str:
    name = "encoder.pos_conv_embed.conv"
    direction = graph.weights[f"{name}.weight_v"]
    kernel = graph.weights[f"{name}.weight_g"] * direction / np.linalg.norm(direction, axis=(0, 1))
    reach = kernel.shape[2] // 2
    position = graph.node(
        "Conv",
        graph.node("Transpose", hidden, perm=[0, 2, 1]),
        kernel,
        graph.weights[f"{name}.bias"],
        group=config["num_conv_pos_embedding_groups"],
        pads=[reach, reach - 1],
    )
    position = graph.node("Transpose", graph.gelu(position), perm=[0, 2, 1])
    return graph.norm(graph.node("Add", hidden, position), "encoder.layer_norm")


def _transformer_layer(graph: _Graph, hidden: str, name: str, config: dict[str, Any]) -> str:
    heads = config["num_attention_heads"]
    projections = [graph.linear(hidden, f"{name}.attention.{part}_proj") for part in "qkv"]
    attended = graph.node("MultiHeadAttention", *projections, num_heads=heads, domain=RUNTIME)
    attended = graph.linear(attended, f"{name}.attention.out_proj")
    hidden = graph.norm(graph.node("Add", hidden, attended), f"{name}.layer_norm")
    expanded = graph.gelu(graph.linear(hidden, f"{name}.feed_forward.intermediate_dense"))
    fed = graph.linear(expanded, f"{name}.feed_forward.output_dense")
    return graph.norm(graph.node("Add", hidden, fed), f"{name}.final_layer_norm")
