"""What the cost of some medoids would be after each possible addition or swap.

A point adds to these costs only through its distances to its nearest two medoids (Schubert and
Rousseeuw, 2021). So after a move, only the points for which those changed are counted again.
"""

from typing import NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import TIE, Floats, Ints
from ...core.threads import by_rows, pieces


class Assignment(NamedTuple):
    """Each point's cluster, and its distances to the nearest medoid and to the next nearest."""

    labels: Ints
    nearest: Floats
    second: Floats


@kernel
def assign(D: Floats, medoids: Ints) -> tuple[Ints, Floats, Floats]:
    """The fields of an `Assignment`, when row m of D holds the distances from medoid m."""
    n = D.shape[1]
    labels, nearest, second = np.zeros(n, dtype=np.int64), np.full(n, np.inf), np.full(n, np.inf)
    for cluster in range(len(medoids)):
        distances = D[medoids[cluster]]
        for p in range(n):
            labels[p] = cluster if distances[p] * (1 + TIE) < nearest[p] else labels[p]
            second[p] = min(second[p], max(nearest[p], distances[p]))
            nearest[p] = min(nearest[p], distances[p])
    return labels, nearest, second


class WhatIf:
    """Costs for every point as the new medoid. For a present medoid, the cost is infinite."""

    def __init__(self, D: Floats) -> None:
        self.D = D
        self._reset(0)

    def added(self, medoids: Ints) -> Floats:
        return np.maximum(self._update(medoids, 0), 0)  # rounding can leave a sum just below 0

    def replaced(self, medoids: Ints) -> Floats:
        added, costs = self._update(medoids, len(medoids)), np.empty_like(self._lost)
        by_rows(lambda lost, out: np.maximum(added + lost, 0, out=out), self._lost, costs)
        return costs

    def _reset(self, k: int) -> None:
        n = len(self.D)
        self._counted = Assignment(np.zeros(n, dtype=np.int64), np.zeros(n), np.zeros(n))
        self._added, self._lost, self._max_sum = np.zeros(n), np.zeros((k, n)), 0.0

    def _update(self, medoids: Ints, k: int) -> Floats:
        """Bring the sums up to date, with the losses of k medoids. Return the costs of adding."""
        new = Assignment(*assign(self.D, medoids))
        # Sums that were once far larger than the cost have too much rounding error to show a tie.
        if k != len(self._lost) or self._max_sum > 1e4 * new.nearest.sum():
            self._reset(k)
        for rows in pieces(len(self.D), 2 * len(self.D)):
            _recount(self.D, rows.start, rows.stop, self._counted, new, self._added, self._lost)
        self._counted = new
        self._max_sum = max(self._max_sum, self._added.max() + self._lost.max(initial=0))
        costs = self._added.copy()
        costs[medoids] = np.inf
        return costs


@kernel
def _recount(
    D: Floats, start: int, stop: int, old: Assignment, new: Assignment, added: Floats, lost: Floats
) -> None:
    """Update added[c], the cost if c became a medoid, and lost[m, c], the rise if m then left."""
    for p in range(start, stop):
        distances, was, now = D[p], old.nearest[p], new.nearest[p]
        if was != now:
            for c in range(len(added)):
                added[c] += min(distances[c], now) - min(distances[c], was)
        same = was == now and old.second[p] == new.second[p] and old.labels[p] == new.labels[p]
        if len(lost) and not same:
            _count_loss(distances, was, old.second[p], -1.0, lost[old.labels[p]])
            _count_loss(distances, now, new.second[p], 1.0, lost[new.labels[p]])


@kernel
def _count_loss(
    distances: Floats, nearest: float, second: float, sign: float, lost: Floats
) -> None:
    if second > nearest:
        for c in range(len(lost)):
            lost[c] += sign * max(min(distances[c], second) - nearest, 0.0)
