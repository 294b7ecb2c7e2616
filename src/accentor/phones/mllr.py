"""Maximum-likelihood linear regression of means and variances, over a tree of Gaussians.

Each node's transform is drawn toward its parent's, and the root's toward no change. So a few tokens
give a mild global transform, never a singular one, and more give finer ones.
"""

from dataclasses import replace

import numpy as np

from accentor.arrays import Doubles, Flags, Integers
from accentor.dsp.clusters import cluster
from accentor.phones.counts import Counts
from accentor.phones.inventory import SILENCE, STATES_PER_PHONE
from accentor.phones.model import PhoneModel

PRIOR_FRAMES = 1000.0
MIN_FRAMES = 500  # for a node to have a transform of its own
MIN_GAUSSIANS = 24
MAX_VARIANCE_CHANGE = 3.0


def transform(model: PhoneModel, counts: Counts, phones: Flags) -> tuple[PhoneModel, int]:
    """Fit the Gaussians of `phones` to the counts. Also gives the number of transforms used."""
    shape = model.means.shape
    native, spreads, sums, squares = (
        array.reshape(-1, shape[2]).astype(np.float64)
        for array in (model.means, model.variances, counts.sums, counts.squares)
    )
    frames, means, variances = counts.frames.ravel(), native.copy(), spreads.copy()

    def fit(node: Integers) -> None:
        prior, seen = PRIOR_FRAMES / len(node), frames[node, None]
        targets = sums[node] + prior * means[node]
        means[node] = regress(
            native[node], targets / (seen + prior), (seen + prior) / spreads[node]
        )
        errors = squares[node] - 2 * sums[node] * means[node] + seen * means[node] ** 2
        ratios = (errors + prior * variances[node]) / spreads[node]
        change = ratios.sum(axis=0) / (seen.sum() + PRIOR_FRAMES)
        variances[node] = spreads[node] * change.clip(1 / MAX_VARIANCE_CHANGE, MAX_VARIANCE_CHANGE)

    def descend(node: Integers) -> int:
        fit(node)
        if len(node) < 2 * MIN_GAUSSIANS:
            return 1
        _, sides = cluster(native[node] / np.sqrt(spreads[node].mean(axis=0)), 2, seed=0)
        children = [node[sides == side] for side in (0, 1)]
        grown = [
            descend(child)
            for child in children
            if MIN_GAUSSIANS <= len(child) < len(node) and frames[child].sum() >= MIN_FRAMES
        ]
        return sum(grown) + (len(grown) < len(children))

    phone = np.arange(len(frames)) // (STATES_PER_PHONE * shape[1])
    used = descend(np.flatnonzero(phones[phone] & (phone != SILENCE)))
    if phones[SILENCE]:  # a room has nothing in common with a voice
        fit(np.flatnonzero(phone == SILENCE))
    new_means, new_variances = (a.reshape(shape).astype(np.float32) for a in (means, variances))
    return replace(model, means=new_means, variances=new_variances), used


def regress(means: Doubles, targets: Doubles, weights: Doubles) -> Doubles:
    """`A @ mean + b` nearest to the targets, by weighted least squares for each row of A."""
    inputs = np.c_[np.ones(len(means)), means]
    weighted = weights.T[:, None, :] * inputs.T  # [features, 1 + features, gaussians]
    system = weighted @ inputs + 1e-6 * np.eye(inputs.shape[1])
    changes = np.linalg.solve(system, weighted @ (targets - means).T[:, :, None])
    return np.asarray(means + inputs @ changes[:, :, 0].T)
