"""Finds the path through a graph of candidate words that best fits the letters heard."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from accentor.arrays import Floats, Integers
from accentor.listen.letters import BLANK, LETTERS, WORD_GAP

_BETWEEN_WORDS, _INSIDE_WORD = len(LETTERS), len(LETTERS) + 1  # columns added to the log-probs
_GAP_INSIDE_WORD_COST = 2.0  # nats for hearing "no where" in "nowhere"


@dataclass(frozen=True)
class Arc:
    """Words that may have been said between two nodes: none, one or several.

    An arc from a node to itself inserts words, as many times as the sound asks for.
    """

    source: int
    target: int
    spellings: tuple[str, ...]
    cost: float = 0.0  # nats


@dataclass(frozen=True)
class Step:
    arc: int
    """Index of the arc taken."""
    spans: tuple[tuple[int, int], ...]
    """For each of its words, the frame of the first letter and the frame after the last."""


@dataclass(frozen=True)
class Route:
    steps: tuple[Step, ...]
    misfit: Floats
    """For each frame, how many nats less likely the route is than the likeliest letter."""


def best_route(log_probs: Floats, arcs: Sequence[Arc], last_node: int) -> Route | None:
    """Viterbi from node 0 to `last_node`, or None where there are too few frames for any path.

    `log_probs` is CTC output [frames, letters].
    """
    trellis = _Trellis(arcs, last_node)
    emissions = np.column_stack(
        [
            log_probs,
            np.maximum(log_probs[:, BLANK], log_probs[:, WORD_GAP]),
            np.maximum(log_probs[:, BLANK], log_probs[:, WORD_GAP] - _GAP_INSIDE_WORD_COST),
        ]
    )
    # One free frame at the end lets the last word reach the last node.
    padded = np.vstack([emissions, np.full(emissions.shape[1], -np.inf, np.float32)])
    padded[-1, _BETWEEN_WORDS] = 0
    edges = trellis.viterbi(padded, last_node)
    if edges is None:
        return None
    labels = trellis.labels[trellis.targets[edges[:-1]]]
    misfit = log_probs.max(axis=1) - emissions[np.arange(len(labels)), labels]
    return Route(trellis.steps(edges), misfit)


class _Trellis:
    """States 0 to `last_node` are the nodes, and stand for the quiet between words."""

    def __init__(self, arcs: Sequence[Arc], last_node: int) -> None:
        labels = [_BETWEEN_WORDS] * (last_node + 1)
        self._words = [-1] * len(labels)  # for each letter state, the word's place in its arc
        edges: list[tuple[int, int, float, int]] = []  # target, source, cost, arc entered or -1

        for index, arc in enumerate(arcs):
            entries = [(arc.source, arc.cost, index)]
            for place, spelling in enumerate(arc.spellings):
                for position, letter in enumerate(spelling):
                    state = len(labels)
                    labels.append(LETTERS.index(letter))
                    self._words.append(place)
                    edges += [(state, *entry) for entry in entries]
                    entries = [(state, 0.0, -1)]
                    following = spelling[position + 1 : position + 2]
                    if following or place + 1 < len(arc.spellings):
                        labels.append(_INSIDE_WORD if following else _BETWEEN_WORDS)
                        self._words.append(-1)
                        edges.append((state + 1, state, 0.0, -1))
                        if following in ("", letter):  # CTC needs a blank between equal letters
                            entries = []
                        entries.append((state + 1, 0.0, -1))
            edges += [(arc.target, *entry) for entry in entries]
        edges += [(state, state, 0.0, -1) for state in range(len(labels))]

        targets, sources, costs, entered = np.array(sorted(edges)).T
        self.labels = np.array(labels)
        self.targets, self._sources = targets.astype(np.int64), sources.astype(np.int64)
        self._costs, self._entered = costs.astype(np.float32), entered.astype(np.int64)
        self._first_edge = np.searchsorted(self.targets, np.arange(len(labels) + 1))

    def viterbi(self, emissions: Floats, last_node: int) -> Integers | None:
        """The edge taken into each frame."""
        scores = np.full((len(emissions) + 1, len(self.labels)), -np.inf, np.float32)
        scores[0, 0] = 0
        for frame, emission in enumerate(emissions):
            arriving = scores[frame].take(self._sources) - self._costs
            np.maximum.at(scores[frame + 1], self.targets, arriving)
            scores[frame + 1] += emission.take(self.labels)
        if scores[-1, last_node] == -np.inf:
            return None
        edges, state = np.empty(len(emissions), np.int64), last_node
        for frame in reversed(range(len(emissions))):
            into = slice(self._first_edge[state], self._first_edge[state + 1])
            arriving = scores[frame].take(self._sources[into]) - self._costs[into]
            edges[frame] = into.start + arriving.argmax()
            state = self._sources[edges[frame]]
        return edges

    def steps(self, edges: Integers) -> tuple[Step, ...]:
        taken: list[tuple[int, dict[int, tuple[int, int]]]] = []
        for frame, edge in enumerate(edges):
            if self._entered[edge] >= 0:
                taken.append((int(self._entered[edge]), {}))
            if (place := self._words[self.targets[edge]]) >= 0:
                spans = taken[-1][1]
                spans[place] = (spans[place][0] if place in spans else frame, frame + 1)
        return tuple(Step(arc, tuple(spans.values())) for arc, spans in taken)
