"""Distances between the rows of a method's data, under the method's `metric`."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist, pdist, squareform

from ..core.data import Data
from ..core.mixed import as_mixed
from ..core.numeric import Floats, Ints
from ..core.parameters import Rule
from .mixed import gower_between, gower_pairs

METRICS = (
    *("euclidean", "manhattan", "chebyshev", "cosine", "hamming", "jaccard"),
    *("gower", "precomputed"),
)
METRIC = Rule(options=METRICS)
MOST_POINTS = 20_000  # for a table of all distances, which then takes 1.6 GB
MOST_COMPARED = 50_000  # without one: time grows as N², and a compiled loop cannot be interrupted


def between(data: Data, rows: Ints, others: Ints | slice, metric: str) -> Floats:
    """The distances from some rows to some others."""
    if data.is_matrix:
        return data.values[rows][:, others]
    if metric == "gower":
        return gower_between(data, rows, others)
    return _tidy(cdist(data.values[rows], data.values[others], _in_scipy(metric)), metric)


def all_pairs(data: Data, metric: str) -> Floats:
    """The distances 0–1, 0–2, …, 1–2, … in one new array, as SciPy's `pdist` lists them."""
    if data.is_matrix:
        return squareform(data.values, checks=False)
    require_room(data, 4, "KMeans or Birch")
    if metric == "gower":
        return gower_pairs(data)
    if metric == "cosine":
        require_directions(data, np.arange(len(data)))
    return _tidy(pdist(data.values, _in_scipy(metric)), metric)


def square(data: Data, metric: str) -> Floats:
    """All distances, as a square matrix."""
    return data.values if data.is_matrix else squareform(all_pairs(data, metric))


def inner_products(distances: Floats) -> Floats:
    """The inner products of centred points with these distances, the largest taken as 1."""
    products = -0.5 * (distances / (distances.max() or 1)) ** 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    return products


def require_room(data: Data, bytes_each: int, instead: str) -> None:
    """Refuse to store N² × `bytes_each`. `instead` names methods that can take more points."""
    if len(data) > MOST_POINTS:
        raise ValueError(
            f"This needs the distance between every two of {len(data):,} points, "
            f"{bytes_each * len(data) ** 2 / 1e9:,.1f} GB; the limit is {MOST_POINTS:,} points. "
            f"In Python, take a sample, or use {'KPrototypes' if data.is_mixed else instead}."
        )


def require_comparable(data: Data, work: str) -> None:
    """Refuse work that needs little memory, but minutes of N² time."""
    if len(data) > MOST_COMPARED:
        raise ValueError(
            f"{work} compares every two points, and {len(data):,} are too many: the limit is "
            f"{MOST_COMPARED:,}. In Python, take a sample, or use "
            f"{'KPrototypes' if data.is_mixed else 'KMeans or Birch'}."
        )


def require_directions(data: Data, rows: Ints) -> None:
    """Refuse rows for which there is no cosine distance."""
    if not (nonzero := data.values[rows].any(axis=1)).all():
        raise ValueError(
            f"Cosine distance compares directions, and {data.name(rows[nonzero.argmin()])} has "
            "none: it is all zeros. Remove it. In Python, you can also choose another metric."
        )


def gower(table: Any) -> Any:
    """Gower's distance between every two rows of a table of numbers and categories.

    It is the mean, over the columns where both rows have a value, of a difference from 0 to 1:
    for numbers and ordered categories, the gap as a share of the column's range; for other
    categories, 0 if equal and 1 if not. Two rows with no such column are an error.

    The result suits `metric="precomputed"`. A DataFrame keeps its rows' names.

    >>> gower([[20, "red"], [30, "red"], [40, "blue"], [None, "blue"]])[0].tolist()
    [0.0, 0.25, 1.0, 1.0]

    References
    ----------
    J. Gower, A general coefficient of similarity and some of its properties, Biometrics 27, 1971.
    """
    data = as_mixed(table)
    distances = square(data, "gower")
    if data.index is None:
        return distances
    return pd.DataFrame(distances, data.index, data.index, copy=False)


def _in_scipy(metric: str) -> str:
    return "cityblock" if metric == "manhattan" else metric


def _tidy(distances: Floats, metric: str) -> Floats:
    """Rounding leaves specks such as ±1e-16 where a cosine distance should be 0."""
    if metric == "cosine":
        distances[distances < 1e-15] = 0
    return distances
