"""A stretch of a recording, described every 20 ms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from accentor.arrays import Flags, Floats
from accentor.dsp.pieces import FRAME_SAMPLES
from accentor.dsp.pitch import periodicity
from accentor.listen.letters import WORD_GAP
from accentor.spool import excerpt
from accentor.units import RATE

MIN_PERIODICITY = 0.5
VOWEL_RANGE_DECIBELS = 16.0
SPEECH_RANGE_DECIBELS = 27.0
NOISE_MARGIN_DECIBELS = 6.0
MIN_SWING_DECIBELS = 3.0
MIN_VOICED_FRAMES = 3

Span = tuple[int, int]
"""A first frame, and the frame after the last."""


@dataclass(frozen=True)
class Sound:
    samples: Floats
    log_probs: Floats  # [frames, letters]
    levels: Floats  # [frames], in dB

    def __len__(self) -> int:
        return len(self.levels)

    def cut(self, first: int, last: int) -> "Sound":
        samples = excerpt(self.samples, first * FRAME_SAMPLES, last * FRAME_SAMPLES)
        return Sound(samples, self.log_probs[first:last], self.levels[first:last])

    @cached_property
    def lettered(self) -> Flags:
        """The frames in which a letter is likelier than no letter."""
        return np.asarray(self.log_probs.argmax(axis=1) > WORD_GAP)

    @cached_property
    def voiced(self) -> Flags:
        return periodicity(self.samples, RATE, FRAME_SAMPLES) > MIN_PERIODICITY

    @cached_property
    def loud(self) -> Flags:
        """The frames as loud as a vowel."""
        return np.asarray(self.levels > np.percentile(self.levels, 95) - VOWEL_RANGE_DECIBELS)

    @cached_property
    def quiet(self) -> Flags:
        """The frames too soft for even a consonant, or lost in the noise."""
        noise, peak = np.percentile(self.levels, [5, 95])
        floor = max(peak - SPEECH_RANGE_DECIBELS, noise + NOISE_MARGIN_DECIBELS)
        return np.asarray((self.levels < floor) & ~self.loud)

    @property
    def has_voice(self) -> bool:
        """Whether it can be speech, which is voiced in places and, unlike a hum, comes and goes."""
        low, high = np.percentile(self.levels, [5, 95])
        return bool(high - low >= MIN_SWING_DECIBELS and self.voiced.sum() >= MIN_VOICED_FRAMES)

    @cached_property
    def doubt(self) -> float:
        """The speller's nats of doubt for each letter: 0.1 in clear speech, 0.6 in the hardest."""
        return float(-self.log_probs.max(axis=1).sum() / max(self.lettered.sum(), 1))
