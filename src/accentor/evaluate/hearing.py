"""What a recogniser that has heard only native speech makes of a recording."""

from dataclasses import dataclass

import numpy as np

from accentor.arrays import Floats, Integers
from accentor.corpus import Entry
from accentor.corpus.sentences import plain_words
from accentor.dsp.alignment import align
from accentor.listen.letters import WORD_GAP, Speller, spelled_words
from accentor.units import RATE

PEAK = 0.7
MIN_SAMPLES, CHUNK_SAMPLES = RATE // 4, 60 * RATE
PAUSE_FRAMES = 20  # 400 ms between two letters


@dataclass(frozen=True)
class Hearing:
    text: str
    letter_frames: Integers
    """Those that hold a letter, counted from the first."""

    @property
    def length(self) -> int:
        return int(self.letter_frames[-1]) + 1

    @property
    def pauses(self) -> set[int]:
        frames = self.letter_frames
        gaps = np.flatnonzero(np.diff(frames) >= PAUSE_FRAMES)
        return {frame for gap in gaps for frame in range(frames[gap], frames[gap + 1])}


def read_levelled(entry: Entry) -> Floats:
    samples = entry.read(steep=True).samples  # aliasing moves predicted quality by 0.1
    samples = samples * (PEAK / max(float(np.abs(samples).max()), 1e-6))
    return np.pad(samples, (0, max(0, MIN_SAMPLES - len(samples))))


def hear(speller: Speller, samples: Floats) -> tuple[Hearing, Floats]:
    """Also the phonetic features [frames, 768] from the first letter to the last, of length 1."""
    chunks = np.array_split(samples, -(-len(samples) // CHUNK_SAMPLES))
    log_probs, features = map(np.concatenate, zip(*map(speller.hear, chunks), strict=True))
    frames = np.flatnonzero(log_probs.argmax(axis=1) > WORD_GAP)
    frames = frames if len(frames) else np.zeros(1, np.int64)
    features = features[frames[0] : frames[-1] + 1]
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    return Hearing(plain_words(" ".join(spelled_words(log_probs))), frames - frames[0]), features


def accent_distance(features: Floats, native: Floats) -> float:
    costs = 1 - features @ native.T
    return float(costs[tuple(align(costs).T)].mean())
