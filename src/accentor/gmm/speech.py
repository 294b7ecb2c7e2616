"""Recordings as the frames that the converter learns from and maps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.signal import butter, sosfiltfilt

from accentor.arrays import Flags, Floats
from accentor.cores import each_in_parallel
from accentor.corpus import Entry
from accentor.dsp.level import decibels, frame_power, is_loud
from accentor.dsp.mfcc import mfcc
from accentor.dsp.pieces import pieces, spread_out
from accentor.dsp.world import HOP, Analysis, analyse
from accentor.progress import Progress
from accentor.units import RATE, Seconds

# Finer at low frequencies than the usual 24 and 0.42: voices differ there.
ORDER, MEL_WARP = 30, 0.6
ENOUGH: Seconds = 10 * 60
RANGE_DECIBELS = 35  # softer frames are silence
MIN_SAMPLES = 20 * HOP
_DRIFT = butter(2, 20, "highpass", fs=RATE, output="sos")


@dataclass(frozen=True)
class Frames:
    """5 ms apart."""

    cepstra: Floats  # [frames, ORDER + 1]; the first is the level against the vowels'
    pitch: Floats  # [frames], in Hz; 0 where unvoiced
    loud: Flags  # [frames]
    mfcc: Floats  # [frames // 2, 13]


def prepare(samples: Floats) -> Floats:
    """Whole frames, without offset or drift, which would count as sound."""
    samples = np.pad(samples, (0, max(MIN_SAMPLES - len(samples), -len(samples) % (2 * HOP))))
    return np.asarray(sosfiltfilt(_DRIFT, samples), np.float32)


def measure(samples: Floats) -> tuple[Analysis, Flags, float]:
    """Of a few seconds of prepared sound. Also gives its loud frames, and the level taken off."""
    analysis, levels = analyse(samples, ORDER, MEL_WARP), decibels(frame_power(samples, HOP))
    loud = is_loud(levels, RANGE_DECIBELS)
    level = float(np.percentile(analysis.cepstra[loud, 0], 70)) if loud.any() else 0
    analysis.cepstra[:, 0] -= level
    loud &= analysis.pitch.any()  # with no voice at all, it is the room
    return analysis, loud, level


def measure_speaker(entries: Sequence[Entry], progress: Progress, *, whole: bool) -> list[Frames]:
    """The first entries, until there is enough. Of a long one, a fair sample unless `whole`."""

    def describe(part: Floats, _: Progress) -> tuple[Floats, Floats, Flags, Floats]:
        analysis, loud, _level = measure(part := prepare(part))
        return analysis.cepstra, analysis.pitch, loud, mfcc(part)

    def work(entry: Entry, advance: Progress) -> Frames:
        parts = pieces(samples := entry.read().samples)
        if not whole and len(samples) > ENOUGH * RATE:
            parts = spread_out(parts)[: int(len(parts) * ENOUGH * RATE / len(samples))]
        found = each_in_parallel(describe, parts, advance)
        return Frames(*map(np.concatenate, zip(*found, strict=True)))

    found, seconds = [], 0.0
    for frames in each_in_parallel(work, entries, progress):
        found.append(frames)
        if (seconds := seconds + len(frames.pitch) * HOP / RATE) >= ENOUGH:
            break
    return found


def loud_rows(speaker: Sequence[Frames], rows: Sequence[Floats] | None = None) -> Floats:
    """Of the cepstra, or of other `rows` for the same frames."""
    rows = rows or [frames.cepstra for frames in speaker]
    return np.concatenate([own[frames.loud] for frames, own in zip(speaker, rows, strict=True)])
