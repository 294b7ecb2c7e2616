"""Mel-frequency cepstral coefficients at 16 kHz, 10 ms apart."""

import numpy as np
from scipy import fft

from accentor.arrays import Floats
from accentor.dsp.mel import mel_power
from accentor.units import RATE

WINDOW, HOP = 400, 160
BANDS, COEFFICIENTS = 26, 13
PRE_EMPHASIS = 0.97
FLOOR = 1e-6  # of the loud bands' power, so that digital silence is like a quiet room
SAMPLES_AT_ONCE = 4000 * HOP


def mfcc(samples: Floats) -> Floats:
    """samples [n] -> [n // HOP, 13], where the first stands for the energy."""
    parts = []
    for first in range(0, len(samples) // HOP * HOP, SAMPLES_AT_ONCE):
        lead = min(first, 2 * HOP)
        part = samples[first - lead : first + SAMPLES_AT_ONCE + WINDOW]
        part = np.r_[part[:1], part[1:] - PRE_EMPHASIS * part[:-1]]
        power = mel_power(part, RATE, bands=BANDS, window=WINDOW, hop=HOP, taper=np.hamming)
        parts.append(power.T[lead // HOP :][: SAMPLES_AT_ONCE // HOP])
    if not parts:
        return np.zeros((0, COEFFICIENTS), np.float32)
    power = np.concatenate(parts)
    floor = FLOOR * np.percentile(power.mean(axis=1), 95) + 1e-20
    return np.asarray(fft.dct(np.log(power + floor), norm="ortho")[:, :COEFFICIENTS], np.float32)


def deltas(values: Floats) -> Floats:
    """Slopes [frames, features], fitted over five frames."""
    padded = np.pad(values, ((2, 2), (0, 0)), "edge")
    return np.asarray((padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10)
