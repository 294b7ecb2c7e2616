"""WORLD analysis and alignment, against references."""

import importlib.machinery
import importlib.util
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sounds import spoken

from accentor.dsp import world
from accentor.dsp.alignment import align


def pyworld():
    """Its extension alone: the package around it needs pkg_resources."""
    folders = importlib.util.find_spec("pyworld").submodule_search_locations
    spec = importlib.machinery.PathFinder.find_spec("pyworld", folders)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_the_envelope_is_worlds():
    samples = spoken("She reads the paper every morning.")
    analysis = world.analyse(samples)
    times = (np.arange(len(analysis.pitch)) + 0.5) * world.HOP / world.RATE
    power = pyworld().cheaptrick(
        samples.astype(float), analysis.pitch.astype(float), times, world.RATE, fft_size=world.SIZE
    )
    mels = world.midpoints(512)
    read_at, bins = world.warp(mels, -world.MEL_WARP), np.linspace(0, np.pi, power.shape[1])
    spectra = np.array([np.interp(read_at, bins, np.log(row) / 2) for row in power])
    expected = np.linalg.lstsq(np.cos(np.outer(mels, range(25))), spectra.T)[0].T
    assert np.abs(analysis.cepstra - expected).mean() < 0.005


@given(st.floats(-0.6, 0.6))
def test_a_warp_is_undone_by_its_negative(amount):
    angles = world.midpoints(50)
    assert world.warp(world.warp(angles, amount), -amount) == pytest.approx(angles)


@given(st.integers(1, 7), st.integers(1, 7), st.integers(0, 999))
def test_the_alignment_is_the_cheapest(rows, columns, seed):
    costs = np.random.default_rng(seed).random((rows, columns), np.float32)

    @cache
    def cheapest(row, column):
        if min(row, column) < 0:
            return 0 if row == column else np.inf
        steps = ((1, 1), (0, 1), (1, 0))
        return costs[row, column] + min(cheapest(row - a, column - b) for a, b in steps)

    path = align(costs)
    assert path[[0, -1]].tolist() == [[0, 0], [rows - 1, columns - 1]]
    assert costs[tuple(path.T)].sum() == pytest.approx(cheapest(rows - 1, columns - 1), rel=1e-5)
