"""Gaussian mixtures with full covariances, fitted by EM."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from accentor.arrays import Floats, Integers
from accentor.cores import spread
from accentor.dsp.clusters import cluster, members, nearest
from accentor.progress import Progress, silent

ROUNDS = 12
# A point belongs to a few components, so most rounds weigh only its likeliest ones.
CANDIDATES, ROUNDS_BETWEEN_SEARCHES = 4, 6
MIN_SHARE = 1e-4
PRIOR_POINTS = 300.0
ROWS_AT_ONCE, CLUSTERED_POINTS = 256, 20_000


@dataclass(frozen=True)
class Mixture:
    weights: Floats  # [components]
    means: Floats  # [components, features]
    covariances: Floats  # [components, features, features]

    @cached_property
    def _whitening(self) -> tuple[Floats, Floats]:
        """Matrices that make each component standard, and its log density at its mean."""
        factors = np.linalg.cholesky(self.covariances.astype(np.float64))
        volumes = np.log(np.diagonal(factors, axis1=1, axis2=2) * np.sqrt(2 * np.pi)).sum(axis=1)
        whiteners = np.ascontiguousarray(np.linalg.inv(factors).mT, np.float32)
        return whiteners, (np.log(self.weights) - volumes).astype(np.float32)

    @cached_property
    def _side_by_side(self) -> Floats:
        """[features + 1, components * features]: whitens a point, with a 1 appended, for all."""
        whiteners = self._whitening[0]
        return np.hstack(list(np.concatenate([whiteners, -self.means[:, None] @ whiteners], 1)))

    def log_joint(self, points: Floats) -> Floats:
        """[points, components]: the log of each component's weight times its density."""
        extended, distances = np.pad(points, ((0, 0), (0, 1)), constant_values=1), []
        for block in np.array_split(extended, -(-len(points) // ROWS_AT_ONCE)):
            white = (block @ self._side_by_side).reshape(len(block), *self.means.shape)
            distances.append(np.einsum("pcf,pcf->pc", white, white))
        return np.asarray(self._whitening[1] - np.concatenate(distances) / 2)

    def log_joint_of(self, component: int, points: Floats) -> Floats:
        whiteners, peaks = self._whitening
        white = (points - self.means[component]) @ whiteners[component]
        return np.asarray(peaks[component] - np.einsum("pf,pf->p", white, white) / 2)


def fit_mixture(points: Floats, components: int, seed: int, progress: Progress = silent) -> Mixture:
    sample = np.random.default_rng(seed).permutation(points)[:CLUSTERED_POINTS]
    centres, _ = cluster(sample, components, seed)
    labels = nearest(points, centres)[:, None]
    mixture = maximise(points, labels, np.ones(labels.shape, np.float32), len(centres))
    for done in range(ROUNDS):
        if done % ROUNDS_BETWEEN_SEARCHES == 0:
            labels = _candidates(mixture, points)
        mixture = maximise(points, labels, expect(mixture, points, labels), len(centres))
        progress((done + 1) / ROUNDS)
    return mixture


def expect(mixture: Mixture, points: Floats, labels: Integers) -> Floats:
    """Each point's shares in its candidate components, `labels` [points, candidates]."""
    scores = np.empty(labels.shape, np.float32)
    places = members(labels.ravel(), len(mixture.weights))

    def score(component: int) -> None:
        own = points[places[component] // labels.shape[1]]
        scores.flat[places[component]] = mixture.log_joint_of(component, own)

    mixture.log_joint_of(0, points[:1])  # factorises once, before the threads would each do so
    spread(score, range(len(places)))
    return np.asarray(softmax(scores, axis=1))


def maximise(
    points: Floats, labels: Integers, shares: Floats, components: int, prior: float = PRIOR_POINTS
) -> Mixture:
    """Each covariance is drawn toward the mean of all, as if by `prior` more points.

    A component has fewer points than its covariance has numbers, and would learn them by heart.
    """

    def moments(places: Integers) -> tuple[float, Floats, Floats]:
        places = places[shares.flat[places] > MIN_SHARE]
        own, weights = points[places // labels.shape[1]], shares.flat[places]
        count = float(weights.sum()) + 1e-6
        mean = weights @ own / count
        scaled = (own - mean) * np.sqrt(weights)[:, None]
        return count, mean, scaled.T @ scaled

    found = spread(moments, members(labels.ravel(), components))
    counts, means, scatters = (np.array(part, np.float32) for part in zip(*found, strict=True))
    pooled = scatters.sum(axis=0) / counts.sum()
    pooled += np.diag(1e-3 * np.diag(pooled) + 1e-8)  # the points may lie in a plane
    covariances = (scatters + prior * pooled) / (counts + prior)[:, None, None]
    return Mixture(counts / counts.sum(), means, covariances)


def _candidates(mixture: Mixture, points: Floats) -> Integers:
    def likeliest(block: Floats) -> Integers:
        return np.argsort(mixture.log_joint(block), axis=1)[:, -CANDIDATES:]

    return np.concatenate(spread(likeliest, np.array_split(points, 1 + len(points) // 4096)))
