"""How far a recording's spectrum and pitch are from a parallel target's."""

from dataclasses import dataclass

import numpy as np

from accentor.arrays import Floats
from accentor.dsp.alignment import align
from accentor.dsp.level import decibels, frame_power
from accentor.dsp.warping import squared_distances
from accentor.dsp.world import HOP, analyse

RANGE_DECIBELS = 30  # softer frames are silence, and left out
DECIBELS_PER_UNIT = 10 / np.log(10) * np.sqrt(2)


@dataclass(frozen=True)
class Contours:
    cepstra: Floats  # [frames, 24], without the level
    pitch: Floats  # [frames], in Hz; 0 where unvoiced


@dataclass(frozen=True)
class Distortion:
    cepstral: float
    """In dB."""
    pitch: float
    """The root mean square in cents, where both are voiced; not a number if that is nowhere."""


def trace(samples: Floats) -> Contours:
    analysis, levels = analyse(samples), decibels(frame_power(samples, HOP))
    loud = np.flatnonzero(levels >= np.percentile(levels, 95) - RANGE_DECIBELS)
    return Contours(analysis.cepstra[loud, 1:], analysis.pitch[loud])


def distortion(made: Contours, target: Contours) -> Distortion:
    distances = np.sqrt(squared_distances(made.cepstra, target.cepstra))
    rows, columns = align(distances).T
    pitches = np.array([made.pitch[rows], target.pitch[columns]])
    cents = 1200 * np.diff(np.log2(pitches[:, pitches.all(axis=0)]), axis=0)
    return Distortion(
        float(DECIBELS_PER_UNIT * distances[rows, columns].mean()),
        float(np.sqrt(np.mean(cents**2))) if cents.size else np.nan,
    )
