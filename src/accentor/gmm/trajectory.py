"""Smooth trajectories from Gaussians over values and their slopes (Toda et al. 2007)."""

import numpy as np
from scipy.linalg import solveh_banded

from accentor.arrays import Floats


def with_deltas(values: Floats) -> Floats:
    """[frames, features] -> [frames, 2 * features]. The first and last frames have no slope."""
    slopes = np.zeros_like(values)
    slopes[1:-1] = (values[2:] - values[:-2]) / 2
    return np.hstack([values, slopes])


def likeliest_trajectory(means: Floats, precisions: Floats) -> Floats:
    """The values [frames, features] whose `with_deltas` is likeliest under diagonal Gaussians.

    With W for `with_deltas`, it solves (W' P W) y = W' P m, which has five diagonals.
    """
    # Features lie end to end in one system, since the end frames' slopes tie nothing together.
    (value, slope), (weight, slope_weight) = (
        np.array(np.split(array.T, 2), np.float64) for array in (means, precisions)
    )
    slope_weight[:, [0, -1]] = 0
    tie, pull = (slope_weight / 4).ravel(), (slope_weight * slope / 2).ravel()
    bands = [weight.ravel() + np.roll(tie, 1) + np.roll(tie, -1), 0 * tie, -np.roll(tie, -1)]
    target = (weight * value).ravel() + np.roll(pull, 1) - np.roll(pull, -1)
    solved = solveh_banded(np.array(bands), target, lower=True)
    return np.asarray(solved.reshape(value.shape).T, np.float32)
