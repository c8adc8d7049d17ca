"""Finding each point's nearest centre: where k-means spends its time."""

import math
from typing import NamedTuple

import numpy as np

from ..core.numeric import NOISE, TIE, ZERO, Bools, Floats, Ints, kernel
from ..core.threads import by_rows, in_parallel, pieces
from ..measures.columns import TILE, measure

RECOUNT_UP_TO = 1000  # so few points are summed again in each round, to match sums by hand
CANCELLATION = 1e4  # an SSE this much smaller than its terms has too much rounding error


class Totals(NamedTuple):
    """Each cluster's totals, which are updated without reading the points that stay in it."""

    sizes: Ints
    sums: Floats
    sse: Floats
    magnitude: Floats  # the absolute sum of the terms of an SSE, which bounds its rounding error


class NearestCenter:
    """Assigns points to centres round after round, and skips those whose label cannot change.

    Each point remembers its margin: a lower bound on how much nearer its centre is than any
    other. Until the centres' moves bring that bound to 0, it keeps its label (Hamerly, 2010).
    """

    _centers: Floats
    sizes: Ints
    sums: Floats

    def __init__(self, X: Floats) -> None:
        self.X = X
        self.labels, self._margins = np.full(len(X), NOISE), np.zeros(len(X))
        self._parts: list[tuple[slice, Totals]] = []

    def __call__(self, centers: Floats) -> int:
        """Update `labels`, each cluster's `sums` and `sizes`, and `sse`. Return how many moved."""
        if not self._parts:
            self._begin(centers)
        self._previous, self._centers = self._centers, centers
        self._columns = centers.T.copy()
        self._margin_losses = _margin_losses(centers, self._previous)
        changed = sum(in_parallel(self._assign, self._parts))
        sizes, sums, sse, _ = zip(*(totals for _, totals in self._parts))
        self.sizes, self.sums = sum(sizes, ZERO), sum(sums, ZERO)  # new arrays: steps keep them
        self.sse = math.fsum(sum(sse, ZERO).tolist())
        return changed

    def _begin(self, centers: Floats) -> None:
        """Cut the rows into pieces, each with totals of its own, for threads to work on."""
        for rows in _pieces(self.X, k := len(centers)):
            zeros = np.zeros(k, dtype=np.int64), np.zeros(centers.shape), np.zeros(k), np.zeros(k)
            self._parts.append((rows, Totals(*zeros)))
        self._centers, self._counted = centers, self.labels.copy()

    def _assign(self, part: tuple[slice, Totals]) -> int:
        rows, totals = part
        X, labels, centers = self.X[rows], self.labels[rows], self._centers
        changed = _relabel(X, labels, self._margins[rows], self._columns, self._margin_losses)
        _update_totals(totals, X, labels, self._counted[rows], centers, self._previous)
        return changed

    def give(self, row: int, cluster: int) -> None:
        """Put one point in a cluster, whichever centre is nearest."""
        self.labels[row], self._margins[row] = cluster, 0
        self._recount()

    def movable(self) -> Bools:
        """The points that could leave without emptying their cluster."""
        return self.sizes[self.labels] > 1

    def errors(self) -> Floats:
        """Each point's squared distance from its centre."""
        return squared_errors(self.X, self._centers, self.labels)

    def movable_errors(self) -> Floats:
        """The `errors`, with −1 for each point that is not `movable`."""
        return np.where(self.movable(), self.errors(), -1)

    def _recount(self) -> None:
        k = len(self.sizes)
        self.sizes = np.bincount(self.labels, minlength=k)
        self.sums = np.column_stack([np.bincount(self.labels, x, k) for x in self.X.T])

    def means(self) -> Floats:
        return self.sums / self.sizes[:, None]

    def mean_variance(self) -> float:
        """The variance of a column of X, on average. It needs the `sums` of an assignment."""
        mean = self.sums.sum(axis=0) / len(self.X)
        squares = sum(by_rows(lambda part: np.einsum("ij,ij->", part, part), self.X))
        return float(squares / self.X.size - mean @ mean / len(mean))


def assigned(X: Floats, centers: Floats) -> NearestCenter:
    """One assignment of X to the centres, with its `labels`, `sizes`, `sums` and `sse`."""
    assign = NearestCenter(X)
    assign(centers)
    return assign


def nearest_center(X: Floats, centers: Floats) -> Ints:
    """The nearest centre of each point. A tie goes to the lowest number."""
    labels, margins = np.zeros(len(X), dtype=np.int64), np.zeros(len(X))
    columns, losses = centers.T.copy(), np.zeros(len(centers))
    in_parallel(
        lambda rows: _relabel(X[rows], labels[rows], margins[rows], columns, losses),
        _pieces(X, len(centers)),
    )
    return labels


