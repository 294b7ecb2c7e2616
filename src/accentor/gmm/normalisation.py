"""Vocal tract length normalisation: bends the teacher's spectra toward the learner's."""

import numpy as np

from accentor.arrays import Floats
from accentor.dsp.clusters import nearest
from accentor.dsp.world import midpoints, resampling_matrix, warp
from accentor.gmm.speech import ORDER

AMOUNTS = np.linspace(-0.2, 0.2, 81)
COMPARED = slice(1, 17)  # finer cepstra are mostly noise, which favours any warp that smooths them
SEARCHED_FRAMES = 2000


def warped(cepstra: Floats, amount: float) -> Floats:
    """By an all-pass warp, which raises the formants where `amount` is above 0."""
    return cepstra @ resampling_matrix(warp(midpoints(256), -amount), ORDER + 1, ORDER + 1)


def fit_paired(teacher: Floats, learner: Floats) -> float:
    """The warp under which frames of the same sounds correlate best."""
    own, other = teacher - teacher.mean(axis=0), (learner - learner.mean(axis=0))[:, COMPARED]
    spread, cross = own.T @ own, own.T @ other

    def likeness(amount: float) -> float:
        matrix = warped(np.eye(ORDER + 1, dtype=np.float32), amount)[:, COMPARED]
        return float((matrix * cross).sum() / np.sqrt((matrix * (spread @ matrix)).sum() + 1e-12))

    return float(max(AMOUNTS, key=likeness))


def fit_unpaired(teacher: Floats, learner: Floats) -> float:
    """Alternate between pairing frames and fitting the warp.

    Nearest neighbours agree with the warp that found them, so it starts from the best of many.
    """
    own, other = (x[:: 1 + len(x) // SEARCHED_FRAMES] - x.mean(axis=0) for x in (teacher, learner))

    def paired(amount: float) -> tuple[float, Floats, Floats]:
        moved, target = warped(own, amount)[:, COMPARED], other[:, COMPARED]
        forward, backward = nearest(moved, target), nearest(target, moved)
        gaps = np.r_[moved - target[forward], moved[backward] - target]
        return float((gaps**2).sum()), np.r_[own, own[backward]], np.r_[other[forward], other]

    amount = float(min(AMOUNTS[::4], key=lambda start: paired(start)[0]))
    for _ in range(3):
        amount = fit_paired(*paired(amount)[1:])
    return amount
