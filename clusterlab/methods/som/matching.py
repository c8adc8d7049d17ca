"""Finding a point's best-matching unit."""

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import TIE, Floats


@kernel
def nearest_unit(point: Floats, weights: Floats) -> int:
    """The column of `weights` that is nearest to the point, or the first of those that tie."""
    squared = np.zeros(weights.shape[1])
    for j, x in enumerate(point):
        for u in range(len(squared)):
            squared[u] += (x - weights[j, u]) ** 2
    winner, best = 0, np.inf
    for u in range(len(squared)):
        if squared[u] < best:
            winner, best = u, squared[u] * (1 - 2 * TIE)
    return winner
