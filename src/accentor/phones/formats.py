"""Alignments as Praat TextGrid and CTM files."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from praatio import textgrid

from accentor.files import write_once
from accentor.phones.recognition import Span, Transcription


def save_alignment(found: Transcription, stem: Path) -> None:
    """Write `<stem>.TextGrid` and `<stem>.ctm`, but never over others, which may hold edits."""
    grid, duration = textgrid.Textgrid(), found.phones[-1].end
    for name, spans in (("words", found.words), ("phones", found.spoken)):
        intervals = [(span.start, span.end, span.label) for span in spans]
        grid.addTier(textgrid.IntervalTier(name, intervals, 0, duration))
    with TemporaryDirectory() as folder:
        grid.save(str(draft := Path(folder, "grid")), "long_textgrid", includeBlankSpaces=True)
        files = {".TextGrid": draft.read_bytes(), ".ctm": as_ctm(stem.name, found.spoken).encode()}
    paths = {stem.with_name(stem.name + suffix): content for suffix, content in files.items()}
    write_once(paths, "alignment")


def as_ctm(name: str, spans: Sequence[Span]) -> str:
    name = re.sub(r"[\s;]", "_", name)
    return "".join(f"{name} 1 {s.start:.2f} {s.end - s.start:.2f} {s.label}\n" for s in spans)
