"""EM's long sums, made quick and interruptible. They are quickest if X comes from `points_of`."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import product
from typing import Any

import numpy as np

from ...core.compiling import kernel
from ...core.data import Data
from ...core.numeric import Floats
from ...core.threads import interruptible, pieces

BLOCK = 8192  # the points in one call, which an interrupt leaves to finish in the background
LOWEST_LOG = -300.0  # a lower log responsibility could make a component's weight exactly 0


def points_of(data: Data) -> Floats:
    """The points, stored column after column: NumPy is slow on many short rows."""
    copy = partial(np.asfortranarray, data.local)
    return data.remember("local by columns", lambda: interruptible(copy, 50 * data.local.size))


def blocks(n: int) -> list[slice]:
    return [slice(start, start + BLOCK) for start in range(0, n, BLOCK)]


def dot(a: Floats, b: Floats) -> Floats:
    """The matrix product `a @ b`."""
    if len(b) <= BLOCK:
        return interruptible(partial(np.matmul, a, b), len(a) * b.size)
    return reduce(np.add, (dot(a[:, part], b[part]) for part in blocks(len(b))))


def in_blocks(e_step: Callable[..., Any], X: Floats, mixture: Any) -> tuple[Floats, Floats]:
    """The results of `e_step(X, mixture)`, from blocks of rows that fit in the cache."""
    r, log_likelihoods = zeros(len(mixture.weights), len(X)), np.empty(len(X))
    for rows in blocks(len(X)):
        r[:, rows], log_likelihoods[rows] = e_step(np.asfortranarray(X[rows]), mixture)
    return r, log_likelihoods


def scaled_exp(logs: list[Floats]) -> tuple[Floats, Floats]:
    """From the logs of a table: the table divided by each column's largest, and the logs of those.

    >>> table, log_largest = scaled_exp([np.log([1, 4]), np.log([2, 4])])
    >>> table.round(2).tolist(), np.exp(log_largest).round(2).tolist()
    ([[0.5, 1.0], [1.0, 1.0]], [2.0, 4.0])
    """
    table = np.array(logs)
    highest = table.max(axis=0, initial=-1e300)  # finite, even if a point's distances overflow
    table -= highest
    return np.exp(table.clip(LOWEST_LOG, 0, out=table), out=table), highest


def zeros(k: int, n: int) -> Floats:
    """A k × n table, written in pieces: the first write to a large one would delay an interrupt."""
    table = np.empty((k, n))
    for rows in pieces(k, 20 * n):
        table[rows] = 0
    return table


@kernel
def scaled_squares(columns: Floats, mean: Floats, scales: Floats) -> Floats:
    """Σ ((x − mean) × scale)² for each point x. `columns` is dimensions × points."""
    squares = np.zeros(columns.shape[1])
    for j in range(len(columns)):
        x, middle, scale = columns[j], mean[j], scales[j]
        for i in range(len(x)):
            squares[i] += ((x[i] - middle) * scale) ** 2
    return squares


def weighted_covariances(X: Floats, means: Floats, r: Floats) -> Floats:
    """Σ r (x − mean)(x − mean)ᵀ / Σ r over the points: a matrix for each mean."""
    (k, d), sizes = means.shape, r.sum(axis=1)
    covariances = np.zeros((k, d, d))
    for block, c in product(blocks(len(X)), range(k)):
        offsets = X[block].T - means[c, :, None]
        offsets *= np.sqrt(r[c, block] / sizes[c])  # a matrix times its own transpose is quickest
        covariances[c] += dot(offsets, offsets.T)
    return covariances


def weighted_variances(X: Floats, means: Floats, r: Floats) -> Floats:
    """Σ r (x − mean)² / Σ r over the points, as means × dimensions."""
    return np.array([_variances(X.T, mean, weights) for mean, weights in zip(means, r)])


@kernel
def _variances(columns: Floats, mean: Floats, r: Floats) -> Floats:
    squares = np.empty(len(mean))
    for j in range(len(mean)):
        total = 0.0
        for i in range(len(r)):
            total += r[i] * (columns[j, i] - mean[j]) ** 2
        squares[j] = total
    return squares / r.sum()
