"""From a corpus and folders of outputs to figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accentor.arrays import Flags, Floats
from accentor.cores import spread
from accentor.corpus import Entry, Inputs, read_corpus
from accentor.corpus.sentences import Readings
from accentor.errors import FileError, UsageError
from accentor.estimate import Estimate
from accentor.evaluate.bootstrap import draw, estimate, resample
from accentor.evaluate.figures import MEANINGS, output_figures, source_figures
from accentor.evaluate.hearing import read_levelled
from accentor.evaluate.measuring import Item, Meter
from accentor.models import ModelStore
from accentor.outputs import Outputs, find_outputs, name_systems
from accentor.progress import Progress, silent

MAX_RECORDINGS = 30_000
SOURCE = "(source)"

Figures = dict[str, Estimate]


@dataclass(frozen=True)
class Scores:
    """Of one group of recordings."""

    files: int
    source: Figures
    systems: dict[str, Figures]
    differences: dict[str, dict[str, Figures]]
    """`[system][other]` is the system less the other, which may be `SOURCE`."""


@dataclass(frozen=True)
class Evaluation:
    overall: Scores
    by_speaker: dict[str, Scores]
    by_accent: dict[str, Scores]
    items: Sequence[Item]
    failures: Sequence[FileError]
    """A recording that fails for one system is left out for all, so that they stay paired."""


def evaluate_outputs(
    sources: Inputs,
    outputs: Outputs,
    *,
    natives: Inputs = (),
    targets: Inputs = (),
    like: Inputs = (),
    models: Path | str | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score each folder of outputs against the sources.

    `natives` and `targets` hold readings of the same sentences, for accent distance and for
    distortion. `like` holds the speaker whom the outputs should sound like.
    """
    systems = name_systems(outputs)
    if len(entries := read_corpus(sources)) > MAX_RECORDINGS:
        raise UsageError(f"{len(entries)} recordings are past the limit of {MAX_RECORDINGS}")
    rows, failures = _pair(entries, systems)
    liked = read_corpus(like)
    involved = {entry.speaker for entry in [*entries, *liked]} - {""}
    strangers = _readings("natives", natives, entries, involved)
    parallel = _readings("targets", targets, entries, set())

    meter = Meter(ModelStore.at(models))
    results = meter.measure_all(rows, strangers, parallel, progress)
    failures += [result for result in results if isinstance(result, FileError)]
    if not (items := [result for result in results if isinstance(result, Item)]):
        raise failures[0]
    voices = None
    if liked and (judges := meter.judges):
        voices = np.array(spread(lambda entry: judges.voice(read_levelled(entry)), liked))
    return summarise(items, voices, failures)


def summarise(
    items: Sequence[Item], like: Floats | None = None, failures: Sequence[FileError] = ()
) -> Evaluation:
    sources = [item.source for item in items]
    before = source_figures(sources)
    after = {
        name: output_figures(sources, [item.outputs[name] for item in items], like)
        for name in items[0].outputs
    }
    speakers = [source.entry.speaker for source in sources]

    def score(members: Flags) -> Scores:
        weights = resample(speakers, members)
        source = draw(before, members, weights)
        systems = {name: draw(figures, members, weights) for name, figures in after.items()}
        baseline = {key: source[m.source] for key, m in MEANINGS.items() if m.source in source}
        differences = {
            name: {
                other: {key: estimate(own[key] - theirs[key]) for key in own if key in theirs}
                for other, theirs in ({SOURCE: baseline} | systems).items()
                if other != name
            }
            for name, own in systems.items()
        }
        return Scores(
            int(members.sum()),
            {key: estimate(draws) for key, draws in source.items()},
            {name: {key: estimate(d) for key, d in own.items()} for name, own in systems.items()},
            differences,
        )

    def groups(labels: Sequence[str]) -> dict[str, Scores]:
        return {label: score(np.array(labels) == label) for label in sorted(set(labels) - {""})}

    accents = [source.entry.accent for source in sources]
    overall = score(np.ones(len(items), bool))
    return Evaluation(overall, groups(speakers), groups(accents), items, failures)


def _pair(
    entries: Sequence[Entry], systems: Mapping[str, Path]
) -> tuple[list[tuple[Entry, dict[str, Entry]]], list[FileError]]:
    rows, failures = [], list[FileError]()
    columns = [find_outputs(entries, folder) for folder in systems.values()]
    for entry, *found in zip(entries, *columns, strict=True):
        outputs = {n: out for n, out in zip(systems, found, strict=True) if isinstance(out, Entry)}
        failures += [out for out in found if isinstance(out, FileError)]
        if len(outputs) == len(systems):
            rows.append((entry, outputs))
    return rows, failures


def _readings(option: str, inputs: Inputs, entries: Sequence[Entry], left: set[str]) -> Readings:
    readings = Readings(entry for entry in read_corpus(inputs) if entry.speaker not in left)
    if inputs and not any(readings.of(entry) for entry in entries):
        raise UsageError(f"--{option} holds no other speaker's reading of these sentences")
    return readings
