"""Finding neighbours in a k-d tree, skipping each box that is too far away or already claimed."""

from typing import NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.data import Data
from ...core.numeric import ZERO, Floats, Ints
from ...core.threads import in_parallel, pieces
from ...measures.columns import measure
from ...measures.pairwise import square
from ...search.neighbors import kd_tree, search_cost

EUCLIDEAN, MANHATTAN, MATRIX = range(3)
INDEXED = {"euclidean": EUCLIDEAN, "manhattan": MANHATTAN}
START, END, UNCLAIMED = range(3)
BLOCK = 96  # points that are measured at a time; a larger buffer is slower to allocate


class Boxes(NamedTuple):
    """A k-d tree, in each leaf of which the unclaimed points come first."""

    kind: int
    radius: float  # squared, if Euclidean, as are all distances here
    points: Floats  # a point in each column; or the distance matrix
    table: Floats  # the same columns, sorted by box
    rows: Ints  # for each column of `table`: its row in the data
    spans: Ints  # for each box: the START and END of its columns, and how many are UNCLAIMED
    corners: Floats
    found: Ints  # room for one answer


def prepare(data: Data, radius: float, metric: str, use_tree: bool) -> Boxes:
    """Without a tree, all points are in one box."""
    n, kind = len(data), INDEXED.get(metric, MATRIX)
    points = square(data, metric) if kind == MATRIX else data.values.T.copy()
    if use_tree:
        table, rows, _, starts, ends, corners = kd_tree(data)
    else:
        table, rows = points[:0] if kind == MATRIX else points, np.arange(n)
        starts, ends, corners = np.array([0]), np.array([n]), np.empty((2, 1, 0))
    spans, found = np.column_stack([starts, ends, ends - starts]), np.empty_like(rows)
    radius = radius * radius if kind == EUCLIDEAN else radius
    return Boxes(kind, radius, points, table.copy(), rows.copy(), spans, corners, found)


def count_neighbors(boxes: Boxes, up_to: int) -> Ints:
    (d, n), up_to = boxes.table.shape, min(int(up_to), len(boxes.rows))
    cost = search_cost(n, d, up_to) if len(boxes.spans) > 1 else n * (d + 2)
    counts = np.empty(n, dtype=np.int64)
    in_parallel(lambda part: _count(boxes, part.start, part.stop, up_to, counts), pieces(n, cost))
    return counts


@kernel
def _count(boxes: Boxes, first: int, end: int, up_to: int, counts: Ints) -> None:
    for column in range(first, end):
        p = boxes.rows[column]
        counts[p] = _search(boxes, p, column, up_to, np.bool_(False))  # False would compile twice


def unclaimed_neighbors(search: Boxes, p: int) -> Ints:
    return search.found[: _search(search, p, ZERO, len(search.rows), np.bool_(True))]


@kernel
def _search(boxes: Boxes, p: int, own: int, up_to: int, claim: np.bool_) -> int:
    """Count p's unclaimed neighbours, or `claim` them into `found`. Begin at the column `own`."""
    kind, radius, points, table, rows, spans, corners, found = boxes
    stack, distances = np.empty(64, dtype=np.int64), np.empty(BLOCK)
    stack[0], height, count = 0, 1, 0
    while height and count < up_to:
        height -= 1
        box, gap = stack[height], 0.0
        for j in range(corners.shape[2]):
            delta = max(corners[0, box, j] - points[j, p], points[j, p] - corners[1, box, j], 0.0)
            gap += delta * delta if kind == EUCLIDEAN else delta
        if gap > radius or not spans[box, UNCLAIMED]:
            continue
        left, right = 2 * box + 1, 2 * box + 2
        if left < len(spans):
            order = (right, left) if own < spans[left, END] else (left, right)
            stack[height], stack[height + 1] = order
            height += 2
            continue
        end = spans[box, START] + spans[box, UNCLAIMED]
        while end > spans[box, START] and count < up_to:  # backwards: a claim moves the last point
            start = max(spans[box, START], end - BLOCK)
            near = _measure(kind, radius, points, p, table, rows, start, distances[: end - start])
            if claim and near:
                for q in range(end - 1, start - 1, -1):
                    if distances[q - start] <= radius:
                        found[count] = rows[q]
                        count += 1
                        _remove(table, rows, spans, box, q)
            else:
                count += near
            end = start
    if claim and count > 1:
        found[:count].sort()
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
def _remove(table: Floats, rows: Ints, spans: Ints, box: int, q: int) -> None:
    """Replace column q by its leaf's last, and count one fewer in every box that holds it."""
    last = spans[box, START] + spans[box, UNCLAIMED] - 1
    rows[q] = rows[last]
    for j in range(len(table)):
        table[j, q] = table[j, last]
    while box >= 0:
        spans[box, UNCLAIMED] -= 1
        box = (box - 1) // 2
