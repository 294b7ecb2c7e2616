"""Filters that change over time."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from accentor.arrays import Floats

HOPS = 6  # a frame is two hops long; the filter rings in the rest


def frequencies(hop: int) -> Floats:
    """Where `filter_frames` wants its gains, as shares of the sample rate."""
    return np.fft.rfftfreq(HOPS * hop).astype(np.float32)


def filter_frames(samples: Floats, hop: int, gains: Floats) -> Floats:
    """Filter each frame by its log gains [frames, frequencies], with minimum phase as a throat."""
    size = HOPS * hop
    gains = np.pad(gains, ((1, len(samples) // hop + 2), (0, 0)), "edge")[: len(samples) // hop + 3]
    cepstra = np.fft.irfft(gains)
    cepstra[:, 1 : size // 2] *= 2
    cepstra[:, size // 2 + 1 :] = 0
    lead = hop + hop // 2
    frames = sliding_window_view(np.pad(samples, (lead, 4 * hop)), 2 * hop)[::hop][: len(gains)]
    spectra = np.fft.rfft(frames * np.hanning(2 * hop + 1)[:-1].astype(np.float32), size)
    pieces = np.fft.irfft(spectra * np.exp(np.fft.rfft(cepstra))).reshape(len(gains), HOPS, hop)
    output = np.zeros((len(gains) + HOPS, hop), np.float32)
    for index in range(HOPS):
        output[index : index + len(gains)] += pieces[:, index]
    return output.ravel()[lead:][: len(samples)]
