"""Measures every recording and its outputs, once each."""

import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from accentor.arrays import Floats
from accentor.cores import thread_pool
from accentor.corpus import Entry
from accentor.corpus.sentences import Readings, sentence_of
from accentor.errors import AudioError, FileError
from accentor.evaluate.distortion import Contours, Distortion, distortion, trace
from accentor.evaluate.hearing import Hearing, accent_distance, hear, read_levelled
from accentor.listen.letters import Speller
from accentor.models import ModelStore
from accentor.progress import Progress
from accentor.units import RATE

if TYPE_CHECKING:
    from accentor.evaluate.judges import Judges

Reference = TypeVar("Reference")

MAX_ALIGNED_SECONDS = 90  # aligning takes memory by the square of the length

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Measures:
    """Of one file. What could not be measured is not a number, or None."""

    entry: Entry
    hearing: Hearing
    accent: float
    distortion: Distortion
    quality: float
    voice: Floats | None


@dataclass(frozen=True)
class Item:
    source: Measures
    outputs: Mapping[str, Measures]
    """By system."""


class Meter:
    def __init__(self, store: ModelStore) -> None:
        self._speller = Speller(store, threads=1, exact=True)
        self.judges = _load_judges()

    def measure_all(
        self,
        rows: Sequence[tuple[Entry, Mapping[str, Entry]]],
        natives: Readings,
        targets: Readings,
        progress: Progress,
    ) -> list[Item | FileError]:
        """`rows` holds each source with its outputs."""
        order = sorted(range(len(rows)), key=lambda index: sentence_of(rows[index][0]))
        jobs: dict[int, Future[Item | FileError]] = {}
        with thread_pool() as pool:
            # References are queued just before the rows that wait for them, and die with those.
            for _, group in groupby(order, lambda index: sentence_of(rows[index][0])):
                heard: dict[Entry, Future[Floats]] = {}
                traced: dict[Entry, Future[Contours]] = {}
                for index in group:
                    own_natives, own_targets = (
                        readings.of(rows[index][0]) for readings in (natives, targets)
                    )
                    for entry in set(own_natives) - heard.keys():
                        heard[entry] = pool.submit(self._features, entry)
                    for entry in set(own_targets) - traced.keys():
                        traced[entry] = pool.submit(_contours, entry)
                    references = [heard[e] for e in own_natives], [traced[e] for e in own_targets]
                    jobs[index] = pool.submit(self._measure_row, *rows[index], *references)
            for done, job in enumerate(jobs.values(), start=1):
                job.result()
                progress(done / len(jobs))
        return [jobs[index].result() for index in range(len(rows))]

    def _features(self, entry: Entry) -> Floats:
        return hear(self._speller, _alignable(entry, read_levelled(entry)))[1]

    def _measure_row(
        self,
        source: Entry,
        outputs: Mapping[str, Entry],
        natives: Sequence[Future[Floats]],
        targets: Sequence[Future[Contours]],
    ) -> Item | FileError:
        def measure(entry: Entry) -> Measures:
            samples = read_levelled(entry)
            if natives or targets:
                _alignable(entry, samples)
            hearing, features = hear(self._speller, samples)
            accent = _mean(natives, lambda native: accent_distance(features, native.result()))
            contours = trace(samples) if targets else None
            gaps = [distortion(contours, target.result()) for target in targets] if contours else []
            gap = Distortion(_mean(gaps, lambda g: g.cepstral), _mean(gaps, lambda g: g.pitch))
            if not self.judges:
                return Measures(entry, hearing, accent, gap, np.nan, None)
            quality, voice = self.judges.quality(samples), self.judges.voice(samples)
            return Measures(entry, hearing, accent, gap, quality, voice)

        try:
            return Item(measure(source), {name: measure(out) for name, out in outputs.items()})
        except FileError as error:
            return error.detached()


def _load_judges() -> "Judges | None":
    try:
        from accentor.evaluate.judges import Judges

        return Judges()
    except ModuleNotFoundError:
        logger.warning("Voice, linkability and quality need the extra: pip install '.[judges]'")
        return None


def _contours(entry: Entry) -> Contours:
    return trace(_alignable(entry, read_levelled(entry)))


def _alignable(entry: Entry, samples: Floats) -> Floats:
    if len(samples) > MAX_ALIGNED_SECONDS * RATE:
        raise AudioError(
            entry.path, f"past the limit of {MAX_ALIGNED_SECONDS} s for --natives and --targets"
        )
    return samples


def _mean(items: Sequence[Reference], value: Callable[[Reference], float]) -> float:
    return float(np.mean([value(item) for item in items])) if items else np.nan
