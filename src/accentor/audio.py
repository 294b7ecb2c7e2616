"""Recordings in, WAV files out."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer

from accentor.arrays import Floats
from accentor.dsp.channels import isolate, mix_down
from accentor.errors import AudioError, UsageError
from accentor.spool import BLOCK_SAMPLES, blocks, collect
from accentor.units import RATE, Hertz, Seconds

MAX_HOURS = 3
_STEEP = {"filter_size": "128", "cutoff": "0.955"}
# What can be written, by suffix: container, codec, and the rate where the codec dictates one.
FORMATS: dict[str, tuple[str, str, Hertz | None]] = {
    ".wav": ("wav", "pcm_s16le", None),
    ".flac": ("flac", "flac", None),
    ".mp3": ("mp3", "libmp3lame", 44_100),
    ".m4a": ("ipod", "aac", None),
    ".ogg": ("ogg", "libopus", 48_000),
    ".opus": ("ogg", "libopus", 48_000),
}


@dataclass(frozen=True)
class Recording:
    samples: Floats
    """Mono, at `RATE`."""
    name: str = "recording"
    """What error messages call it."""

    @property
    def duration(self) -> Seconds:
        return len(self.samples) / RATE


def read_recording(
    path: Path | str, channel: int | None = None, *, steep: bool = False
) -> Recording:
    """Decode any audio or video file. `channel` counts from 1; without it, all are mixed.

    `steep` resamples as SoX does: no aliasing, and so nothing left above 7.7 kHz.
    """
    if channel is not None and channel < 1:
        raise UsageError("channels count from 1: 1 is left, 2 is right")
    try:
        with io.FileIO(path) as file:
            return decode_recording(file, path, channel, steep=steep)
    except OSError as error:
        raise AudioError(path, f"cannot be read ({error.strerror})") from error


def decode_recording(
    source: Any,
    name: Path | str,
    channel: int | None = None,
    *,
    steep: bool = False,
    max_minutes: int | None = None,
) -> Recording:
    """As `read_recording`, from an open binary file, which it closes."""
    try:
        with _MediaFile(source) as file:
            if not file.peek(1):
                raise AudioError(name, "the file is empty")
            decoded = _decode(file, name, channel, steep, max_minutes)
            mono = (
                mix_down(decoded)
                if channel is None
                else (isolate(b, channel - 1, RATE) for b in decoded)
            )
            samples = collect(mono)
    except av.FFmpegError as error:
        raise AudioError(name, f"not audio, or corrupt ({error.strerror})") from error
    if not len(samples):
        raise AudioError(name, "the file holds no sound")
    return Recording(samples, str(name))


@dataclass(frozen=True)
class Header:
    tags: dict[str, str]
    duration: Seconds
    """As the file states it; 0 if it does not."""


def read_header(path: Path) -> Header | None:
    """None if there is no sound file at `path`."""
    try:
        if not path.is_file():  # looking into a pipe would use it up
            return None
        with _MediaFile(io.FileIO(path)) as file, _open(file) as container:
            if tracks := container.streams.audio:
                return Header({**tracks[0].metadata, **container.metadata}, _duration(container))
    except (av.FFmpegError, OSError):
        pass
    return None


class _MediaFile(io.BufferedReader):
    def seek(self, offset: int, whence: int = 0, /) -> int:
        """FFmpeg probes by seeking outside short files, and expects -1, not an exception."""
        try:
            return super().seek(offset, whence)
        except (OSError, ValueError):
            return -1


def _duration(container: InputContainer) -> Seconds:
    return float(container.duration or 0) / av.time_base


def _open(file: BinaryIO) -> InputContainer:
    # No protocol is allowed, so a playlist cannot make FFmpeg open other files or the network.
    return av.open(file, "r", options={"protocol_whitelist": "none"})


def _decode(
    file: BinaryIO, path: Path | str, channel: int | None, steep: bool, max_minutes: int | None
) -> Iterator[Floats]:
    """Blocks of [channels, samples] at `RATE`."""
    limit = f"{max_minutes} minutes" if max_minutes else f"{MAX_HOURS} hours"
    too_long = AudioError(path, f"longer than the limit of {limit}; split it")
    max_seconds = 60 * (max_minutes or 60 * MAX_HOURS)
    with _open(file) as container:
        if not container.streams.audio:
            raise AudioError(path, "the file has no sound track")
        if _duration(container) > max_seconds:
            raise too_long
        decoded = 0
        # Joined recordings can change their format midway, and a resampler takes only one.
        for _, frames in groupby(container.decode(audio=0), _format):
            for block in _resample(frames, _STEEP if steep else {}):
                if channel is not None and channel > len(block):
                    raise AudioError(path, f"there is no channel {channel}; it has {len(block)}")
                if not np.isfinite(block).all():
                    raise AudioError(path, "corrupt: some samples are not numbers")
                decoded += block.shape[1]
                if decoded > max_seconds * RATE:
                    raise too_long
                yield block


def _format(frame: av.AudioFrame) -> tuple[object, ...]:
    return frame.sample_rate, frame.layout.name, frame.format.name


def _resample(frames: Iterator[av.AudioFrame], options: dict[str, str]) -> Iterator[Floats]:
    resampler = av.AudioResampler("flt", rate=RATE, frame_size=BLOCK_SAMPLES, options=options)
    for frame in chain(frames, [None]):
        for block in resampler.resample(frame):
            yield np.asarray(block.to_ndarray(), np.float32).reshape(block.samples, -1).T


def write_audio(
    file: Path | BinaryIO,
    samples: Floats,
    rate: Hertz,
    tags: Mapping[str, str],
    suffix: str = ".wav",
) -> None:
    """Encode mono samples in the format that `suffix`, a key of `FORMATS`, names.

    For a disk, give a path: PyAV prints a traceback for each failed write to a Python file.
    """
    muxer, codec, encoded_rate = FORMATS[suffix]
    with av.open(file, "w", muxer) as container:
        container.metadata.update(tags)
        stream = container.add_stream(codec, rate=encoded_rate or rate, layout="mono")
        assert isinstance(stream, av.AudioStream)
        for number, block in enumerate(blocks(samples)):
            frame = av.AudioFrame.from_ndarray(block[None], "flt", "mono")
            frame.sample_rate, frame.pts = rate, number * BLOCK_SAMPLES
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def encode_audio(
    samples: Floats, rate: Hertz, suffix: str, tags: Mapping[str, str] | None = None
) -> bytes:
    write_audio(file := io.BytesIO(), samples, rate, tags or {}, suffix)
    return file.getvalue()
