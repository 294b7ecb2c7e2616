"""Cuts long sound into pieces, and samples them fairly. Units are frames of 20 ms."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np

from accentor.arrays import Floats
from accentor.dsp.level import decibels, frame_power, moving_mean

Item = TypeVar("Item")

FRAME_SAMPLES = 320
MAX_CHUNK = 500  # the speller's memory and time for each second grow with its input
GOLDEN_RATIO = (1 + 5**0.5) / 2


def pieces(samples: Floats, longest: int = MAX_CHUNK) -> list[Floats]:
    """Views that together are all the samples."""
    if len(samples) <= longest * FRAME_SAMPLES:
        return [samples]
    spans = chunks(decibels(frame_power(samples, FRAME_SAMPLES)), longest)
    return np.split(samples, [first * FRAME_SAMPLES for first, _ in spans][1:])


def chunks(levels: Floats, longest: int = MAX_CHUNK) -> Iterator[tuple[int, int]]:
    """Spans that cover everything, cut where it is quietest."""
    return cut(0, len(levels), -moving_mean(levels, 4), longest)


def cut(first: int, last: int, merit: Floats, longest: int) -> Iterator[tuple[int, int]]:
    """Cut at the frames of highest merit, leaving no piece under a third of `longest`."""
    cuts, shortest = [first], longest // 3
    while last - cuts[-1] > longest:
        earliest, latest = cuts[-1] + longest // 2, min(cuts[-1] + longest, last - shortest)
        cuts.append(latest - int(merit[earliest : latest + 1][::-1].argmax()))
    return pairwise([*cuts, last])


def spread_out(items: Sequence[Item]) -> list[Item]:
    """An order in which the first few, however many, are a fair sample of the whole."""
    return [items[index] for index in np.argsort(np.arange(len(items)) * GOLDEN_RATIO % 1)]
