"""Aligns two whole sequences in time."""

import numpy as np
from numba import njit

from accentor.arrays import Floats, Integers


@njit(cache=True, nogil=True)
def align(costs: Floats) -> Integers:
    """The cheapest path [steps, 2] between opposite corners, by steps down, across or both."""
    rows, columns = costs.shape
    moves = np.zeros((rows, columns), np.uint8)  # 0: both, 1: across, 2: down
    totals = np.full((2, columns + 1), np.inf)
    totals[1, 0] = 0
    for row in range(rows):
        here, above = totals[row % 2], totals[1 - row % 2]
        here[0] = np.inf
        for column in range(columns):
            best = above[column]
            if here[column] < best:
                best, moves[row, column] = here[column], 1
            if above[column + 1] < best:
                best, moves[row, column] = above[column + 1], 2
            here[column + 1] = best + costs[row, column]
    path = np.empty((rows + columns, 2), np.int64)
    row, column, first = rows - 1, columns - 1, len(path)
    while row >= 0 and column >= 0:
        first -= 1
        path[first, 0], path[first, 1] = row, column
        move = moves[row, column]
        row -= move != 1
        column -= move != 2
    return path[first:]
