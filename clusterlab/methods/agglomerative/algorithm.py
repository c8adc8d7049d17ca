"""The merge loop. Single linkage does not use it: its merges are a minimum spanning tree's edges.

Each cluster is stored in a slot: the array position of its earliest row. Centroid and Ward linkage
use squared distances. On points they store no distances, only each cluster's mean and size.
"""

from typing import NamedTuple

import numpy as np

from ...core.data import Data
from ...core.numeric import TIE, ZERO, Floats, Ints, kernel
from ...measures.columns import measure
from ...measures.linkage import BY_MEANS, LINKAGES
from ...measures.pairwise import distance_table
from ..mst.spanning import spanning_tree

COMPLETE, AVERAGE, CENTROID, WARD = range(1, 5)  # their indices in LINKAGES
MIN_MERGES = 200  # between two compactions, which remove the empty slots


class Log(NamedTuple):
    pairs: Ints  # for each merge: one row from each of the two clusters
    heights: Floats
    tied_pairs: Ints  # the same for another pair that was equally close, or −1


class Clusters(NamedTuple):
    linkage: int
    means: Floats  # one column for each cluster; if it is empty, `table` is used instead
    table: Floats  # the condensed distance matrix: 0–1, 0–2, …, 1–2, …
    sizes: Floats
    removed: Floats  # infinity for a slot that was merged into another, else 0
    lower_bounds: Floats  # on the distance to any later slot; made exact only when needed


def merge_all(data: Data, linkage: str, metric: str) -> Log:
    n = len(data)
    if linkage == "single":
        pairs, heights = spanning_tree(data, metric)
        tied_pairs = np.full_like(pairs, -1)
        tied = np.flatnonzero(heights[1:] <= heights[:-1] * (1 + TIE))
        tied_pairs[tied] = pairs[tied + 1]
        return Log(pairs, heights, tied_pairs)
    if linkage in BY_MEANS and not data.is_matrix:
        return merge_means(data.local, np.ones(n), linkage)
    table = distance_table(data, metric)
    if linkage in BY_MEANS:
        table **= 2
    return _merge(linkage, np.empty((0, n)), table, np.ones(n))


def merge_means(means: Floats, sizes: Floats, linkage: str) -> Log:
    """As `merge_all`, for centroid or Ward linkage, starting from clusters of any sizes."""
    return _merge(linkage, means.T.copy(), np.empty(0), sizes.copy())


