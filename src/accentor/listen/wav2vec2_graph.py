"""Turns the wav2vec2-base checkpoint into two ONNX graphs, without PyTorch.

`FRAMES` maps `windows` [n, taps] of sound, and the first layer's `kernel` and `bias` with its norm
folded in, to `frames` [frames, channels]. It can run a tile at a time, within the processor's
cache. `LETTERS` maps those to `log_probs` [frames, letters] and one layer's `features`.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np

from accentor.graphs import WEIGHTS_FILE
from accentor.listen.layers import Layers, Weights
from accentor.listen.letters import FIRST_LAYER_FILE, FRAMES_FILE, LETTERS_FILE

FEATURE_LAYER = 9  # tells much of the sounds and little of the voice
_CONVOLUTIONS = "feature_extractor.conv_layers"


def build_wav2vec2(checkpoint: Path, destination: Path, *, exact: bool) -> None:
    config = json.loads((checkpoint / "config.json").read_bytes())
    weights = Weights(checkpoint / "model.safetensors", "wav2vec2.")
    destination.mkdir()
    gain, shift = weights.affine(f"{_CONVOLUTIONS}.0.layer_norm")
    kernel = weights[f"{_CONVOLUTIONS}.0.conv.weight"][:, 0].T
    np.savez(destination / FIRST_LAYER_FILE, kernel=kernel, gain=gain, shift=shift)
    with (destination / WEIGHTS_FILE).open("wb") as store:
        graph = Layers(weights, store, exact=exact)
        inputs = {"windows": (None, len(kernel)), "kernel": kernel.shape, "bias": shift.shape}
        graph.save(destination / FRAMES_FILE, inputs, {"frames": _convolve(graph, config)})
        graph = Layers(weights, store, exact=exact)
        frames = {"frames": (None, len(shift))}
        graph.save(destination / LETTERS_FILE, frames, _transform(graph, config))


def _convolve(graph: Layers, config: dict[str, Any]) -> str:
    hidden = graph.gelu(graph.node("Add", graph.node("MatMul", "windows", "kernel"), "bias"))
    for index, stride in enumerate(config["conv_stride"][1:], start=1):
        # A convolution as a product with stacked frames, which is faster than Conv.
        kernel = graph.weights[f"{_CONVOLUTIONS}.{index}.conv.weight"]  # [outputs, inputs, taps]
        taps = kernel.shape[2]
        end = graph.node("Squeeze", graph.node("Sub", graph.node("Shape", hidden, end=1), taps - 1))
        starts = graph.node("Unsqueeze", graph.node("Range", 0, end, stride), [1])
        stacked = graph.node("Gather", hidden, graph.node("Add", starts, np.arange(taps)))
        weight = kernel.transpose(0, 2, 1).reshape(len(kernel), -1)
        hidden = graph.gelu(graph.product(graph.node("Flatten", stacked), weight, uneven=True))
    return hidden


def _transform(graph: Layers, config: dict[str, Any]) -> dict[str, str]:
    hidden = graph.norm("frames", "feature_projection.layer_norm")
    hidden = _add_position(graph, _exactly(graph, hidden, "feature_projection.projection"), config)
    for index in range(config["num_hidden_layers"]):
        hidden = _layer(graph, hidden, f"encoder.layers.{index}", config["num_attention_heads"])
        if index + 1 == FEATURE_LAYER:
            features = hidden
    logits = _exactly(graph, hidden, "lm_head")
    return {"log_probs": graph.node("LogSoftmax", logits), "features": features}


def _exactly(graph: Layers, hidden: str, name: str) -> str:
    """A layer so small that int8 would only add error."""
    return graph.node("Gemm", hidden, *graph.weights.affine(name), transB=1)


def _add_position(graph: Layers, hidden: str, config: dict[str, Any]) -> str:
    name = "encoder.pos_conv_embed.conv"
    direction = graph.weights[f"{name}.weight_v"]
    kernel = graph.weights[f"{name}.weight_g"] * direction / np.linalg.norm(direction, axis=(0, 1))
    reach = kernel.shape[2] // 2
    position = graph.node(  # in two dimensions, which has the faster kernels
        "Conv",
        graph.node("Unsqueeze", graph.node("Transpose", hidden), [0, 2]),
        kernel[:, :, None],
        graph.weights[f"{name}.bias"],
        group=config["num_conv_pos_embedding_groups"],
        pads=[0, reach, 0, reach - 1],
    )
    position = graph.node("Transpose", graph.node("Squeeze", position, [0, 2]))
    return graph.norm(graph.node("Add", hidden, graph.gelu(position)), "encoder.layer_norm")


def _layer(graph: Layers, hidden: str, name: str, heads: int) -> str:
    attention, feed = f"{name}.attention", f"{name}.feed_forward"
    attended = graph.attend(graph.project(hidden, attention, "qkv"), attention, heads)
    hidden = graph.norm(graph.node("Add", hidden, attended), f"{name}.layer_norm")
    fed = graph.feed_forward(hidden, f"{feed}.intermediate_dense", f"{feed}.output_dense")
    return graph.norm(graph.node("Add", hidden, fed), f"{name}.final_layer_norm")
