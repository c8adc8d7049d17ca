"""How well a self-organising map fits. `weights` is the map's rows × columns × dimensions."""

from typing import Any, NamedTuple

import numpy as np

from ..core.checks import as_data
from ..core.compiling import kernel
from ..core.numeric import TIE, ZERO, Floats, Ints
from ..core.threads import in_parallel, pieces
from .columns import measure


class Matches(NamedTuple):
    """Each point's best and second best matching unit (numbered row by row), and distance."""

    first: Ints
    second: Ints
    distance: Floats
    columns: int

    @property
    def quantization_error(self) -> float:
        return float(self.distance.mean())

    @property
    def topographic_error(self) -> float:
        offsets = np.subtract(divmod(self.first, self.columns), divmod(self.second, self.columns))
        return float(np.mean(np.abs(offsets).max(axis=0) > 1))


def quantization_error(X: Any, weights: Any) -> float:
    """The mean distance from a point to its nearest unit.

    >>> quantization_error([1, 7], [[0, 10]])
    2.0
    """
    return _checked_matches(X, weights).quantization_error


def topographic_error(X: Any, weights: Any) -> float:
    """The fraction of points whose two nearest units are not adjacent, even diagonally.

    >>> weights = [[0, 10, 20, 30, 40], [50, 60, 70, 80, 90]]
    >>> [topographic_error([x], weights) for x in (32, 44, 82)]
    [0.0, 1.0, 0.0]
    """
    return _checked_matches(X, weights).topographic_error


def u_matrix(weights: Any) -> Floats:
    """Each unit's mean distance to the units above, below and beside it on the map.

    >>> u_matrix([[0, 1, 5]]).tolist()
    [[1.0, 2.5, 4.0]]
    """
    weights = as_weights(weights)
    total, n_neighbors = np.zeros(weights.shape[:2]), np.zeros(weights.shape[:2])
    for one, other in (np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1]):
        distances = np.linalg.norm(weights[one] - weights[other], axis=2)
        for side in one, other:
            total[side] += distances
            n_neighbors[side] += 1
    return total / np.maximum(n_neighbors, 1)


def as_weights(weights: Any, parameter: str = "weights") -> Floats:
    """Check a map's weights. A plain table is a map of one-dimensional weights."""
    try:
        weights = np.array(weights, dtype=float)
    except (TypeError, ValueError):
        weights = np.empty(0)
    if weights.ndim not in (2, 3) or not weights.size or not np.isfinite(weights).all():
        raise ValueError(
            f"{parameter} must be an array of the map's rows × columns × dimensions, "
            "with no NaN or inf."
        )
    return weights.reshape(*weights.shape[:2], -1)


def match(X: Floats, weights: Floats) -> Matches:
    columns = weights.reshape(-1, weights.shape[2]).T.copy()
    parts = pieces(len(X), columns.shape[1] * (len(columns) + 8))
    found = in_parallel(lambda rows: _two_best(X[rows].T.copy(), columns), parts)
    first, second, distance = map(np.concatenate, zip(*found))
    return Matches(first, second, distance, weights.shape[1])


def _checked_matches(X: Any, weights: Any) -> Matches:
    data, weights = as_data(X), as_weights(weights)
    if weights.shape[2] != data.dimensions:
        raise ValueError(
            f"X and the weights must have the same dimensions, but X has {data.dimensions} and "
            f"the weights have {weights.shape[2]}. Give them as rows × columns × dimensions."
        )
    return match(data.values, weights)


@kernel
def _two_best(points: Floats, columns: Floats) -> tuple[Ints, Ints, Floats]:
    """Each column of `points` is a point, and each of `columns` a unit."""
    n = points.shape[1]
    first, second = np.zeros(n, dtype=np.int64), np.zeros(n, dtype=np.int64)
    distance, squared = np.empty(n), np.empty(columns.shape[1])
    for i in range(n):
        measure(points, i, columns, ZERO, squared)
        a, b, best, next_best = 0, 0, np.inf, np.inf
        for u in range(len(squared)):
            if squared[u] < next_best * (1 - 2 * TIE):
                if squared[u] < best * (1 - 2 * TIE):
                    a, b, best, next_best = u, a, squared[u], best
                else:
                    b, next_best = u, squared[u]
        first[i], second[i], distance[i] = a, b, np.sqrt(best)
    return first, second, distance
