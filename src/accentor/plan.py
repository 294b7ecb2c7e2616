"""Decides which output each input becomes."""

import os
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from accentor.audio import FORMATS
from accentor.corpus import MEDIA_SUFFIXES, Entry, find_recordings
from accentor.corpus.entry import Segment
from accentor.errors import FileError, UsageError
from accentor.sidecar import is_anonymous, sidecar_path


@dataclass(frozen=True)
class Job:
    source: Path
    destination: Path
    text: str | None = None
    segment: Segment | None = None


@dataclass(frozen=True)
class Plan:
    jobs: tuple[Job, ...]
    failures: tuple[FileError, ...] = ()
    """Folders and manifests that could not be read."""


def plan_batch(
    inputs: Sequence[Path | str],
    out: Path | str,
    *,
    text: str | None = None,
    use_text: bool = False,
) -> Plan:
    """`out` is an audio file for one recording, else a folder that mirrors the inputs' paths."""
    out = Path(out)
    if text is not None and use_text:
        raise UsageError("give --text or --use-text, not both")
    entries: dict[Path, Entry] = {}
    failures = []
    for source in map(Path, inputs):
        try:
            for entry in find_recordings(source, skip=out, labelled=use_text):
                known = entries.setdefault(entry.place, entry)
                if use_text and entry.text and known.text not in (None, entry.text):
                    raise UsageError(
                        f"{source}: {entry.path} is listed twice, with different texts"
                    )
                if entry.text:
                    entries[entry.place] = entry
        except FileError as error:
            failures.append(error)
    if not entries:
        return Plan((), tuple(failures))
    if text is not None and len(entries) > 1:
        raise UsageError(
            f"--text is for one recording, not {len(entries)}; use a manifest and --use-text"
        )
    if use_text and not any(entry.text for entry in entries.values()):
        raise UsageError("--use-text needs texts: a manifest's 'text' column, or .txt files")
    destinations = _destinations(list(entries), out)
    jobs = (
        Job(entry.path, destination, entry.text if use_text else text, entry.segment)
        for entry, destination in zip(entries.values(), destinations, strict=True)
    )
    return Plan(tuple(jobs), tuple(failures))


def refuse_unmasking(jobs: Sequence[Job]) -> None:
    """A forgotten `--voice anonymous` must not put candidates' voices where raters will listen."""
    for job in jobs:
        if is_anonymous(sidecar_path(job.destination)):
            raise UsageError(
                f"{job.destination} is anonymous; to replace it, say --voice anonymous or keep"
            )


def _destinations(sources: Sequence[Path], out: Path) -> list[Path]:
    if out.suffix.lower() in MEDIA_SUFFIXES and not out.is_dir():
        if len(sources) > 1:
            raise UsageError(
                f"{out} is one file, but there are {len(sources)} recordings; name a folder"
            )
        if out.suffix.lower() not in FORMATS:
            raise UsageError(f"{out}: an output's name must end in {', '.join(FORMATS)}")
        return [out]
    if out.is_file():
        raise UsageError(f"{out} is a file, but neither audio nor a folder for the outputs")
    return [out / path for path in mirror(sources)]


def mirror(sources: Sequence[Path]) -> list[Path]:
    """The outputs' paths within their folder, for absolute paths of sources."""
    parent = os.path.commonpath([source.parent for source in sources])
    relative = [source.relative_to(parent) for source in sources]
    stems = Counter(_folded(path.with_suffix("")) for path in relative)
    taken = {stem for stem, uses in stems.items() if uses == 1}
    destinations = []
    for path in relative:
        stem = str(path.with_suffix(""))
        if stems[_folded(stem)] > 1:  # talk.mp3 and talk.wav become talk.mp3.wav and talk.wav.wav
            names = (f"{path}-{number}" if number > 1 else str(path) for number in count(1))
            stem = next(name for name in names if _folded(name) not in taken)
            taken.add(_folded(stem))
        destinations.append(Path(f"{stem}.wav"))
    return destinations


def _folded(path: Path | str) -> str:
    """Equal for names that Windows or macOS would take for one file."""
    return unicodedata.normalize("NFC", str(path)).casefold()
