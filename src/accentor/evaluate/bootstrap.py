"""Intervals for figures, and for differences between systems on the same recordings."""

from collections.abc import Mapping, Sequence

import numpy as np

from accentor.arrays import Doubles, Flags
from accentor.estimate import Estimate
from accentor.evaluate.figures import Figure

DRAWS = 1000


def resample(speakers: Sequence[str], members: Flags) -> Doubles:
    """Weights [DRAWS, recordings]: draw speakers, then each one's recordings.

    One speaker's recordings resemble each other, so drawing recordings alone would overstate how
    well a figure holds for other speakers.
    """
    random = np.random.default_rng(0)
    groups: dict[str, list[int]] = {}
    for index in np.flatnonzero(members).tolist():
        groups.setdefault(speakers[index], []).append(index)
    times = random.multinomial(len(groups), np.full(len(groups), 1 / len(groups)), DRAWS)
    weights = np.zeros((DRAWS, len(speakers)))
    for drawn, own in zip(times.T, groups.values(), strict=True):
        weights[:, own] = random.multinomial(drawn * len(own), np.full(len(own), 1 / len(own)))
    return weights


def draw(figures: Mapping[str, Figure], members: Flags, weights: Doubles) -> dict[str, Doubles]:
    """Each figure that the members have: its value, followed by its value in every draw."""
    values = {name: figure(members[None].astype(float)) for name, figure in figures.items()}
    return {
        name: np.concatenate([value, figures[name](weights)])
        for name, value in values.items()
        if np.isfinite(value[0])
    }


def estimate(draws: Doubles) -> Estimate:
    known = draws[np.isfinite(draws)]
    low, high = np.percentile(known, [2.5, 97.5]) if np.ptp(known) > 1e-9 else (np.nan, np.nan)
    return Estimate(float(draws[0]), float(low), float(high))
