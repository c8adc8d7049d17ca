"""DBSCAN's search, which logs every decision. It stores no neighbourhood, so memory is linear."""

from typing import NamedTuple

import numpy as np

from ...core.numeric import NOISE, TIE, Bools, Floats, Ints, kernel
from ...core.threads import in_parallel, pieces
from ...search.neighbors import EUCLIDEAN, MATRIX, Index, Rough

BLOCK = 256  # points measured side by side


class Log(NamedTuple):
    is_core: Bools
    labels: Ints
    visits: Ints  # the rows, in the order in which they were looked at
    joined: Ints  # for each row, the visit at which it joined its cluster; N if it never did


def search(index: Index, eps: float, min_samples: int) -> Log:
    reach = float(eps) * (1 + TIE)
    reach = reach * reach if index.kind == EUCLIDEAN else reach
    (d, n), enough = index.table.shape, min(int(min_samples), len(index.rows) + 1)
    is_core = np.empty(n, dtype=np.bool_)
    in_parallel(
        lambda part: _core_points(index, part.start, part.stop, reach, enough, is_core),
        # Estimates are matrix products, which bring threads of their own.
        [slice(0, n)] if len(index.lifted) else pieces(n, 500 * d if len(index.starts) > 1 else n),
    )
    return Log(is_core, *_grow_clusters(index, reach, is_core))


@kernel
def _core_points(
    index: Index, start: int, end: int, reach: float, min_samples: int, is_core: Bools
) -> None:
    """Fill in `is_core` for the points in some of the index's columns."""
    found, scratch, free, free_in = _workspace(index)
    for first in range(start, end, BLOCK):
        rows = index.rows[first : min(first + BLOCK, end)]
        estimates = _estimate(index, rows, index.lifted)
        for i, row in enumerate(rows):
            p = first + i
            if len(index.lifted):
                near = _confirm(index, p, reach, free, min_samples, found, estimates[i], index.rows)
            else:
                near = _neighbours(index, p, reach, free, free_in, min_samples, found, scratch)
            is_core[row] = near >= min_samples


@kernel
def _grow_clusters(index: Index, reach: float, is_core: Bools) -> tuple[Ints, Ints, Ints]:
    n = len(is_core)
    found, scratch, free, free_in = _workspace(index)
    labels, joined = np.full(n, NOISE), np.full(n, n)
    visits, queued = np.empty(n, dtype=np.int64), np.zeros(n, dtype=np.bool_)
    cluster, waiting, next_seed = -1, 0, 0
    pool, lifted, estimates = index.rows, index.lifted, index.lifted[:0]
    for visit in range(n):
        if visit == waiting:  # the queue is empty: take the first point not yet looked at
            while queued[next_seed]:
                next_seed += 1
            visits[waiting], queued[next_seed] = next_seed, True
            waiting += 1
            cluster += is_core[next_seed]
        if not is_core[visits[visit]]:
            continue
        p = index.columns[visits[visit]]
        if len(index.lifted):
            if not len(estimates):  # estimate for the head of the queue, against the free points
                if free_in[0] < 0.9 * len(pool):
                    pool = np.flatnonzero(free)
                    lifted = index.lifted[pool]
                coming = visits[visit : min(waiting, visit + BLOCK)]
                estimates = _estimate(index, coming[is_core[coming]], lifted)
            near = _confirm(index, p, reach, free, n, found, estimates[0], pool)
            estimates = estimates[1:]
        else:
            near = _neighbours(index, p, reach, free, free_in, n, found, scratch)
        if near > 1:
            found[:near].sort()  # so that the steps do not depend on the index
        for row in found[:near]:
            labels[row], joined[row] = cluster, visit
            _take(index, index.columns[row], free, free_in)
            if not queued[row]:
                visits[waiting], queued[row] = row, True
                waiting += 1
    return labels, visits, joined


@kernel
def _workspace(index: Index) -> tuple[Ints, Floats, Bools, Ints]:
    """Room for rows and distances; which columns are in no cluster, and how many in each box."""
    n = len(index.rows)
    free, free_in = np.ones(n, dtype=np.bool_), index.ends - index.starts
    return np.empty(n + 1, dtype=np.int64), np.empty(BLOCK), free, free_in


