"""The points outside Prim's tree. They are kept at the front of every array."""

from typing import NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.data import Data
from ...core.numeric import TIE, ZERO, Floats, Ints
from ...measures.columns import measure
from ...measures.pairwise import square


class Outside(NamedTuple):
    is_matrix: bool
    table: Floats  # a point in each column; or the distance matrix, which is never reordered
    points: Ints
    cores: Floats  # an edge is at least as long as these values at both its ends
    nearest: Ints
    to_tree: Floats


def all_outside(data: Data, metric: str, cores: Floats) -> Outside:
    n, is_matrix = len(data), metric != "euclidean"
    table = square(data, metric) if is_matrix else data.values.T.copy()
    no_tree = np.zeros(n, dtype=np.int64), np.full(n, np.inf)
    return Outside(is_matrix, table, np.arange(n), cores.copy(), *no_tree)


@kernel
def move_into_tree(outside: Outside, i: int, n_left: int) -> tuple[int, Floats]:
    """Replace the i-th point by the last. Return it, and its distances to those that are left."""
    is_matrix, table, points, cores, nearest, to_tree = outside
    point, core, distances = points[i], cores[i], np.empty(n_left)
    points[i], cores[i] = points[n_left], cores[n_left]
    nearest[i], to_tree[i] = nearest[n_left], to_tree[n_left]
    if is_matrix:
        for q in range(n_left):
            distances[q] = max(table[point, points[q]], cores[q], core)
    else:
        for j in range(len(table)):
            table[j, i], table[j, n_left] = table[j, n_left], table[j, i]
        measure(table, n_left, table, ZERO, distances)
        for q in range(n_left):
            distances[q] = max(np.sqrt(distances[q]), cores[q], core)
    return point, distances


@kernel
def closest_to_tree(outside: Outside, n_left: int) -> int:
    """The position of the point with the shortest edge. A tie goes to the lowest pair of rows."""
    points, nearest, to_tree = outside.points, outside.nearest, outside.to_tree
    shortest, lowest_pair, closest = np.inf, (len(points), len(points)), 0
    for q in range(n_left):
        shortest = min(shortest, to_tree[q])
    for q in range(n_left):
        if to_tree[q] <= shortest * (1 + TIE):
            pair = min(nearest[q], points[q]), max(nearest[q], points[q])
            if pair < lowest_pair:
                lowest_pair, closest = pair, q
    return closest
