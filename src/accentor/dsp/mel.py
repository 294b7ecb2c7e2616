"""Mel spectrograms."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from accentor.arrays import Floats
from accentor.units import Hertz

# Slaney's scale: linear up to 1 kHz, which is 15 mel, and logarithmic above.
_KNEE_HERTZ, _KNEE_MEL, _LOG_STEP = 1000.0, 15.0, np.log(6.4) / 27


def mel_power(
    samples: Floats,
    rate: Hertz,
    *,
    bands: int,
    window: int,
    hop: int,
    taper: Callable[[int], Any] = np.hanning,
) -> Floats:
    """samples [n] -> power [bands, n // hop], in windows centred on multiples of `hop`."""
    padded = np.pad(samples, window // 2, mode="reflect")
    frames = sliding_window_view(padded, window)[::hop][: len(samples) // hop]
    spectrum = np.fft.rfft(frames * taper(window + 1)[:-1].astype(np.float32))
    power: Floats = mel_filters(rate, bands, window) @ (np.abs(spectrum) ** 2).T
    return power


@cache
def mel_filters(rate: Hertz, bands: int, window: int) -> Floats:
    """Triangles of equal area, [bands, window // 2 + 1]."""
    mels = np.linspace(0, _KNEE_MEL + np.log(rate / 2 / _KNEE_HERTZ) / _LOG_STEP, bands + 2)
    corners = _KNEE_HERTZ * np.where(
        mels < _KNEE_MEL, mels / _KNEE_MEL, np.exp((mels - _KNEE_MEL) * _LOG_STEP)
    )
    bins = np.fft.rfftfreq(window, 1 / rate)
    triangles = [
        np.interp(bins, [low, centre, high], [0, 2 / (high - low), 0])
        for low, centre, high in sliding_window_view(corners, 3)
    ]
    return np.array(triangles, np.float32)
