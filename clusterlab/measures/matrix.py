"""All the distances at once, for methods that read them again and again."""

import numpy as np

from ..core.data import Data
from ..core.numeric import Floats, kernel
from ..core.threads import in_parallel, pieces
from .columns import measure
from .pairwise import all_pairs, require_room, square

BAND = 1024  # points measured against at a time, so that they stay in the processor's cache


def distance_matrix(data: Data, metric: str, instead: str) -> Floats:
    """The square matrix, to be read only. `instead` names methods that can take more points."""
    if data.is_matrix:
        return data.values
    require_room(data, 8, instead)
    if metric != "euclidean":
        return square(data, metric)
    return _euclidean(data.values, whole=True).reshape(len(data), -1)


def distance_table(data: Data, metric: str) -> Floats:
    """The distances 0–1, 0–2, …, 1–2, … in one new array: half the size of the matrix."""
    if metric != "euclidean":
        return all_pairs(data, metric)
    require_room(data, 4, "KMeans or Birch")
    return _euclidean(data.values, whole=False)


def _euclidean(X: Floats, whole: bool) -> Floats:
    (n, d), columns = X.shape, X.T.copy()
    cells = np.empty(n * n if whole else n * (n - 1) // 2)
    in_parallel(
        lambda rows: _fill(cells, columns, rows.start, rows.stop, whole), pieces(n, n * (d + 4))
    )
    return cells


@kernel
def _fill(cells: Floats, columns: Floats, first: int, end: int, whole: bool) -> None:
    """Write some rows of the matrix: `whole`, or only right of the diagonal."""
    n = columns.shape[1]
    for band in range(0, n, BAND):
        for i in range(first, end):
            start, stop = band if whole else max(band, i + 1), min(band + BAND, n)
            row = i * n if whole else i * n - (i + 1) * (i + 2) // 2
            out = cells[row + start : row + stop]
            measure(columns, i, columns, start, out)
            for c in range(len(out)):
                out[c] = np.sqrt(out[c])
