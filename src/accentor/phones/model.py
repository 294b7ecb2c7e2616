"""The recogniser's numbers, and their file."""

from dataclasses import astuple, dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from accentor.arrays import Floats
from accentor.errors import TrainedModelError
from accentor.phones.inventory import PHONES, STATES
from accentor.tensor_file import Format, Shapes

FORMAT = Format("accentor-phones", 1, "phone model", "phones train", TrainedModelError, 20)
NATIVE = Path(__file__).with_name("native.safetensors")
FEATURES = 39
FRAMES_AT_ONCE = 128
_SHAPES: Shapes = {
    "weights": (STATES, "gaussians"),
    "means": (STATES, "gaussians", FEATURES),
    "variances": (STATES, "gaussians", FEATURES),
    "stay": (STATES,),
    "bigram": (len(PHONES), len(PHONES)),
}


@dataclass(frozen=True)
class PhoneModel:
    weights: Floats  # [states, gaussians]
    means: Floats  # [states, gaussians, features]
    variances: Floats  # the same
    stay: Floats  # [states]: the chance of another frame in the same state
    bigram: Floats  # [phones, next phones]

    @cached_property
    def terms(self) -> Floats:
        """[states, gaussians, 79]: times `expanded` frames, a Gaussian's log weighted density."""
        precisions = 1 / self.variances
        costs = (np.log(2 * np.pi * self.variances) + self.means**2 * precisions).sum(axis=2)
        constants = np.log(self.weights) - costs / 2
        return np.concatenate([constants[..., None], self.means * precisions, -precisions / 2], 2)

    @cached_property
    def _columns(self) -> Floats:
        return np.ascontiguousarray(self.terms.T.reshape(self.terms.shape[2], -1))

    def log_likelihoods(self, features: Floats) -> Floats:
        """[frames, features] -> [frames, states]"""
        found = np.empty((len(features), STATES), np.float32)
        for first in range(0, len(features), FRAMES_AT_ONCE):
            block = expanded(features[first : first + FRAMES_AT_ONCE])
            scores = (block @ self._columns).reshape(len(block), -1, STATES)
            best = scores.max(axis=1)
            scores -= best[:, None]
            np.exp(np.maximum(scores, -30, out=scores), out=scores)  # tiny numbers are slow
            found[first : first + len(block)] = best + np.log(scores.sum(axis=1))
        return found


def expanded(features: Floats) -> Floats:
    """1, the features, and their squares."""
    return np.hstack([np.ones_like(features[:, :1]), features, features**2])


def save_phones(model: PhoneModel, path: Path | str) -> None:
    FORMAT.save(Path(path), dict(zip(_SHAPES, astuple(model), strict=True)))


def load_phones(path: PhoneModel | Path | str | None = None) -> PhoneModel:
    """Without a path, the native model that comes with Accentor."""
    if path is None:
        return _native()
    if isinstance(path, PhoneModel):
        return path
    model = PhoneModel(**FORMAT.load(Path(path), _SHAPES)[0])
    positive = model.weights, model.variances, model.stay, 1 - model.stay, model.bigram
    if any(values.min() <= 0 for values in positive):
        raise FORMAT.damaged(Path(path))
    return model


@cache
def _native() -> PhoneModel:
    return load_phones(NATIVE)
