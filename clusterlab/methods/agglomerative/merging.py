"""Running the merge loop on points, on a distance matrix, or on clusters of any sizes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.data import Data
from ...core.numeric import TIE, Floats, Ints
from ...core.threads import MAX_OPERATIONS, by_rows
from ...measures.linkage import BY_MEANS
from ...measures.pairwise import distance_table
from ..mst.spanning import spanning_tree
from .algorithm import AVERAGE, CENTROID, COMPLETE, WARD, agglomerate, from_means
from .closest import Clusters, closest_pair, unmerged

NUMBERS = {"complete": COMPLETE, "average": AVERAGE, "centroid": CENTROID, "ward": WARD}

MERGE: Any = np.dtype((float, 3))  # two clusters, and their distance


class Log(NamedTuple):
    pairs: Ints  # for each merge: one row from each of the two clusters
    heights: Floats
    tied_pairs: Ints  # the same for another pair that was equally close, or −1


def merge_all(data: Data, linkage: str, metric: str) -> Log:
    if linkage == "single":
        pairs, heights = spanning_tree(data, metric)
        tied_pairs = np.full_like(pairs, -1)
        tied = np.flatnonzero(heights[1:] <= heights[:-1] * (1 + TIE))
        tied_pairs[tied] = pairs[tied + 1]
        return Log(pairs, heights, tied_pairs)
    if linkage in BY_MEANS and not data.is_matrix:
        return merge_means(data.local, np.ones(len(data)), linkage)
    table = distance_table(data, metric)
    if linkage in BY_MEANS:
        by_rows(lambda part: np.square(part, out=part), table)
    return _merge(linkage, table, np.empty((0, 0)), np.ones(len(data)))


def merge_means(means: Floats, sizes: Floats, linkage: str) -> Log:
    """As `merge_all`, for centroid or Ward linkage, starting from clusters of any sizes."""
    return _merge(linkage, np.empty(0), means.copy(), sizes.astype(float))


def _merge(linkage: str, table: Floats, means: Floats, sizes: Floats) -> Log:
    tie = 1 + (2 * TIE if linkage in BY_MEANS else TIE)  # their distances are squared
    clusters = unmerged(NUMBERS[linkage], table, means, sizes, tie)
    merges: Floats = np.fromiter(_searched_ahead(clusters), MERGE)
    return Log(merges[:, :2].astype(np.int64), merges[:, 2].copy(), clusters.found[:-1, 2:].copy())


def _searched_ahead(clusters: Clusters) -> Iterator[tuple[int, int, float]]:
    """The merges. While one search could be long, it is done first, in interruptible parts."""
    merges, d = agglomerate(clusters), clusters.mean.shape[1]
    while (count := int(clusters.n_left[0])) > 1 and count**2 * (d + 8) > MAX_OPERATIONS:
        if _finds_pair(clusters, MAX_OPERATIONS / 4):
            yield next(merges)
    yield from merges


@kernel
def _finds_pair(clusters: Clusters, max_work: float) -> bool:
    return closest_pair(clusters, from_means, max_work)[0] >= 0
