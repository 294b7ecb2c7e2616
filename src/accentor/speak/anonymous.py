"""Says a script in a voice that is the same for everyone."""

from collections.abc import Sequence

import numpy as np

from accentor.arrays import Floats
from accentor.cores import Lanes
from accentor.models import ModelStore
from accentor.options import Accent, Timing
from accentor.progress import Progress, silent
from accentor.script import Script
from accentor.speak.phonemes import pronounce
from accentor.speak.piper import FRAME_SAMPLES, FRAME_SECONDS, RATE, Piper, first_token, tokens_of
from accentor.speak.sentences import Ready, Sentence, Spoken, assemble
from accentor.speak.timing import STOPS, Layout, keep_timing, pause_marks, written_marks

MAX_EDGE_FRAMES = 3  # the voice hides its own pauses in the tokens at the edge of a phrase
VOICES = {Accent.US: "en_US-bryce-medium", Accent.GB: "en_GB-cori-high"}


class AnonymousSpeaker:
    def __init__(self, accent: Accent, timing: Timing, store: ModelStore, lanes: Lanes) -> None:
        self._piper = Piper(VOICES[accent], store, lanes.threads)
        self._accent, self._timing, self._lanes = accent, timing, lanes

    def speak(
        self, script: Script, progress: Progress = silent, ready: Ready | None = None
    ) -> Floats:
        return assemble(script, self._timing, self._say, RATE, self._lanes, progress, ready)

    def _say(self, words: Sentence) -> Spoken:
        marks = written_marks(words) if self._timing is Timing.NATIVE else pause_marks(words)
        layout = lay_out(pronounce([word.text for word in words], self._accent), marks)
        sounds = self._piper.encode(layout.symbols)
        if self._timing is Timing.NATIVE:
            return Spoken(self._piper.render(sounds, sounds.frames.astype(np.int64)))
        native = _without_pauses(layout, sounds.frames)
        frames, pieces = keep_timing(words, layout, native, FRAME_SECONDS)
        places = [(piece.first_frame * FRAME_SAMPLES, piece.time) for piece in pieces]
        return Spoken(self._piper.render(sounds, frames), places)


def lay_out(phonemes: Sequence[str], marks: Sequence[str]) -> Layout:
    """Join words, each followed by its punctuation mark, if any."""
    symbols, bounds = "", []
    for sounds, mark in zip(phonemes, marks, strict=True):
        # A word's sound ends in the space or the mark after it.
        bounds.append((first_token(len(symbols)), first_token(len(symbols + sounds) + 1)))
        symbols += sounds + mark + " "
    symbols = symbols.rstrip()
    return Layout(symbols, tokens_of(symbols), np.array(bounds))


def _without_pauses(layout: Layout, native: Floats) -> Floats:
    native, symbols = native.copy(), layout.tokens
    starts, ends = layout.bounds.T
    phrase_starts, phrase_ends = np.setdiff1d(starts, ends), np.setdiff1d(ends, starts)
    closures = [start + 1 for start in phrase_starts if symbols[start + 1] in STOPS]
    edges = [*phrase_starts, *closures, *(phrase_ends - 1)]
    native[edges] = np.minimum(native[edges], MAX_EDGE_FRAMES)
    return native
