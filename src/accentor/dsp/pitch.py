"""Voicing and pitch, from the normalised autocorrelation (Boersma)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from accentor.arrays import Floats
from accentor.units import Hertz

LOWEST: Hertz = 65
HIGHEST: Hertz = 450
HIGHEST_CHILD: Hertz = 600
RUMBLE: Hertz = 60
MIN_STRENGTH = 0.6
MIN_LEVEL = 1e-3  # of the loudest frames' power
OCTAVE_COST = 0.06  # a period's multiples correlate as well as it does
STRAY_COST = 0.25  # for each squared octave from the speaker's median


def periodicity(samples: Floats, rate: Hertz, hop: int) -> Floats:
    """samples [n] -> [n // hop]: near 1 in a steady voiced sound, near 0 in noise."""
    strength: Floats = _correlations(_frames(samples, rate, hop), rate)[:, rate // HIGHEST :].max(1)
    return strength


def track_pitch(samples: Floats, rate: Hertz, hop: int) -> Floats:
    """samples [n] -> one speaker's pitch [n // hop] in Hz, 0 where there is no voice."""
    spectrum = np.fft.rfft(samples)
    spectrum[: RUMBLE * len(samples) // rate] = 0
    frames = _frames(np.fft.irfft(spectrum, len(samples)).astype(np.float32), rate, hop)
    scores = _correlations(frames, rate)
    lags = np.arange(rate // HIGHEST_CHILD, scores.shape[1] - 1)
    before, at, after = (scores[:, lags + shift] for shift in (-1, 0, 1))
    peaks = np.where((at > before) & (at >= after), np.minimum(at, 1), 0)
    power = frames.var(axis=1)
    voiced = (peaks.max(axis=1) > MIN_STRENGTH) & (power > MIN_LEVEL * np.percentile(power, 95))
    if not voiced.any():
        return np.zeros(len(frames), np.float32)

    octaves = np.log2(lags)
    usual = np.median(octaves[(peaks - OCTAVE_COST * octaves).argmax(axis=1)][voiced])
    cost = OCTAVE_COST * octaves + STRAY_COST * (octaves - usual) ** 2
    best = np.arange(len(frames)), (peaks - cost).argmax(axis=1)
    voiced &= peaks[best] > MIN_STRENGTH
    curvature = np.minimum(before[best] - 2 * at[best] + after[best], -1e-6)
    lag = lags[best[1]] + np.clip((before[best] - after[best]) / (2 * curvature), -1, 1)
    return np.asarray(voiced * rate / lag, np.float32)


def fill_unvoiced(pitch: Floats, otherwise: float) -> Floats:
    """Join the voiced stretches with straight lines."""
    voiced = np.flatnonzero(pitch > 0)
    if not len(voiced):
        return np.full_like(pitch, otherwise)
    return np.interp(np.arange(len(pitch)), voiced, pitch[voiced]).astype(np.float32)


def _frames(samples: Floats, rate: Hertz, hop: int) -> Floats:
    size = 3 * rate // LOWEST
    padded = np.pad(samples, ((size - hop) // 2, size))
    return sliding_window_view(padded, size)[::hop][: len(samples) // hop]


def _correlations(frames: Floats, rate: Hertz) -> Floats:
    """[frames, lags]"""
    size = frames.shape[1]
    window = np.hanning(size)

    def autocorrelation(signal: Floats) -> Floats:
        lags = np.fft.irfft(np.abs(np.fft.rfft(signal, 2 * size)) ** 2)[..., : rate // LOWEST]
        return np.asarray(lags / (lags[..., :1] + 1e-20), np.float32)

    centred = frames - frames.mean(axis=1, keepdims=True)
    scores = autocorrelation(centred * window) / autocorrelation(window.astype(np.float32))
    # Rumble correlates at every short lag; a voice dips below zero before its period.
    return np.asarray(scores * (np.minimum.accumulate(scores, axis=1) < 0))
