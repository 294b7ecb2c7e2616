"""Networks of phones: those that a text allows, or all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from accentor.arrays import Doubles, Floats, Integers
from accentor.phones.inventory import PHONES, SILENCE, STATES_PER_PHONE, Spelled

PAUSE_CHANCE = 0.2  # between two words
NO_WORD = -1


class Network(NamedTuple):
    """Nodes, each with a loop of its own. Weights are logs, and add to the model's transitions."""

    states: Integers  # [nodes]: the model's state
    first_arcs: Integers  # [nodes + 1]
    targets: Integers  # [arcs]
    weights: Doubles  # [arcs]
    opening: Doubles  # [nodes]
    closing: Doubles  # [nodes]


@dataclass(frozen=True)
class Graph:
    network: Network
    """Three nodes in a row for each place."""
    phones: Integers  # [places]
    words: Integers  # [places]


def text_graph(words: Sequence[Spelled]) -> Graph:
    """The words in order, each in any of its ways, with or without silence around it."""
    places, links = [(SILENCE, NO_WORD)], [(0, 0, np.log(PAUSE_CHANCE))]
    opening, ends = [0], [(0, 0.0)]
    for number, word in enumerate(words):
        lasts = []
        for way in word.ways:
            first, share = len(places), -np.log(len(word.ways))
            places += [(phone, number) for phone in way]
            links += [(end, first, weight + share) for end, weight in ends]
            links += [(place, place + 1, 0) for place in range(first, len(places) - 1)]
            lasts.append(len(places) - 1)
            opening += [first] * (number == 0)
        pause = len(places)
        places.append((SILENCE, NO_WORD))
        links += [(last, pause, np.log(PAUSE_CHANCE)) for last in (*lasts, pause)]
        ends = [(pause, 0.0), *((last, np.log(1 - PAUSE_CHANCE)) for last in lasts)]
    return _graph(places, links, opening, [end for end, _ in ends])


def loop_graph(bigram: Floats, scale: float, penalty: float) -> Graph:
    """Any phone after any. `scale` weighs the bigram, and `penalty` is the cost of each phone."""
    phones = range(len(PHONES))
    weights = scale * np.log(bigram) - penalty
    weights[SILENCE, SILENCE] = np.log(PAUSE_CHANCE)
    links = [(before, after, weights[before, after]) for before in phones for after in phones]
    return _graph([(phone, NO_WORD) for phone in phones], links, phones, phones)


def _graph(
    places: Sequence[tuple[int, int]],
    links: Sequence[tuple[int, int, float]],
    opening: Sequence[int],
    closing: Sequence[int],
) -> Graph:
    phones, words = np.array(places).T
    nodes = np.arange(STATES_PER_PHONE * len(places)).reshape(-1, STATES_PER_PHONE)
    before, after, weights = map(np.array, zip(*links, strict=True))
    inner = nodes[:, :-1].ravel()
    sources = np.r_[inner, nodes[before, -1]]
    order = np.argsort(sources, kind="stable")
    bounds = np.full((2, nodes.size), -np.inf)
    bounds[0, nodes[list(opening), 0]] = bounds[1, nodes[list(closing), -1]] = 0
    network = Network(
        (STATES_PER_PHONE * phones[:, None] + np.arange(STATES_PER_PHONE)).ravel(),
        np.searchsorted(sources[order], np.arange(nodes.size + 1)),
        np.r_[inner + 1, nodes[after, 0]][order],
        np.r_[np.zeros(len(inner)), weights][order],
        bounds[0],
        bounds[1],
    )
    return Graph(network, phones, words)
