"""Which phones were said, and when."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

from accentor.arrays import Floats, Integers
from accentor.cores import each_in_parallel, spread
from accentor.corpus import Entry, Inputs, read_corpus
from accentor.dsp.pieces import chunks
from accentor.errors import FileError, TextError
from accentor.phones.graph import NO_WORD, Graph, loop_graph
from accentor.phones.inventory import PHONES, SILENCE, STATES, STATES_PER_PHONE
from accentor.phones.lexicon import spell_english
from accentor.phones.model import PhoneModel, load_phones
from accentor.phones.search import NoPathError, best_path, occupancy
from accentor.phones.utterances import (
    FRAMES_PER_SECOND,
    Speller,
    Utterance,
    load_utterances,
    normalise,
)
from accentor.progress import Progress, silent, stage
from accentor.units import Seconds

BIGRAM_SCALE = 6.0
USUAL_FRAMES, PENALTY_PER_FRAME, PENALTIES = 9.5, 6.0, (-10, 24)  # for each phone
MAX_DECODED_FRAMES = 120 * FRAMES_PER_SECOND
POSTERIOR_SCALE, POSTERIOR_FLOOR = 0.2, 1e-4  # frames are not independent, as the model thinks


@dataclass(frozen=True)
class Span:
    label: str
    start: Seconds
    end: Seconds


@dataclass(frozen=True)
class Transcription:
    entry: Entry
    phones: tuple[Span, ...]
    """They cover the recording; silence is SIL."""
    words: tuple[Span, ...] = ()

    @property
    def spoken(self) -> list[Span]:
        return [span for span in self.phones if span.label != PHONES[SILENCE]]


Model = PhoneModel | Path | str | None


def recognize_phones(
    inputs: Inputs, model: Model = None, *, progress: Progress = silent
) -> Iterator[Transcription | FileError]:
    """The recordings that cannot be used, and then each of the others' phones."""
    return _each(inputs, None, recogniser(load_phones(model)), progress)


def align_phones(
    inputs: Inputs, model: Model = None, *, progress: Progress = silent
) -> Iterator[Transcription | FileError]:
    """As `recognize_phones`, but it finds the times of the texts' words and phones."""
    loaded = load_phones(model)
    return _each(inputs, spell_english, lambda each: align_utterance(loaded, each), progress)


def recogniser(model: PhoneModel) -> Callable[[Utterance], Transcription]:
    """A first pass finds the pace. In slow speech a phone costs more, or too many are heard."""
    graph_at = cache(lambda penalty: loop_graph(model.bigram, BIGRAM_SCALE, penalty))

    def decode(features: Floats) -> Integers:
        scores = model.log_likelihoods(features)
        path, _ = best_path(graph_at(0).network, scores, model.stay)
        places = path // STATES_PER_PHONE
        spoken = places != SILENCE
        frames = spoken.sum() / max(np.count_nonzero(np.diff(places, prepend=-1)[spoken]), 1)
        penalty = round(np.clip(PENALTY_PER_FRAME * (frames - USUAL_FRAMES), *PENALTIES))
        return best_path(graph_at(penalty).network, scores, model.stay)[0]

    def recognise(utterance: Utterance) -> Transcription:
        path = np.concatenate([decode(part) for part in _parts(utterance.features)])
        return _transcription(utterance, graph_at(0), path)

    return recognise


def align_utterance(model: PhoneModel, utterance: Utterance) -> Transcription:
    scores = model.log_likelihoods(utterance.features)
    try:
        path, _ = best_path(utterance.graph.network, scores, model.stay)
    except NoPathError:
        raise TextError(utterance.entry.path, "its text does not fit it") from None
    return _transcription(utterance, utterance.graph, path)


def posteriorgrams(cepstra: Sequence[Floats]) -> list[Floats]:
    """For one speaker's MFCCs, the native model's chance of each state [frames, states]."""
    model = load_phones()
    network = loop_graph(model.bigram, 1, 0).network

    def posteriors(features: Floats) -> Floats:
        found = occupancy(network, POSTERIOR_SCALE * model.log_likelihoods(features), model.stay)
        dense = np.full((len(features), STATES), POSTERIOR_FLOOR, np.float32)
        dense[found.frames, found.states] += found.shares
        return dense

    return spread(lambda x: np.concatenate([*map(posteriors, _parts(x))]), normalise(cepstra))


def _each(
    inputs: Inputs,
    spell: Speller | None,
    transcribe: Callable[[Utterance], Transcription],
    progress: Progress,
) -> Iterator[Transcription | FileError]:
    def work(utterance: Utterance, _: Progress) -> Transcription | FileError:
        try:
            return transcribe(utterance)
        except FileError as error:
            return error

    utterances, failures = load_utterances(read_corpus(inputs), spell, stage(progress, 0, 0.7))
    yield from failures
    yield from each_in_parallel(work, utterances, stage(progress, 0.7, 1))


def _parts(features: Floats) -> Iterator[Floats]:
    return (features[first:last] for first, last in chunks(features[:, 0], MAX_DECODED_FRAMES))


def _transcription(utterance: Utterance, graph: Graph, path: Integers) -> Transcription:
    firsts = np.flatnonzero((np.diff(path, prepend=-1) != 0) & (path % STATES_PER_PHONE == 0))
    places = path[firsts] // STATES_PER_PHONE
    silent_again = np.diff(graph.phones[places] == SILENCE, prepend=False) == 0
    kept = ~(silent_again & (graph.phones[places] == SILENCE))
    places, times = places[kept], (np.r_[firsts[kept], len(path)] / FRAMES_PER_SECOND).tolist()
    phones = [Span(PHONES[p], *times[i : i + 2]) for i, p in enumerate(graph.phones[places])]
    words = []
    for word, group in groupby(zip(graph.words[places], phones, strict=True), lambda x: x[0]):
        if word != NO_WORD:
            spans = [span for _, span in group]
            words.append(Span(utterance.words[word].text, spans[0].start, spans[-1].end))
    return Transcription(utterance.entry, tuple(phones), tuple(words))