def squared_errors(X: Floats, centers: Floats, labels: Ints) -> Floats:
    """Each point's squared distance from the centre of its cluster."""
    parts = by_rows(lambda part, own: np.sum((part - centers[own]) ** 2, axis=1), X, labels)
    return np.concatenate(parts)


def _pieces(X: Floats, k: int) -> list[slice]:
    """The rows for each thread that measures X against k centres. Margins save half the work."""
    return pieces(len(X), (X.shape[1] + 2) * (k + 2) // 2)


def _update_totals(
    totals: Totals, X: Floats, labels: Ints, counted: Ints, centers: Floats, previous: Floats
) -> None:
    """Update for the centres' move, then for the points whose label differs from `counted`."""
    if len(X) > RECOUNT_UP_TO:
        sizes, sums, sse, magnitude = totals
        moves, n = centers - previous, sizes[:, None]
        sse += np.vecdot(moves, n * (centers + previous) - 2 * sums)
        magnitude += np.vecdot(abs(moves), n * abs(moves) + abs(sums))
        _transfer(*totals, X, labels, counted, centers)
        if (magnitude <= CANCELLATION * sse).all():
            return
    for total in totals:
        total.fill(0)
    counted.fill(NOISE)
    _transfer(*totals, X, labels, counted, centers)


@kernel
def _transfer(
    sizes: Ints,
    sums: Floats,
    sse: Floats,
    magnitude: Floats,
    X: Floats,
    labels: Ints,
    counted: Ints,
    centers: Floats,
) -> None:
    """Add each point whose label changed to its new cluster, and take it from its old one."""
    for i in range(len(X)):
        if labels[i] == counted[i]:
            continue
        for c, sign in (labels[i], 1), (counted[i], -1):
            if c != NOISE:
                squared = 0.0
                for j in range(X.shape[1]):
                    sums[c, j] += sign * X[i, j]
                    squared += (X[i, j] - centers[c, j]) ** 2
                sizes[c] += sign
                sse[c] += sign * squared
                magnitude[c] += squared
        counted[i] = labels[i]


@kernel
def _margin_losses(centers: Floats, previous: Floats) -> Floats:
    """The most that a margin can fall in each cluster: its centre's move + the longest other."""
    moves, longest, second_longest = np.empty(len(centers)), 0.0, 0.0
    for c in range(len(centers)):
        squared = 0.0
        for j in range(centers.shape[1]):
            squared += (centers[c, j] - previous[c, j]) ** 2
        moves[c] = move = np.sqrt(squared) * (1 + 4 * TIE)
        longest, second_longest = max(longest, move), max(second_longest, min(longest, move))
    for c in range(len(centers)):
        moves[c] += second_longest if moves[c] == longest else longest
    return moves


@kernel
def _relabel(X: Floats, labels: Ints, margins: Floats, centers: Floats, losses: Floats) -> int:
    """Measure, a tile at a time, the points whose margin is 0 or less. Return how many moved."""
    to_measure, count = np.empty(len(X), dtype=np.uint64), 0
    for i in range(len(X)):
        margins[i] = margin = margins[i] - losses[labels[i]]
        to_measure[np.uint64(count)] = i
        count += margin <= 0
    # Rows whose length is a power of two would cause cache conflicts.
    changed, tile = 0, np.empty((X.shape[1], TILE + 8))
    for start in range(0, count, TILE):
        rows = to_measure[start : min(start + TILE, count)]
        for p, row in enumerate(rows):
            for j in range(X.shape[1]):
                tile[j, p] = X[row, j]
        nearest, gaps = _two_nearest(tile, len(rows), centers)
        for p, row in enumerate(rows):
            changed += int(nearest[p]) != labels[row]
            labels[row], margins[row] = int(nearest[p]), gaps[p]
    return changed


@kernel
def _two_nearest(tile: Floats, n: int, centers: Floats) -> tuple[Floats, Floats]:
    """For a tile's first n points: the nearest centre (a column), and the gap to the next.

    `since` counts the centres tried after the nearest one. Storing the nearest centre's number
    would need a conditional write, which makes the loop slower.
    """
    since, best, second, squared = np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    for p in range(n):
        since[p], best[p], second[p] = -1, np.inf, np.inf
    for c in range(centers.shape[1]):
        measure(centers, c, tile, ZERO, squared)
        for p in range(n):
            new, least = squared[p], best[p]
            since[p] = 0 if new < least * (1 - 2 * TIE) else since[p] + 1
            best[p], second[p] = min(least, new), min(second[p], max(least, new))
    nearest, gaps = since, second
    for p in range(n):
        nearest[p] = centers.shape[1] - 1 - since[p]
        gaps[p] = np.sqrt(second[p]) * (1 - 4 * TIE) - np.sqrt(best[p])
    return nearest, gaps
