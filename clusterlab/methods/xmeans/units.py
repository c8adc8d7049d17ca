"""The units in which X-means measures the columns.

BIC expects a cluster to spread equally in all M columns. If one column has most of the spread,
each cut across it is rewarded M times, and X-means makes dozens of thin slices.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...core.data import Data
from ...core.numeric import Floats, Ints


@dataclass(frozen=True, eq=False)
class Units:
    """Takes points to the coordinates in which X-means works, and centres back."""

    origin: Floats
    columns: Ints  # those that are used
    scale: Floats  # what each of them is divided by

    @classmethod
    def of(cls, data: Data) -> Self:
        """The data's own units. A constant column is no dimension, so it is left out."""
        varies = data.local.any(axis=0)
        columns = np.flatnonzero(varies) if varies.any() else np.arange(data.dimensions)
        return cls(data.origin, columns, np.ones(len(columns)))

    def standardized(self, data: Data) -> Self:
        return replace(self, scale=np.array([_spread(data.local[:, j]) for j in self.columns]))

    def apply(self, X: Floats) -> Floats:
        return (X - self.origin).take(self.columns, axis=1) / self.scale

    def undo(self, centers: Floats) -> Floats:
        places = np.tile(self.origin, (len(centers), 1))
        places[:, self.columns] += centers * self.scale
        return places


def _spread(column: Floats) -> float:
    """The standard deviation without far outliers, such as 999999 for "unknown"."""
    ordered, tail = np.sort(column), len(column) // 20
    low, high = ordered[tail], ordered[-1 - tail]
    reach = 10 * (high - low) or np.inf
    return float(ordered[(ordered >= low - reach) & (ordered <= high + reach)].std()) or 1.0