def _merge(linkage: str, means: Floats, table: Floats, sizes: Floats) -> Log:
    """Merge until a quarter of the slots are empty, remove those slots, and repeat."""
    n, squared = len(sizes), linkage in BY_MEANS
    clusters = Clusters(LINKAGES.index(linkage), means, table, sizes, np.zeros(n), np.zeros(n))
    rows, tie = np.arange(n), 1 + (2 * TIE if squared else TIE)
    slots, heights = np.empty((n - 1, 4), dtype=np.int64), np.empty(n - 1)
    while (n_clusters := len(rows)) > 1:
        batch = slice(n - n_clusters, n - n_clusters + max(n_clusters // 4, MIN_MERGES))
        _merge_batch(clusters, tie, slots[batch], heights[batch])
        slots[batch] = np.where(slots[batch] < 0, -1, rows[slots[batch]])
        kept = np.flatnonzero(clusters.removed == 0)
        clusters, rows = _compacted(clusters, kept), rows[kept]
    return Log(slots[:, :2].copy(), np.sqrt(heights) if squared else heights, slots[:, 2:].copy())


def _compacted(clusters: Clusters, kept: Ints) -> Clusters:
    linkage, means, table, sizes, removed, lower_bounds = clusters
    if len(table):
        _compact_table(table, kept, len(sizes))
    means = means.take(kept, axis=1)
    return Clusters(linkage, means, table, sizes[kept], removed[kept], lower_bounds[kept])


@kernel
def _compact_table(table: Floats, kept: Ints, n: int) -> None:
    """Move the distances between the `kept` slots to the front of the table."""
    front = 0
    for i in range(len(kept)):
        offset, later, out = _row_offset(kept[i], n), kept[i + 1 :], table[front:]
        for c in range(len(later)):
            out[c] = table[np.uint64(offset + later[c])]
        front += len(later)


@kernel
def _merge_batch(clusters: Clusters, tie: float, slots: Ints, heights: Floats) -> None:
    """Make a merge for each row of `slots`. Store its two slots there, and a tied pair."""
    lower_bounds, n = clusters.lower_bounds, len(clusters.lower_bounds)
    row = np.empty(n)
    for a in range(n):
        if lower_bounds[a] == 0:  # not measured yet, or it has a duplicate
            lower_bounds[a] = _measure(clusters, a, a + 1, row)
    for m in range(len(slots)):
        a = b = -1
        while a < 0:
            limit = _minimum(lower_bounds) * tie
            a, b = _first_pair(clusters, row, limit, ZERO)
        slots[m, 0], slots[m, 1], heights[m] = a, b, row[b]
        other = _first_within(row, b + 1, limit)
        slots[m, 2], slots[m, 3] = (
            (a, other) if other < n else _first_pair(clusters, row, limit, a + 1)
        )
        _merge_slots(clusters, a, b, heights[m], row)


@kernel
def _first_pair(clusters: Clusters, row: Floats, limit: float, start: int) -> tuple[int, int]:
    """The first pair of slots from `start` on that is within `limit`, or (−1, −1)."""
    lower_bounds = clusters.lower_bounds
    a = _first_within(lower_bounds, start, limit)
    while a < len(lower_bounds):
        lower_bounds[a] = _measure(clusters, a, a + 1, row)
        if lower_bounds[a] <= limit:
            return a, _first_within(row, a + 1, limit)
        a = _first_within(lower_bounds, a + 1, limit)
    return -1, -1


@kernel
def _measure(clusters: Clusters, a: int, start: int, row: Floats) -> float:
    """Fill row[start:] with the distances from slot a, and return the least."""
    linkage, means, table, sizes, removed, _ = clusters
    out, penalties, others, size = row[start:], removed[start:], sizes[start:], sizes[a]
    if len(means):
        measure(means, a, means, start, out)
    squared = out if len(means) else table[_row_offset(a, len(row)) + start :]
    least = np.inf
    if linkage == WARD and len(means):
        for c in range(len(out)):
            out[c] = out[c] * (2 * size * others[c] / (size + others[c])) + penalties[c]
            least = min(least, out[c])
    else:
        for c in range(len(out)):
            out[c] = squared[c] + penalties[c]
            least = min(least, out[c])
    return least


@kernel
def _merge_slots(clusters: Clusters, a: int, b: int, ab: float, row: Floats) -> None:
    """Merge slot b into slot a, and update the distances and their lower bounds."""
    linkage, means, table, sizes, removed, lower_bounds = clusters
    n, na, nb = len(sizes), sizes[a], sizes[b]
    sizes[a], removed[b], lower_bounds[b] = na + nb, np.inf, np.inf
    if len(means):
        for j in range(len(means)):
            means[j, a] += (means[j, b] - means[j, a]) * nb / (na + nb)
    else:
        # These cells are far apart in memory. Reading them all first lets the reads overlap.
        for c in range(b):
            row[c] = table[np.uint64(_row_offset(c, n) + b)]
        row[b] = 0
        for c in range(b + 1, n):
            row[c] = table[np.uint64(_row_offset(b, n) + c)]
        for c in range(a):
            ac = np.uint64(_row_offset(c, n) + a)
            row[c] = table[ac] = _lance_williams(linkage, table[ac], row[c], ab, na, nb, sizes[c])
        from_a, from_b, others = table[_row_offset(a, n) + a + 1 :], row[a + 1 :], sizes[a + 1 :]
        for c in range(len(from_b)):
            from_a[c] = _lance_williams(linkage, from_a[c], from_b[c], ab, na, nb, others[c])
    if linkage == CENTROID:  # only here can a merged cluster be nearer than both of its parts
        if len(means):
            _measure(clusters, a, ZERO, row)
        for c in range(a):
            lower_bounds[c] = min(lower_bounds[c], row[c]) + removed[c]
    lower_bounds[a] = _measure(clusters, a, a + 1, row)


@kernel
def _lance_williams(
    linkage: int, ac: float, bc: float, ab: float, na: float, nb: float, nc: float
) -> float:
    """The distance from a ∪ b to c, from the distances before (Lance and Williams, 1967)."""
    if linkage == COMPLETE:
        return max(ac, bc)
    if linkage == WARD:
        return ((na + nc) * ac + (nb + nc) * bc - nc * ab) / (na + nb + nc)
    average = (na * ac + nb * bc) / (na + nb)
    return average if linkage == AVERAGE else average - na * nb * ab / (na + nb) ** 2


@kernel
def _row_offset(a: int, n: int) -> int:
    """The distance from slot a to a later slot b is `table[_row_offset(a, n) + b]`."""
    return (a * (2 * n - a - 3) >> 1) - 1


@kernel
def _minimum(values: Floats) -> float:
    least = np.inf
    for i in range(len(values)):
        least = min(least, values[i])
    return least


@kernel
def _first_within(values: Floats, start: int, limit: float) -> int:
    """The first index from `start` on whose value is at most `limit`, or else len(values)."""
    for first in range(start, len(values), 256):
        block = values[first : first + 256]
        if _minimum(block) <= limit:  # this is vectorised; the search below cannot be
            for i in range(len(block)):
                if block[i] <= limit:
                    return first + i
    return len(values)
