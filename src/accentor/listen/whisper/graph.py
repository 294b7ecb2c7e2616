"""Turns a Hugging Face Whisper checkpoint into two ONNX graphs in int8, without PyTorch.

The encoder maps `features` [bands, frames] to each decoder layer's keys and values of the sound.
The decoder takes any tree of new `tokens` at their `positions`, those keys and values, the ones
that it gave for earlier tokens, and a `mask` that shows each token only its ancestors.
"""

from pathlib import Path
from typing import Any

import numpy as np

from accentor.graphs import WEIGHTS_FILE
from accentor.listen.layers import Layers, Weights
from accentor.listen.whisper.beam import CANDIDATES
from accentor.listen.whisper.cpu import DECODER_FILE, ENCODER_FILE

NEVER = -1e4  # added to a token's logit


def save_graphs(weights: Weights, config: dict[str, Any], destination: Path) -> None:
    with (destination / WEIGHTS_FILE).open("wb") as store:
        _save_encoder(Layers(weights, store), config, destination / ENCODER_FILE)
        _save_decoder(Layers(weights, store), config, destination / DECODER_FILE)


def _save_encoder(graph: Layers, config: dict[str, Any], path: Path) -> None:
    hidden = graph.node("Unsqueeze", "features", [0])
    for stride in (1, 2):
        parameters = graph.weights.affine(f"encoder.conv{stride}")
        hidden = graph.gelu(graph.node("Conv", hidden, *parameters, strides=[stride], pads=[1, 1]))
    hidden = graph.node("Transpose", graph.node("Squeeze", hidden, [0]))
    table = graph.weights["encoder.embed_positions.weight"]
    positions = graph.node("Slice", table, [0], graph.node("Shape", hidden, end=1))
    hidden = graph.node("Add", hidden, positions)
    for index in range(config["encoder_layers"]):
        attention = f"encoder.layers.{index}.self_attn"
        parts = graph.project(graph.norm(hidden, f"{attention}_layer_norm"), attention, "qkv")
        attended = graph.attend(parts, attention, config["encoder_attention_heads"])
        hidden = _feed(graph, graph.node("Add", hidden, attended), f"encoder.layers.{index}")
    hidden, outputs = graph.norm(hidden, "encoder.layer_norm"), {}
    for index in range(config["decoder_layers"]):
        keys, values = graph.project(hidden, f"decoder.layers.{index}.encoder_attn", "kv")
        outputs[f"sound_keys{index}"] = _by_head(graph, keys, config, [1, 2, 0])
        outputs[f"sound_values{index}"] = _by_head(graph, values, config, [1, 0, 2])
    graph.save(path, {"features": [config["num_mel_bins"], None]}, outputs)


def _save_decoder(graph: Layers, config: dict[str, Any], path: Path) -> None:
    vocabulary = graph.weights["decoder.embed_tokens.weight"]
    words = graph.node("Cast", graph.node("Gather", vocabulary.astype(np.float16), "tokens"), to=1)
    places = graph.node("Gather", graph.weights["decoder.embed_positions.weight"], "positions")
    hidden = graph.node("Add", words, places)
    memories, past, sound = list[str](), list[str](), list[str]()
    for index in range(config["decoder_layers"]):
        name = f"decoder.layers.{index}"
        attention = f"{name}.self_attn"
        queries, *new = graph.project(
            graph.norm(hidden, f"{attention}_layer_norm"), attention, "qkv"
        )
        old = [f"past_keys{index}", f"past_values{index}"]
        known = [graph.node("Concat", *pair, axis=0) for pair in zip(old, new, strict=True)]
        heads = config["decoder_attention_heads"]
        hidden = graph.node(
            "Add", hidden, graph.attend([queries, *known], attention, heads, "mask")
        )
        heard = [f"sound_keys{index}", f"sound_values{index}"]
        hidden = _feed(graph, _hear(graph, hidden, f"{name}.encoder_attn", heard, config), name)
        memories, past, sound = memories + new, past + old, sound + heard

    bias = np.zeros(len(vocabulary), np.float32)
    bias[config["suppress_tokens"]] = bias[config["eos_token_id"] + 1 :] = NEVER
    logits = graph.product(graph.norm(hidden, "decoder.layer_norm"), vocabulary, bias)
    log_probs, ids = graph.fork("TopK", 2, graph.node("LogSoftmax", logits), [CANDIDATES])
    width = config["d_model"]
    graph.save(
        path,
        {"tokens": None, "positions": None, "mask": None}
        | {name: [None, width] for name in past}
        | dict.fromkeys(sound),
        {"ids": ids, "log_probs": log_probs, "memories": graph.node("Concat", *memories, axis=1)},
        integers={"tokens", "positions", "ids"},
    )


def _hear(
    graph: Layers, hidden: str, attention: str, heard: list[str], config: dict[str, Any]
) -> str:
    """Attention to the sound, whose keys and values are laid out once and not in every pass."""
    weight, bias = graph.weights.affine(f"{attention}.q_proj")
    scale = (config["d_model"] / config["decoder_attention_heads"]) ** -0.5
    normed = graph.norm(hidden, f"{attention}_layer_norm")
    queries = _by_head(
        graph, graph.product(normed, scale * weight, scale * bias), config, [1, 0, 2]
    )
    shares = graph.node("Softmax", graph.node("MatMul", queries, heard[0]))
    mixed = graph.node("Transpose", graph.node("MatMul", shares, heard[1]), perm=[1, 0, 2])
    attended = graph.linear(graph.node("Flatten", mixed), f"{attention}.out_proj")
    return graph.node("Add", hidden, attended)


def _by_head(graph: Layers, hidden: str, config: dict[str, Any], order: list[int]) -> str:
    """`order` permutes [frames, heads, channels]."""
    heads = graph.node("Reshape", hidden, [0, config["decoder_attention_heads"], -1])
    return graph.node("Transpose", heads, perm=order)


def _feed(graph: Layers, hidden: str, name: str) -> str:
    normed = graph.norm(hidden, f"{name}.final_layer_norm")
    return graph.node("Add", hidden, graph.feed_forward(normed, f"{name}.fc1", f"{name}.fc2"))
