"""The shortest edge that leaves each piece of a set of points.

Of equal edges, the one with the lowest pair of rows counts as the shortest.
"""

from typing import NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.data import Data
from ...core.numeric import TIE, Bools, Floats, Ints
from ...core.threads import in_parallel, pieces
from ...measures.columns import measure
from ...search.neighbors import kd_tree
from .edges import is_shorter

MIXED = -1
LISTED = 4  # edges from each point
MAX_COMPARED = 100_000  # with more points, a search of the k-d tree still reads fewer than this


class Boxes(NamedTuple):
    """A k-d tree, and for each box the values that let a search skip it."""

    starts: Ints
    ends: Ints
    corners: Floats
    lowest_row: Ints
    least_core: Floats
    piece: Ints  # the piece that all its points are in, or MIXED


class EdgeSearch:
    """Lists a few shortest edges from each point to other pieces. Pieces only grow, so a point
    needs a new list only when all of its old one has come to lie inside its piece.

    An edge is at least as long as the `cores` of both its ends.
    """

    def __init__(self, data: Data, cores: Floats) -> None:
        index = kd_tree(data)
        self.table, self.rows = index.table, index.rows
        self.tree = index.starts, index.ends, index.corners
        self.cores = cores[self.rows]  # from here on, arrays are in the order of `rows`
        self.ends, self.lengths = np.tile(self.rows[:, None], LISTED), np.zeros((len(data), LISTED))
        self.box_limits = self._box_minima(self.rows), self._box_minima(self.cores)

    def shortest_edge_from_each(self, piece_of: Ints) -> tuple[Ints, Floats]:
        """An edge for each piece, as a pair of rows; and the edges' lengths."""
        lists = self.rows, piece_of, self.ends, self.lengths
        pairs, lengths, used_up = _shortest_listed(*lists)
        if used_up.any():
            self._renew_lists(np.flatnonzero(used_up), piece_of[self.rows])
            pairs, lengths, _ = _shortest_listed(*lists)
        found = np.isfinite(lengths)
        return np.column_stack(np.divmod(pairs[found], len(piece_of))), lengths[found]

    def _renew_lists(self, points: Ints, piece: Ints) -> None:
        lowest, highest = self._box_minima(piece), -self._box_minima(-piece)
        boxes = Boxes(*self.tree, *self.box_limits, np.where(lowest == highest, lowest, MIXED))
        space = self.table, boxes, self.rows, self.cores, piece
        cost = min(len(piece), MAX_COMPARED) * (len(self.table) + 4)
        in_parallel(
            lambda part: _list_edges(*space, points[part], self.ends, self.lengths),
            pieces(len(points), cost),
        )

    def _box_minima(self, values: np.ndarray) -> np.ndarray:
        ranges = np.ravel(self.tree[:2], order="F")
        return np.minimum.reduceat(np.append(values, 0), ranges)[::2].copy()


@kernel
def _shortest_listed(
    rows: Ints, piece_of: Ints, ends: Ints, lengths: Floats
) -> tuple[Ints, Floats, Bools]:
    """Each piece's shortest listed edge (a × n + b) and its length; and the points that may have
    a shorter one that is not listed."""
    n = len(rows)
    pairs, shortest, used_up = np.zeros(n, np.int64), np.full(n, np.inf), np.ones(n, np.bool_)
    for p in range(n):
        a, piece = rows[p], piece_of[rows[p]]
        for i, b in enumerate(ends[p]):
            if piece_of[b] != piece:
                pair, used_up[p] = min(a, b) * n + max(a, b), False
                if is_shorter(lengths[p, i], pair, shortest[piece], pairs[piece]):
                    shortest[piece], pairs[piece] = lengths[p, i], pair
                break
    for p in range(n):
        used_up[p] &= lengths[p, -1] <= shortest[piece_of[rows[p]]] * (1 + TIE)
    return pairs, shortest, used_up


@kernel
def _list_edges(
    table: Floats,
    boxes: Boxes,
    rows: Ints,
    cores: Floats,
    piece: Ints,
    points: Ints,
    ends: Ints,
    lengths: Floats,
) -> None:
    """Fill in `ends` and `lengths` for some points, searching the nearer of two boxes first."""
    stack, gaps = np.empty(64, dtype=np.int64), np.empty(64)  # boxes, and their least lengths
    buffer, last = np.empty(boxes.ends[-1] - boxes.starts[-1] + 1), ends.shape[1] - 1
    for p in points:
        ends[p], lengths[p] = rows[p], np.inf
        stack[0], gaps[0], top = 0, 0, 0
        while top >= 0:
            box, gap, top = stack[top], gaps[top], top - 1
            might_help = is_shorter(gap, boxes.lowest_row[box], lengths[p, last], ends[p, last])
            if boxes.piece[box] == piece[p] or not might_help:
                continue
            if 2 * box + 1 < len(boxes.starts):
                for child in range(2 * box + 1, 2 * box + 3):
                    squared, top = 0.0, top + 1
                    for j in range(len(table)):
                        low, high = boxes.corners[0, child, j], boxes.corners[1, child, j]
                        squared += max(low - table[j, p], table[j, p] - high, 0.0) ** 2
                    stack[top] = child
                    gaps[top] = max(np.sqrt(squared), cores[p], boxes.least_core[child])
                a, b, lowest_row = top - 1, top, boxes.lowest_row
                if is_shorter(gaps[a], lowest_row[stack[a]], gaps[b], lowest_row[stack[b]]):
                    stack[a], stack[b], gaps[a], gaps[b] = stack[b], stack[a], gaps[b], gaps[a]
                continue
            start, size = boxes.starts[box], boxes.ends[box] - boxes.starts[box]
            limit = (lengths[p, last] * (1 + TIE)) ** 2
            measure(table, p, table, start, buffer[:size])
            for q in range(start, start + size):
                if buffer[q - start] <= limit and piece[q] != piece[p]:
                    length, i = max(np.sqrt(buffer[q - start]), cores[p], cores[q]), last
                    while i >= 0 and is_shorter(length, rows[q], lengths[p, i], ends[p, i]):
                        if i < last:
                            ends[p, i + 1], lengths[p, i + 1] = ends[p, i], lengths[p, i]
                        ends[p, i], lengths[p, i], i = rows[q], length, i - 1
                    limit = (lengths[p, last] * (1 + TIE)) ** 2
