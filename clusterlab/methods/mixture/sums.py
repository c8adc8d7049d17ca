"""EM's long sums, made quick and interruptible. X is dimensions × points."""

from collections.abc import Callable
from functools import partial, reduce, wraps
from itertools import product

import numpy as np

from ...core.numeric import Floats, kernel
from ...core.threads import interruptible, pieces

MAX_TERMS = 8192  # in one call, which an interrupt leaves to finish in the background

Sum = Callable[[Floats, Floats, Floats], Floats]


def dot(a: Floats, b: Floats) -> Floats:
    """The matrix product `a @ b`."""
    if (terms := a.shape[-1]) <= MAX_TERMS:
        return interruptible(partial(np.matmul, a, b), a.size * b.shape[-1])
    return reduce(np.add, (dot(a[..., part], b[part]) for part in _parts(terms)))


def summed_in_blocks(scatter: Sum) -> Sum:
    """Make a sum of matrices take a block of the points, and a few of the means, at a time."""

    @wraps(scatter)
    def summed(X: Floats, means: Floats, r: Floats) -> Floats:
        (k, d), n = means.shape, X.shape[1]
        total, operations = np.zeros((k, d, d)), d * (d + 100) * min(n, MAX_TERMS)
        for some, part in product(pieces(k, operations), _parts(n)):
            call = partial(scatter, X[:, part], means[some], r[some, part])
            total[some] += interruptible(call, operations)
        return total

    return summed


def _parts(n: int) -> list[slice]:
    return [slice(start, start + MAX_TERMS) for start in range(0, n, MAX_TERMS)]


@kernel
def scaled_squares(X: Floats, means: Floats, scales: Floats) -> Floats:
    """Σ ((x − mean) × scale)² over the dimensions, as means × points.

    X is a stack: one version of the points for each mean, or one for all.
    """
    versions, d, n = X.shape
    squares = np.zeros((len(means), n))
    for c in range(len(means)):
        for j in range(d):
            x, mean, scale = X[c % versions, j], means[c, j], scales[c, j]
            for i in range(n):
                squares[c, i] += ((x[i] - mean) * scale) ** 2
    return squares


def weighted_squares(X: Floats, means: Floats, r: Floats) -> Floats:
    """Σ r (x − mean)² over the points, as means × dimensions."""
    parts = pieces(len(means), X.size)
    return np.vstack([_weighted_squares(X, means[some], r[some]) for some in parts])


@kernel
def _weighted_squares(X: Floats, means: Floats, r: Floats) -> Floats:
    squares = np.empty(means.shape)
    for c, j in np.ndindex(means.shape):
        total = 0.0
        for i in range(X.shape[1]):
            total += r[c, i] * (X[j, i] - means[c, j]) ** 2
        squares[c, j] = total
    return squares
