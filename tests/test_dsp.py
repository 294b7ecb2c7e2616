"""The signal processing, against known answers."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sounds import noise, silence

from accentor.dsp.bilinear import fast_correlation
from accentor.dsp.envelope import BANDS, CENTRES, envelope, reshape
from accentor.dsp.pitch import track_pitch
from accentor.dsp.warping import warp_path
from accentor.units import RATE

HOP = 200
seeds = st.integers(0, 2**32 - 1)


def buzz(hertz):
    """One second of equal harmonics, with the same power density at any pitch."""
    harmonics = np.arange(hertz, RATE / 2, hertz)[:, None]
    wave = np.cos(2 * np.pi * harmonics * np.arange(RATE) / RATE).sum(axis=0)
    return (wave * hertz**0.5 / 1000).astype(np.float32)


@given(st.integers(2, 16), st.integers(1, 11), seeds)
def test_fast_correlation_is_correlation(half_tile, taps, seed):
    tile, random = 2 * half_tile, np.random.default_rng(seed)
    x, w = random.standard_normal(tile), random.standard_normal(min(taps, tile))
    split, spread, merge = fast_correlation(tile, len(w))
    assert merge @ ((split @ x) * (spread @ w)) == pytest.approx(np.correlate(x, w), abs=1e-4)


@given(st.floats(75, 550))
def test_pitch_is_found_under_rumble_and_hiss(hertz):
    time = np.arange(RATE) / RATE
    voice = sum(np.sin(2 * np.pi * hertz * n * time) / n for n in range(1, 9))
    samples = voice + 3 * np.sin(2 * np.pi * 35 * time) + noise(1)
    assert track_pitch(samples.astype(np.float32), RATE, HOP)[4:-4] == pytest.approx(
        hertz, rel=0.01
    )


def test_noise_and_silence_have_no_pitch():
    assert not track_pitch(np.r_[noise(1), silence(1)], RATE, HOP).any()


def test_the_envelope_does_not_depend_on_pitch():
    low, high = (envelope(buzz(hz), RATE, HOP, np.full(80, hz))[40] for hz in (110, 290))
    assert np.abs(low - high)[CENTRES < 1500].max() < 0.1
    assert np.abs(low - high).max() < 2.5  # a band wider than one harmonic may hold two


@given(st.integers(1, 3000))
def test_no_gain_changes_nothing(length):
    samples, gains = noise(1)[:length], np.zeros((length // HOP + 1, BANDS), np.float32)
    assert reshape(samples, RATE, HOP, gains) == pytest.approx(samples, abs=1e-5)


def test_a_filter_gives_each_frame_its_gains():
    bump = 12 * np.exp(-(np.log(CENTRES / 1500) ** 2) / 0.2)
    gains, pitch = np.repeat([bump, -bump], 40, axis=0).astype(np.float32), np.full(80, 100)
    before, after = buzz(100), reshape(buzz(100), RATE, HOP, gains)
    change = envelope(after, RATE, HOP, pitch) - envelope(before, RATE, HOP, pitch)
    assert change[[37, 42]] == pytest.approx(gains[[37, 42]], abs=1)


@given(st.integers(1, 5), st.integers(1, 5), seeds)
def test_the_warp_path_is_the_cheapest_of_all(rows, columns, seed):
    random = np.random.default_rng(seed)
    costs, steps = random.random((rows, columns), np.float32), random.random(3, np.float32)

    def total(path):
        moves = np.diff(path)
        if not ((moves >= 0) & (moves < len(steps))).all():
            return np.inf
        return costs[range(rows), path].sum() + steps[moves].sum()

    cheapest = min(map(total, product(range(columns), repeat=rows)))
    assert total(warp_path(costs, steps)) == pytest.approx(cheapest, abs=1e-5)
