"""The layers that both recognisers are made of, as ONNX operators on [frames, width]."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from safetensors import safe_open
from scipy.linalg import hadamard

from accentor.arrays import Floats
from accentor.graphs import RUNTIME, GraphWriter

# Plain int8 fails on these models' few huge channels. A rotation spreads each over its block, and
# centres the values, which keeps the 16-bit sums of processors without VNNI from overflowing.
BLOCK = 32
_SIGNS = np.random.default_rng(0).choice([-1, 1], (BLOCK, 1))
_ROTATION = (_SIGNS * hadamard(BLOCK) / BLOCK**0.5).astype(np.float32)


class Weights:
    """Reads each tensor when it is needed, so that the float model is never in memory whole."""

    def __init__(self, path: Path, prefix: str) -> None:
        self._path, self._prefix = path, prefix

    def __getitem__(self, name: str) -> Floats:
        with safe_open(self._path, "numpy") as file:
            key = self._prefix + name if self._prefix + name in set(file.keys()) else name
            return np.asarray(file.get_tensor(key), np.float32)

    def affine(self, *names: str) -> tuple[Floats, Floats]:
        """The weights and biases of layers that take the same input, as one layer's.

        Attention is blind to its keys' bias, which Whisper therefore lacks.
        """
        weights = [self[f"{name}.weight"] for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self[f"{name}.bias"]
            for name, weight in zip(names, weights, strict=True)
        ]
        return np.concatenate(weights), np.concatenate(biases)


def quantise(weight: Floats) -> tuple[Any, Floats]:
    """`weight` [outputs, inputs] in int8, and the size of one step in each row."""
    steps = np.maximum(np.abs(weight).max(axis=1), 1e-9) / 127
    return np.rint(weight / steps[:, None]).astype(np.int8), steps


class Layers(GraphWriter):
    def __init__(self, weights: Weights, store: BinaryIO, *, exact: bool = False) -> None:
        """Products are in int8, unless `exact`."""
        super().__init__(store)
        self.weights, self._exact = weights, exact

    def product(
        self, hidden: str, weight: Floats, bias: Floats | None = None, *, uneven: bool = False
    ) -> str:
        """`weight` is [outputs, inputs]. Frames of `uneven` sizes each get a scale of their own."""
        biases = [] if bias is None else [bias]
        if self._exact:
            return self.node("Gemm", hidden, weight.T, *biases)
        blocks = self.node("MatMul", self.node("Reshape", hidden, [0, -1, BLOCK]), _ROTATION)
        hidden = self.node("Flatten", blocks)
        levels, steps = quantise((weight.reshape(-1, BLOCK) @ _ROTATION).reshape(weight.shape))
        if not uneven:
            return self.node(
                "DynamicQuantizeMatMul", hidden, levels.T, steps, "", *biases, domain=RUNTIME
            )
        sizes = self.node("Add", self.node("ReduceMax", hidden, axes=[1]), np.float32(1e-9))
        even = self.node("Div", hidden, sizes)
        result = self.node("DynamicQuantizeMatMul", even, levels.T, steps, domain=RUNTIME)
        result = self.node("Mul", result, sizes)
        return result if bias is None else self.node("Add", result, bias)

    def linear(self, hidden: str, *names: str, uneven: bool = False) -> str:
        return self.product(hidden, *self.weights.affine(*names), uneven=uneven)

    def norm(self, hidden: str, name: str) -> str:
        return self.node("LayerNormalization", hidden, *self.weights.affine(name))

    def gelu(self, hidden: str) -> str:
        return self.node("Gelu", hidden, domain=RUNTIME)

    def feed_forward(self, hidden: str, widen: str, narrow: str) -> str:
        return self.linear(self.gelu(self.linear(hidden, widen)), narrow, uneven=True)

    def project(self, hidden: str, attention: str, parts: str) -> list[str]:
        """Some of an attention layer's queries, keys and values, such as "kv"."""
        joined = self.linear(hidden, *(f"{attention}.{part}_proj" for part in parts))
        return self.fork("Split", len(parts), joined, axis=1)

    def attend(self, parts: Sequence[str], attention: str, heads: int, bias: str = "") -> str:
        """`parts` are queries, keys and values. `bias` [1, 1, queries, keys] can hide keys."""
        batched = [self.node("Unsqueeze", part, [0]) for part in parts]
        mixed = self.node(
            "MultiHeadAttention", *batched, "", "", bias, num_heads=heads, domain=RUNTIME
        )
        return self.linear(self.node("Squeeze", mixed, [0]), f"{attention}.out_proj")
