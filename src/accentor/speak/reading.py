"""How Kokoro will read a sentence: its sounds, their lengths and the melody."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from accentor.arrays import Floats, Integers
from accentor.cores import Lanes
from accentor.dsp.envelope import envelope
from accentor.dsp.pitch import fill_unvoiced
from accentor.options import Accent, Timing
from accentor.profile import Manner
from accentor.speak.intonation import MIN_VOICED, retune, rises
from accentor.speak.kokoro import (
    FRAME_SECONDS,
    RATE,
    STEP_SAMPLES,
    STEPS_PER_FRAME,
    Kokoro,
    Sounds,
)
from accentor.speak.phonemes import KOKORO, pronounce
from accentor.speak.sentences import Sentence
from accentor.speak.timing import Layout, Piece, keep_timing, pause_marks, written_marks
from accentor.units import Seconds

LEAD_FRAMES, TAIL_FRAMES = 6, 5  # kept of the long silences that Kokoro puts around a sentence
SILENT_ENERGY = -3.0
MAX_JOINT_FRAMES = 3  # Kokoro hides its own pauses in the tokens between two words
USUAL_PITCH = 150.0  # Hz; only smooths the spectrum of a sentence with no voiced sound


@dataclass(frozen=True)
class Phrase:
    words: Sentence
    layout: Layout
    sounds: Sounds

    @cached_property
    def fluent_frames(self) -> Floats:
        """Native durations [tokens], without pauses."""
        frames = self.sounds.frames.copy()
        for (_, end), (start, _) in zip(self.layout.bounds, self.layout.bounds[1:], strict=False):
            joint = slice(end - 2 if end == start else start, start + 1)
            frames[joint] = np.minimum(frames[joint], MAX_JOINT_FRAMES)
        return frames

    @property
    def native_seconds(self) -> Seconds:
        """How long the words last at a native pace."""
        return FRAME_SECONDS * sum(self.fluent_frames[a:b].sum() for a, b in self.layout.bounds)


@dataclass(frozen=True)
class Reading:
    phrase: Phrase
    frames: Integers  # [tokens]
    pitch: Floats  # [steps], in Hz
    energy: Floats  # [steps]
    pieces: Sequence[Piece] = ()

    @property
    def unbroken_pitch(self) -> Floats:
        return fill_unvoiced(self.pitch * (self.pitch > MIN_VOICED), USUAL_PITCH)

    @property
    def word_steps(self) -> Integers:
        """[words, 2]: where each word starts and ends."""
        edges = STEPS_PER_FRAME * np.concatenate([[0], np.cumsum(self.frames)])
        return np.asarray(edges[self.phrase.layout.bounds])


@dataclass(frozen=True)
class Take:
    """A reading as Kokoro voiced it."""

    reading: Reading
    samples: Floats
    envelope: Floats  # [steps, bands]


@dataclass(frozen=True)
class Reader:
    kokoro: Kokoro
    accent: Accent
    timing: Timing
    lanes: Lanes

    def phrase(self, words: Sentence) -> Phrase:
        marks = written_marks(words) if self.timing is Timing.NATIVE else pause_marks(words)
        layout = lay_out(pronounce([word.text for word in words], self.accent, KOKORO), marks)
        return Phrase(words, layout, self.kokoro.encode(layout.symbols))

    def read(self, phrase: Phrase, manner: Manner) -> Reading:
        pieces: Sequence[Piece] = ()
        if self.timing is Timing.NATIVE:
            frames, pitch, energy = self._natively(phrase.sounds, manner.pace)
        else:
            native = phrase.fluent_frames
            frames, pieces = keep_timing(phrase.words, phrase.layout, native, FRAME_SECONDS)
            pitch, energy = self.kokoro.intone(phrase.sounds, frames)
        pitch = retune(pitch, energy, manner, rising=rises(phrase.words))
        return Reading(phrase, frames, pitch, energy, pieces)

    def voice(self, reading: Reading, timbre: Floats) -> Take:
        samples = self.kokoro.render(
            reading.phrase.sounds, reading.frames, reading.pitch, reading.energy, timbre
        )
        return Take(reading, samples, envelope(samples, RATE, STEP_SAMPLES, reading.unbroken_pitch))

    def _natively(self, sounds: Sounds, pace: float) -> tuple[Integers, Floats, Floats]:
        frames = np.diff(np.rint(np.cumsum(sounds.frames * pace)), prepend=0).astype(np.int64)
        frames = np.maximum(frames, 1)
        pitch, energy = self.kokoro.intone(sounds, frames)
        last_sound = len(energy) - 1 - int(np.argmax(energy[::-1] > SILENT_ENERGY))
        first = max(frames[0] - LEAD_FRAMES, 0)
        last = max(last_sound // STEPS_PER_FRAME, frames[0]) + TAIL_FRAMES
        kept = slice(STEPS_PER_FRAME * first, STEPS_PER_FRAME * last)
        ends = np.clip(np.cumsum(frames), first, last)
        return np.asarray(np.diff(ends, prepend=first), np.int64), pitch[kept], energy[kept]


def lay_out(phonemes: Sequence[str], marks: Sequence[str]) -> Layout:
    """Join words and their marks. A sound is heard during the token before its own."""
    symbols, bounds = "", []
    for sounds, mark in zip(phonemes, marks, strict=True):
        start = max(len(symbols), 1)  # the opening silence holds the first sound too
        end = len(symbols + sounds) + (not mark)
        bounds.append((start, max(end, start + 1)))
        symbols += sounds + mark + " "
    return Layout(symbols.rstrip(), symbols + " ", np.array(bounds))
