"""A small network that foresees the spectrum of a Kokoro reading in any timbre, without voicing it.

The spectrum is `base + gates @ (shifts @ place)`, where `place` is the timbre's coordinates. That
is linear in `place`, so the timbre nearest to a recording is one least-squares solve away.
`training/train_sketch.py` rebuilds the weights.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from accentor.arrays import Floats, Integers
from accentor.speak.intonation import MIN_VOICED
from accentor.speak.kokoro import STEPS_PER_FRAME
from accentor.speak.reading import Reading

WEIGHTS_PATH = Path(__file__).with_name("sketch.safetensors")
VOCABULARY = 178
NEIGHBOURS = (-1, 0, 1, 2, 3)  # the tokens that each step looks at, from its own
DILATIONS = (1, 2, 4, 1, 2)
MEAN_DECIBELS, UNIT_DECIBELS = -90, 15


@dataclass(frozen=True)
class Sketch:
    base: Floats  # [steps, bands], in dB, for the mean timbre
    gates: Floats  # [steps, gates]: soft classes of sound; the first is always 1


@dataclass(frozen=True)
class TimbreSpace:
    mean: Floats  # [128]
    axes: Floats  # [axes, 128], each one standard deviation long
    shifts: Floats  # [gates, bands, axes], in dB


def sketch(reading: Reading) -> Sketch:
    return Sketch(*run_network(_weights(), *describe(reading), np))


def timbre_space() -> TimbreSpace:
    weights = _weights()
    return TimbreSpace(weights["mean"], weights["axes"], UNIT_DECIBELS * weights["shifts"])


def describe(reading: Reading) -> tuple[Integers, Floats]:
    """For each step, its neighbouring tokens [steps, 5], and its prosody and place [steps, 5]."""
    lengths = STEPS_PER_FRAME * reading.frames
    token = np.repeat(np.arange(len(lengths)), lengths)
    elapsed = np.arange(len(token)) - (np.cumsum(lengths) - lengths)[token]
    ids = reading.phrase.sounds.ids.take(token[:, None] + NEIGHBOURS, mode="clip")
    measures = [
        np.log2(reading.unbroken_pitch / 160),
        reading.pitch > MIN_VOICED,
        reading.energy / 5,
        np.log1p(elapsed) / 2,
        np.log(lengths[token] - elapsed) / 2,
    ]
    return ids + VOCABULARY * np.arange(len(NEIGHBOURS)), np.stack(measures, 1, dtype=np.float32)


def run_network(
    weights: Mapping[str, Any], ids: Any, measures: Any, arrays: ModuleType
) -> tuple[Any, Any]:
    """The base and the gates. `arrays` is NumPy, or PyTorch when training."""

    def linear(name: str, values: Any) -> Any:
        return values @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    hidden = weights["tokens"][ids].sum(-2) + linear("measures", measures)
    steps = arrays.arange(hidden.shape[-2])
    for layer, dilation in enumerate(DILATIONS):
        active = hidden.clip(min=0)
        taps = [active[..., (steps + d).clip(0, len(steps) - 1), :] for d in (-dilation, dilation)]
        hidden = hidden + linear(f"layer{layer}", arrays.concatenate([active, *taps], -1))
    hidden = hidden.clip(min=0)
    gates = arrays.tanh(linear("gates", hidden))
    base = MEAN_DECIBELS + UNIT_DECIBELS * linear("base", hidden)
    return base, arrays.concatenate([arrays.ones_like(gates[..., :1]), gates], -1)


@cache
def _weights() -> dict[str, Floats]:
    return {name: value.astype(np.float32) for name, value in load_file(WEIGHTS_PATH).items()}
