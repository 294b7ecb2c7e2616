"""Recording to script."""

import threading
from functools import partial

import numpy as np

from accentor.audio import Recording
from accentor.cores import Lanes
from accentor.dsp.level import decibels, frame_power
from accentor.dsp.pieces import FRAME_SAMPLES, chunks
from accentor.errors import NoSpeechError
from accentor.listen.dictation import take_dictation
from accentor.listen.given_text import align_text
from accentor.listen.letters import BLANK, LETTERS, Speller
from accentor.listen.sound import Sound, Span
from accentor.listen.whisper import Whisper
from accentor.models import ModelStore
from accentor.options import Device
from accentor.progress import Progress, silent, stage
from accentor.script import Script
from accentor.spool import blocks

CONTEXT_FRAMES = 15  # heard on either side of a chunk, so that a word on the seam stays whole
MIN_FRAMES = 5
SILENT_DECIBELS = -100.0  # under the last bit of 16


class Listener:
    """Threads may share it."""

    def __init__(self, recognizer: str, store: ModelStore, device: Device, lanes: Lanes) -> None:
        self._speller, self._lanes = Speller(store, lanes.threads, exact=False), lanes
        self._load_whisper = partial(Whisper, recognizer, store, device, lanes)
        self._whisper: Whisper | None = None
        self._loading = threading.Lock()

    @property
    def whisper(self) -> Whisper:
        """Loaded when first needed, which with a given text is never."""
        with self._loading:
            self._whisper = self._whisper or self._load_whisper()
            return self._whisper

    def listen(
        self, recording: Recording, text: str | None = None, progress: Progress = silent
    ) -> Script:
        if text is None:
            sound = self.spell(recording, stage(progress, 0, 0.3))
            findings = take_dictation(sound, self.whisper, self._lanes, stage(progress, 0.3, 1))
        else:
            findings = align_text(self.spell(recording, progress), text, recording.name)
        if not findings.words:
            cause = "no English words could be made out" if findings.unclear else "no speech found"
            raise NoSpeechError(recording.name, cause)
        return findings.script(recording.duration)

    def spell(self, recording: Recording, progress: Progress = silent) -> Sound:
        if len(recording.samples) < MIN_FRAMES * FRAME_SAMPLES:
            raise NoSpeechError(recording.name, "too short to hold a word")
        powers = [frame_power(block, FRAME_SAMPLES) for block in blocks(recording.samples)]
        levels = decibels(np.concatenate(powers))
        log_probs = np.full((len(levels), len(LETTERS)), -20, np.float32)
        log_probs[:, BLANK] = 0
        sound = Sound(recording.samples, log_probs, levels)

        def fill(span: Span) -> int:
            first, last = span
            if levels[first:last].max() > SILENT_DECIBELS:
                start = max(first - CONTEXT_FRAMES, 0)
                heard = self._speller.log_probs(sound.cut(start, last + CONTEXT_FRAMES).samples)
                log_probs[first:last] = heard[first - start : last - start]
            return last

        for done in self._lanes.map(fill, chunks(levels)):
            progress(done / len(levels))
        return sound