@kernel
def _neighbours(
    index: Index,
    p: int,
    reach: float,
    free: Bools,
    free_in: Ints,
    enough: int,
    found: Ints,
    distances: Floats,
) -> int:
    """Put the free rows near column p into `found`, until there are `enough`; say how many."""
    kind, table, rows, _, starts, ends, corners, _, _ = index
    near, home = 0, 0
    while 2 * home + 1 < len(starts):
        home = 2 * home + (1 if p < ends[2 * home + 1] else 2)
    # Search p's own box, then its sibling, then its parent's sibling, and so on outwards.
    box = top = home
    while True:
        gap = np.inf
        if free_in[box]:
            gap = 0.0
            for j in range(corners.shape[2]):
                side = max(corners[0, box, j] - table[j, p], table[j, p] - corners[1, box, j], 0.0)
                gap += side * side if kind == EUCLIDEAN else side
        if gap <= reach and free_in[box]:
            if 2 * box + 1 < len(starts):
                box = 2 * box + 1
                continue
            for start in range(starts[box], ends[box], BLOCK):
                size = min(BLOCK, ends[box] - start)
                if _measure(kind, table, p, start, size, distances) > reach:
                    continue
                for q in range(size):
                    found[near] = rows[start + q]
                    near += (distances[q] <= reach) & free[start + q]
                if near >= enough:
                    return near
        while box != top and box % 2 == 0:
            box = (box - 1) // 2
        if box != top:
            box += 1
        elif home == 0:
            return near
        else:
            box = top = home + 1 if home % 2 else home - 1
            home = (home - 1) // 2


@kernel
def _measure(kind: int, table: Floats, p: int, start: int, size: int, out: Floats) -> float:
    """Measure from column p to `size` columns (squared, if Euclidean), and return the least."""
    first = np.uint64(start)  # an index that cannot be negative lets the loops run in parallel
    for q in range(size):
        out[q] = table[p, first + np.uint64(q)] if kind == MATRIX else 0.0
    for j in range(0 if kind == MATRIX else len(table)):
        coordinate = table[j, p]
        for q in range(size):
            side = table[j, first + np.uint64(q)] - coordinate
            out[q] += side * side if kind == EUCLIDEAN else abs(side)
    least = np.inf
    for q in range(size):
        least = min(least, out[q])
    return least


@kernel
def _take(index: Index, p: int, free: Bools, free_in: Ints) -> None:
    """Column p has joined a cluster. Boxes with no free point left need no more searching."""
    free[p], box = False, 0
    free_in[0] -= 1
    while 2 * box + 1 < len(free_in):
        box = 2 * box + (1 if p < index.ends[2 * box + 1] else 2)
        free_in[box] -= 1


@kernel
def _estimate(index: Index, rows: Ints, lifted: Rough) -> Rough:
    """Squared distances from some rows to some lifted points: rough, and never too high."""
    d = lifted.shape[1] - 2
    if not len(lifted):
        return np.empty((len(rows), 0), dtype=np.float32)
    probes = index.lifted[rows]
    for probe in probes:
        for j in range(d):
            probe[j] *= -2
        probe[d], probe[d + 1] = probe[d + 1], probe[d]
    return probes @ lifted.T


@kernel
def _confirm(
    index: Index,
    p: int,
    reach: float,
    free: Bools,
    enough: int,
    found: Ints,
    estimates: Rough,
    pool: Ints,
) -> int:
    """As `_neighbours`, but measure only the rows of `pool` that their estimates leave in doubt."""
    near, limit, table = 0, np.float32(1.001 * reach / index.unit**2), index.table
    for start in range(0, len(pool), 64):
        block, promising = estimates[start : start + 64], False
        for q in range(len(block)):
            promising |= block[q] <= limit
        for q in range(len(block) if promising else 0):
            row = pool[start + q]
            if block[q] <= limit and free[row] and near < enough:
                squared = 0.0
                for j in range(len(table)):
                    squared += (table[j, row] - table[j, p]) ** 2
                found[near] = row
                near += squared <= reach
        if near >= enough:
            break
    return near
