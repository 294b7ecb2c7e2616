"""Seeded splits of a corpus into a training and a test part."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from accentor.corpus.entry import Entry
from accentor.corpus.manifest import format_manifest
from accentor.corpus.sentences import sentence_of
from accentor.errors import UsageError
from accentor.files import write_once
from accentor.options import SplitBy, parse


def split_corpus(
    entries: Sequence[Entry], test: float = 0.2, by: SplitBy | str = SplitBy.SENTENCE, seed: int = 0
) -> tuple[list[Entry], list[Entry]]:
    """No sentence, or speaker, is in both parts. `test` is a share of them, or from 1 up a count.

    The entries' order plays no part, so corpora of the same sentences split alike.
    """
    by = parse(SplitBy, by)
    keys = [entry.speaker if by is SplitBy.SPEAKER else sentence_of(entry) for entry in entries]
    if "" in keys:
        raise UsageError(f"{entries[keys.index('')].path} has no speaker to split by")
    order = sorted(set(keys), key=lambda key: hashlib.sha256(f"{seed} {key}".encode()).digest())
    count = max(1, round(test * len(order))) if 0 < test < 1 else test
    if not 1 <= count < len(order) or count % 1:
        raise UsageError(f"cannot hold out {test:g} of {len(order)} {by}s and keep both parts")
    held = set(order[: int(count)])
    return (
        [entry for entry, key in zip(entries, keys, strict=True) if key not in held],
        [entry for entry, key in zip(entries, keys, strict=True) if key in held],
    )


def save_split(train: Sequence[Entry], test: Sequence[Entry], folder: Path) -> None:
    """Write train.tsv and test.tsv, but never over another list."""
    parts = {folder / "train.tsv": train, folder / "test.tsv": test}
    files = {path: format_manifest(entries, folder).encode() for path, entries in parts.items()}
    write_once(files, "list")
