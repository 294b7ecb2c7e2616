"""How long each of a sentence's sounds lasts, and where its pauses go."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from accentor.arrays import Floats, Integers
from accentor.script import Word, ending
from accentor.units import Seconds

AUDIBLE_PAUSE: Seconds = 0.12
RENDERED_PAUSE: Seconds = 0.3  # longer pauses are filled with silence, or the voice would breathe
SLACK: Seconds = 0.05  # about the error of the measured word times
EDGE: Seconds = 0.1  # rendered before a sentence's first word and after its last
STOPS = "pbtdkɡ"
BRIEF_SOUNDS = STOPS + "ðθhʃʒʧʤT "  # drawn out, they turn into other sounds: "bags" into "backs"
BRIEF_STRETCH = 0.2  # of the other sounds' stretch


@dataclass(frozen=True)
class Layout:
    symbols: str
    tokens: str
    """The symbol that is heard during each token."""
    bounds: Integers
    """[words, 2]: the first token of each word, and the token after its last."""


@dataclass(frozen=True)
class Piece:
    """A part of the rendered sentence that is placed as one."""

    first_frame: int
    time: Seconds


def written_marks(words: Sequence[Word]) -> list[str]:
    return [*(ending(word.text)[:1] for word in words[:-1]), ending(words[-1].text)[:1] or "."]


def pause_marks(words: Sequence[Word]) -> list[str]:
    """Punctuation that makes the voice pause where the speaker did, and nowhere else."""
    return [*("," if pause else "" for pause in _pauses(words)), written_marks(words)[-1]]


def keep_timing(
    words: Sequence[Word], layout: Layout, native: Floats, frame: Seconds
) -> tuple[Integers, list[Piece]]:
    """Frames for each token, so that each word lasts as long as the speaker's, and their places.

    `native` is the voice's own frames for each token, without its pauses.
    """
    times, pieces = _timeline(words, frame)
    tokens = np.concatenate([[0], layout.bounds.ravel(), [len(native)]])
    elapsed = np.concatenate([[0], np.cumsum(native)])
    edges = np.rint(_ease(elapsed[tokens], times) / frame).astype(np.int64)
    stretch = np.array(
        [BRIEF_STRETCH if s in BRIEF_SOUNDS else 1 for s in layout.tokens], np.float32
    )
    parts = [
        _fit(native[first:last], stretch[first:last], frames)
        for (first, last), frames in zip(pairwise(tokens), np.diff(edges), strict=True)
        if last > first
    ]
    return np.concatenate(parts), pieces


def _pauses(words: Sequence[Word]) -> list[Seconds]:
    """The pause after each word but the last; 0 where it is too short to hear."""
    gaps = (after.start - word.end for word, after in pairwise(words))
    return [gap if gap >= AUDIBLE_PAUSE else 0 for gap in gaps]


def _timeline(words: Sequence[Word], frame: Seconds) -> tuple[NDArray[np.float64], list[Piece]]:
    """When the rendered sentence opens, each word starts and ends in it, and it closes."""
    skipped = words[0].start - EDGE  # source time that is not rendered
    times, pieces = [0.0, EDGE], [Piece(0, skipped)]
    for after, pause in zip(words[1:], _pauses(words), strict=True):
        times.append(after.start - pause - skipped)
        if pause > RENDERED_PAUSE:
            skipped += pause - RENDERED_PAUSE
            cut = round((times[-1] + RENDERED_PAUSE / 2) / frame)
            pieces.append(Piece(cut, cut * frame + skipped))
        times.append(after.start - skipped)
    times += [words[-1].end - skipped, words[-1].end - skipped + EDGE]
    return np.array(times), pieces


def _ease(native: Floats, times: NDArray[np.float64]) -> NDArray[np.float64]:
    """Move each join of two words toward where the voice would put it, by `SLACK` at most."""
    joined = np.diff(native) == 0
    free = np.concatenate([joined, [False]]) | np.concatenate([[False], joined])
    even = np.interp(native, native[~free], times[~free])
    return np.asarray(np.clip(even, times - SLACK, times + SLACK))


def _fit(native: Floats, stretch: Floats, total: int) -> Integers:
    """Share `total` frames among tokens as a native speaker would at that pace."""
    if total >= native.sum():
        base, weights = native, native * stretch
    elif total >= len(native):  # hurried, but every sound is still there
        base, weights = np.ones_like(native), native - 1
    else:
        base, weights = np.zeros_like(native), native
    lengths = base + (total - base.sum()) * weights / weights.sum()
    return np.asarray(np.diff(np.rint(np.cumsum(lengths)), prepend=0), np.int64)
