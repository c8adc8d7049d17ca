"""Choosing BIRCH's threshold from the data, so that the tree is neither crude nor huge."""

import numpy as np
from scipy.spatial import KDTree

from ...core.data import Data
from ...core.numeric import Floats
from .algorithm import CFTree, Log


def first_threshold(data: Data, k: int) -> float:
    """Half the usual gap between neighbours in a sample: what it takes for two to pair up."""
    wanted = min(len(data), max(int(2 * len(data) ** 0.5), 10 * k))
    rows = np.random.default_rng(0).choice(len(data), wanted, replace=False)
    sample = np.unique(data.local[rows], axis=0)
    if len(sample) == 1:
        return 0.0
    return float(np.median(KDTree(sample).query(sample, 2)[0][:, 1])) / 2


def budget(k: int) -> int:
    """The most subclusters that a tree with an automatic threshold may hold."""
    return max(1000, 20 * k)


def raised(tree: CFTree) -> float:
    """A threshold for about half as many subclusters."""
    centers = tree.features()[0]
    gap = float(np.median(KDTree(centers).query(centers[:200], 2)[0][:, 1]))
    return max(tree.threshold * _growth(centers), gap / 4) or float(np.ptp(centers)) / len(centers)


def tuned_tree(data: Data, branching_factor: int, k: int) -> tuple[CFTree, Log]:
    """Start afresh with other thresholds, until there are between k and `budget` subclusters."""

    def attempt(threshold: float, most: float) -> tuple[CFTree, Log]:
        tree = CFTree(data.dimensions, threshold, branching_factor)
        return tree, tree.insert_points(data.local, most)

    tree, log = attempt(first_threshold(data, k), budget(k))
    while tree.n_subclusters > budget(k):
        tree, log = attempt(raised(tree), budget(k))
    factor = _growth(data.local)
    while tree.n_subclusters < k and tree.threshold > 0:
        tree, log = attempt(tree.threshold / factor, np.inf)
        factor *= factor
    return tree, log


def insert_within_budget(tree: CFTree, X: Floats, k: int) -> CFTree:
    """Go on with a stream. Whenever the tree outgrows its budget, rebuild it smaller."""
    while len(X):
        X = X[len(tree.insert_points(X, budget(k)).home) :]
        while tree.n_subclusters > budget(k):
            tree = tree.rebuilt(raised(tree))
    return tree


def _growth(X: Floats) -> float:
    """The factor on a radius that doubles a ball's volume."""
    return max(2 ** (1 / X.shape[1]), 1.05)
