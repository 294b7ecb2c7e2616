"""Kaldi data folders."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from accentor.corpus.entry import Entry, Segment
from accentor.errors import ManifestError
from accentor.tables import read_text

INDEX = "wav.scp"
# Commands in the index are never run. This common one only decodes a file, as we do anyway.
_DECODE_FLAC = re.compile(r"flac(?:\s+-[cds]+)+\s+(\S+)\s*\|")


def read_kaldi(folder: Path) -> list[Entry]:
    sources, segments, texts, speakers, sexes = (
        read_pairs(folder / name) for name in (INDEX, "segments", "text", "utt2spk", "spk2gender")
    )
    files = {name: _locate(folder, name, source) for name, source in sources.items()}
    entries = []
    for name in segments or files:
        file, *times = segments.get(name, "").split() or [name]
        if file not in files:
            raise ManifestError(folder / "segments", f"{name} is part of no file in {INDEX}")
        segment = parse_segment(folder / "segments", [name, *times[:2]]) if segments else None
        speaker = speakers.get(name, "")
        sex = sexes.get(speaker, "").lower()
        entries.append(Entry(files[file], texts.get(name) or None, speaker, "", sex, segment))
    if not entries:
        raise ManifestError(folder / INDEX, "it lists no recordings")
    return sorted(entries, key=lambda entry: entry.path)


def read_pairs(path: Path) -> dict[str, str]:
    """Each line's first word, and the rest of it. Empty if there is no such file."""
    pairs: dict[str, str] = {}
    for line in read_text(path).splitlines() if path.exists() else ():
        if words := line.split(maxsplit=1):
            value = "".join(words[1:]).strip()
            if pairs.setdefault(words[0], value) != value:
                raise ManifestError(path, f"{words[0]} is listed twice, differently")
    return pairs


def parse_segment(path: Path, fields: Sequence[str]) -> Segment:
    """A name, a start and an end, where an end of -1 is that of the file."""
    try:
        name, start, end = fields
        segment = Segment(name, float(start), math.inf if float(end) == -1 else float(end))
        if 0 <= segment.start < segment.end:
            return Segment(re.sub(r"[/\\:]", "_", name), segment.start, segment.end)
    except ValueError:
        pass
    raise ManifestError(path, f"'{' '.join(fields)}' is not a segment's name, start and later end")


def _locate(folder: Path, name: str, source: str) -> Path:
    if decoding := _DECODE_FLAC.fullmatch(source):
        source = decoding[1]
    if not source or source.endswith("|"):
        raise ManifestError(folder / INDEX, f"{name} names no file; commands are never run")
    # Kaldi's paths start where the recipe runs, which is usually some folders up.
    places = (base / source for base in (folder, *folder.resolve().parents))
    return next((place for place in places if place.exists()), Path(source))
