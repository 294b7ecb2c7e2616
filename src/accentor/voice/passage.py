"""One sentence of a recording, measured, and matched step by step with a native reading of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from accentor.arrays import Floats, Integers
from accentor.audio import Recording
from accentor.dsp.envelope import CEPSTRUM, envelope, loudness
from accentor.dsp.pitch import fill_unvoiced, track_pitch
from accentor.dsp.warping import squared_distances, warp_path
from accentor.speak import kokoro
from accentor.speak.reading import USUAL_PITCH, Reading
from accentor.speak.sentences import Sentence
from accentor.spool import excerpt
from accentor.units import RATE, Seconds

HOP = RATE * kokoro.STEP_SAMPLES // kokoro.RATE
CONTEXT: Seconds = 0.5  # around the sentence, where the room is heard alone
WORD_MARGIN: Seconds = 0.03
PEAK_DECIBELS = -55.0  # every passage is brought to about Kokoro's level
NOISE_MARGIN_DECIBELS = 2.0
RANGE_DECIBELS = 35.0  # softer steps hold more room than voice
VOWEL_DECIBELS = -20.0
MATCH_COEFFICIENTS = 14
STEP_COSTS = np.array([0.08, 0, 0.08, 0.25, 0.5], np.float32)  # in typical distances
STRAY_STEPS = 32  # straying this far from the word's own time costs one typical distance
MAX_STRAY_COST = 2.25


@dataclass(frozen=True)
class Passage:
    """Only the steps inside words."""

    words: Sentence
    times: Floats  # [steps], in the recording
    pitch: Floats  # [steps], in Hz; 0 where unvoiced
    envelope: Floats  # [steps, bands]
    noise: Floats  # [bands]

    @property
    def seconds(self) -> Seconds:
        return sum(word.end - word.start for word in self.words)


@dataclass(frozen=True)
class Match:
    steps: Integers  # [pairs], of the reading
    heard: Floats  # [pairs, bands], the speaker's envelope there
    trust: Floats  # [pairs], from 0 to 1


def measure(recording: Recording, words: Sentence) -> Passage:
    first = max(round((words[0].start - CONTEXT) * RATE), 0)
    samples = excerpt(recording.samples, first, round((words[-1].end + CONTEXT) * RATE))
    samples = samples / (np.abs(samples).max() + 1e-20)
    pitch = track_pitch(samples, RATE, HOP)
    spectra = envelope(samples, RATE, HOP, fill_unvoiced(pitch, USUAL_PITCH))
    times = (first + HOP * (np.arange(len(pitch)) + 0.5)) / RATE
    starts, ends = np.array([(word.start, word.end) for word in words]).T
    inside = ((times[:, None] > starts - WORD_MARGIN) & (times[:, None] < ends + WORD_MARGIN)).any(
        1
    )
    spectra += PEAK_DECIBELS - np.percentile(spectra[inside].max(axis=1), 90)
    noise = np.percentile(spectra, 5, axis=0).astype(np.float32)
    return Passage(words, times[inside].astype(np.float32), pitch[inside], spectra[inside], noise)


def match(passage: Passage, reading: Reading, expected: Floats) -> Match:
    """Pair the speaker's steps with the reading's, whose envelope in their voice is `expected`."""
    heard, native = (
        spectra @ CEPSTRUM[:, :MATCH_COEFFICIENTS]
        for spectra in (passage.envelope, np.maximum(expected, passage.noise))
    )
    scale = (heard.std(axis=0) + 1e-3) ** -0.5
    costs = np.sqrt(squared_distances(heard * scale, native * scale))
    bounds = np.ravel([(word.start, word.end) for word in passage.words])
    due = np.interp(passage.times, bounds, reading.word_steps.ravel())
    stray = ((np.arange(len(native)) - due[:, None]) / STRAY_STEPS) ** 2
    costs = costs / (np.median(costs) + 1e-6) + np.minimum(stray, MAX_STRAY_COST)
    steps = warp_path(costs.astype(np.float32), STEP_COSTS)

    # Where the room drowns the voice, all that is known is that the voice is no louder.
    drowned = passage.envelope < passage.noise + NOISE_MARGIN_DECIBELS
    heard = np.where(drowned, np.minimum(passage.envelope, expected[steps]), passage.envelope)
    clear = np.minimum(loudness(passage.envelope), loudness(expected)[steps]) > -RANGE_DECIBELS
    clear |= not clear.any()
    confidence = np.repeat([word.confidence for word in passage.words], 2)
    trust = np.interp(passage.times, bounds, confidence).astype(np.float32)
    return Match(steps[clear], heard[clear], trust[clear])


def typical(envelopes: Sequence[Floats]) -> Floats:
    """The mean envelope of the loud steps."""
    loud = [spectra[loudness(spectra) > VOWEL_DECIBELS] for spectra in envelopes]
    return np.asarray(np.concatenate(loud).mean(axis=0))
