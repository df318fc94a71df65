"""Segmented least squares: cuts a sequence into runs of nearly equal values."""

from collections.abc import Sequence

import numpy as np


def best_runs(values: Sequence[float] | np.ndarray, penalty: float | np.ndarray) -> tuple[list[int], float]:
    """Where each run starts, and the cost: the squared error about each run's mean, plus a penalty a run.

    An array gives the penalty for a run that starts at each place, and may be negative. The result is exact.
    """
    count = len(values)
    penalties = np.broadcast_to(penalty, count)
    centred = np.asarray(values, float) - (np.mean(values) if count else 0)
    sums, squares = np.append(0, centred.cumsum()), np.append(0, (centred**2).cumsum())
    # The starts that can still be best, each with the cost before it, its penalty, and minus its `squares`.
    starts, bases = np.empty(count, np.intp), np.empty(count)
    last_start, live, cost = [0] * (count + 1), 0, 0.0
    for end in range(1, count + 1):
        starts[live], bases[live] = end - 1, cost + penalties[end - 1] - squares[end - 1]
        live += 1
        costs = bases[:live] - (sums[end] - sums.take(starts[:live])) ** 2 / (end - starts[:live])
        best = costs.argmin()
        last_start[end], cost = int(starts[best]), float(costs[best] + squares[end])
        if end < count and end % 16 == 0:
            # Cutting a run never adds error, so a start that is worse than a new one here stays worse.
            kept = np.flatnonzero(costs < costs[best] + penalties[end])
            live = len(kept)
            starts[:live], bases[:live] = starts[kept], bases[kept]
    found = [count]
    while found[-1]:
        found.append(last_start[found[-1]])
    return found[:0:-1], cost
