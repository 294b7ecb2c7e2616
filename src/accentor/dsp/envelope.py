"""Spectral envelopes: measuring them, and changing a sound's."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from accentor.arrays import Floats
from accentor.dsp.filtering import filter_frames, frequencies
from accentor.dsp.level import decibels
from accentor.units import Hertz

BANDS = 56
_KNEE, _LOWEST, _HIGHEST = 600, 80, 7400  # Hz: even steps below the knee, even ratios above
CENTRES: Floats = np.geomspace(_KNEE + _LOWEST, _KNEE + _HIGHEST, BANDS, dtype=np.float32) - _KNEE
_ORDERS = np.arange(BANDS)
_COSINES = np.cos(np.pi / BANDS * np.outer(_ORDERS + 0.5, _ORDERS))
CEPSTRUM: Floats = (_COSINES / np.linalg.norm(_COSINES, axis=0)).astype(np.float32)
"""[bands, coefficients], orthonormal: the first coefficient is level, later ones finer detail."""
_WINDOW_SECONDS = 0.032
_TRANSFORM_SECONDS = 0.064


def envelope(samples: Floats, rate: Hertz, hop: int, pitch: Floats) -> Floats:
    """Power density in dB [frames, bands], given a pitch in Hz for every frame.

    Each band spans at least one harmonic, so that the pitch leaves little ripple, and none
    lies under the first, where there is only rumble.
    """
    size, transform = round(_WINDOW_SECONDS * rate), round(_TRANSFORM_SECONDS * rate)
    padded = np.pad(samples, ((size - hop) // 2, size + hop * len(pitch)))
    frames = sliding_window_view(padded, size)[::hop][: len(pitch)] * np.hanning(size)
    total = np.cumsum(np.abs(np.fft.rfft(frames, transform)) ** 2, axis=1) / size**2

    middle = np.maximum(CENTRES, pitch[:, None])
    width = np.maximum(np.gradient(CENTRES), pitch[:, None])
    edges = np.array([middle - width / 2, middle + width / 2]) * transform / rate - 0.5  # in bins
    index, fraction = np.divmod(np.clip(edges, 0, total.shape[1] - 2), 1)
    low, high = (total[np.arange(len(total))[:, None], index.astype(int) + step] for step in (0, 1))
    under, over = low + fraction * (high - low)
    return decibels((over - under) / width)


def outline(envelopes: Floats, order: float) -> Floats:
    """Envelopes [..., bands] without the detail past about `order` coefficients."""
    lifter = np.exp(-((_ORDERS / order) ** 4)).astype(np.float32)
    return envelopes @ ((CEPSTRUM * lifter) @ CEPSTRUM.T)


def loudness(envelopes: Floats) -> Floats:
    """[frames, bands] -> [frames], in dB under the loudest frames."""
    levels = decibels(10 ** (envelopes / 10) @ np.gradient(CENTRES))
    return np.asarray(levels - np.percentile(levels, 95), np.float32)


def _interpolation(wanted: Floats, known: Floats) -> Floats:
    """The matrix [known, wanted] that reads values between known points, and holds the ends."""
    return np.array([np.interp(wanted, known, row) for row in np.eye(len(known))], np.float32)


def reshape(samples: Floats, rate: Hertz, hop: int, gains: Floats) -> Floats:
    """Filter each frame by its gains in dB [frames, bands]."""
    spread = _interpolation(rate * frequencies(hop), CENTRES)
    return filter_frames(samples, hop, gains @ spread * np.float32(np.log(10) / 20))
