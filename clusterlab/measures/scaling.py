"""Putting columns on one scale, and the first step of classical scaling."""

from typing import Any

import numpy as np

from ..core.checks import as_data
from ..core.data import Data
from ..core.numeric import Floats


def standardize(X: Any) -> Any:
    """Give each column mean 0 and standard deviation 1, so that no unit outweighs another.

    A constant column becomes all 0. A DataFrame keeps its names.

    >>> standardize([[1, 0.1], [3, 0.1]]).tolist()
    [[-1.0, 0.0], [1.0, 0.0]]
    """
    data = as_data(X)
    centred = data.local - data.local.mean(axis=0)
    spread = centred.std(axis=0)
    return Data(centred / np.where(spread > 0, spread, 1), data.index, data.columns).table()


def inner_products(distances: Floats) -> Floats:
    """The inner products of centred points with these distances, the largest taken as 1."""
    products = -0.5 * (distances / (distances.max() or 1)) ** 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    return products
