"""Says a script a sentence at a time, with any voice."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from accentor.arrays import Floats
from accentor.dsp.level import fade
from accentor.options import Timing
from accentor.progress import Progress
from accentor.script import Script, Word, ending
from accentor.units import Hertz, Seconds

MAX_SENTENCE_SECONDS: Seconds = 12.0  # the Piper voices were trained on about 10 s at most
MAX_SENTENCE_WORDS = 40
SENTENCE_GAP: Seconds = 0.25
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
    progress: Progress,
    ready: Ready | None = None,
) -> Floats:
    """Samples at `rate`. With kept timing, they are as long as the source."""
    edge = rate // FADES_PER_SECOND
    if timing is Timing.NATIVE:
        gap = round(SENTENCE_GAP * rate)
        joined = bytearray()  # grows in place, where joining a list would double the memory
        for sentence in sentences(script.words):
            part = np.pad(fade(_level(say(sentence).samples), edge), (0, gap)).astype(np.float32)
            joined += part.tobytes()
            if ready:
                ready(part, rate)
            progress(sentence[-1].end / script.duration)
        return np.frombuffer(joined, np.float32) if joined else np.zeros(gap, np.float32)

    output, given = np.zeros(round(script.duration * rate), np.float32), 0
    for sentence in sentences(script.words):
        spoken = say(sentence)
        cuts, times = zip(*spoken.pieces, strict=True)
        for time, piece in zip(times, np.split(_level(spoken.samples), cuts[1:]), strict=True):
            start = round(time * rate)
            piece = fade(piece[max(-start, 0) : len(output) - start], edge)
            output[max(start, 0) :][: len(piece)] += piece
        if ready and (end := round(sentence[-1].end * rate)) > given:
            ready(output[given:end], rate)
            given = end
        progress(sentence[-1].end / script.duration)
    return output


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
