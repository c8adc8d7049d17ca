"""The spanning tree of many points in few dimensions, by Borůvka's method on a k-d tree.

In each round every piece of the tree takes its shortest edge to another piece, so the number of
pieces at least halves. Lengths are squared. Rows a < b make the pair number a·n + b, so that the
lowest pair is the lowest number.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..core.data import Data
from ..core.numeric import TIE, Floats, Ints, kernel
from .neighbors import build_index

MIXED = -1
TIED = 1 + 2 * TIE


class Boxes(NamedTuple):
    """A k-d tree, and for each box what lets a search pass it by."""

    starts: Ints
    ends: Ints
    corners: Floats
    lowest_row: Ints
    least_core: Floats
    piece: Ints  # the piece that all its points are in, or MIXED


def boruvka(data: Data, cores: Floats) -> tuple[Ints, Floats]:
    """The edges and their squared lengths, given each row's squared core distance."""
    index, n = build_index(data, "euclidean", "kd_tree"), len(data)
    rows, cores = index.rows, cores[index.rows]
    stretches = np.column_stack([index.starts, index.ends]).ravel()

    def least(values: np.ndarray) -> np.ndarray:
        return np.minimum.reduceat(np.append(values, values[-1]), stretches)[::2].copy()

    fixed = index.starts, index.ends, index.corners, least(rows), least(cores)
    pieces, floors = np.arange(n), cores.copy()
    edges, lengths = [np.empty((0, 2), dtype=np.int64)], [np.empty(0)]
    while pieces.any():
        lowest = least(pieces)
        boxes = Boxes(*fixed, np.where(lowest == -least(-pieces), lowest, MIXED))
        pairs, squared = _shortest_edges(index.table, rows, cores, pieces, floors, boxes)
        found = np.column_stack(np.divmod(pairs, n))
        taken, merged = _join(pieces[index.columns[found]])
        edges.append(found[taken])
        lengths.append(squared[taken])
        pieces = merged[pieces]
    return np.concatenate(edges), np.concatenate(lengths)


def _join(ends: Ints) -> tuple[np.ndarray, Ints]:
    """Which of the pieces' edges to take, and each piece's new number.

    The edges of a new piece hold exactly one loop, usually one edge chosen from both its ends.
    """
    own = np.arange(len(ends))
    other = ends.sum(axis=1) - own
    _, merged = connected_components(coo_array((own + 1, (own, other)), shape=(len(own),) * 2))
    on_loop = other
    for _ in range(len(own).bit_length()):
        on_loop = on_loop[on_loop]
    spare = np.empty(merged.max() + 1, dtype=np.int64)
    spare[merged] = on_loop
    return own != spare[merged], merged.astype(np.int64)


@kernel
def _shortest_edges(
    table: Floats, rows: Ints, cores: Floats, pieces: Ints, floors: Floats, boxes: Boxes
) -> tuple[Ints, Floats]:
    """Each piece's shortest edge out. No point has one shorter than its entry in `floors`."""
    starts, ends, corners, lowest_row, least_core, box_piece = boxes
    n, count = len(rows), pieces.max() + 1
    pairs, lengths = np.full(count, n * n), np.full(count, np.inf)
    stack, gaps, fresh = np.empty(128, dtype=np.int64), np.empty(128), np.empty(n)
    for p in range(n):
        piece, row = pieces[p], rows[p]
        best, pair = lengths[piece], pairs[piece]
        stack[0], gaps[0], top = 0, floors[p], 1
        while top:
            top -= 1
            box = stack[top]
            if not _beats(gaps[top], _pair(row, lowest_row[box], n), best, pair):
                continue
            if 2 * box + 1 < len(starts):
                for child in range(2 * box + 1, 2 * box + 3):
                    if box_piece[child] != piece:
                        gap = 0.0
                        for j in range(len(table)):
                            x = table[j, p]
                            gap += max(corners[0, child, j] - x, x - corners[1, child, j], 0.0) ** 2
                        stack[top], gaps[top] = child, max(gap, cores[p], least_core[child])
                        top += 1
                both = box_piece[2 * box + 1] != piece and box_piece[2 * box + 2] != piece
                a, b = top - 2, top - 1
                if both and _beats(gaps[a], lowest_row[stack[a]], gaps[b], lowest_row[stack[b]]):
                    stack[a], stack[b], gaps[a], gaps[b] = stack[b], stack[a], gaps[b], gaps[a]
                continue
            start, size = starts[box], ends[box] - starts[box]
            fresh[:size] = 0
            for j in range(len(table)):
                x, others = table[j, p], table[j, start:]
                for i in range(size):
                    fresh[i] += (others[i] - x) ** 2
            for i in range(size):
                q = start + i
                if fresh[i] <= best * TIED and pieces[q] != piece:
                    length = max(fresh[i], cores[p], cores[q])
                    if _beats(length, _pair(row, rows[q], n), best, pair):
                        best, pair = length, _pair(row, rows[q], n)
        lengths[piece], pairs[piece], floors[p] = best, pair, max(floors[p], best)
    return pairs, lengths


@kernel
def _beats(length: float, pair: int, best: float, best_pair: int) -> bool:
    return length * TIED < best or (length <= best * TIED and pair < best_pair)


@kernel
def _pair(a: int, b: int, n: int) -> int:
    return min(a, b) * n + max(a, b)
