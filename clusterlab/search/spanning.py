"""The minimum spanning tree. Its edges, shortest first, are the merges of single linkage."""

import numpy as np

from ..core.data import Data
from ..core.numeric import TIE, ZERO, Floats, Ints, kernel
from ..measures.columns import measure
from ..measures.pairwise import require_comparable, square
from .boruvka import boruvka

MOST_DIMENSIONS = 8  # in which a spatial index is worth having


def spanning_tree(data: Data, metric: str, cores: Floats | None = None) -> tuple[Ints, Floats]:
    """The edges as pairs of rows, and their lengths. Of equal edges, the lowest pair is first.

    With `cores`, HDBSCAN's core distances, no edge counts as shorter than those of its two ends.
    """
    cores = np.zeros(len(data)) if cores is None else cores
    if metric != "euclidean":
        edges, lengths = _prim(square(data, metric), True, cores.copy())
    else:
        require_spannable(data)
        if data.dimensions <= MOST_DIMENSIONS and len(data) > max(500, 3**data.dimensions):
            edges, squared = boruvka(data, cores**2)
        else:
            edges, squared = _prim(data.values.T.copy(), False, cores**2)
        lengths = np.sqrt(squared)
    order = np.argsort(lengths)
    edges, lengths = edges[order], np.maximum(lengths[order], 0)
    rank = np.cumsum(np.diff(lengths, prepend=0) > lengths * TIE)  # tied edges share a rank
    return edges[np.lexsort((edges[:, 1], edges[:, 0], rank))], lengths


def require_spannable(data: Data) -> None:
    if data.dimensions > MOST_DIMENSIONS:
        require_comparable(data, f"In more than {MOST_DIMENSIONS} dimensions a spanning tree")


@kernel
def _prim(table: Floats, is_matrix: bool, cores: Floats) -> tuple[Ints, Floats]:
    """Grow the tree from row 0, always by the shortest edge to a point outside it.

    `table` is a distance matrix, or holds a point in each column; then lengths are squared.
    The points still outside are kept at the front of every array.
    """
    n, tie = table.shape[1], 1 + (TIE if is_matrix else 2 * TIE)
    edges, lengths = np.empty((n - 1, 2), dtype=np.int64), np.empty(n - 1)
    rows, anchor = np.arange(n), np.zeros(n, dtype=np.int64)
    reach, fresh = np.full(n, np.inf), np.empty(n)  # from the tree; from its newest point
    p = 0
    for outside in range(n - 1, 0, -1):
        newest, core, cores[p] = rows[p], cores[p], cores[outside]
        rows[p], anchor[p], reach[p] = rows[outside], anchor[outside], reach[outside]
        if is_matrix:
            for q in range(outside):
                fresh[q] = table[newest, rows[q]]
        else:
            for j in range(len(table)):
                table[j, p], table[j, outside] = table[j, outside], table[j, p]
            measure(table, outside, table, ZERO, fresh[:outside])
        shortest = np.inf
        for q in range(outside):
            fresh[q] = max(fresh[q], cores[q], core)
            as_short = (fresh[q] <= reach[q] * tie) & (newest < anchor[q])
            anchor[q] = newest if (fresh[q] * tie < reach[q]) | as_short else anchor[q]
            reach[q] = min(reach[q], fresh[q])
            shortest = min(shortest, reach[q])
        lowest = (n, n)
        for q in range(outside):
            if reach[q] <= shortest + abs(shortest) * (tie - 1):
                pair = min(anchor[q], rows[q]), max(anchor[q], rows[q])
                if pair < lowest:
                    lowest, p = pair, q
        edges[outside - 1, 0], edges[outside - 1, 1] = lowest
        lengths[outside - 1] = reach[p]
    return edges, lengths
