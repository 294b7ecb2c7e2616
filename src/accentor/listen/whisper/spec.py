"""Turns a Hugging Face Whisper checkpoint into a CTranslate2 model, without PyTorch."""

from pathlib import Path
from typing import Any

from ctranslate2.specs import WhisperSpec
from tokenizers import Tokenizer

from accentor.arrays import Floats
from accentor.listen.layers import Weights, quantise


def save_spec(weights: Weights, config: dict[str, Any], destination: Path) -> None:
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    for side, name in ((spec.encoder, "encoder"), (spec.decoder, "decoder")):
        side.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
        side.layer_norm.gamma, side.layer_norm.beta = weights.affine(f"{name}.layer_norm")
        for index, layer in enumerate(side.layer):
            _fill_layer(layer, weights, f"{name}.layers.{index}")
    for name in ("conv1", "conv2"):
        convolution = getattr(spec.encoder, name)
        convolution.weight, convolution.bias = weights.affine(f"encoder.{name}")
    for tied in (spec.decoder.embeddings, spec.decoder.projection):
        _fill_matrix(tied, weights["decoder.embed_tokens.weight"])

    tokenizer = Tokenizer.from_file(str(destination / "tokenizer.json"))
    # Older tokenizers leave out the timestamp tokens, which close the vocabulary. The empty token
    # must stay empty: CTranslate2 knows a multilingual model by it.
    tokens = enumerate(map(tokenizer.id_to_token, range(config["vocab_size"])))
    spec.register_vocabulary([f"<|unused{i}|>" if token is None else token for i, token in tokens])
    spec.config.suppress_ids = config["suppress_tokens"]
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.config.alignment_heads = config.get("alignment_heads", [])
    spec.config.lang_ids = sorted(config.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize()
    spec.save(str(destination))


def _fill_layer(layer: Any, weights: Weights, name: str) -> None:
    def fill(block: Any, norm: str, linears: list[Any], fused: list[list[str]]) -> None:
        block.layer_norm.gamma, block.layer_norm.beta = weights.affine(f"{name}.{norm}_layer_norm")
        for linear, parts in zip(linears, fused, strict=True):
            weight, linear.bias = weights.affine(*(f"{name}.{part}" for part in parts))
            _fill_matrix(linear, weight)

    def fill_attention(block: Any, kind: str, groups: list[str]) -> None:
        fused = [[f"{kind}.{part}_proj" for part in group.split()] for group in groups]
        fill(block, kind, block.linear, fused)

    fill_attention(layer.self_attention, "self_attn", ["q k v", "out"])
    if hasattr(layer, "attention"):
        fill_attention(layer.attention, "encoder_attn", ["q", "k v", "out"])
    fill(layer.ffn, "final", [layer.ffn.linear_0, layer.ffn.linear_1], [["fc1"], ["fc2"]])


def _fill_matrix(layer: Any, weight: Floats) -> None:
    layer.weight, steps = quantise(weight)
    layer.weight_scale = 1 / steps
