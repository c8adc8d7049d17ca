"""Finding neighbours: a k-d tree for kernels to search, and each point's k-distance."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ..core.compiling import kernel
from ..core.data import Data
from ..core.numeric import TIE, Floats, Ints
from ..core.threads import in_parallel, interruptible, pieces
from ..measures.columns import measure
from ..measures.pairwise import MAX_PAIRWISE, between

MINKOWSKI_P = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
MAX_DIMENSIONS = 8  # up to this many, a k-d tree finds the nearest points faster than a scan


class Index(NamedTuple):
    """A k-d tree, in which box b holds the boxes 2b + 1 and 2b + 2."""

    table: Floats  # a point in each column, sorted by box
    rows: Ints  # for each column of `table`: its row in the data
    columns: Ints  # for each row of the data: its column in `table`
    starts: Ints  # each box's range of columns
    ends: Ints
    corners: Floats  # 2 × boxes × dimensions: each box's lowest corner, and its highest


def kd_tree(data: Data) -> Index:
    return data.remember("k-d tree", lambda: _kd_tree(data.values))


def _kd_tree(X: Floats) -> Index:
    """Halve every box at the median of its widest dimension, until the boxes are small."""
    n, leaf_size = len(X), 32 * min(X.shape[1], 8)
    table, rows = X.T.copy(), np.arange(n)
    starts, ends, corners = [], [], []
    bounds = np.array([0, n])  # between the boxes of one level
    while True:
        low, high = (f.reduceat(table, bounds[:-1], axis=1).T for f in (np.minimum, np.maximum))
        starts.append(bounds[:-1])
        ends.append(bounds[1:])
        corners.append([low, high])
        if np.diff(bounds).max() <= leaf_size:
            boxes = np.hstack(starts), np.hstack(ends), np.hstack(corners).copy()
            return Index(table, rows, np.argsort(rows), *boxes)
        order = np.empty(n, dtype=np.int64)
        for widest, (start, end) in zip((high - low).argmax(axis=1), pairwise(bounds.tolist())):
            order[start:end] = start + table[widest, start:end].argpartition((end - start) // 2)
        table, rows = table.take(order, axis=1), rows[order]
        bounds = np.union1d(bounds, bounds[:-1] + np.diff(bounds) // 2)


def search_cost(n: int, d: int, k: int) -> int:
    """A generous estimate of the operations that a k-d tree needs to find a point's k nearest."""
    return 4 * d * min(n, 50 * (k + 5) * 2**d)


def distances_from(data: Data, row: int, metric: str) -> Floats:
    return between(data, np.array([row]), slice(None), metric)[0]


def neighborhood(data: Data, row: int, radius: float, metric: str) -> Ints:
    """The rows within `radius` of a row, itself included."""
    return np.flatnonzero(distances_from(data, row, metric) <= radius * (1 + TIE))


def k_distances(data: Data, k: int, metric: str, rows: Ints | None = None) -> Floats:
    """For each point, or some `rows`: the least radius that holds k points, counting itself.

    It is the least ε at which DBSCAN calls the point core, and HDBSCAN's core distance.

    >>> k_distances(Data(np.array([[0.0], [1.0], [2.0], [9.0]])), 3, "euclidean").tolist()
    [2.0, 1.0, 2.0, 8.0]
    """
    if rows is None and metric in MINKOWSKI_P:
        scan_is_faster = data.dimensions > MAX_DIMENSIONS and len(data) <= MAX_PAIRWISE
        if metric == "euclidean" and scan_is_faster:
            return _k_distances_by_scan(data, k)
        return _k_distances_by_tree(data, k, MINKOWSKI_P[metric])
    rows = np.arange(len(data)) if rows is None else rows
    found, block_size = np.empty(len(rows)), 2_500_000 // (len(data) * max(data.dimensions, 10)) + 1
    for start in range(0, len(rows), block_size):
        block = slice(start, start + block_size)
        distances = np.nan_to_num(between(data, rows[block], slice(None), metric), copy=False)
        found[block] = np.partition(distances, k - 1)[:, k - 1]
    return found


def _k_distances_by_tree(data: Data, k: int, p: float) -> Floats:
    index = kd_tree(data)
    X = data.values[index.rows]  # in this order, one query reads the same memory as the last
    tree = interruptible(lambda: KDTree(X, leafsize=32), 500 * X.size)
    # SciPy's tree would compare every two copies of a row, so query consecutive copies only once.
    is_new = np.append(True, (X[1:] != X[:-1]).any(axis=1))
    queries = X[is_new]
    parts = pieces(len(queries), search_cost(len(X), data.dimensions, k))
    found = in_parallel(lambda part: tree.query(queries[part], [k], p=p)[0], parts)
    return np.vstack(found)[np.cumsum(is_new) - 1, 0][index.columns]


def _k_distances_by_scan(data: Data, k: int) -> Floats:
    columns, parts = data.values.T.copy(), pieces(len(data), len(data) * (data.dimensions + k))
    return np.hstack(in_parallel(lambda part: _scan(columns, part.start, part.stop, k), parts))


@kernel
def _scan(columns: Floats, first: int, end: int, k: int) -> Floats:
    """Keep the k least squared distances of some points, comparing them with 512 at a time."""
    n = columns.shape[1]
    found, distances, least = (
        np.empty(end - first),
        np.empty(512),
        np.full((end - first, k), np.inf),
    )
    for start in range(0, n, len(distances)):
        block = distances[: n - start]
        for i in range(end - first):
            measure(columns, first + i, columns, start, block)
            found[i] = np.sqrt(_keep_least(least[i], block))
    return found


@kernel
def _keep_least(least: Floats, values: Floats) -> float:
    """Insert the values into the sorted array `least`, and return its last."""
    for value in values:
        place = len(least) - 1
        if value < least[place]:
            while place and least[place - 1] > value:
                least[place], place = least[place - 1], place - 1
            least[place] = value
    return least[-1]
