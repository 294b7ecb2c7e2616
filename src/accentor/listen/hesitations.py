"""Finds "um" and "uh" by their sound, since both recognisers pass over a drawn-out one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from accentor.dsp.level import moving_mean
from accentor.dsp.mel import mel_power
from accentor.dsp.pieces import FRAME_SAMPLES
from accentor.dsp.runs import runs
from accentor.listen.boundaries import MAX_TAIL
from accentor.listen.sound import Sound, Span
from accentor.units import RATE

MIN_FRAMES, MAX_FRAMES = 9, 125
MIN_FRAMES_AFTER_WORD = 15  # one that runs on from a word must be too long to be its last vowel
MIN_FRAMES_AFTER = 3
MIN_QUIET_BEFORE, QUIET_PER_DOUBT = 1, 15
MAX_LETTER_FRAMES = 3
MIN_VOWEL_SHARE = 0.01  # of the power above 500 Hz; a hum or breath on the microphone has less
MIN_VOWEL_BANDS = 3  # within 20 dB of the strongest; a beep fills fewer


def filled_pauses(sound: Sound, spans: Sequence[Span]) -> Iterator[tuple[str, Span]]:
    """Each voiced sound between the words' letter `spans`, as a filler and its frames."""
    voiced = moving_mean((sound.voiced & sound.loud).astype(np.float32), 2) > 0.5
    for (_, start), (end, _) in pairwise([(0, 0), *spans, (len(sound), 0)]):
        for first, last in np.array(runs(voiced[start:end]), int).reshape(-1, 2) + start:
            shortest = MIN_FRAMES
            if not follows_pause(sound, start, first):
                first, shortest = max(first, start + MAX_TAIL), MIN_FRAMES_AFTER_WORD
            if end - last < MIN_FRAMES_AFTER:  # it runs into the next word, and may be its vowel
                last, shortest = end - 2 * MIN_FRAMES_AFTER, MIN_FRAMES_AFTER_WORD
            if not shortest <= last - first <= MAX_FRAMES:
                continue
            if filler := _name(sound.cut(first, last)):
                yield filler, (int(first), int(last))


def follows_pause(sound: Sound, word_end: int, start: int) -> bool:
    """A filler follows a pause. The vowel that an accent adds to "but-uh" does not, and must go.

    The stronger the accent, the longer the closure that may come before such a vowel.
    """
    needed = MIN_QUIET_BEFORE + QUIET_PER_DOUBT * sound.doubt
    return bool(
        sound.quiet[word_end:start].sum() >= needed
        or (word_end == 0 and sound.quiet[: max(start - 3, 0)].all())
    )


def _name(sound: Sound) -> str | None:
    """Say "um" if the vowel closes into a hum, "uh" if it does not, and None for other sounds."""
    if sound.lettered.sum() > MAX_LETTER_FRAMES:
        return None
    power = mel_power(sound.samples, RATE, bands=20, window=512, hop=FRAME_SAMPLES)
    early, _, late = (part.mean(axis=1) for part in np.array_split(power, 3, axis=1))
    early_share, late_share = (part[3:].sum() / part.sum() for part in (early, late))
    if early_share < MIN_VOWEL_SHARE or (early > early.max() / 100).sum() < MIN_VOWEL_BANDS:
        return None
    return "um" if late_share < early_share / 2 else "uh"
