"""Loudness over time."""

import numpy as np

from accentor.arrays import Flags, Floats


def frame_power(samples: Floats, frame: int) -> Floats:
    """samples [..., n] -> each whole frame's variance [..., n // frame], which no offset moves."""
    count = samples.shape[-1] // frame
    frames = samples[..., : count * frame].reshape(*samples.shape[:-1], count, frame)
    mean_square = np.einsum("...i,...i", frames, frames) / frame  # makes no copy of the samples
    power: Floats = np.maximum(mean_square - frames.mean(axis=-1) ** 2, 0)
    return power


def decibels(power: Floats) -> Floats:
    return np.asarray(10 * np.log10(power + 1e-14), np.float32)


def moving_mean(values: Floats, reach: int) -> Floats:
    """The mean of each value and the `reach` values on either side, as far as there are any."""
    window = np.ones(2 * reach + 1)
    sums, counts = (
        np.convolve(x, window)[reach:][: len(x)] for x in (values, np.ones(len(values)))
    )
    return np.asarray(sums / counts, np.float32)


def fade(samples: Floats, length: int) -> Floats:
    """In and out, over so many samples, so that a cut does not click."""
    position = np.arange(len(samples), dtype=np.float32)
    return samples * np.minimum(np.minimum(position, position[::-1]) / length, 1)


def is_loud(levels: Floats, within: float) -> Flags:
    """Which levels are `within` so many dB of the loudest, and above digital silence."""
    return levels > max(float(np.percentile(levels, 98)) - within, -80)
