"""From a teacher's cepstra to a learner's, through a mixture over both."""

import numpy as np
from scipy.special import softmax

from accentor.arrays import Doubles, Floats
from accentor.gmm.mixture import Mixture
from accentor.gmm.trajectory import likeliest_trajectory, with_deltas

MIN_SHARE = 1e-3
TRANSPORT_SHARE = 0.7
TEMPERATURE = 2.0  # neighbouring components share a frame, which smooths the joins


class Mapping:
    """A component's slopes blend two maps.

    Regression gives the likeliest frame, and blurs. Optimal transport gives the nearest frames that
    are spread as the learner's are, and keeps more of the teacher.
    """

    def __init__(self, joint: Mixture) -> None:
        self.joint, side = joint, joint.means.shape[1] // 2
        covariances = joint.covariances.astype(np.float64)
        own, cross = covariances[:, :side, :side], covariances[:, :side, side:]
        other = covariances[:, side:, side:]
        regression = np.linalg.solve(own, cross)
        slopes = regression + TRANSPORT_SHARE * (transport(own, other) - regression)
        left = np.diagonal(other - cross.mT @ regression, axis1=1, axis2=2)
        self._slopes, self._precisions = slopes.astype(np.float32), (1 / left).astype(np.float32)
        self._teacher = Mixture(joint.weights, joint.means[:, :side], own.astype(np.float32))

    def __call__(self, cepstra: Floats) -> Floats:
        features = with_deltas(cepstra)
        shares = softmax(self._teacher.log_joint(features) / TEMPERATURE, axis=1)
        shares[shares < MIN_SHARE] = 0
        pulls = np.zeros_like(features)
        for index in np.flatnonzero(shares.any(axis=0)):
            rows, (own, other) = (
                np.flatnonzero(shares[:, index]),
                np.split(self.joint.means[index], 2),
            )
            expected = other + (features[rows] - own) @ self._slopes[index]
            pulls[rows] += shares[rows, index, None] * self._precisions[index] * expected
        weights = shares @ self._precisions
        return likeliest_trajectory(pulls / weights, weights)


def transport(source: Doubles, target: Doubles) -> Doubles:
    """The matrices that give points of one covariance another, and move them least."""

    def root(matrices: Doubles) -> Doubles:
        values, vectors = np.linalg.eigh(matrices)
        return np.asarray((vectors * np.sqrt(np.abs(values))[..., None, :]) @ vectors.mT)

    inverse = np.linalg.inv(half := root(source))
    return np.asarray(inverse @ root(half @ target @ half) @ inverse)
