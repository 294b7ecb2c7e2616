"""Says a script in one person's voice."""

import numpy as np

from accentor.arrays import Floats
from accentor.profile import VoiceProfile
from accentor.progress import Progress, silent
from accentor.script import Script
from accentor.speak.colour import paint
from accentor.speak.kokoro import FRAME_SAMPLES, RATE
from accentor.speak.reading import Reader, Take
from accentor.speak.sentences import Ready, Sentence, Spoken, assemble

OPENING_SAMPLES = RATE // 10  # of silence, since players clip the start of a file


def speak_as(
    profile: VoiceProfile,
    script: Script,
    reader: Reader,
    progress: Progress = silent,
    takes: dict[Sentence, Take] | None = None,
    ready: Ready | None = None,
) -> Floats:
    """Samples at `RATE`. `takes` holds the sentences that are already voiced in this timbre."""

    def say(words: Sentence) -> Spoken:
        take = (takes or {}).pop(words, None) or reader.voice(
            reader.read(reader.phrase(words), profile.manner), profile.timbre
        )
        samples = paint(take, profile.colour)
        if pieces := take.reading.pieces:
            return Spoken(samples, [(p.first_frame * FRAME_SAMPLES, p.time) for p in pieces])
        return Spoken(np.pad(samples, (OPENING_SAMPLES, 0)))

    return assemble(script, reader.timing, say, RATE, reader.lanes, progress, ready)
