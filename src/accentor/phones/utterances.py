"""Recordings as normalised features, with their texts as phones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from accentor.arrays import Flags, Floats
from accentor.cores import each_in_parallel
from accentor.corpus import Entry
from accentor.dsp.mfcc import BANDS, HOP, deltas, mfcc
from accentor.errors import AudioError, FileError, NoSpeechError, TextError, UsageError
from accentor.phones.graph import Graph, text_graph
from accentor.phones.inventory import STATES_PER_PHONE, Spelled
from accentor.progress import Progress, silent
from accentor.units import RATE

FRAMES_PER_SECOND = RATE // HOP
MAX_HOURS, MAX_ALIGNED_MINUTES = 30, 30
SPEECH_DECIBELS, MIN_CONTRAST_DECIBELS = 25, 3

Speller = Callable[[str], list[Spelled]]


@dataclass(frozen=True)
class Utterance:
    entry: Entry
    features: Floats  # [frames, 39]
    words: Sequence[Spelled] = ()

    @cached_property
    def graph(self) -> Graph:
        return text_graph(self.words)

    @property
    def phones(self) -> list[int]:
        """Of each word's usual way."""
        return [phone for word in self.words for phone in word.ways[0]]


def load_utterances(
    entries: Sequence[Entry], spell: Speller | None = None, progress: Progress = silent
) -> tuple[list[Utterance], list[FileError]]:
    """Those that can be used, and why the others cannot. Without `spell`, texts are not needed."""
    kept, cepstra, failures, frames = [], [], [], 0

    def read(entry: Entry, _: Progress) -> tuple[list[Spelled], Floats] | FileError:
        try:
            words = spell_entry(entry, spell) if spell else []
            return words, _cepstra(entry, words)
        except FileError as error:
            return error.detached()

    for entry, result in zip(entries, each_in_parallel(read, entries, progress), strict=True):
        if isinstance(result, FileError):
            failures.append(result)
            continue
        if (frames := frames + len(result[1])) > MAX_HOURS * 3600 * FRAMES_PER_SECOND:
            raise UsageError(f"the recordings are past the limit of {MAX_HOURS} hours")
        kept.append((entry, result[0]))
        cepstra.append(result[1])

    speakers: dict[object, list[int]] = {}
    for index, (entry, _) in enumerate(kept):
        speakers.setdefault(entry.speaker or index, []).append(index)
    for own in speakers.values():
        for index, features in zip(own, normalise([cepstra[i] for i in own]), strict=True):
            cepstra[index] = features
    return [Utterance(e, f, words) for (e, words), f in zip(kept, cepstra, strict=True)], failures


def load_all(entries: Sequence[Entry], spell: Speller, progress: Progress) -> list[Utterance]:
    """Any fault is an error. Those of the texts are found first, since that is quick."""
    for entry in entries:
        spell_entry(entry, spell)
    utterances, failures = load_utterances(entries, spell, progress)
    if failures:
        raise failures[0]
    return utterances


def spell_entry(entry: Entry, spell: Speller) -> list[Spelled]:
    try:
        words = spell(entry.text or "")
    except ValueError as error:
        raise TextError(entry.path, str(error)) from error
    if not words:
        raise TextError(entry.path, "it has no text; give one in a manifest, or a .txt file")
    return words


def normalise(cepstra: Sequence[Floats]) -> list[Floats]:
    """One speaker's MFCCs, with their speech at mean 0 and variance 1, and two derivatives."""
    levelled = [each.copy() for each in cepstra]
    for each in levelled:
        each[:, 0] -= np.percentile(each[:, 0], 95)
    speech = np.concatenate([each[is_speech(each)] for each in levelled])
    mean, spread = speech.mean(axis=0), np.maximum(speech.std(axis=0), 0.3)
    return [with_derivatives((each - mean) / spread) for each in levelled]


def with_derivatives(statics: Floats) -> Floats:
    return np.hstack([statics, slopes := deltas(statics), deltas(slopes)])


def is_speech(cepstra: Floats) -> Flags:
    levels = _levels(cepstra)
    low, high = np.percentile(levels, [5, 95])
    return np.asarray(levels >= max(high - SPEECH_DECIBELS, low + (high - low) / 4))


def _levels(cepstra: Floats) -> Floats:
    """In dB."""
    return np.asarray(cepstra[:, 0] * (10 / np.log(10) / np.sqrt(BANDS)))


def _cepstra(entry: Entry, words: Sequence[Spelled]) -> Floats:
    cepstra = mfcc(entry.read().samples)
    if words and len(cepstra) > MAX_ALIGNED_MINUTES * 60 * FRAMES_PER_SECOND:
        raise AudioError(entry.path, f"past the limit of {MAX_ALIGNED_MINUTES} minutes for a text")
    if len(cepstra) < 2 * STATES_PER_PHONE or np.ptp(_levels(cepstra)) < MIN_CONTRAST_DECIBELS:
        raise NoSpeechError(entry.path, "no speech found")
    if len(cepstra) < STATES_PER_PHONE * sum(min(map(len, word.ways)) for word in words):
        raise TextError(entry.path, "its text is too long to be said in it")
    return cepstra
