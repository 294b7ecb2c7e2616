"""Cuts a recording of any length into pieces that the recognisers can take. Units are frames."""

from collections.abc import Iterator

import numpy as np

from accentor.dsp.pieces import cut
from accentor.listen.letters import WORD_GAP
from accentor.listen.sound import Sound, Span

MAX_SILENCE = 150  # Whisper invents text in longer ones
MARGIN = 50  # kept around the letters, for speech that only Whisper hears


def utterances(sound: Sound, longest: int) -> Iterator[Span]:
    """Pieces of at most `longest` frames that cover the speech, cut in its longest pauses."""
    letters = np.flatnonzero(sound.lettered)
    if not len(letters):
        return
    # The middle of each gap between letters scores its length, and less inside a word.
    merit = np.zeros(len(sound), np.float32)
    word_gaps = np.cumsum(sound.log_probs.argmax(axis=1) == WORD_GAP)
    between_words = np.diff(word_gaps[letters]) > 0
    merit[(letters[:-1] + letters[1:] + 1) // 2] = np.diff(letters) * np.where(
        between_words, 1, 0.1
    )
    breaks = np.flatnonzero(np.diff(letters) > MAX_SILENCE) + 1
    for group in np.split(letters, breaks):
        first, last = max(group[0] - MARGIN, 0), min(group[-1] + MARGIN, len(sound))
        yield from cut(int(first), int(last), merit, longest)
