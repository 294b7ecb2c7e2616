"""Dynamic time warping."""

import numpy as np

from accentor.arrays import Floats, Integers


def squared_distances(rows: Floats, columns: Floats) -> Floats:
    """[rows, features] and [columns, features] -> [rows, columns]"""
    centre = rows.mean(axis=0)  # keeps the sums small, and so precise
    rows, columns = rows - centre, columns - centre
    squares = (rows**2).sum(axis=1)[:, None] + (columns**2).sum(axis=1)
    return np.asarray(np.maximum(squares - 2 * rows @ columns.T, 0))


def warp_path(costs: Floats, step_costs: Floats) -> Integers:
    """The cheapest column for each row, where moving on by `i` columns costs `step_costs[i]`.

    The path never goes back, and may start and end in any column.
    """
    rows, columns = costs.shape
    reach = len(step_costs) - 1
    totals = np.full((rows, reach + columns), np.inf, np.float32)
    totals[0, reach:] = costs[0]
    # [rows, steps, columns]: the total of the column that each step comes from
    origins = np.lib.stride_tricks.sliding_window_view(totals, columns, axis=1)[:, ::-1]
    for row in range(1, rows):
        totals[row, reach:] = costs[row] + (origins[row - 1] + step_costs[:, None]).min(axis=0)
    path = np.full(rows, totals[-1, reach:].argmin())
    for row in range(rows - 1, 0, -1):
        path[row - 1] = path[row] - (origins[row - 1, :, path[row]] + step_costs).argmin()
    return path
