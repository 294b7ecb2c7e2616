"""Three ways to pair a teacher's frames with a learner's. Each gives indices [pairs, 2]."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from accentor.arrays import Floats, Integers
from accentor.cores import spread
from accentor.dsp.alignment import align
from accentor.dsp.clusters import best_products, cluster, members, nearest
from accentor.dsp.warping import squared_distances
from accentor.gmm.normalisation import COMPARED, fit_paired, fit_unpaired, warped
from accentor.gmm.speech import Frames, loud_rows
from accentor.options import Pairing
from accentor.phones.recognition import posteriorgrams

CLUSTERS, FRAMES_FOR_EACH_CLUSTER = 512, 20
MAX_ALIGNED_FRAMES = 4000


def pair_speakers(
    teacher: Sequence[Frames],
    learner: Sequence[Frames],
    pairing: Pairing,
    normalise: bool,
    seed: int,
) -> tuple[Integers, float]:
    """Pairs of their loud frames, and the warp that normalises the teacher."""
    own, other = loud_rows(teacher), loud_rows(learner)
    own, other = own - own.mean(axis=0), other - other.mean(axis=0)
    if pairing is Pairing.ACOUSTIC:
        warp = fit_unpaired(own, other) if normalise else 0
        return pair_acoustically(warped(own, warp)[:, 1:], other[:, 1:], seed), warp

    def timed(warp: float) -> Integers:
        return _each_in_time(teacher, learner, warped(own, warp)[:, COMPARED], other[:, COMPARED])

    pairs = timed(0) if pairing is Pairing.DTW else _by_posteriors(teacher, learner)
    if not normalise:
        return pairs, 0
    warp = fit_paired(own[pairs[:, 0]], other[pairs[:, 1]])
    return timed(warp) if pairing is Pairing.DTW else pairs, warp


def pair_acoustically(teacher: Floats, learner: Floats, seed: int) -> Integers:
    """Each frame takes the nearest frame in the other speaker's nearest cluster."""

    def partners(sides: tuple[Floats, Floats]) -> Integers:
        own, other = sides
        count = min(CLUSTERS, 1 + len(other) // FRAMES_FOR_EACH_CLUSTER)
        centres, labels = cluster(other, count, seed)
        found, seeking = np.empty(len(own), np.int64), members(nearest(own, centres), len(centres))
        for seekers, offered in zip(seeking, members(labels, len(centres)), strict=True):
            if len(seekers):
                found[seekers] = offered[nearest(own[seekers], other[offered])]
        return found

    return _both_ways(*spread(partners, [(teacher, learner), (learner, teacher)]))


def pair_phonetically(teacher: Floats, learner: Floats) -> Integers:
    """Each frame takes the other speaker's nearest by symmetric KL divergence of posteriors."""

    def partners(sides: tuple[Floats, Floats]) -> Integers:
        p, q = sides  # the divergence is (p - q) . (log p - log q)
        offsets = -(q * np.log(q)).sum(axis=1)
        return best_products(np.hstack([p, np.log(p)]), np.hstack([np.log(q), q]), offsets)

    return _both_ways(*spread(partners, [(teacher, learner), (learner, teacher)]))


def pair_in_time(teacher: Floats, learner: Floats) -> Integers:
    """Of two readings of one text. Long ones are aligned coarsely first, then part by part."""
    if max(len(teacher), len(learner)) <= MAX_ALIGNED_FRAMES or min(len(teacher), len(learner)) < 8:
        return align(np.sqrt(squared_distances(teacher, learner)))
    step = min(
        -(-max(len(teacher), len(learner)) // MAX_ALIGNED_FRAMES), len(teacher), len(learner)
    )
    coarse = [x[: len(x) // step * step].reshape(-1, step, x.shape[1]) for x in (teacher, learner)]
    path = step * pair_in_time(*(x.mean(axis=1) for x in coarse))
    corners = [*path[:: max(1, MAX_ALIGNED_FRAMES // 4 // step)], (len(teacher), len(learner))]
    parts = [
        align(np.sqrt(squared_distances(teacher[a:c], learner[b:d]))) + np.array([a, b])
        for (a, b), (c, d) in pairwise(corners)
        if a < c and b < d
    ]
    return np.concatenate(parts)


def _each_in_time(
    teacher: Sequence[Frames], learner: Sequence[Frames], own: Floats, other: Floats
) -> Integers:
    pairs, starts = [], np.zeros(2, np.int64)
    for first, second in zip(teacher, learner, strict=False):  # one may have had enough sooner
        ends = starts + np.array([first.loud.sum(), second.loud.sum()])
        if (ends > starts).all():
            pairs.append(
                starts + pair_in_time(own[starts[0] : ends[0]], other[starts[1] : ends[1]])
            )
        starts = ends
    return np.concatenate(pairs)


def _by_posteriors(teacher: Sequence[Frames], learner: Sequence[Frames]) -> Integers:
    """Posteriors come every other frame."""
    places, posteriors = [], []
    for speaker in (teacher, learner):
        loud = np.concatenate([frames.loud for frames in speaker])
        places.append((np.cumsum(loud) - 1)[::2][loud[::2]])
        grams = posteriorgrams([frames.mfcc for frames in speaker])
        posteriors.append(np.concatenate(grams)[loud[::2]])
    own, other = pair_phonetically(*posteriors).T
    return np.asarray(np.c_[places[0][own], places[1][other]])


def _both_ways(forward: Integers, backward: Integers) -> Integers:
    own, other = np.arange(len(forward)), np.arange(len(backward))
    return np.column_stack([np.r_[own, backward], np.r_[forward, other]])
