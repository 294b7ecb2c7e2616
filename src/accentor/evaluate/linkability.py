"""How well two recordings of one speaker can be told from two of different speakers."""

from collections.abc import Callable, Sequence

import numpy as np

from accentor.arrays import Doubles, Floats
from accentor.corpus import Entry

MIN_PAIRS = 20  # of either kind
MAX_PAIRS = 1_000_000  # of either kind; of more, a seeded sample is taken
MAX_DRAWN_PAIRS = 10_000  # the same, for each draw of a bootstrap


def equal_error_rate(
    enrolled: Floats, trials: Floats, entries: Sequence[Entry]
) -> Callable[[Doubles], Doubles]:
    """In percent, over pairs of different recordings by named speakers of one sex. 50 is chance."""
    named = np.array([bool(entry.speaker) for entry in entries])
    speaker = np.unique([entry.speaker for entry in entries], return_inverse=True)[1]
    sex = np.unique([entry.sex for entry in entries], return_inverse=True)[1]

    def figure(weights: Doubles) -> Doubles:
        random = np.random.default_rng(0)
        present = np.flatnonzero(weights.any(axis=0) & named)
        rows = random.permutation(present)[: 4 * MAX_PAIRS // max(len(present), 1)]
        usable = (sex[rows, None] == sex[present]) & (rows[:, None] != present)
        alike = speaker[rows, None] == speaker[present]
        kinds = [np.flatnonzero(usable & alike), np.flatnonzero(usable & ~alike)]
        if min(map(len, kinds)) < MIN_PAIRS:
            return np.full(len(weights), np.nan)
        limit = MAX_PAIRS if len(weights) == 1 else MAX_DRAWN_PAIRS
        pairs = np.concatenate([random.permutation(kind)[:limit] for kind in kinds])
        pairs = pairs[np.argsort(-(enrolled[rows] @ trials[present].T).flat[pairs], kind="stable")]
        first, second = rows[pairs // len(present)], present[pairs % len(present)]
        same = alike.flat[pairs]
        return np.array([_crossing(w[first] * w[second], same) for w in weights])

    return figure


def _crossing(weights: Doubles, same: Doubles) -> float:
    """Pairs come most alike first."""
    hits, false_alarms = np.cumsum(weights * same), np.cumsum(weights * (1 - same))
    if not (hits[-1] and false_alarms[-1]):
        return np.nan
    accepted = false_alarms / false_alarms[-1]
    return float(100 * accepted[np.abs(1 - hits / hits[-1] - accepted).argmin()])
