"""A recording and its conversion, word by word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice, product
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from accentor.arrays import Floats
from accentor.audio import Recording
from accentor.conversion import Conversion
from accentor.corpus import Entry
from accentor.dsp.mfcc import HOP, mfcc
from accentor.dsp.pieces import pieces
from accentor.dsp.pitch import track_pitch
from accentor.errors import TextError
from accentor.phones.inventory import Spelled, numbered
from accentor.phones.lexicon import spell_english
from accentor.phones.model import load_phones
from accentor.phones.recognition import Transcription, align_utterance
from accentor.phones.utterances import Utterance, normalise
from accentor.practice.pronunciation import worst_sounds, worth_showing
from accentor.script import FILLERS, Word, bare
from accentor.units import RATE, Seconds

PITCH_POINTS, MAX_WAYS = 12, 8


@dataclass(frozen=True)
class Saying:
    start: Seconds
    end: Seconds
    pitch: list[float | None]
    """Evenly through the word, in semitones from the speaker's median; None without voice."""


@dataclass(frozen=True)
class ComparedWord:
    text: str
    uncertain: bool
    original: Saying
    converted: Saying
    advice: str | None
    """Where it was far from a native's pronunciation."""


def compare_words(recording: Recording, conversion: Conversion) -> list[ComparedWord]:
    words = conversion.script.words
    output = resample_poly(conversion.samples, RATE, conversion.rate)
    times = [(word.start, word.end) for word in words]
    try:
        marks = worth_showing(worst_sounds(*align_words(recording.samples, words)))
        new_times = [(span.start, span.end) for span in align_words(output, words)[1].words]
    except TextError:  # more phones than frames
        scale = len(output) / len(recording.samples)
        marks, new_times = [None] * len(words), [(a * scale, b * scale) for a, b in times]
    sayings = _sayings(recording.samples, times), _sayings(output, new_times)
    advice = [m.advice if m and _is_word(w) else None for w, m in zip(words, marks, strict=True)]
    texts, uncertain = [word.text for word in words], [word.uncertain for word in words]
    return list(map(ComparedWord, texts, uncertain, *sayings, advice))


def align_words(samples: Floats, words: Sequence[Word]) -> tuple[Floats, Transcription]:
    (features,) = normalise([mfcc(samples)])
    utterance = Utterance(Entry(Path()), features, [_spell(word.text) for word in words])
    return features, align_utterance(load_phones(), utterance)


def _spell(text: str) -> Spelled:
    """As one word, also if it is said as several."""
    ways = islice(product(*(part.ways for part in spell_english(text))), MAX_WAYS)
    return Spelled(text, tuple(tuple(chain(*way)) or numbered("AH") for way in ways))


def _is_word(word: Word) -> bool:
    return bare(word.text) not in FILLERS and not word.text.endswith("-")


def _sayings(samples: Floats, times: Sequence[tuple[Seconds, Seconds]]) -> list[Saying]:
    pitch = np.concatenate([track_pitch(part, RATE, HOP) for part in pieces(samples)])
    median, sayings = np.median(pitch[pitch > 0]) if pitch.any() else 1, []
    for start, end in times:
        frames = (np.linspace(start, end, PITCH_POINTS) * RATE / HOP).astype(int)
        points = [
            round(12 * float(np.log2(p / median)), 1) if p else None
            for p in pitch.take(frames, mode="clip")
        ]
        sayings.append(Saying(start, end, points))
    return sayings
