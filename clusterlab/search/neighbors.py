"""The points, arranged for finding neighbours.

The index is a k-d tree: boxes within boxes, numbered so that box b holds 2b + 1 and 2b + 2.
A plain scan is the same with a single box.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import KDTree

from ..core.data import Data
from ..core.numeric import Floats, Ints
from ..measures.pairwise import require_comparable, square

Rough = NDArray[np.float32]

EUCLIDEAN, MANHATTAN, MATRIX = range(3)
INDEXED = {"euclidean": EUCLIDEAN, "manhattan": MANHATTAN}
MANY_DIMENSIONS = 12  # from here on boxes rule out little, and a scan is quicker


class Index(NamedTuple):
    kind: int
    table: Floats  # a point in each column, sorted by box; or the distance matrix
    rows: Ints  # which row each column is
    columns: Ints  # and the reverse
    starts: Ints  # each box's stretch of columns
    ends: Ints
    corners: Floats  # each box's lowest corner, and its highest
    lifted: Rough = np.empty((0, 0), dtype=np.float32)  # see _lift
    unit: float = 1.0


def build_index(data: Data, metric: str, algorithm: str) -> Index:
    many = metric == "euclidean" and data.dimensions >= MANY_DIMENSIONS
    if algorithm == "kd_tree" or (algorithm == "auto" and metric in INDEXED and not many):
        return _tree(data, INDEXED[metric])
    if metric in INDEXED:
        require_comparable(data, "With no spatial index, DBSCAN")
    table = data.values.T.copy() if metric in INDEXED else square(data, metric)
    rows, one_box = (
        np.arange(len(data)),
        (np.array([0]), np.array([len(data)]), np.empty((2, 1, 0))),
    )
    scan = Index(INDEXED.get(metric, MATRIX), table, rows, rows, *one_box)
    return scan._replace(lifted=_lift(data), unit=data.extent) if many else scan


def _tree(data: Data, kind: int) -> Index:
    _, rows, boxes, corners = KDTree(data.values, 16 * min(data.dimensions, 8)).get_arrays()
    rows, starts, ends = (
        np.array(a, np.int64) for a in (rows, boxes["idx_start"], boxes["idx_end"])
    )
    table = data.values[rows].T.copy()
    return Index(kind, table, rows, np.argsort(rows), starts, ends, np.array(corners))


def _lift(data: Data) -> Rough:
    """Each point as (x, |x|², 1). Times (−2y, 1, |y|²) that is the squared distance to y.

    So one matrix product estimates many distances at once. |x|² is shrunk by more than rounding
    can add, so that an estimate is never too high and no neighbour is missed.
    """
    X = data.local / data.extent
    squares = np.einsum("ij,ij->i", X, X) * (1 - 4e-7 * (data.dimensions + 4)) - 1e-30
    return np.column_stack([X, squares, np.ones(len(X))]).astype(np.float32)
