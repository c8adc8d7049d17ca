"""The global optimum of the k-means objective, found by trying every partition."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stirling2

from ..core.checks import as_data, refuse_disguised_matrix, require_distinct_rows
from ..core.compiling import kernel
from ..core.data import Data
from ..core.numeric import TIE, Floats, Ints
from ..core.parameters import COUNT
from ..core.words import Finding, count, listed, number
from ..measures.pairwise import square

MAX_POINTS, MAX_PARTITIONS = 30, 50_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Optimum(Finding):
    """The `labels` with the lowest `sse`, out of `n_partitions`."""

    labels: Ints
    sse: float
    n_partitions: int


def optimum(X: Any, n_clusters: int) -> Optimum:
    """The partition into `n_clusters` with the lowest SSE. A tie goes to the lowest labels.

    The limit is 30 points and 50 million partitions: 26 points for k = 2, 17 for k = 3, 15 for
    k = 4, and 13 for any k.

    >>> optimum([1, 2, 5, 6, 7, 14], 2)
    The best of 31 partitions is {1, 2, 5, 6, 7} and {14}, with SSE 26.8.
    """
    COUNT.check("n_clusters", n_clusters)
    data, k = as_data(X), int(n_clusters)
    refuse_disguised_matrix(data, "SSE needs coordinates.")
    require_distinct_rows(data, k)
    n_partitions = _count_partitions(data, k)
    labels = np.zeros(len(data), dtype=np.int64)
    sse = float(np.fromiter(_search(square(data, "euclidean") ** 2, k, labels), float)[-1])
    groups = listed(data.group(np.flatnonzero(labels == c), 12) for c in range(k))
    text = f"The best of {count(n_partitions, 'partition')} is {groups}, with SSE {number(sse)}."
    return Optimum(text, labels, sse, n_partitions)


def _count_partitions(data: Data, k: int) -> int:
    advice = "Take fewer points, or use KMeans with many starts, such as n_init=100."
    if len(data) > MAX_POINTS:
        raise ValueError(f"X has {len(data):,} points, but the limit is {MAX_POINTS}. {advice}")
    if (n_partitions := int(stirling2(len(data), k, exact=True))) > MAX_PARTITIONS:
        raise ValueError(
            f"{len(data)} points have {n_partitions:,} partitions into {k} clusters, but the "
            f"limit is {MAX_PARTITIONS:,}. {advice}"
        )
    return n_partitions


@kernel
def _search(squared: Floats, k: int, best: Ints) -> Iterator[float]:
    """Branch and bound over the labels. A new cluster always takes the next unused label.

    It keeps the `best` labels so far, and yields their SSE often enough to be interrupted.
    A cluster's SSE is the sum of its squared pairwise distances, divided by its size. Row i of
    `sums` and `sizes` describes the clusters of the points before point i.
    """
    n = len(squared)
    sums, sizes = np.zeros((n + 1, k)), np.zeros((n + 1, k))
    labels, n_used = np.full(n, -1), np.zeros(n + 1, dtype=np.int64)
    lowest, i, tries = np.inf, 0, 0
    while i >= 0:
        tries += 1
        if tries % 100_000 == 0:
            yield lowest
        labels[i] = label = labels[i] + 1
        if label > min(n_used[i], k - 1):
            labels[i], i = -1, i - 1
            continue
        n_used[i + 1], sse = max(n_used[i], label + 1), 0.0
        for c in range(k):
            sums[i + 1, c], sizes[i + 1, c] = sums[i, c], sizes[i, c] + (c == label)
        for j in range(i):
            sums[i + 1, label] += squared[i, j] * (labels[j] == label)
        for c in range(n_used[i + 1]):
            sse += sums[i + 1, c] / sizes[i + 1, c]
        # More points never lower SSE, so skip a partial partition that already costs too much.
        if sse < lowest * (1 - TIE) and k - n_used[i + 1] < n - i:
            if i == n - 1:
                for j in range(n):
                    best[j] = labels[j]
                lowest = sse
            else:
                i += 1
    yield lowest
