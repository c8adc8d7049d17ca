"""Distances between points. Each takes two points, or one table for the matrix of all its rows.

A DataFrame's matrix is a DataFrame with its names, ready for `metric="precomputed"`.
"""

from collections.abc import Set
from typing import Any

import numpy as np
import pandas as pd

from ..core.data import Data
from ..core.mixed import as_measured
from ..core.pairing import as_pandas, paired_rows, row_names
from ..core.words import count
from .pairwise import require_comparable, square


def euclidean(a: Any, b: Any = None) -> Any:
    """The length of the straight line between points `a` and `b`, or between all rows of `a`.

    >>> euclidean([0, 0], [3, 4])
    5.0
    >>> euclidean([[0, 0], [3, 4]]).tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """
    return _measure(_table(a, b), "euclidean", b is None)


def manhattan(a: Any, b: Any = None) -> Any:
    """The sum of the differences in each column, for points `a` and `b` or all rows of `a`.

    >>> manhattan([0, 0], [3, 4])
    7.0
    """
    return _measure(_table(a, b), "manhattan", b is None)


def cosine(a: Any, b: Any = None) -> Any:
    """1 minus the cosine of the angle between points `a` and `b`, or between all rows of `a`.

    It runs from 0 (the same direction) to 2 (opposite). A point that is all zeros has no
    direction, and raises ValueError.

    >>> cosine([1, 2], [3, 6]), cosine([1, 0], [0, 5])
    (0.0, 1.0)
    """
    return _measure(_table(a, b), "cosine", b is None)


def hamming(a: Any, b: Any = None) -> Any:
    """The fraction of columns that differ, for points `a` and `b` or all rows of `a`.

    Values may be text, and a point may be a word. Multiply by the number of columns for a count.

    >>> hamming(["red", "small"], ["red", "large"]), hamming("cold", "cord")
    (0.5, 0.25)
    """
    a, b = (list(point) if isinstance(point, str) and b is not None else point for point in (a, b))
    table = _table(a, b)
    cells = pd.DataFrame(table)
    codes = cells.apply(lambda column: pd.factorize(column)[0]).where(cells.notna())
    has_names = isinstance(table, pd.DataFrame | pd.Series)
    return _measure(codes if has_names else codes.to_numpy(), "hamming", b is None)


def jaccard(a: Any, b: Any = None) -> Any:
    """1 − |intersection| / |union|, for points `a` and `b` or all rows of `a`.

    A point is a set, or a row in which anything but 0 means "has it". Two empty ones are 0 apart.

    >>> jaccard({"tea", "milk", "jam"}, {"tea", "milk", "egg"}), jaccard([1, 1, 0], [1, 0, 0])
    (0.5, 0.5)
    """
    points = a if b is None else [a, b]
    if isinstance(points, list | tuple | pd.Series) and any(isinstance(p, Set) for p in points):
        return _measure(_membership_table(points), "jaccard", b is None)
    return _measure(_table(a, b), "jaccard", b is None)


def gower(table: Any) -> Any:
    """Gower's distance between every two rows of a table of numbers and categories.

    It is the mean, over the columns where both rows have a value, of a difference from 0 to 1:
    for numbers and ordered categories, the difference divided by the column's range; for other
    categories, 0 if equal and 1 if not. Two rows with no such column are an error.

    The result suits `metric="precomputed"`. A DataFrame keeps its rows' names.

    >>> gower([[20, "red"], [30, "red"], [40, "blue"], [None, "blue"]])[0].tolist()
    [0.0, 0.25, 1.0, 1.0]

    References
    ----------
    J. Gower, A general coefficient of similarity and some of its properties, Biometrics 27, 1971.
    """
    return _measure(table, "gower", as_matrix=True)


def _membership_table(sets: Any) -> Any:
    """Sets as a table with a column for each item."""
    if not all(isinstance(items, Set) for items in sets):
        raise ValueError("Some points are sets and some are not. Give all in the same form.")
    column = {item: j for j, item in enumerate(set().union(*sets) or {None})}
    shape = len(sets), len(column)
    require_comparable(Data(np.broadcast_to(0.0, shape)), "This")  # before the table takes memory
    rows = np.zeros(shape, dtype=bool)
    for row, items in zip(rows, sets):
        row[[column[item] for item in items]] = True
    return pd.DataFrame(rows, sets.index) if isinstance(sets, pd.Series) else rows


def _table(a: Any, b: Any) -> Any:
    if b is None:
        return as_pandas(a)
    if np.ndim(a) > 1 or np.ndim(b) > 1:
        raise ValueError("Give two points, each a flat list, or else one table of points.")
    if np.size(a) != np.size(b):
        raise ValueError(
            f"The first point has {count(np.size(a), 'value')} and the second has {np.size(b)}. "
            "Both need the same columns."
        )
    b = paired_rows(b, row_names(a), "the second point", "the first")
    return [list(point) if np.ndim(point) else [point] for point in (a, b)]


def _measure(table: Any, metric: str, as_matrix: bool) -> Any:
    data = as_measured(table, metric)
    distances = square(data, metric)
    if not as_matrix:
        return float(distances[0, 1])
    names = data.index
    return distances if names is None else pd.DataFrame(distances, names, names, copy=False)
