"""The closest pair of clusters, while they merge. A cluster's number is its earliest row.

Each cluster has a lower bound on its distance to any later cluster. Only a cluster with the lowest
bound is measured again, so a search usually takes O(N) time.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core.compiling import kernel
from ..core.numeric import TIE, Floats, Ints
from ..core.threads import MAX_OPERATIONS


class Clusters(NamedTuple):
    table: Floats  # the distances 0–1, 0–2, …, 1–2, …; if it is empty, the means are used
    means: Floats
    sizes: Floats
    weights: Floats  # a squared distance between means is multiplied by 2 wa wb / (wa + wb)
    tie: float  # the ratio within which distances tie
    n_left: Ints  # one number: how many clusters are left
    left: Ints  # those clusters come first, in order
    bounds: Floats  # in the order of `left`
    found: Ints  # for each merge: the closest pair, and the next pair that ties with it; or −1
    heights: Floats  # for each merge: the distance of that pair


def unmerged(
    table: Floats, means: Floats, sizes: Floats, weights: Floats, squared: bool
) -> Clusters:
    """The clusters before the first merge. The arrays are not copied, and will be changed."""
    n, tie = len(sizes), 1 + (2 * TIE if squared else TIE)
    state = np.array([n]), np.arange(n), np.zeros(n), np.full((n, 4), -1), np.empty(n)
    return Clusters(table, means, sizes, weights, tie, *state)


@kernel
def closest_pair(clusters: Clusters, max_work: float = np.inf) -> tuple[int, int, float]:
    """Two clusters a < b, and their distance. A tie goes to the lowest pair.

    After `max_work` operations it gives up, with a = −1. The next call continues the search.
    """
    count, work = clusters.n_left[0], 0
    left, bounds, m = clusters.left[:count], clusters.bounds[:count], len(clusters.left) - count
    found = clusters.found[m]
    while found[0] < 0 and work < max_work:
        limit = _minimum(bounds) * clusters.tie
        i = _first_within(bounds, limit)
        while i < count:
            later = left[i + 1 :]
            row = distances(clusters, left[i], later)
            bounds[i] = _minimum(row)
            if bounds[i] <= limit:
                j = _first_within(row, limit)
                if found[0] < 0:
                    found[0], found[1], clusters.heights[m] = left[i], later[j], row[j]
                    j += 1 + _first_within(row[j + 1 :], limit)
                if j < len(row):
                    found[2], found[3] = left[i], later[j]
                    break
            elif (work := work + count * (clusters.means.shape[1] + 8)) >= max_work:
                found[0] = -1
                break
            i += 1 + _first_within(bounds[i + 1 :], limit)
    return found[0], found[1], clusters.heights[m]


def searched_ahead(merges: Iterator[Any], clusters: Clusters) -> Iterator[Any]:
    """The `merges`. While one search could be long, it is done first, in interruptible parts."""
    d = clusters.means.shape[1]
    while (count := int(clusters.n_left[0])) > 1 and count**2 * (d + 8) > MAX_OPERATIONS:
        if closest_pair(clusters, MAX_OPERATIONS / 4)[0] >= 0:
            yield next(merges)
    yield from merges


@kernel
def merge(clusters: Clusters, a: int, b: int) -> Ints:
    """Add cluster b to cluster a, and return all the other clusters."""
    count = clusters.n_left[0]
    left, bounds = clusters.left[:count], clusters.bounds[:count]
    others, i, j = np.empty(count - 2, dtype=np.int64), _position(left, a), _position(left, b)
    _copy(left[j + 1 :], left[j:])
    _copy(bounds[j + 1 :], bounds[j:])
    _copy(left[:i], others)
    _copy(left[i + 1 : -1], others[i:])
    clusters.sizes[a] += clusters.sizes[b]
    clusters.n_left[0] -= 1
    return others


@kernel
def distances(clusters: Clusters, a: int, others: Ints) -> Floats:
    """The distances from cluster a to some others, which are in order."""
    table, means, weights = clusters.table, clusters.means, clusters.weights
    out, n = np.empty(len(others)), len(weights)
    if len(table):
        earlier = np.uint64(_position(others, a))
        for i in range(earlier):
            out[i] = table[_cell(others[i], a, n)]
        for i in range(earlier, np.uint64(len(others))):
            out[i] = table[_cell(a, others[i], n)]
    else:
        for i in range(len(others)):
            c, squared = np.uint64(others[i]), 0.0
            for j in range(means.shape[1]):
                squared += (means[a, j] - means[c, j]) ** 2
            out[i] = squared * (2 * weights[a] * weights[c] / (weights[a] + weights[c]))
    return out


@kernel
def store(clusters: Clusters, a: int, others: Ints, row: Floats) -> None:
    """Record the distances from cluster a to all the others: in the bounds, and in any table."""
    table, bounds, n = clusters.table, clusters.bounds, len(clusters.sizes)
    earlier = np.uint64(_position(others, a))
    bounds[earlier] = _minimum(row[earlier:])
    for i in range(earlier):
        bounds[i] = min(bounds[i], row[i])
    if len(table):
        for i in range(earlier):
            table[_cell(others[i], a, n)] = row[i]
        for i in range(earlier, np.uint64(len(others))):
            table[_cell(a, others[i], n)] = row[i]


@kernel
def _cell(a: int, b: int, n: int) -> Any:
    """Where the distance between a and a later b is, in the table for n points."""
    return np.uint64((a * (2 * n - a - 3) >> 1) + b - 1)  # unsigned indices are faster


@kernel
def _position(ordered: Ints, cluster: int) -> int:
    """How many of the `ordered` clusters come before this one."""
    count = 0
    for i in range(len(ordered)):
        count += ordered[i] < cluster
    return count


@kernel
def _first_within(values: Floats, limit: float) -> int:
    """The first index whose value is at most `limit`, or else len(values)."""
    first = len(values)
    for i in range(len(values)):  # with no early exit, the loop is vectorised
        first = min(first, i if values[i] <= limit else len(values))
    return first


@kernel
def _minimum(values: Floats) -> float:
    least = np.inf
    for i in range(len(values)):
        least = min(least, values[i])
    return least


@kernel
def _copy(source: Any, target: Any) -> None:
    for i in range(len(source)):
        target[i] = source[i]
