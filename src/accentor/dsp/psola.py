"""Changes pitch and pace by moving whole periods (pitch-synchronous overlap-add)."""

import numpy as np
from numba import njit

from accentor.arrays import Doubles, Floats, Integers
from accentor.dsp.runs import runs

SLACK = 0.2  # how far a period may differ from the tracked one
MIN_PERIODS = 3


def reintone(
    samples: Floats, periods: Floats, ratios: Floats, hop: int, stretch: float = 1
) -> tuple[Floats, Integers]:
    """Raise each frame's pitch by its ratio, and make voiced sound `stretch` times as long.

    `periods` are in samples, and 0 where unvoiced. Also gives each new frame's old one.
    """
    parts, old, new = [], [0], [0]
    for first, last in runs(periods > 0):
        marks = _mark_periods(samples, periods, first, last, hop)
        if len(marks := marks[marks >= old[-1]]) > MIN_PERIODS:
            cycles = np.r_[
                0, np.cumsum(stretch * ratios[(marks[:-1] // hop).clip(first, last - 1)])
            ]
            # A whole number of new periods, so that both ends join the sound around them.
            wanted = np.linspace(0, cycles[-1], max(1, round(cycles[-1])) + 1)
            origins = np.interp(wanted, cycles, marks)
            places = np.rint((origins - marks[0]) * stretch).astype(np.int64)
            parts += [samples[old[-1] : marks[0]], _overlap_add(samples, marks, origins, places)]
            new += [start := new[-1] + marks[0] - old[-1], start + places[-1]]
            old += [marks[0], marks[-1]]
    output = np.concatenate([*parts, samples[old[-1] :]])
    centres = (np.arange(len(output) // hop) + 0.5) * hop
    frames = np.interp(centres, [*new, len(output)], [*old, len(samples)]) // hop
    return output, frames.astype(np.int64).clip(0, len(periods) - 1)


@njit(cache=True, nogil=True, fastmath=True)
def _mark_periods(samples: Floats, periods: Floats, first: int, last: int, hop: int) -> Integers:
    """From the highest peak outward, each mark lies where the last period repeats best."""
    start, end = first * hop, min(last * hop, len(samples))
    anchor: int = start + np.abs(samples[start:end]).argmax().item()
    marks = [anchor]
    for direction in (-1, 1):
        here = anchor
        while True:
            period = periods[min(max(here // hop, first), last - 1)]
            half, longest = int(period / 2), int(period * (1 + SLACK))
            there = here + direction * int(period)
            if (
                not start <= there < end
                or not half + longest <= here < len(samples) - half - longest
            ):
                break
            best, own = -np.inf, samples[here - half : here + half]
            for lag in range(int(period * (1 - SLACK)), longest + 1):
                other = samples[here + direction * lag - half : here + direction * lag + half]
                product, power = 0.0, 1e-12
                for tap in range(len(own)):
                    product += own[tap] * other[tap]
                    power += other[tap] * other[tap]
                likeness = product / np.sqrt(power)
                if likeness > best:
                    best, there = likeness, here + direction * lag
            here = there
            marks.append(here)
    return np.sort(np.array(marks))


@njit(cache=True, nogil=True, fastmath=True)
def _overlap_add(samples: Floats, marks: Integers, origins: Doubles, places: Integers) -> Floats:
    """At each place goes a blend of the two periods nearest to its origin, faded to either side."""
    output, lengths = np.zeros(places[-1] + 1, np.float32), np.diff(marks)
    for index, place in enumerate(places):
        after = min(max(np.searchsorted(marks, origins[index]), 1), len(lengths))
        share = (origins[index] - marks[after - 1]) / lengths[after - 1]
        for side in (-1, 1):
            if not 0 <= index + side < len(places):
                continue
            for source, weight in ((after - 1, 1 - share), (after, share)):
                own = lengths[min(max(source + min(side, 0), 0), len(lengths) - 1)]
                reach = min(own, abs(places[index + side] - place))
                for tap in range(int(side < 0), reach):
                    fade = 0.5 + 0.5 * np.cos(np.pi * tap / reach)
                    read = min(max(marks[source] + side * tap, 0), len(samples) - 1)
                    output[place + side * tap] += weight * fade * samples[read]
    return output[:-1]
