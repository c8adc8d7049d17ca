"""DIANA's clusters and their diameters, and its rule for ties.

A cluster is a slice of `order`, with its rows ascending. Values tie if they differ by less than
TIE × the cluster's diameter.
"""

from typing import NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import TIE, Floats, Ints


class Clusters(NamedTuple):
    order: Ints
    slices: Ints  # for each point: where its cluster starts and ends in `order`
    totals: Floats  # for each point: the sum of its distances within its cluster
    farthest: Ints  # for each point: the farthest in its cluster when it was last measured, or −1
    diameters: Floats  # at the earliest row of each cluster that can be split; else −infinity
    unmeasured: Ints  # the start and end in `order` of the points that `measure` has yet to see
    heights: Floats  # for each split: the diameter of the cluster
    tied_clusters: Ints  # for each split: the earliest row of another cluster as wide, or −1
    n_splits: Ints  # one number


def unsplit(n: int) -> Clusters:
    """One cluster of n points."""
    points = np.arange(n), np.full((n, 2), [0, n]), np.empty(n), np.full(n, -1), np.full(n, -np.inf)
    splits = np.empty(n - 1), np.empty(n - 1, dtype=np.int64), np.array([0])
    return Clusters(*points, np.array([0, n]), *splits)


@kernel
def widest(D: Floats, clusters: Clusters) -> tuple[Ints, float]:
    """The rows of the cluster of largest diameter, and that diameter."""
    measure(D, clusters, np.inf)
    s, diameters = clusters.n_splits[0], clusters.diameters
    largest = _maximum(diameters)
    first, clusters.tied_clusters[s] = _first_two(diameters, largest - largest * TIE)
    clusters.heights[s] = diameters[first]
    rows = clusters.order[clusters.slices[first, 0] : clusters.slices[first, 1]]
    return rows.copy(), diameters[first]


@kernel
def measure(D: Floats, clusters: Clusters, max_work: float) -> bool:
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
    clusters.n_splits[0] += 1


@kernel
def highest(points: Ints, gains: Floats, diameter: float) -> tuple[int, float, int]:
    """The first point with the highest gain, that gain, and the next point that ties, or −1."""
    gains = gains[: len(points)]
    gain = _maximum(gains)
    first, second = _first_two(gains, gain - diameter * TIE)
    return points[first], gain, points[second] if second >= 0 else -1


@kernel
def is_positive(gain: float, diameter: float) -> bool:
    return gain > diameter * TIE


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
