"""Learns the filter from Kokoro's takes to the speaker's own sound, by Gaussian-process regression.

The filter is a function of the synthesised sound alone, so like sounds are changed alike.
"""

from collections.abc import Sequence

import numpy as np

from accentor.arrays import Floats
from accentor.dsp.envelope import outline
from accentor.profile import Colour
from accentor.speak.colour import FLOOR_DECIBELS, gains, nearness, shapes
from accentor.speak.reading import Take
from accentor.voice.passage import Passage, match, typical

ROUNDS = 2  # of matching steps, then fitting
MAX_KEYS = 600
NOISE_RATIO = 0.2  # of a step's own variance to the filter's
DISTRUST = 8.0  # how much more a misheard word's steps count as noise
MAX_TILT_DECIBELS, TILT_ORDER = 8.0, 6  # a steeper steady slope is the microphone, not the voice
MAX_CHANGE_DECIBELS = 6.5  # root mean square; more comes of a room or of wrong words


def fit_colour(passages: Sequence[Passage], takes: Sequence[Take]) -> Colour:
    envelopes = [np.maximum(take.envelope, FLOOR_DECIBELS) for take in takes]
    steady = typical([passage.envelope for passage in passages]) - typical(envelopes)
    expected = [envelope + steady for envelope in envelopes]
    for _ in range(ROUNDS):
        pairs = []
        for passage, take, made, guess in zip(passages, takes, envelopes, expected, strict=True):
            found = match(passage, take.reading, guess)
            pairs.append((made[found.steps], found.heard, found.trust))
        made, heard, trust = map(np.concatenate, zip(*pairs, strict=True))
        colour = _regress(shapes(made), heard - made, 1 / (1 + DISTRUST * (1 - trust)))
        expected = [envelope + gains(colour, envelope) for envelope in envelopes]
    return _restrained(colour, made)


def _regress(sounds: Floats, differences: Floats, weights: Floats) -> Colour:
    steady = weights @ differences / weights.sum()
    keys = sounds[np.linspace(0, len(sounds) - 1, min(MAX_KEYS, len(sounds))).astype(np.int64)]
    keys = np.unique(keys, axis=0)
    # Near keys make the system ill-conditioned: hence doubles, and a little on the diagonal.
    near, among = (nearness(x.astype(np.float64), keys) for x in (sounds, keys))
    system = (near.T * weights) @ near + NOISE_RATIO * among + 1e-3 * np.eye(len(keys))
    changes = np.linalg.solve(system, (near.T * weights) @ (differences - steady))
    return Colour(steady, keys, changes.astype(np.float32))


def _restrained(colour: Colour, made: Floats) -> Colour:
    steady = colour.steady - np.median(colour.steady)
    tilt = outline(steady, TILT_ORDER)
    steady += np.clip(tilt, -MAX_TILT_DECIBELS, MAX_TILT_DECIBELS) - tilt
    size = float(np.sqrt(np.mean((gains(colour, made) - colour.steady) ** 2)))
    return Colour(steady, colour.keys, colour.changes * min(1, MAX_CHANGE_DECIBELS / (size + 1e-6)))
