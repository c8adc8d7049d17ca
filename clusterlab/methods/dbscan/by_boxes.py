"""Finding neighbours in a k-d tree, skipping each box that is too far away or already claimed."""

from typing import NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.data import Data
from ...core.numeric import Floats, Ints
from ...core.threads import in_parallel, pieces
from ...measures.columns import TILE, measure
from ...measures.pairwise import square
from ...search.neighbors import Index, kd_tree, search_cost

EUCLIDEAN, MANHATTAN, MATRIX = range(3)
INDEXED = {"euclidean": EUCLIDEAN, "manhattan": MANHATTAN}


class Boxes(NamedTuple):
    """A tree, and a copy of its columns in which each leaf's unclaimed points come first."""

    tree: Index
    kind: int
    radius: float  # squared, if Euclidean, as are all distances here
    table: Floats
    rows: Ints
    unclaimed: Ints  # how many points, in each box
    found: Ints  # room for one answer


def prepare(data: Data, radius: float, metric: str, use_tree: bool) -> Boxes:
    """Without a tree, all points are in one box. Without coordinates, its table is a matrix."""
    n, kind = len(data), INDEXED.get(metric, MATRIX)
    if use_tree:
        tree = kd_tree(data)
    else:
        table = square(data, metric) if kind == MATRIX else data.values.T.copy()
        rows = np.arange(n)
        tree = Index(table, rows, rows, np.array([0]), np.array([n]), np.empty((2, 1, 0)))
    table = np.empty((0, n)) if kind == MATRIX else tree.table.copy()
    radius = radius * radius if kind == EUCLIDEAN else radius
    sizes, found = tree.ends - tree.starts, np.empty(n, dtype=np.int64)
    return Boxes(tree, kind, radius, table, tree.rows.copy(), sizes, found)


def count_neighbors(boxes: Boxes, up_to: int) -> Ints:
    (d, n), up_to = boxes.table.shape, min(int(up_to), len(boxes.rows))
    cost = search_cost(n, d, up_to) if len(boxes.unclaimed) > 1 else n * (d + 2)
    counts = in_parallel(lambda part: _count(boxes, part.start, part.stop, up_to), pieces(n, cost))
    return np.concatenate(counts)[boxes.tree.columns]


@kernel
def _count(boxes: Boxes, first: int, end: int, up_to: int) -> Ints:
    counts = np.empty(end - first, dtype=np.int64)
    for p in range(first, end):
        counts[p - first] = _search(boxes, p, up_to, np.bool_(False))  # False would compile twice
    return counts


@kernel
def unclaimed_neighbors(boxes: Boxes, row: int) -> Ints:
    count = _search(boxes, boxes.tree.columns[row], len(boxes.rows), np.bool_(True))
    if count > 1:
        boxes.found[:count].sort()
    return boxes.found[:count]


@kernel
def _search(boxes: Boxes, p: int, up_to: int, claim: np.bool_) -> int:
    """Count the unclaimed neighbours of the tree's column p, or `claim` them into `found`."""
    (points, _, _, starts, ends, corners), kind, radius, table, rows, unclaimed, found = boxes
    stack, distances = np.empty(64, dtype=np.int64), np.empty(TILE)
    stack[0], height, count = 0, 1, 0
    while height and count < up_to:
        height -= 1
        box, gap = stack[height], 0.0
        for j in range(corners.shape[2]):
            delta = max(corners[0, box, j] - points[j, p], points[j, p] - corners[1, box, j], 0.0)
            gap += delta * delta if kind == EUCLIDEAN else delta
        if gap > radius or not unclaimed[box]:
            continue
        left, right = 2 * box + 1, 2 * box + 2
        if left < len(starts):  # search p's own side first
            stack[height], stack[height + 1] = (right, left) if p < ends[left] else (left, right)
            height += 2
            continue
        end = starts[box] + unclaimed[box]
        while end > starts[box] and count < up_to:  # backwards, since a claim moves the last point
            start = max(starts[box], end - TILE)
            near = _measure(kind, radius, points, p, table, rows, start, distances[: end - start])
            if claim and near:
                for q in range(end - 1, start - 1, -1):
                    if distances[q - start] <= radius:
                        found[count] = rows[q]
                        count += 1
                        _remove(table, rows, unclaimed, box, q, starts[box] + unclaimed[box] - 1)
            else:
                count += near
            end = start
    return count


@kernel
def _measure(
    kind: int,
    radius: float,
    points: Floats,
    p: int,
    table: Floats,
    rows: Ints,
    start: int,
    out: Floats,
) -> int:
    """Measure from p to the columns from `start` on, and count those within the radius."""
    if kind == EUCLIDEAN:
        measure(points, p, table, start, out)
    else:
        for i in range(len(out)):
            out[i] = points[p, rows[start + i]] if kind == MATRIX else 0.0
        for j in range(len(table)):
            x, others = points[j, p], table[j, start:]
            for i in range(len(out)):
                out[i] += abs(others[i] - x)
    near = 0
    for i in range(len(out)):
        near += out[i] <= radius
    return near


@kernel
def _remove(table: Floats, rows: Ints, unclaimed: Ints, box: int, q: int, last: int) -> None:
    """Replace column q by its leaf's last, and count one fewer in every box that holds it."""
    rows[q] = rows[last]
    for j in range(len(table)):
        table[j, q] = table[j, last]
    while box >= 0:
        unclaimed[box] -= 1
        box = (box - 1) // 2
