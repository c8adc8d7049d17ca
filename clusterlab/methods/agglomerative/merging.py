"""Running the merge loop on points, on a distance matrix, or on clusters of any sizes."""

from typing import NamedTuple

import numpy as np

from ...core.data import Data
from ...core.numeric import TIE, Floats, Ints
from ...core.threads import by_rows
from ...measures.linkage import BY_MEANS, LINKAGES
from ...measures.pairwise import distance_table
from ...search.closest import searched_ahead, unmerged
from .algorithm import agglomerate, single_linkage


class Log(NamedTuple):
    pairs: Ints  # for each merge: one row from each of the two clusters
    heights: Floats
    tied_pairs: Ints  # the same for another pair that was equally close, or −1


def merge_all(data: Data, linkage: str, metric: str) -> Log:
    if linkage == "single":
        pairs, heights = single_linkage(data, metric)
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
    squared = linkage in BY_MEANS
    weights = sizes.copy() if linkage == "ward" else np.ones(len(sizes))
    clusters = unmerged(table, means, sizes, weights, squared)
    steps = agglomerate(clusters, LINKAGES.index(linkage))
    merges: Floats = np.fromiter(searched_ahead(steps, clusters), (float, 3))
    heights = np.sqrt(merges[:, 2]) if squared else merges[:, 2].copy()
    return Log(merges[:, :2].astype(np.int64), heights, clusters.found[:-1, 2:].copy())
