"""The items of a listening test, from recordings and systems' outputs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from random import Random

from accentor.cores import spread
from accentor.corpus import Entry, read_corpus
from accentor.corpus.sentences import Readings
from accentor.errors import FileError, UsageError
from accentor.options import Preset
from accentor.outputs import find_outputs
from accentor.plan import mirror
from accentor.progress import Progress
from accentor.sidecar import count_uncertain, sidecar_path
from accentor.study.clips import new_code, write_clip
from accentor.study.config import ORIGINAL, Config, Design
from accentor.study.records import Item

MAX_ITEMS = 20_000


@dataclass(frozen=True)
class _Draft:
    condition: str
    sounds: tuple[Entry, ...]
    output: Entry | None = None


def make_items(
    config: Config, entries: Sequence[Entry], clips: Path, progress: Progress
) -> list[Item]:
    design, random = config.settled(), Random(config.seed)
    outputs = {name: _all_outputs(entries, folder) for name, folder in config.systems.items()}
    natives = read_corpus(config.natives or ())
    readings, speakers = Readings(natives), dict[str, list[Entry]]()
    for entry in entries:
        speakers.setdefault(entry.speaker, []).append(entry)

    drafts = []
    for index, (entry, name) in enumerate(zip(entries, recording_names(entries), strict=True)):
        others = [e for e in speakers[entry.speaker] if e is not entry] if entry.speaker else []
        teachers = readings.of(entry) or ([] if config.preset is Preset.ABX else natives)
        teachers = [t for t in teachers if t.sex == entry.sex] or teachers
        if config.preset is Preset.ABX and not teachers:
            raise UsageError(f"{config.natives} has no reading of the sentence in {entry.path}")
        versions = {ORIGINAL: entry} | {system: made[index] for system, made in outputs.items()}
        teacher = random.choice(teachers) if teachers else None
        for draft in _drafts(design, versions, random.choice(others or [entry]), teacher):
            drafts.append((name, entry, draft))
    if len(drafts) > MAX_ITEMS:
        raise UsageError(f"{len(drafts)} trials to choose from are past the limit of {MAX_ITEMS}")

    step = -1 if config.preset is Preset.SIMILARITY else 1  # backwards, an accent cannot be heard
    sounds = list(dict.fromkeys(sound for *_, draft in drafts for sound in draft.sounds))
    channels = dict.fromkeys(entries, config.channel)

    def write(sound: Entry) -> str:
        return write_clip(clips, sound.read(channels.get(sound)).samples[::step])

    files = dict(zip(sounds, spread(write, sounds, progress), strict=True))
    items = []
    for name, entry, draft in drafts:
        counts = count_uncertain(sidecar_path(draft.output.path)) if draft.output else (0, 0)
        played = tuple(files[sound] for sound in draft.sounds)
        labels = name, entry.speaker, entry.accent, draft.condition
        items.append(Item(new_code(), played, *labels, words=counts[0], uncertain_words=counts[1]))
    return items


def recording_names(entries: Sequence[Entry]) -> list[str]:
    return [path.with_suffix("").as_posix() for path in mirror([e.place for e in entries])]


def _drafts(
    design: Design, versions: Mapping[str, Entry], other: Entry, teacher: Entry | None
) -> Iterator[_Draft]:
    """`other` is another recording of the speaker. Of A and B, the second scores 1."""
    if design.preset is Preset.PREFERENCE:
        for first, second in combinations(versions, 2):
            yield _Draft(
                f"{second} over {first}", (versions[first], versions[second]), versions[second]
            )
        return
    for name, version in versions.items():
        output = None if name == ORIGINAL else version
        if design.preset is Preset.RATING:
            reference = (other,) if any(scale.reference for scale in design.scales) else ()
            yield _Draft(name, (version, *reference), output)
        elif design.preset is Preset.SIMILARITY:
            if version is not other:
                yield _Draft(f"{name} and learner", (version, other), output)
            if teacher:
                yield _Draft(f"{name} and teacher", (version, teacher), output)
        elif output and teacher:
            yield _Draft(name, (versions[ORIGINAL], teacher, output), output)


def _all_outputs(entries: Sequence[Entry], folder: Path) -> list[Entry]:
    outputs = []
    for found in find_outputs(entries, folder):
        if isinstance(found, FileError):
            raise found
        outputs.append(found)
    return outputs
