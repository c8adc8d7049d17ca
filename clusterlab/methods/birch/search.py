"""Which entry or centre is nearest, and which two are farthest apart. A tie goes to the first."""

from functools import partial

import numpy as np
from scipy.spatial import KDTree

from ...core.compiling import kernel
from ...core.numeric import TIE, Floats, Ints, is_lower
from ...core.threads import in_parallel, interruptible, pieces
from ...search.nearest import nearest_center
from .nodes import CF, NONE, Tree

MANY_CENTERS = 1024  # with more, a spatial index is quicker in few dimensions
NEARER = 1 - 2 * TIE  # a squared distance is nearer if it is below this fraction of the other


@kernel
def squared_distance(a: Floats, b: Floats) -> float:
    total = 0.0
    for j in range(len(a)):
        total += (a[j] - b[j]) ** 2
    return total


@kernel
def distance(tree: Tree, a: int, b: int) -> float:
    """Between the centres of two entries."""
    return np.sqrt(squared_distance(tree.centers[a], tree.centers[b]))


@kernel
def nearest_entry(tree: Tree, node: int, point: CF) -> int:
    """The tree counts the ties, for the narration."""
    entries, centers, position = tree.entries, tree.centers, point[1]
    child, best, least, tied = entries[node].first_child, NONE, np.inf, False
    while child != NONE:
        squared = 0.0
        for j in range(len(position)):
            squared += (centers[child, j] - position[j]) ** 2
        if squared * NEARER <= least:
            tied = squared >= least * NEARER
            if not tied:
                best, least = child, squared
        child = entries[child].next_sibling
    tree.state[0].n_ties += tied
    return best


@kernel
def farthest_pair(tree: Tree, entries: list[int]) -> tuple[int, int]:
    pair, widest = (entries[0], entries[1]), 0.0
    for a in entries:
        for b in entries:
            if a < b and is_lower(widest, distance(tree, a, b)):
                pair, widest = (a, b), distance(tree, a, b)
    return pair


def nearest(X: Floats, centers: Floats) -> Ints:
    """Each point's nearest centre, even among very many."""
    if len(centers) <= MANY_CENTERS or X.shape[1] > 8:
        return nearest_center(X, centers)
    distances, two = two_nearest(X, centers)
    labels, tied = two[:, 0].copy(), distances[:, 1] <= distances[:, 0] * (1 + TIE)
    if tied.any():
        labels[tied] = nearest_center(X[tied], centers)
    return labels


def two_nearest(X: Floats, centers: Floats) -> tuple[Floats, Ints]:
    """The distances to each point's two nearest centres, and their numbers."""
    index = interruptible(partial(KDTree, centers), 500 * centers.size)
    compared = min(len(centers), 50 * 2 ** X.shape[1])  # an index saves less with each column
    parts = pieces(len(X), 4 * compared * (X.shape[1] + 4))
    distances, numbers = zip(*in_parallel(lambda rows: index.query(X[rows], 2), parts))
    return np.concatenate(distances), np.concatenate(numbers)
