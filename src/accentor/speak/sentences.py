"""Says a script a sentence at a time, with any voice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from accentor.arrays import Floats
from accentor.cores import Lanes
from accentor.dsp.level import fade
from accentor.options import Timing
from accentor.progress import Progress
from accentor.script import Script, Word, ending
from accentor.speak.timing import EDGE
from accentor.spool import collect
from accentor.units import Hertz, Seconds

MAX_SENTENCE_SECONDS: Seconds = 12.0  # the Piper voices were trained on about 10 s at most
MAX_SENTENCE_WORDS = 40
SENTENCE_GAP: Seconds = 0.25
MAX_OVERHANG = 1  # seconds of one sentence under the next
FADES_PER_SECOND = 100
SPEECH_RMS = 0.08
MAX_PEAK = 0.95

Sentence = tuple[Word, ...]
Ready = Callable[[Floats, Hertz], None]
"""Called with each stretch of the output as soon as it can be played."""


@dataclass(frozen=True)
class Spoken:
    samples: Floats
    pieces: Sequence[tuple[int, Seconds]] = ()
    """With kept timing: the first sample of each piece, and its time in the source."""


def assemble(
    script: Script,
    timing: Timing,
    say: Callable[[Sentence], Spoken],
    rate: Hertz,
    lanes: Lanes,
    progress: Progress,
    ready: Ready | None = None,
) -> Floats:
    """Samples at `rate`. With kept timing, they are as long as the source."""
    said = list(sentences(script.words))

    def spoken() -> Iterator[Spoken]:
        for sentence, sound in zip(said, lanes.map(say, said), strict=True):
            yield sound
            progress(sentence[-1].end / script.duration)

    def announced(stretch: Floats) -> Floats:
        if ready and len(stretch):
            ready(stretch, rate)
        return stretch

    if timing is Timing.NATIVE:
        gap = round(SENTENCE_GAP * rate)
        stretches = (np.pad(_fade(_level(each.samples), rate), (0, gap)) for each in spoken())
        return collect(map(announced, stretches)) if said else np.zeros(gap, np.float32)
    length = round(script.duration * rate)
    if not said:
        return np.zeros(length, np.float32)
    return collect(map(announced, _in_place(said, spoken(), length, rate)))


def _in_place(
    said: Sequence[Sentence], spoken: Iterable[Spoken], length: int, rate: Hertz
) -> Iterator[Floats]:
    """For each sentence, the output up to where the next may begin."""
    ends = [*(round((sentence[0].start - EDGE) * rate) for sentence in said[1:]), length]
    given, overhang = 0, np.zeros(0, np.float32)
    for each, end in zip(spoken, ends, strict=True):
        end = min(max(end, given), length)
        stretch = np.zeros(min(end + MAX_OVERHANG * rate, length) - given, np.float32)
        stretch[: len(overhang)] = overhang
        cuts, times = zip(*each.pieces, strict=True)
        for time, piece in zip(times, np.split(_level(each.samples), cuts[1:]), strict=True):
            start = round(time * rate) - given
            piece = _fade(piece[max(-start, 0) : max(len(stretch) - start, 0)], rate)
            stretch[max(start, 0) :][: len(piece)] += piece
        yield stretch[: end - given]
        given, overhang = end, stretch[end - given :]


def _fade(piece: Floats, rate: Hertz) -> Floats:
    return fade(piece, rate // FADES_PER_SECOND)


def sentences(words: Sequence[Word]) -> Iterator[Sentence]:
    start = 0
    for index, word in enumerate(words, start=1):
        if index == len(words) or set(ending(word.text)) & set(".?!"):
            yield from map(tuple, _short_parts(words[start:index]))
            start = index


def _short_parts(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Split a long sentence at its longest pauses."""
    while len(words) > 1 and (
        len(words) > MAX_SENTENCE_WORDS or words[-1].end - words[0].start > MAX_SENTENCE_SECONDS
    ):
        head = words[:MAX_SENTENCE_WORDS]
        fitting = max(1, sum(word.end - head[0].start <= MAX_SENTENCE_SECONDS for word in head))
        cut = max(
            range(fitting // 3 + 1, fitting + 1),
            key=lambda i: (words[i].start - words[i - 1].end, i),
        )
        last = words[cut - 1]
        yield [
            *words[: cut - 1],
            replace(last, text=last.text if ending(last.text) else last.text + ","),
        ]
        words = words[cut:]
    yield words


def _level(samples: Floats) -> Floats:
    """Every sentence at one loudness, whatever share of it is pause."""
    peak = float(np.abs(samples).max()) + 1e-6
    voiced = samples[np.abs(samples) >= 0.02 * (peak - 1e-6)]
    return samples * min(SPEECH_RMS / (float(np.sqrt(np.mean(voiced**2))) + 1e-6), MAX_PEAK / peak)
