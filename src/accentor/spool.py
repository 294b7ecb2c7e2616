"""Sound of any length in the same memory: a long one is a view of a nameless temporary file."""

import mmap
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from accentor.arrays import Floats
from accentor.errors import OutputError

MAX_HELD_BYTES = 60_000_000  # over ten minutes at any of our rates
BLOCK_SAMPLES = 160_000  # a whole number of frames of every kind


class _Spool(mmap.mmap):
    """Unlike a map of a caller's, it is known to lose nothing when its pages are dropped."""


def collect(parts: Iterable[Floats]) -> Floats:
    """The parts, end to end."""
    with tempfile.SpooledTemporaryFile(MAX_HELD_BYTES) as file:
        for block in (block for part in parts for block in blocks(part)):
            try:
                file.write(block.astype(np.float32).tobytes())
                file.flush()
            except OSError as error:
                with suppress(OSError):  # closing tries to write again
                    file.close()
                cause = f"cannot hold a long recording ({error.strerror}); set TMPDIR"
                raise OutputError(tempfile.gettempdir(), cause) from error
        if (size := file.tell()) > MAX_HELD_BYTES:
            return np.ndarray(size // 4, np.float32, _Spool(file.fileno(), size))
        file.seek(0)
        file.readinto(held := bytearray(size))
        return np.frombuffer(held, np.float32)


def excerpt(samples: Floats, start: int, end: int) -> Floats:
    """A copy. The pages of a collected file that it was read from are handed back."""
    part = samples[start:end].copy()
    if isinstance(samples.base, _Spool) and hasattr(mmap, "MADV_DONTNEED"):
        samples.base.madvise(mmap.MADV_DONTNEED)
    return part


def blocks(samples: Floats) -> Iterator[Floats]:
    for start in range(0, len(samples), BLOCK_SAMPLES):
        yield excerpt(samples, start, start + BLOCK_SAMPLES)
