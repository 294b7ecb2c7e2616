"""WORLD's spectral analysis (CheapTrick, Morise 2015) at 16 kHz, as mel cepstra.

It is written here because its Python binding needs a C++ compiler, and no longer imports.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numba import njit
from scipy import fft

from accentor.arrays import Doubles, Floats
from accentor.dsp.pitch import track_pitch
from accentor.units import RATE

HOP, SIZE = 80, 1024
ORDER, MEL_WARP = 24, 0.42
UNVOICED_PITCH, RECOVERY = 500.0, -0.15
FRAMES_AT_ONCE = 512


@dataclass(frozen=True)
class Analysis:
    pitch: Floats  # [frames], in Hz; 0 where unvoiced
    cepstra: Floats  # [frames, order + 1]; the first is the level


def analyse(samples: Floats, order: int = ORDER, mel_warp: float = MEL_WARP) -> Analysis:
    pitch = track_pitch(samples, RATE, HOP)
    return Analysis(pitch, mel_cepstra(samples, pitch, order, mel_warp))


def mel_cepstra(samples: Floats, pitch: Floats, order: int, mel_warp: float) -> Floats:
    """Of the log amplitude, as SPTK has them. Frame `i` is centred on sample `(i + 0.5) * HOP`."""
    pitch = np.where(pitch > 0, pitch, UNVOICED_PITCH).astype(np.float32)
    quefrency = np.arange(SIZE // 2 + 1, dtype=np.float32) / RATE
    cepstra = np.empty((len(pitch), order + 1), np.float32)
    for first in range(0, len(pitch), FRAMES_AT_ONCE):
        part = pitch[first : first + FRAMES_AT_ONCE]
        power = np.abs(fft.rfft(_windowed(samples, part, first))) ** 2
        cepstrum = fft.dct(np.log(_smoothed(power, part)), 1) / SIZE
        cycles = part[:, None] * quefrency
        lifter = np.sinc(cycles) * (1 - 2 * RECOVERY + 2 * RECOVERY * np.cos(2 * np.pi * cycles))
        cepstra[first : first + len(part)] = (cepstrum * lifter) @ _to_mel(order, mel_warp)
    return cepstra


def warp(angles: Doubles, amount: float) -> Doubles:
    """Frequencies from 0 to pi as an all-pass filter bends them. `-amount` undoes it."""
    return np.asarray(angles + 2 * np.arctan2(amount * np.sin(angles), 1 - amount * np.cos(angles)))


def resampling_matrix(angles: Doubles, inputs: int, outputs: int) -> Floats:
    """[inputs, outputs]: reads a cepstrum's spectrum at `angles`, as if they were evenly spaced."""
    even = midpoints(len(angles))
    matrix = np.cos(np.outer(np.arange(inputs), angles)) @ np.cos(np.outer(even, range(outputs)))
    matrix[:, 1:] *= 2
    return np.asarray(matrix / len(angles), np.float32)


def midpoints(count: int) -> Doubles:
    return np.asarray(np.pi * (np.arange(count) + 0.5) / count)


@cache
def _to_mel(order: int, mel_warp: float) -> Floats:
    matrix = resampling_matrix(warp(midpoints(2 * SIZE), -mel_warp), SIZE // 2 + 1, order + 1)
    matrix[0] /= 2  # from power to amplitude; the other terms are two-sided, which cancels it
    return matrix


@njit(cache=True, nogil=True, fastmath=True)
def _windowed(samples: Floats, pitch: Floats, first: int) -> Floats:
    """[frames, SIZE]: three periods in a Hann window, with no offset."""
    frames = np.zeros((len(pitch), SIZE), np.float32)
    window = np.empty(SIZE, np.float32)
    for index in range(len(pitch)):
        reach = round(1.5 * RATE / pitch[index])
        start, frame = (first + index) * HOP + HOP // 2 - reach, frames[index, : 2 * reach + 1]
        turn = np.exp(1j * np.pi * pitch[index] / (1.5 * RATE))
        phase = turn**-reach
        for tap in range(len(frame)):
            window[tap] = 1 + phase.real
            frame[tap] = window[tap] * samples[min(max(start + tap, 0), len(samples) - 1)]
            phase *= turn
        used = window[: len(frame)]
        frame[:] = (frame - used * (frame.sum() / used.sum())) / np.sqrt((used * used).sum())
    return frames


@njit(cache=True, nogil=True, fastmath=True)
def _smoothed(power: Floats, pitch: Floats) -> Floats:
    """Mirror what lies under the pitch, then average over two thirds of a harmonic."""
    bins, margin = power.shape[1], 32
    smooth, total = np.empty_like(power), np.zeros(bins + 2 * margin + 1)
    for index in range(len(pitch)):
        row, harmonic = power[index].copy(), pitch[index] * SIZE / RATE
        for low in range(int(harmonic) + 1):
            whole, part = int(harmonic - low), (harmonic - low) % 1
            row[low] += (1 - part) * power[index, whole] + part * power[index, whole + 1]
        for place in range(bins + 2 * margin):
            total[place + 1] = total[place] + row[bins - 1 - abs(bins - 1 - abs(place - margin))]
        under, over = margin + 0.5 - harmonic / 3, margin + 0.5 + harmonic / 3
        a, b, p, q = int(under), int(over), under % 1, over % 1
        for k in range(bins):
            upper = (1 - q) * total[k + b] + q * total[k + b + 1]
            lower = (1 - p) * total[k + a] + p * total[k + a + 1]
            smooth[index, k] = max((upper - lower) / (over - under), 0) + 1e-12
    return smooth
