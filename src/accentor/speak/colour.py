"""Filters a take into a speaker's colour."""

import numpy as np

from accentor.arrays import Floats
from accentor.dsp.envelope import CEPSTRUM, outline, reshape
from accentor.dsp.warping import squared_distances
from accentor.profile import Colour
from accentor.speak.kokoro import RATE, STEP_SAMPLES
from accentor.speak.reading import Take

FLOOR_DECIBELS = -112.0  # Kokoro's spectrum is noise under this
KEY_COEFFICIENTS = 10
KEY_RADIUS = 38.0  # in the units of `shapes`
SMOOTHING_STEPS = 1.0  # gains that jump from step to step sound rough
# A filter that averages over sounds blurs their formants; this much contrast is put back.
CONTRAST, TILT_ORDER, FORMANT_ORDER = 0.35, 6, 30


def paint(take: Take, colour: Colour) -> Floats:
    envelope = np.maximum(take.envelope, FLOOR_DECIBELS)
    change = _smooth(gains(colour, envelope))
    formants = outline(envelope + change, FORMANT_ORDER) - outline(envelope + change, TILT_ORDER)
    return reshape(take.samples, RATE, STEP_SAMPLES, change + CONTRAST * _smooth(formants))


def gains(colour: Colour, envelope: Floats) -> Floats:
    """[steps, bands], in dB"""
    return colour.steady + nearness(shapes(envelope), colour.keys) @ colour.changes


def shapes(envelope: Floats) -> Floats:
    return np.asarray(np.maximum(envelope, FLOOR_DECIBELS) @ CEPSTRUM[:, :KEY_COEFFICIENTS])


def nearness(sounds: Floats, keys: Floats) -> Floats:
    return np.asarray(np.exp(-squared_distances(sounds, keys) / (2 * KEY_RADIUS**2)))


def _smooth(values: Floats) -> Floats:
    offsets = np.arange(-4, 5)
    weights = np.exp(-((offsets / SMOOTHING_STEPS) ** 2) / 2).astype(np.float32)
    around = values.take(np.arange(len(values)) + offsets[:, None], axis=0, mode="clip")
    return np.asarray(np.tensordot(weights / weights.sum(), around, 1))
