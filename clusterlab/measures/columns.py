"""Squared distances from one point to many others. Most methods spend their time in this loop.

Points are stored as columns, dimensions × points, so that the loop can be vectorised.
"""

import numpy as np

from ..core.compiling import kernel
from ..core.numeric import Floats

TILE = 256  # this many points stay in the processor's cache


@kernel
def measure(source: Floats, p: int, columns: Floats, start: int, out: Floats) -> None:
    """Fill `out` with squared distances, from column p of `source` to the columns from `start` on.

    It takes up to four dimensions at a time, so that `out` is written less often.
    """
    d, first = len(columns), np.uint64(start)  # unsigned, to avoid Numba's negative-index check
    j = min(d, 2)
    x0, x1, second = source[0, p], source[j - 1, p], 1.0 if d > 1 else 0.0
    for i in range(len(out)):
        q = first + np.uint64(i)
        out[i] = (columns[0, q] - x0) ** 2 + second * (columns[j - 1, q] - x1) ** 2
    while j + 4 <= d:
        x0, x1, x2, x3 = source[j, p], source[j + 1, p], source[j + 2, p], source[j + 3, p]
        for i in range(len(out)):
            q = first + np.uint64(i)
            out[i] += (
                (columns[j, q] - x0) ** 2
                + (columns[j + 1, q] - x1) ** 2
                + (columns[j + 2, q] - x2) ** 2
                + (columns[j + 3, q] - x3) ** 2
            )
        j += 4
    while j < d:
        x0 = source[j, p]
        for i in range(len(out)):
            out[i] += (columns[j, first + np.uint64(i)] - x0) ** 2
        j += 1
