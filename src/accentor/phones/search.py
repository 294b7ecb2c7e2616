"""Forward-backward and Viterbi over a network, within a beam. All scores are logs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit

from accentor.arrays import Doubles, Floats, Integers
from accentor.phones.graph import Network

BEAMS = (200.0, 2000.0, 1e30)  # each is tried if the one before finds no way through
MAX_TOKENS = 50_000_000  # kept for one recording, at 12 bytes each
MIN_LOG_SHARE = -12.0


class NoPathError(Exception):
    """The frames are too few for the network."""


@dataclass(frozen=True)
class Occupancy:
    """How likely each state is in each frame, where that is not negligible."""

    frames: Integers  # [entries]
    states: Integers  # [entries]
    shares: Doubles  # [entries]
    stays: Doubles  # [states]: the expected number of loops
    log_likelihood: float


def occupancy(network: Network, scores: Floats, stay: Floats) -> Occupancy:
    """`scores` are the states' log likelihoods [frames, states]."""
    moves = _moves(stay)
    found = _search(network, scores, moves, best_only=False)
    frames, states, shares, stays = _backward(network, scores, moves, *found)
    return Occupancy(frames, states, shares, stays, found[-1])


def best_path(network: Network, scores: Floats, stay: Floats) -> tuple[Integers, float]:
    """The likeliest node for each frame, and that path's score."""
    moves = _moves(stay)
    *tokens, total = _search(network, scores, moves, best_only=True)
    return _trace(network, moves, *tokens), total


def _moves(stay: Floats) -> Doubles:
    return np.log(np.array([stay, 1 - stay], np.float64))


def _search(network: Network, scores: Floats, moves: Doubles, *, best_only: bool) -> Any:
    for beam in BEAMS if len(scores) else ():
        found = _forward(network, scores, moves, beam, MAX_TOKENS // len(scores), best_only)
        if np.isfinite(found[-1]):
            return found
    raise NoPathError


@njit(cache=True, nogil=True, inline="always")
def _add(first: float, second: float, best_only: bool) -> float:
    high, low = max(first, second), min(first, second)
    return high if best_only or not low > high - 18 else high + np.log1p(np.exp(low - high))


@njit(cache=True, nogil=True)
def _forward(
    network: Network, scores: Floats, moves: Doubles, beam: float, width: int, best_only: bool
) -> Any:
    """The tokens that survive: where each frame's begin, their nodes and scores; and the total."""
    states, first_arcs, targets, weights, opening, closing = network
    starts = np.zeros(len(scores) + 1, np.int64)
    nodes, alphas = np.empty(32 * len(scores), np.int32), np.empty(32 * len(scores))
    arriving, reached = opening.copy(), np.empty(len(states), np.int64)
    count = np.isfinite(opening).sum()
    reached[:count] = np.flatnonzero(np.isfinite(opening))
    for frame in range(len(scores)):
        best = -np.inf
        for node in reached[:count]:
            arriving[node] += scores[frame, states[node]]
            best = max(best, arriving[node])
        floor = best - beam
        if count > width:
            floor = max(floor, np.sort(arriving[reached[:count]])[count - width])
        end = starts[frame]
        while end + count > len(nodes):
            nodes, alphas = np.concatenate((nodes, nodes)), np.concatenate((alphas, alphas))
        for node in reached[:count]:
            if arriving[node] >= floor:
                nodes[end], alphas[end] = node, arriving[node]
                end += 1
            arriving[node] = -np.inf
        starts[frame + 1], count = end, 0
        for token in range(starts[frame], end):
            node = nodes[token]
            leaving = alphas[token] + moves[1, states[node]]
            for arc in range(first_arcs[node] - 1, first_arcs[node + 1]):
                if arc < first_arcs[node]:
                    target, score = node, alphas[token] + moves[0, states[node]]
                else:
                    target, score = targets[arc], leaving + weights[arc]
                if arriving[target] == -np.inf:
                    reached[count] = target
                    count += 1
                arriving[target] = _add(arriving[target], score, best_only)
    total = -np.inf
    for token in range(starts[-2], starts[-1]):
        total = _add(total, alphas[token] + closing[nodes[token]], best_only)
    return starts, nodes, alphas, total


@njit(cache=True, nogil=True)
def _backward(
    network: Network,
    scores: Floats,
    moves: Doubles,
    starts: Integers,
    nodes: Integers,
    alphas: Doubles,
    total: float,
) -> Any:
    states, first_arcs, targets, weights, _, closing = network
    frames, found, shares, stays = [0], [0], [0.0], np.zeros(scores.shape[1])
    ahead = np.full((2, len(states)), -np.inf)  # beta plus the score, by the frame's parity
    for frame in range(len(scores) - 1, -1, -1):
        here, following = ahead[frame % 2], ahead[1 - frame % 2]
        for token in range(starts[frame], starts[frame + 1]):
            node = nodes[token]
            state = states[node]
            staying = moves[0, state] + following[node]
            beta = closing[node] if frame == len(scores) - 1 else staying
            for arc in range(first_arcs[node], first_arcs[node + 1]):
                beta = _add(beta, moves[1, state] + weights[arc] + following[targets[arc]], False)
            if alphas[token] + beta - total > MIN_LOG_SHARE:
                here[node] = beta + scores[frame, state]
                frames.append(frame)
                found.append(state)
                shares.append(np.exp(alphas[token] + beta - total))
                stays[state] += np.exp(alphas[token] + staying - total)
        for token in range(starts[frame + 1], starts[min(frame + 2, len(scores))]):
            following[nodes[token]] = -np.inf
    return np.array(frames[1:]), np.array(found[1:]), np.array(shares[1:]), stays


@njit(cache=True, nogil=True)
def _trace(
    network: Network, moves: Doubles, starts: Integers, nodes: Integers, alphas: Doubles
) -> Integers:
    states, first_arcs, targets, weights, _, closing = network
    path = np.zeros(len(starts) - 1, np.int64)
    for frame in range(len(path) - 1, -1, -1):
        best = -np.inf
        for token in range(starts[frame], starts[frame + 1]):
            node = nodes[token]
            if frame == len(path) - 1:
                step = closing[node]
            else:
                step = moves[0, states[node]] if node == path[frame + 1] else -np.inf
                for arc in range(first_arcs[node], first_arcs[node + 1]):
                    if targets[arc] == path[frame + 1]:
                        step = max(step, moves[1, states[node]] + weights[arc])
            if alphas[token] + step > best:
                best, path[frame] = alphas[token] + step, node
    return path
