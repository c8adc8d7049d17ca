"""After the one pass: cluster the subclusters, and find the centre nearest to each point."""

import numpy as np
from scipy.spatial import KDTree

from ...core.numeric import TIE, Floats, Ints
from ...core.tree import Tree
from ...search.nearest import nearest_center
from ..agglomerative.algorithm import merge_means

MANY = 1024  # centres, from which a spatial index is quicker in few dimensions


def ward(centers: Floats, sizes: Floats) -> tuple[Tree, Ints]:
    """Ward's tree of some weighted centres, and which of its merges tied."""
    pairs, heights, rivals = merge_means(centers, sizes, "ward")
    return Tree(pairs, heights), np.flatnonzero(rivals[:, 0] >= 0)


def centroids(centers: Floats, sizes: Floats, labels: Ints) -> Floats:
    """The mean of each cluster's points, from its subclusters alone: Σ LS / Σ N."""
    sums = np.column_stack([np.bincount(labels, sizes * column) for column in centers.T])
    return sums / np.bincount(labels, sizes)[:, None]


def nearest_subcluster(X: Floats, centers: Floats) -> Ints:
    """The nearest of very many centres. A tie goes to the lowest number."""
    if len(centers) <= MANY or X.shape[1] > 8:
        return nearest_center(X, centers)
    distances, two = KDTree(centers).query(X, 2)
    nearest, tied = two[:, 0].copy(), distances[:, 1] <= distances[:, 0] * (1 + TIE)
    if tied.any():
        nearest[tied] = nearest_center(X[tied], centers)
    return nearest
