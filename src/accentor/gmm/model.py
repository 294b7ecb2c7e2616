"""A trained GMM converter's numbers, and their file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accentor.arrays import Floats
from accentor.errors import TrainedModelError
from accentor.gmm.mapping import Mapping
from accentor.gmm.mixture import Mixture
from accentor.gmm.normalisation import warped
from accentor.gmm.speech import ORDER
from accentor.tensor_file import Format, Shapes

FORMAT = Format("accentor-gmm", 1, "GMM converter", "train gmm", TrainedModelError, 50)
EMPHASIS = 1.5  # the teacher's pulses and melody remain, so the spectrum must go further
_JOINT = 4 * (ORDER + 1)
_SHAPES: Shapes = {
    "weights": ("components",),
    "means": ("components", _JOINT),
    "covariances": ("components", _JOINT, _JOINT),
    "warp": (),
    "variance": (2, ORDER + 1),
    "pitch": (2, 2),
    "stretch": (),
}


@dataclass(frozen=True)
class GmmModel:
    mapping: Mapping
    warp: float
    variance: Floats  # [offset and gain, ORDER + 1]: they restore the learner's global variance
    pitch: Floats  # [teacher and learner, centre and spread], of the log of Hz
    stretch: float
    """How much longer the learner's voiced sounds last."""

    def cepstra(self, teacher: Floats) -> Floats:
        moved, (offset, gain) = warped(teacher, self.warp), self.variance
        return np.asarray(moved + EMPHASIS * (offset + gain * self.mapping(moved) - moved))

    def pitch_ratios(self, pitch: Floats) -> Floats:
        """How much higher the learner would say each frame."""
        (centre, spread), (new_centre, new_spread) = self.pitch
        deviation = np.where(pitch > 0, np.log(np.maximum(pitch, 1)) - centre, 0)
        widening = np.clip(new_spread / spread, 0.5, 2) - 1
        return np.asarray(np.exp(new_centre - centre + widening * deviation.clip(-0.5, 0.5)))


def save_gmm(model: GmmModel, path: Path) -> None:
    joint = model.mapping.joint
    arrays = joint.weights, joint.means, joint.covariances, *list(vars(model).values())[1:]
    FORMAT.save(path, dict(zip(_SHAPES, arrays, strict=True)))


def load_gmm(path: Path) -> GmmModel:
    tensors, _ = FORMAT.load(path, _SHAPES)
    weights, means, covariances, warp, variance, pitch, stretch = map(tensors.__getitem__, _SHAPES)
    positive = weights, pitch, np.linalg.eigvalsh(covariances.astype(np.float64))
    sane = abs(warp) < 0.5 < stretch < 2 and np.ptp(pitch[:, 0]) < 3
    if not sane or any(values.min() <= 0 for values in positive):
        raise FORMAT.damaged(path)
    mapping = Mapping(Mixture(weights, means, covariances))
    return GmmModel(mapping, float(warp), variance, pitch, float(stretch))
