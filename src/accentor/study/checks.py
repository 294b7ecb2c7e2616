"""Attention checks: trials that look like the others, where a voice says what to answer."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from num2words import num2words

from accentor.cores import Lanes
from accentor.models import ModelStore
from accentor.options import Accent, Timing
from accentor.script import Script, Word
from accentor.speak import piper
from accentor.speak.anonymous import AnonymousSpeaker
from accentor.study.clips import new_code, write_clip
from accentor.study.config import Design
from accentor.study.records import Item
from accentor.study.scales import CHOICES


def make_checks(design: Design, players: int, clips: Path, models: ModelStore) -> Iterator[Item]:
    if not design.checks:
        return
    speaker = AnonymousSpeaker(Accent.US, Timing.NATIVE, models, Lanes())
    # Different answers, so that always giving one fails.
    points = np.arange(design.scales[0].low, design.scales[0].high + 1)
    for answer in np.resize(np.random.default_rng(design.seed).permutation(points), design.checks):
        if design.preset in CHOICES:
            request = f"Please choose the {('first', 'second')[answer]} answer."
        elif len(design.scales) > 1:
            request = f"For the first question, please choose {num2words(answer)}."
        else:
            request = f"Please choose {num2words(answer)}."
        words = tuple(Word(word, 0, 0) for word in f"This is an attention check. {request}".split())
        clip = write_clip(clips, speaker.speak(Script(words, 1)), piper.RATE)
        yield Item(new_code(), (clip,) * players, expected=int(answer))
