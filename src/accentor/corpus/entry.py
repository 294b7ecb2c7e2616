"""One recording of a corpus, and what is known of it."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from accentor.audio import Recording, read_recording
from accentor.errors import AudioError
from accentor.units import RATE, Seconds


@dataclass(frozen=True)
class Segment:
    """One utterance of a longer file."""

    name: str
    start: Seconds
    end: Seconds
    """Infinite for the end of the file."""


@dataclass(frozen=True)
class Entry:
    path: Path
    text: str | None = None
    speaker: str = ""
    accent: str = ""
    sex: str = ""
    segment: Segment | None = None

    @property
    def place(self) -> Path:
        """The absolute path; for a segment, the one it would have in a folder named as its file."""
        path = Path(os.path.abspath(self.path))
        return path.with_suffix("") / f"{self.segment.name}.wav" if self.segment else path

    def read(self, channel: int | None = None, *, steep: bool = False) -> Recording:
        return read_part(self.path, self.segment, channel, steep)


def read_part(
    path: Path, segment: Segment | None, channel: int | None, steep: bool = False
) -> Recording:
    if segment is None:
        return read_recording(path, channel, steep=steep)
    whole = _read_whole(path, channel, steep, os.path.exists(path) and os.path.getmtime(path))
    if segment.start >= whole.duration:
        raise AudioError(path, f"segment {segment.name} starts after the end of the file")
    end = min(segment.end, whole.duration)
    samples = whole.samples[round(segment.start * RATE) : round(end * RATE)].copy()
    return Recording(samples, f"{path} ({segment.name})")


@lru_cache(maxsize=1)  # a file's segments come in a row
def _read_whole(path: Path, channel: int | None, steep: bool, _modified: float) -> Recording:
    return read_recording(path, channel, steep=steep)
