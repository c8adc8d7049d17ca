"""Finding neighbours in many dimensions, where one matrix product estimates many distances.

The dot product of (−2x, 1, |x|²) with (y, |y|², 1) is |x − y|². The squares are reduced by more
than the rounding error, so each estimate is a lower bound. Only the low ones are measured exactly.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.compiling import kernel
from ...core.data import Data
from ...core.numeric import Floats, Ints
from ...core.threads import MAX_OPERATIONS, by_rows, pieces

Floats32 = NDArray[np.float32]

BLOCK = 512  # the points that are counted at a time
BATCH = 256  # the most points whose bounds are computed ahead
NOT_YET = -1


class Products(NamedTuple):
    points: Floats
    radius: float  # squared
    limit: np.float32  # the same, in the unit of the bounds
    sources: Floats32  # each point as (−2x, 1, |x|²)
    targets: Floats32  # each of `rows` as (y, |y|², 1)
    rows: Ints
    unclaimed: Ints  # one number: how many of `rows` were unclaimed when `bounds` was computed
    claimed: Ints  # the rows in the order of their claims, and at the end how many they are
    turn: Ints  # each row's place in `claimed`, or NOT_YET
    batch: Ints  # the rows that have `bounds`
    bounds: Floats32  # batch × unclaimed, flattened


def prepare(data: Data, radius: float) -> Products:
    (n, d), unit = data.values.shape, data.extent
    targets = np.ones((n, d + 2), dtype=np.float32)
    X = targets[:, :d]
    by_rows(lambda points, out: np.divide(points, unit, out=out), data.local, X)
    squares = np.einsum("ij,ij->i", X, X, dtype=float) * (1 - 4e-7 * (d + 4)) - 1e-30
    sources = -2 * targets
    sources[:, d], sources[:, d + 1], targets[:, d] = 1, squares, squares
    batch = np.full(min(BATCH, n, 10 * MAX_OPERATIONS // (n * d) + 1), NOT_YET)
    return Products(
        points=np.ascontiguousarray(data.values),
        radius=radius * radius,
        limit=np.float32(1.001 * min(radius / unit, d) ** 2),
        sources=sources,
        targets=targets,
        rows=np.arange(n),
        unclaimed=np.array([n]),
        claimed=np.zeros(n + 1, dtype=np.int64),
        turn=np.full(n, NOT_YET),
        batch=batch,
        bounds=np.empty(len(batch) * n, dtype=np.float32),
    )


def count_neighbors(search: Products, up_to: int) -> Ints:
    n, d = search.points.shape
    counts, up_to = np.zeros(n, dtype=np.int64), min(int(up_to), n)
    for start in range(0, n, BLOCK):
        block, too_few = slice(start, start + BLOCK), np.flatnonzero(counts < up_to)
        for part in pieces(len(too_few), 2 * BLOCK * d):
            bounds = search.sources[too_few[part]] @ search.targets[block].T
            _count(search, too_few[part], search.rows[block], bounds, up_to, counts)
    return counts


@kernel
def _count(
    search: Products, rows: Ints, others: Ints, bounds: Floats32, up_to: int, counts: Ints
) -> None:
    found = np.empty_like(others)
    for i, p in enumerate(rows):
        counts[p] += _verify(search, p, others, bounds[i], up_to - counts[p], found)


def unclaimed_neighbors(search: Products, p: int) -> Ints:
    claimed, before = search.claimed, search.claimed[-1]
    if search.unclaimed[0]:
        if p not in search.batch:
            _bound_ahead(search, p)
        i, m = int(np.argmax(search.batch == p)), search.unclaimed[0]
        bounds = search.bounds[i * m : (i + 1) * m]
        claimed[-1] += _verify(search, p, search.rows, bounds, m, claimed[before:])
    found = claimed[before : claimed[-1]]
    found.sort()
    for i, row in enumerate(found):
        search.turn[row] = before + i
    return found


@kernel
def _bound_ahead(search: Products, p: int) -> None:
    """Compute the bounds for p and for the points claimed after it, which will be asked next."""
    rows, targets, batch, m = search.rows, search.targets, search.batch, search.unclaimed[0]
    for i in range(m - 1, -1, -1):  # replace each claimed point by the last
        if search.turn[rows[i]] != NOT_YET:
            m -= 1
            rows[i] = rows[m]
            for j in range(targets.shape[1]):
                targets[i, j] = targets[m, j]
    turn = search.turn[p]
    size = 1 if turn == NOT_YET else min(len(batch), search.claimed[-1] - turn)
    batch[:], search.unclaimed[0] = p, m
    for i in range(1, size):
        batch[i] = search.claimed[turn + i]
    if m:
        bounds = search.bounds[: size * m].reshape(size, m)
        np.dot(search.sources[batch[:size]], targets[:m].T, bounds)


@kernel
def _verify(search: Products, p: int, rows: Ints, bounds: Floats32, most: int, found: Ints) -> int:
    """Put p's unclaimed neighbours among `rows` in `found`, and return how many they are."""
    points, limit, turn, count = search.points, search.limit, search.turn, 0
    for start in range(0, len(bounds), 64):
        block, any_near = bounds[start : start + 64], False
        for i in range(len(block)):  # a loop that the compiler can vectorise
            any_near |= block[i] <= limit
        for i in range(len(block) if any_near else 0):
            q = rows[start + i]
            if block[i] <= limit and turn[q] == NOT_YET and count < most:
                squared = 0.0
                for j in range(points.shape[1]):
                    squared += (points[q, j] - points[p, j]) ** 2
                found[count] = q
                count += squared <= search.radius
    return count
