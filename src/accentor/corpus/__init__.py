"""Turns what a user names (files, folders, manifests, corpora) into a list of recordings."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from accentor.corpus import kaldi, manifest
from accentor.corpus.entry import Entry
from accentor.corpus.folders import MEDIA_SUFFIXES, labeller, read_folder
from accentor.corpus.manifest import read_manifest
from accentor.errors import ManifestError, UsageError

__all__ = [
    "MEDIA_SUFFIXES",
    "Entry",
    "Inputs",
    "find_recordings",
    "read_corpus",
    "read_manifest",
    "read_speaker",
]

Inputs: TypeAlias = Path | str | Entry | Sequence[Path | str | Entry]


def read_corpus(inputs: Inputs, *, skip: Path | None = None) -> list[Entry]:
    """The recordings of all the inputs, each once."""
    entries: dict[Path, Entry] = {}
    for source in [inputs] if isinstance(inputs, Path | str | Entry) else inputs:
        found = [source] if isinstance(source, Entry) else find_recordings(Path(source), skip=skip)
        for entry in found:
            known = entries.setdefault(entry.place, entry)
            if not _labels(known):
                entries[entry.place] = entry
            elif _labels(entry) and _labels(entry) != _labels(known):
                raise ManifestError(entry.path, "listed twice, with different texts or speakers")
    return list(entries.values())


def read_speaker(inputs: Inputs) -> list[Entry]:
    """The recordings of one person."""
    entries = read_corpus(inputs)
    if len(speakers := sorted({entry.speaker for entry in entries} - {""})) > 1:
        raise UsageError(f"a voice is one person's, but these name {' and '.join(speakers[:2])}")
    return entries


def find_recordings(
    source: Path, *, skip: Path | None = None, labelled: bool = True
) -> list[Entry]:
    """The recordings in a file, a manifest, or a folder and all below it except `skip`.

    Unless `labelled`, texts and speakers may be left unread, so that their faults do no harm.
    """
    if os.path.isfile(source / kaldi.INDEX):  # unlike Path.is_file, it leaves errors to the reader
        return kaldi.read_kaldi(source)
    if os.path.isdir(source):
        return read_folder(source, skip, labelled=labelled)
    if source.suffix.lower() in manifest.SUFFIXES:
        return read_manifest(source, labelled=labelled)
    return [labeller()(source) if labelled and os.path.isfile(source) else Entry(source)]


def _labels(entry: Entry) -> list[str]:
    return [label for label in (entry.text, entry.speaker, entry.accent) if label]
