"""A native melody, moved into one speaker's range."""

from collections.abc import Sequence

import numpy as np

from accentor.arrays import Floats
from accentor.profile import Manner
from accentor.script import FILLERS, Word, bare, ending

MIN_VOICED = 60  # Hz; Kokoro's pitch glides to 0 where it is unvoiced
HEARD_ENERGY = 3.0  # under the loudest step; softer ones are given a pitch that does not sound
NATIVE_SPREAD = 0.62  # octaves, by `pitch_range`
LIVELINESS = (0.6, 1.1)  # of the native range: a flat speaker still gets an English melody
QUESTION_WORDS = frozenset("what who whom whose which when where why how".split())
LEAD_INS = FILLERS | {"and", "but", "so", "well", "then", "in", "at", "to", "for", "from"}
RISE_STEPS = 24  # of voiced sound, 300 ms
RISE_OCTAVES = 0.55  # above the speaker's median


def pitch_range(pitch: Floats) -> tuple[float, float]:
    """The median of the voiced steps in Hz, and the octaves that their middle 70% span."""
    low, median, high = np.percentile(pitch[pitch > MIN_VOICED], [15, 50, 85])
    return float(median), float(np.log2(high / low))


def retune(pitch: Floats, energy: Floats, manner: Manner, *, rising: bool) -> Floats:
    voiced = np.flatnonzero(pitch > MIN_VOICED)
    if not len(voiced):
        return pitch
    heard = np.flatnonzero(energy[voiced] > energy[voiced].max() - HEARD_ENERGY)
    octaves = np.log2(pitch[voiced] / np.median(pitch[voiced][heard]))
    octaves *= np.clip(manner.spread / NATIVE_SPREAD, *LIVELINESS)
    if rising:  # Kokoro's own melody falls at a question mark as it does at a full stop
        share = np.clip(1 + (np.arange(len(voiced)) - heard[-1]) / RISE_STEPS, 0, 1)
        octaves += share * (RISE_OCTAVES - octaves)
    tuned = pitch.copy()
    tuned[voiced] = np.maximum(manner.pitch * 2**octaves, MIN_VOICED + 1)
    return tuned


def rises(words: Sequence[Word]) -> bool:
    """Whether it is a question that native speakers end on a rise: one answered by yes or no."""
    texts = [bare(word.text).partition("'")[0] for word in words]
    opening = next((text for text in texts if text not in LEAD_INS), "")
    return "?" in ending(words[-1].text) and (len(words) == 1 or opening not in QUESTION_WORDS)
