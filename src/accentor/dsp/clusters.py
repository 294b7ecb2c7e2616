"""Clusters and nearest neighbours."""

import warnings

import numpy as np
from scipy.cluster.vq import kmeans2

from accentor.arrays import Floats, Integers

ROUNDS = 10
ROWS_AT_ONCE = 1024


def cluster(points: Floats, count: int, seed: int) -> tuple[Floats, Integers]:
    """k-means: at most `count` centres, none of them empty, and each point's."""
    with warnings.catch_warnings(action="ignore"):  # of empty clusters
        centres, labels = kmeans2(points, min(count, len(points)), ROUNDS, minit="points", rng=seed)
    used, labels = np.unique(labels, return_inverse=True)
    return centres[used], labels


def nearest(points: Floats, others: Floats) -> Integers:
    """For each point, the index of the nearest of the others."""
    return best_products(points, others, -0.5 * (others**2).sum(axis=1))


def best_products(points: Floats, others: Floats, offsets: Floats) -> Integers:
    """For each point, the index with the highest `point @ other + offset`."""
    blocks = np.array_split(points, -(-len(points) // ROWS_AT_ONCE))
    return np.concatenate([(block @ others.T + offsets).argmax(axis=1) for block in blocks])


def members(labels: Integers, count: int) -> list[Integers]:
    """The indices that have each label."""
    ends = np.cumsum(np.bincount(labels, minlength=count))
    return np.split(np.argsort(labels, kind="stable"), ends[:-1])
