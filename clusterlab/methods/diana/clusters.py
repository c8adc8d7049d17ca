"""DIANA's clusters and their diameters, and its rule for ties.

A cluster is a slice of `order`, with its rows ascending. Values tie if they differ by less than
TIE × the cluster's diameter.
"""

from typing import NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import TIE, Floats, Ints
from ...core.threads import MAX_OPERATIONS

MAX_DISTANCES = MAX_OPERATIONS / 8  # to read in one call, which an interrupt has to wait for


class Clusters(NamedTuple):
    order: Ints
    slices: Ints  # for each point: where its cluster starts and ends in `order`
    total_distances: Floats  # for each point: the sum of its distances within its cluster
    farthest: Ints  # for each point: the farthest in its cluster when it was last measured, or −1
    diameters: Floats  # at the earliest row of each cluster that can be split; else −infinity
    unmeasured: Ints  # the start and end in `order` of the points that `measure` has yet to see
    heights: Floats  # for each split: the diameter of the cluster
    tied_clusters: Ints  # for each split: the earliest row of another cluster as wide, or −1
    pairs: Ints  # for each split: the earliest row of each side
    n_splits: Ints  # one number
    tied_point: Ints  # one number: the next point that tied in `highest`, or −1


def unsplit(n: int) -> Clusters:
    """One cluster of n points."""
    points = np.arange(n), np.full((n, 2), [0, n]), np.empty(n), np.full(n, -1), np.full(n, -np.inf)
    splits = np.empty(n - 1), np.full(n - 1, -1), np.full((n - 1, 2), -1)
    return Clusters(*points, np.array([0, n]), *splits, np.array([0]), np.array([-1]))


@kernel
def widest(D: Floats, clusters: Clusters) -> Ints:
    """The rows of the cluster of largest diameter."""
    _measure(D, clusters, np.inf)
    s, diameters = clusters.n_splits[0], clusters.diameters
    largest = _maximum(diameters)
    first, clusters.tied_clusters[s] = _first_two(diameters, largest - largest * TIE)
    clusters.heights[s] = diameters[first]
    return clusters.order[clusters.slices[first, 0] : clusters.slices[first, 1]].copy()


def measure_ahead(D: Floats, clusters: Clusters) -> None:
    """If the next `widest` could take long, do its measuring now, in interruptible parts."""
    while D.size > MAX_DISTANCES and not _measure(D, clusters, MAX_DISTANCES):
        pass


@kernel
def _measure(D: Floats, clusters: Clusters, max_work: float) -> bool:
    """Bring the totals and diameters up to date, or return False after `max_work` distances.

    A point is measured again only if it has moved, or its farthest point has. So splitting off a
    few points is fast, and no total loses precision by cancellation.
    """
    order, slices, totals, farthest, diameters, unmeasured = clusters[:6]
    while unmeasured[0] < unmeasured[1] and max_work > 0:
        p = order[unmeasured[0]]
        start, end, row = slices[p, 0], slices[p, 1], D[p]
        if farthest[p] < 0 or slices[farthest[p], 0] != start:
            total, greatest, far = 0.0, 0.0, p
            for q in order[start:end]:
                total += row[q]
                if row[q] >= greatest:
                    greatest, far = row[q], q
            totals[p], farthest[p] = total, far
            max_work -= end - start
        if end - start > 1:
            diameters[order[start]] = max(diameters[order[start]], row[farthest[p]])
        unmeasured[0] += 1
    return unmeasured[0] == unmeasured[1]


@kernel
def split(clusters: Clusters, rest: Ints) -> None:
    """Split a cluster into the `rest` and its other points."""
    order, slices, _, farthest, diameters, unmeasured = clusters[:6]
    start, end = slices[rest[0], 0], slices[rest[0], 1]
    middle, kept, moved = start + len(rest), 0, 0
    diameters[order[start]], unmeasured[0], unmeasured[1] = -np.inf, start, end
    for p in order[start:end].copy():
        if kept < len(rest) and p == rest[kept]:
            order[start + kept], slices[p, 1] = p, middle
            kept += 1
        else:
            order[middle + moved], slices[p, 0], farthest[p] = p, middle, -1
            moved += 1
    pair = clusters.pairs[clusters.n_splits[0]]
    pair[0], pair[1] = order[start], order[middle]
    clusters.n_splits[0] += 1


@kernel
def highest(clusters: Clusters, points: Ints, values: Floats) -> tuple[int, float]:
    """The first point with the highest value, and that value: exactly 0 if it ties with 0."""
    value, tolerance = _maximum(values), clusters.heights[clusters.n_splits[0]] * TIE
    first, second = _first_two(values, value - tolerance)
    clusters.tied_point[0] = points[second] if second >= 0 else -1
    return points[first], value if abs(value) > tolerance else 0.0


@kernel
def without(points: Ints, p: int) -> Ints:
    """Remove p from some ascending points, in place."""
    for i in range(len(points) - 1):
        this, following = points[i], points[i + 1]
        points[i] = this if this < p else following
    return points[:-1]


@kernel
def _maximum(values: Floats) -> float:
    largest = -np.inf
    for i in range(len(values)):
        largest = max(largest, values[i])
    return largest


@kernel
def _first_two(values: Floats, threshold: float) -> tuple[int, int]:
    """The first index whose value reaches the threshold, and the next such index or −1."""
    first = second = n = len(values)
    for i in range(n):  # with no early exit, these loops are vectorised
        first = min(first, i if values[i] >= threshold else n)
    for i in range(n):
        second = min(second, i if (values[i] >= threshold) & (i > first) else n)
    return first, second if second < n else -1
