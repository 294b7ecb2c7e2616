"""Manifests: tables that list recordings."""

import os
from collections.abc import Sequence
from pathlib import Path

from accentor.corpus.entry import Entry
from accentor.corpus.kaldi import parse_segment
from accentor.errors import ManifestError
from accentor.tables import format_table, read_table

SUFFIXES = frozenset({".tsv", ".csv", ".txt"})
_LABELS = ("speaker", "accent", "sex")
_SEGMENT = "kaldi_segment"
_SEXES = {"male": "m", "man": "m", "female": "f", "woman": "f"}


def read_manifest(path: Path, *, labelled: bool = True) -> list[Entry]:
    """A table with a `path` column, relative to the table. Other columns are optional."""
    spellings: dict[tuple[str, str], str] = {}

    def label(row: dict[str, str], column: str) -> str:
        """The first spelling stands for all that differ from it only in case."""
        value = row.get(column, "") if labelled else ""
        return spellings.setdefault((column, value.casefold()), value)

    entries = [
        Entry(
            path.parent / row["path"].replace("\\", "/"),
            row.get("text") or None,
            speaker=label(row, "speaker"),
            accent=label(row, "accent"),
            sex=_SEXES.get(sex := label(row, "sex").lower(), sex),
            segment=parse_segment(path, row[_SEGMENT].split()) if row.get(_SEGMENT) else None,
        )
        for _, row in read_table(path, "path", ("text", *(_LABELS if labelled else ())))
    ]
    if not entries:
        raise ManifestError(path, "the manifest lists no recordings")
    return entries


def format_manifest(entries: Sequence[Entry], folder: Path) -> str:
    """Tab-separated, with paths relative to `folder`."""
    rows = [["path", *_LABELS, "text", _SEGMENT]]
    for entry in entries:
        path = Path(os.path.relpath(entry.path.resolve(), folder.resolve())).as_posix()
        part = entry.segment
        segment = f"{part.name} {part.start} {part.end}" if part else ""
        text = " ".join((entry.text or "").split())
        rows.append([path, entry.speaker, entry.accent, entry.sex, text, segment])
    width = None if any(entry.segment for entry in entries) else -1
    return format_table([row[:width] for row in rows], "\t")
