"""Decides what each listener hears, and in which order."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np

from accentor.arrays import Integers
from accentor.options import Preset
from accentor.study.config import Design
from accentor.study.records import Item, Status, Trial

USUAL_TRIALS = 40
TRIALS_FOR_EACH_CHECK = 8  # in an exam, whose length is open


def plan_trials(
    design: Design, items: Sequence[Item], uses: Mapping[str, int], arrival: int
) -> list[Trial]:
    """All the trials of the `arrival`-th listener to consent, given how often each item is used."""
    random = np.random.default_rng([design.seed, arrival])
    checks = [item for item in items if item.expected is not None]
    chosen = _choose([item for item in items if item.expected is None], design.trials, uses, random)
    random.shuffle(chosen)
    for index, check in reversed(list(enumerate(checks))):  # one in each part of the test
        share = (index + random.uniform(0.2, 1)) / len(checks)
        chosen.insert(round(share * (len(chosen) - (len(checks) - 1 - index))), check)
    sides = random.permutation(np.arange(len(chosen)) + arrival) % 2 == 1
    sides &= design.preset is not Preset.RATING
    return [
        Trial(position, item, bool(swapped) and item.expected is None)
        for position, (item, swapped) in enumerate(zip(chosen, sides, strict=True))
    ]


def next_exam_trial(
    design: Design, items: Sequence[Item], uses: Mapping[str, int], given: Sequence[str], rater: int
) -> Trial | None:
    """Raters draw recordings one at a time, so that late releases and idle links do no harm."""
    seen = set(given)
    unseen = [item for item in items if item.status is Status.OPEN and item.code not in seen]
    checks = [item for item in unseen if item.expected is not None]
    checked = (design.checks or 0) - len(checks)
    wanted = [
        item
        for item in unseen
        if item.expected is None and uses.get(item.code, 0) < design.raters_per_recording
    ]
    if design.trials and len(given) - checked >= design.trials:
        wanted = []
    due = len(given) > (checked + 0.5) * TRIALS_FOR_EACH_CHECK or (given and not wanted)
    if checks and due:
        return Trial(len(given), checks[0], swapped=False)

    def turn(item: Item) -> tuple[int, bytes]:
        lot = hashlib.sha256(f"{design.seed} {rater} {item.recording}".encode()).digest()
        return uses.get(item.code, 0), lot

    return Trial(len(given), min(wanted, key=turn), swapped=False) if wanted else None


def _choose(
    items: Sequence[Item], count: int | None, uses: Mapping[str, int], random: np.random.Generator
) -> list[Item]:
    def numbered(labels: Sequence[str]) -> Integers:
        return np.asarray(np.unique(labels, return_inverse=True)[1])

    recording = numbered([item.recording for item in items])
    speaker = numbered([item.speaker for item in items])
    cell = numbered([f"{item.accent}\t{item.condition}" for item in items])
    used = np.array([uses.get(item.code, 0) for item in items])
    mine, lot = np.zeros(len(items)), random.permutation(len(items))
    for _ in range(min(count or min(USUAL_TRIALS, recording.max() + 1), len(items))):
        # In order of weight. A listener who knows a recording would rate its other form by memory.
        criteria = (
            mine,
            np.bincount(recording, mine)[recording],
            np.bincount(speaker, mine)[speaker],
            np.bincount(speaker, used)[speaker],
            np.bincount(cell, mine)[cell],
            used,
            lot,
        )
        best = np.arange(len(items))
        for values in criteria:
            best = best[values[best] == values[best].min()]
        mine[best] = 1
    return [items[index] for index in np.flatnonzero(mine).tolist()]
