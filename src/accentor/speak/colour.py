"""Filters a take into a speaker's colour."""

import numpy as np

from accentor.arrays import Floats
from accentor.dsp.envelope import CENTRES, CEPSTRUM, outline, reshape
from accentor.dsp.warping import squared_distances
from accentor.profile import Colour
from accentor.speak.kokoro import RATE, STEP_SAMPLES
from accentor.speak.reading import Take

FLOOR_DECIBELS = -112.0  # Kokoro's spectrum is noise under this
KEY_COEFFICIENTS = 10
KEY_RADIUS = 45.0  # in the units of `shapes`
GAIN_SMOOTHING = 0.9  # steps; gains that jump from one to the next sound rough
# A filter that averages over sounds blurs their formants, the higher ones most. This much contrast
# is put back in each band.
CONTRAST = 0.6 - 0.36 / (1 + (CENTRES / 1000) ** 4)
CONTRAST_SMOOTHING, TILT_ORDER, FORMANT_ORDER = 0.4, 6, 45


def paint(take: Take, colour: Colour) -> Floats:
    envelope = np.maximum(take.envelope, FLOOR_DECIBELS)
    change = _smooth(gains(colour, envelope), GAIN_SMOOTHING)
    formants = outline(envelope + change, FORMANT_ORDER) - outline(envelope + change, TILT_ORDER)
    change += CONTRAST * _smooth(formants, CONTRAST_SMOOTHING)
    return reshape(take.samples, RATE, STEP_SAMPLES, change)


def gains(colour: Colour, envelope: Floats) -> Floats:
    """[steps, bands], in dB"""
    return colour.steady + nearness(shapes(envelope), colour.keys) @ colour.changes


def shapes(envelope: Floats) -> Floats:
    return np.asarray(np.maximum(envelope, FLOOR_DECIBELS) @ CEPSTRUM[:, :KEY_COEFFICIENTS])


def nearness(sounds: Floats, keys: Floats) -> Floats:
    return np.asarray(np.exp(-squared_distances(sounds, keys) / (2 * KEY_RADIUS**2)))


def _smooth(values: Floats, steps: float) -> Floats:
    offsets = np.arange(-4, 5)
    weights = np.exp(-((offsets / steps) ** 2) / 2).astype(np.float32)
    around = values.take(np.arange(len(values)) + offsets[:, None], axis=0, mode="clip")
    return np.asarray(np.tensordot(weights / weights.sum(), around, 1))
