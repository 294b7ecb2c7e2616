"""Finds what a system, ours or not, made of each recording."""

from collections.abc import Sequence
from pathlib import Path

from accentor.corpus import Entry, find_recordings
from accentor.errors import AudioError, UsageError
from accentor.plan import mirror

Outputs = Path | str | Sequence[Path | str]


def name_systems(outputs: Outputs) -> dict[str, Path]:
    """Each folder by its name, or by its path where two share a name."""
    paths = [Path(path) for path in ([outputs] if isinstance(outputs, Path | str) else outputs)]
    if len({path.resolve() for path in paths}) < len(paths):
        raise UsageError("the same outputs are named twice")
    names = [path.resolve().name for path in paths]
    return {
        name if names.count(name) == 1 else str(path): path
        for name, path in zip(names, paths, strict=True)
    }


def find_outputs(entries: Sequence[Entry], out: Path) -> list[Entry | AudioError]:
    """For each entry its output in any format, or the error that says it is missing.

    Outputs mirror the sources' folders, as `convert` writes them, or lie side by side in `out`.
    """
    if not out.is_dir():
        if len(entries) > 1 or not out.exists():
            raise AudioError(out, "not a folder of outputs")
        return [Entry(out)]
    files: dict[Path, Path] = {}
    for found in find_recordings(out, labelled=False):
        stem = found.path.relative_to(out).with_suffix("")
        if stem not in files or found.path.suffix.lower() == ".wav":
            files[stem] = found.path
    mirrored = [path.with_suffix("") for path in mirror([entry.place for entry in entries])]
    flat = [Path(path.name) for path in mirrored]
    layouts = [mirrored, *([flat] if len(set(flat)) == len(flat) else [])]
    # A list of part of a corpus has a deeper common folder than the list that was converted.
    for depth in range(1, len(entries[0].place.parts) - len(mirrored[0].parts)):
        above = entries[0].place.parts[-len(mirrored[0].parts) - depth : -len(mirrored[0].parts)]
        layouts.append([Path(*above, path) for path in mirrored])
    stems = max(layouts, key=lambda layout: sum(stem in files for stem in layout))
    if not any(stem in files for stem in stems):
        raise AudioError(out, f"holds no output of these recordings, such as {stems[0]}.wav")
    return [
        Entry(files[stem]) if stem in files else AudioError(out / f"{stem}.wav", "it is missing")
        for stem in stems
    ]
