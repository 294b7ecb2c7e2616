"""Loads and compiles all that a first conversion would otherwise wait for."""

import numpy as np
from scipy.signal import resample_poly

from accentor.audio import Recording
from accentor.builtin import BuiltinConverter
from accentor.options import Timing, Voice
from accentor.practice.comparison import compare_words
from accentor.script import Script, Word
from accentor.units import RATE


def warm_up(converter: BuiltinConverter) -> None:
    anonymous = converter.with_voice(Voice.ANONYMOUS, timing=Timing.NATIVE)
    said = anonymous.speak(Script((Word("Good", 0, 0), Word("morning.", 0, 0)), 1))
    recording = Recording(np.pad(resample_poly(said.samples, RATE, said.rate), RATE // 2))
    compare_words(recording, converter.convert(recording))
    converter.with_voice(Voice.ANONYMOUS)
