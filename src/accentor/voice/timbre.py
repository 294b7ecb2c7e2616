"""Finds the timbre in which Kokoro sounds most like a speaker.

In each cepstral coefficient, the speaker's envelope less the sketch's base is taken to be
`gates @ (shifts @ place + rest) + noise`. `rest` is what no timbre should explain: the microphone,
and the speaker's way with each class of sound. With Gaussian priors it integrates out.
"""

from collections.abc import Sequence

import numpy as np

from accentor.arrays import Floats
from accentor.dsp.envelope import CEPSTRUM
from accentor.speak.reading import Reading
from accentor.voice.passage import Passage, match, typical
from accentor.voice.sketch import sketch, timbre_space

ROUNDS = 3  # of matching steps, then fitting
COEFFICIENTS = 24
STEPS_PER_SAMPLE = 3.0  # neighbouring steps repeat each other
MAX_SAMPLES = 500  # the sketch's own errors do not average out, however much speech there is
MICROPHONE_VARIANCE, CLASS_VARIANCE, LEVEL_VARIANCE = 25.0, 20.0, 1e4  # dB², of `rest`
MAX_DEVIATIONS = 7.5  # further from the mean timbre, Kokoro turns hoarse


def fit_timbre(passages: Sequence[Passage], readings: Sequence[Reading]) -> Floats:
    space, sketches = timbre_space(), [sketch(reading) for reading in readings]
    offsets = np.zeros(space.shifts.shape[:2], np.float32)  # [gates, bands]
    offsets[0] = typical([p.envelope for p in passages]) - typical([s.base for s in sketches])
    for _ in range(ROUNDS):
        pairs = []
        for passage, reading, drawn in zip(passages, readings, sketches, strict=True):
            found = match(passage, reading, drawn.base + drawn.gates @ offsets)
            pairs.append((drawn.gates[found.steps], found.heard - drawn.base[found.steps]))
        gates, differences = map(np.concatenate, zip(*pairs, strict=True))
        noise = ((differences - gates @ offsets) @ CEPSTRUM).var(axis=0) + 1
        place, offsets = solve(gates, differences, noise, space.shifts)
    place *= min(1, MAX_DEVIATIONS / (float(np.linalg.norm(place)) + 1e-6))
    return space.mean + place @ space.axes


def solve(
    gates: Floats, differences: Floats, noise: Floats, shifts: Floats
) -> tuple[Floats, Floats]:
    """The likeliest place [axes], and `shifts @ place + rest` [gates, bands].

    `gates` is [steps, gates], `differences` [steps, bands], `noise` each coefficient's variance.
    """
    basis = CEPSTRUM[:, :COEFFICIENTS].astype(np.float64)
    weights = 1 / (STEPS_PER_SAMPLE + len(gates) / MAX_SAMPLES) / noise[:COEFFICIENTS, None, None]
    # One small system for each coefficient: [coefficients, gates, ...]
    precision = weights * (gates.T @ gates)
    evidence = weights * (gates.T @ differences @ basis).T[:, :, None]
    loadings = np.einsum("gba,bc->cga", shifts, basis, optimize=True)
    prior = np.eye(gates.shape[1]) / _rest_variances(gates.shape[1])[:, None]
    covariance = np.linalg.inv(precision + prior)
    through = loadings.mT @ prior @ covariance  # what reaches the place past `rest`
    place = np.linalg.solve(
        np.eye(shifts.shape[2]) + (through @ precision @ loadings).sum(axis=0),
        (through @ evidence).sum(axis=0),
    )
    rest = covariance @ (evidence - precision @ loadings @ place)
    offsets = shifts @ place[:, 0] + rest[:, :, 0].T @ basis.T
    return place[:, 0].astype(np.float32), offsets.astype(np.float32)


def _rest_variances(gates: int) -> Floats:
    """[coefficients, gates]: finer detail varies less."""
    orders = np.arange(COEFFICIENTS, dtype=np.float32)
    variances = np.tile(CLASS_VARIANCE / (1 + orders[:, None] / 3), gates)
    variances[:, 0] = np.where(orders, MICROPHONE_VARIANCE / (1 + orders) ** 1.2, LEVEL_VARIANCE)
    return variances.astype(np.float32)
