"""What the network hears and says."""

import numpy as np

from accentor.arrays import Floats
from accentor.dsp.level import decibels, frame_power, is_loud
from accentor.dsp.mel import mel_power
from accentor.listen.letters import Speller
from accentor.models import ModelStore
from accentor.units import RATE
from accentor.vtn.presets import Architecture

BANDS, WINDOW, HOP = 80, 1024, 256
PRETRAINED_WIDTH, SPEAKER_WIDTH = 768, 64
SUBSAMPLING = 2  # frames of the source for each place in the encoder's memory
SPEECH_RMS, POWER_FLOOR = 0.08, 1e-6
RANGE_DECIBELS, MARGIN_FRAMES = 30, 8


def trimmed(samples: Floats) -> Floats:
    """From just before the first sound to just after the last, at one level. Empty if silent."""
    power = frame_power(np.pad(samples, (0, HOP)), HOP)
    loud = np.flatnonzero(is_loud(decibels(power), RANGE_DECIBELS))
    if not len(loud):
        return samples[:0]
    kept = samples[max(loud[0] - MARGIN_FRAMES, 0) * HOP : (loud[-1] + MARGIN_FRAMES) * HOP]
    kept = np.pad(kept, (0, max(0, 2 * WINDOW - len(kept))))
    return np.asarray(kept * (SPEECH_RMS / np.sqrt(power[loud].mean())), np.float32)


def log_mels(samples: Floats) -> Floats:
    """[frames, BANDS]"""
    power = mel_power(samples, RATE, bands=BANDS, window=WINDOW, hop=HOP)
    return np.asarray(np.log(power.T + POWER_FLOOR))


class Ear:
    def __init__(self, size: Architecture, store: ModelStore, threads: int) -> None:
        self._speller = Speller(store, threads, exact=True) if size.pretrained_input else None

    def hear(self, samples: Floats) -> Floats:
        """The encoder's input [frames, features], with a whole number of places."""
        if self._speller:
            features = self._speller.hear(samples)[1]
        else:
            features = log_mels(samples)
            features -= features.mean(axis=0)
        features = features[: len(features) // SUBSAMPLING * SUBSAMPLING]
        return np.asarray(features / np.sqrt(np.mean(features**2) + 1e-9), np.float32)
