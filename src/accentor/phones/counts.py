"""The expectation step of Baum-Welch: what each Gaussian accounts for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from numba import njit

from accentor.arrays import Doubles, Floats, Integers
from accentor.cores import each_in_parallel
from accentor.errors import TextError
from accentor.phones.model import FEATURES, PhoneModel, expanded
from accentor.phones.search import NoPathError, occupancy
from accentor.phones.utterances import Utterance
from accentor.progress import Progress, silent

UTTERANCES_AT_ONCE = 16
MIN_SHARE = 1e-3


@dataclass(frozen=True)
class Counts:
    moments: Doubles  # [states, gaussians, 79]: weighted sums of `expanded` frames
    stays: Doubles  # [states]
    log_likelihood: float

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(add, vars(self).values(), vars(other).values()))

    @property
    def frames(self) -> Doubles:
        return self.moments[..., 0]

    @property
    def sums(self) -> Doubles:
        return self.moments[..., 1 : 1 + FEATURES]

    @property
    def squares(self) -> Doubles:
        return self.moments[..., 1 + FEATURES :]


def count(
    model: PhoneModel, utterances: Sequence[Utterance], progress: Progress = silent
) -> Counts:
    def count_some(first: int, _: Progress) -> Counts:
        moments, stays, total = np.zeros(model.terms.shape), np.zeros(len(model.stay)), 0.0
        for each in utterances[first : first + UTTERANCES_AT_ONCE]:
            scores = model.log_likelihoods(each.features)
            try:
                found = occupancy(each.graph.network, scores, model.stay)
            except NoPathError:
                raise TextError(each.entry.path, "its text does not fit it") from None
            entries = found.frames, found.states, found.shares
            _add(moments, model.terms, expanded(each.features), scores, *entries)
            stays, total = stays + found.stays, total + found.log_likelihood
        return Counts(moments, stays, total)

    firsts = range(0, len(utterances), UTTERANCES_AT_ONCE)
    return reduce(add, each_in_parallel(count_some, firsts, progress))


@njit(cache=True, nogil=True, fastmath=True)
def _add(
    moments: Doubles,
    terms: Floats,
    rows: Floats,
    scores: Floats,
    frames: Integers,
    states: Integers,
    shares: Doubles,
) -> None:
    for entry in np.flatnonzero(shares > MIN_SHARE):
        row, state = rows[frames[entry]], states[entry]
        for gaussian in range(terms.shape[1]):
            score = -scores[frames[entry], state]
            for index in range(len(row)):
                score += terms[state, gaussian, index] * row[index]
            if score > -9:
                share = shares[entry] * np.exp(score)
                for index in range(len(row)):
                    moments[state, gaussian, index] += share * row[index]
