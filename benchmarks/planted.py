"""Makes clips with planted mistakes, repetitions and fillers, and tells which of them survive."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from rapidfuzz.distance import Levenshtein

from accentor.arrays import Floats
from accentor.audio import read_recording, write_audio
from accentor.dsp.level import fade, frame_power
from accentor.script import FILLERS, Word, bare
from accentor.units import RATE

KINDS = {"g": "grammar", "r": "repetition", "f": "filler", "s": "false start"}
READERS = ("john", "ljspeech", "norman")  # none of them is an output voice
ITEM = re.compile(r"\[(\w) (.*?)\]|(\S+)")
SAID_AS = {"st": "sta", "ha": "hap"}  # fragments that a synthesiser would spell out or misread
SWAPS = {"was": "were", "were": "was", "is": "are", "are": "is", "has": "have", "have": "has"}


@dataclass(frozen=True)
class Clip:
    path: Path
    marked: str
    """What it says, with planted items in brackets as in learner_sentences.txt."""


@dataclass(frozen=True)
class Reading:
    """A real recording, with the times of its words."""

    speaker: str
    samples: Floats
    words: Sequence[Word]

    def cut(self, first: int, last: int) -> Floats:
        return self.samples[
            round(self.words[first].start * RATE) : round(self.words[last].end * RATE)
        ]

    def is_separate(self, index: int) -> bool:
        """Whether the level dips by 6 dB at both ends of a word. Else a cut leaves part of it."""
        peak = frame_power(self.cut(index, index), RATE // 50).max()
        edges = (round(time * RATE) for time in (self.words[index].start, self.words[index].end))
        return all(self.samples[max(at - 160, 0) : at + 160].var() < peak / 4 for at in edges)


def synthesise(folder: Path, split: str) -> Iterator[Clip]:
    lines = Path(__file__).with_name("learner_sentences.txt").read_text().splitlines()
    sentences = [line for line in lines if not line.startswith("#")][split == "test" :: 2]
    for index, (marked, reader) in enumerate(zip(sentences, cycle(READERS))):
        text = ITEM.sub(lambda item: item[2] or item[3], marked)
        text = re.sub(r"(\w+)-", lambda part: SAID_AS.get(part[1], part[1]) + ",", text)
        yield _save(folder / f"synthesised{index}.wav", *_say(text, reader, 1.1), marked)


def read_aloud(folder: Path, filler: str, reader: str) -> Floats:
    """A drawn-out filler at `RATE`."""
    clip = _save(folder / f"{filler}.wav", *_say(filler + ",", reader, 1.4), filler)
    return read_recording(clip.path).samples


def _say(text: str, reader: str, slowness: float) -> tuple[Floats, int]:
    config = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=slowness)
    chunks = list(piper_voice(reader).synthesize(text, config))
    return np.concatenate([chunk.audio_float_array for chunk in chunks]), chunks[0].sample_rate


@cache
def piper_voice(name: str) -> PiperVoice:
    file = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    return PiperVoice.load(
        *(hf_hub_download("rhasspy/piper-voices", f) for f in (file, f"{file}.json"))
    )


def splice(folder: Path, readings: Sequence[Reading], fillers: Sequence[Floats]) -> Iterator[Clip]:
    """One item in each real recording: a repeat, a synthesised filler, or a grammar mistake."""
    chance = random.Random(0)
    for index, (reading, kind) in enumerate(zip(readings, cycle("rfg"))):
        texts = [bare(word.text) for word in reading.words]
        at = chance.randrange(1, len(texts) - 2)
        pause = np.zeros(round(chance.uniform(0.05, 0.3) * RATE), np.float32)
        if separate := [i for i in range(1, len(texts) - 2) if reading.is_separate(i)]:
            at = chance.choice(separate)
        resume = at  # the first word after the planted sound
        if kind == "r":
            length = chance.choice([1, 1, 2])
            planted = [reading.cut(at, at + length - 1), pause]
            texts[at : at + length] = [f"[r {' '.join(texts[at : at + length] * 2)}]"]
        elif kind == "f":
            filler = chance.choice(fillers)
            level = 0.7 * reading.cut(0, -1).std() / filler.std()
            planted = [pause, filler * level, pause]
            texts.insert(at, "[f um]")
        elif mistake := _mistake(reading, readings):
            at, planted, texts = mistake
            resume = at + 1
        else:
            continue
        head = reading.samples[: round(reading.words[at].start * RATE)]
        tail = reading.samples[round(reading.words[resume].start * RATE) :]
        samples = np.concatenate([fade(part, RATE // 200) for part in (head, *planted, tail)])
        yield _save(folder / f"spliced{index}.wav", samples, RATE, " ".join(texts))


def _mistake(
    reading: Reading, readings: Sequence[Reading]
) -> tuple[int, list[Floats], list[str]] | None:
    """Swap in the speaker's own "were" for "was" and the like, or else drop a small word."""
    texts = [bare(word.text) for word in reading.words]
    places = [at for at in range(1, len(texts) - 1) if reading.is_separate(at)]
    for at in places:
        for donor in (other for other in readings if other.speaker == reading.speaker):
            for place, word in enumerate(donor.words):
                if bare(word.text) == SWAPS.get(texts[at]) and donor.is_separate(place):
                    texts[at] = f"[g {SWAPS[texts[at]]}]"
                    return at, [donor.cut(place, place)], texts
    for at in places:
        if texts[at] in {"the", "a", "to", "is", "was", "of", "in", "for", "had"}:
            texts[at - 1 : at + 2] = [f"[g {texts[at - 1]} {texts[at + 1]}]"]
            return at, [], texts
    return None


def survivors(marked: str, heard: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """For each planted item, its kind and whether it was heard, in a row and in place.

    Any filler stands for any other. A repetition counts even if its word is misheard, so long as
    it is heard twice, and a fragment counts if a word with its first two letters is in its place.
    """
    said: list[str] = []
    items = []
    for item in ITEM.finditer(marked):
        words = (item[2] or item[3]).split()
        if item[1]:
            items.append((item[1], len(said), words))
        said += map(_comparable, words)
    heard = [_comparable(word) for word in heard]
    edits = Levenshtein.editops(said, heard)
    blocks = edits.as_matching_blocks()
    for kind, start, words in items:
        length, half = len(words), len(words) // 2
        kept = any(b.a <= start and start + length <= b.a + b.size for b in blocks)
        shift = sum({"insert": 1, "delete": -1}.get(e.tag, 0) for e in edits if e.src_pos < start)
        for at in range(max(start + shift - 1, 0), start + shift + 2):
            there = heard[at : at + length]
            if len(there) == length and kind == "r":
                kept |= there[:half] == there[half:]
            elif len(there) == length and words[0].endswith("-"):
                kept |= there[0][:2] == words[0][:2] and there[1] == said[start + 1]
        yield KINDS[kind], kept


def _comparable(word: str) -> str:
    return "um" if bare(word) in FILLERS else bare(word)


def _save(path: Path, samples: Floats, rate: int, marked: str) -> Clip:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_audio(file, (0.9 * samples / np.abs(samples).max()).astype(np.float32), rate, {})
    return Clip(path, marked)
