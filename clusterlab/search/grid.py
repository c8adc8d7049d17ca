"""What STING and CLIQUE share: equal intervals on each column, and cells that hold points."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from ..core.data import Data
from ..core.numeric import TIE, Bools, Floats, Ints, kernel
from ..core.words import decimals, listed, number

OUTSIDE = -1  # in place of an interval or a cell

# How far a grid reaches beyond the bulk of a column, in widths of that bulk. A grid that the
# user gives is the one drawn by hand, from minimum to maximum, unless it would be nearly empty.
REACH_IF_CHOSEN, REACH_IF_GIVEN = 1, 20
CODE = 1000  # a value this far out is no part of the bulk, even if many rows hold it
FURTHEST_CROWD = 50  # to cover one further out, a grid would put the bulk in a single cell


@dataclass(frozen=True, eq=False)
class Grid:
    """The box round the data, less far outliers. An interval holds its lower edge; the last, both.

    >>> data = Data(np.array([[0.1], [0.3], [0.7], [1.1], [999]]))
    >>> Grid.over(data, REACH_IF_GIVEN).locate(data.values, 10).ravel().tolist()
    [0, 2, 6, 9, -1]
    """

    low: Floats
    high: Floats
    names: tuple[str, ...]

    @classmethod
    def over(cls, data: Data, reach: float, columns: Iterable[int] | None = None) -> Self:
        """Outliers are looked for in `columns`, or in all."""
        d = data.dimensions
        plain = [["value"], ["x", "y"]][d - 1] if d <= 2 else [f"x{j}" for j in range(d)]
        given = [] if data.columns is None else data.columns
        names = [name if isinstance(name, str) else f"column {name}" for name in given]
        ends = np.array([(x.min(), x.max()) for x in data.values.T])
        for j in range(d) if columns is None else columns:
            ends[j] = data.remember(("ends", j, reach), partial(_ends, data.values[:, j], reach))
        return cls(ends[:, 0], ends[:, 1], tuple(names or plain))

    @property
    def span(self) -> Floats:
        return self.high - self.low

    def holds(self, X: Floats) -> Bools:
        """Which values are within the box."""
        return (self.low <= X) & (self.high >= X)

    def shares(self, X: Floats) -> Floats:
        """How far along its column's range each value is, from 0 to 1."""
        return (X - self.low) / np.where(self.span > 0, self.span, 1)

    def locate(self, X: Floats, n_intervals: int) -> Ints:
        """The interval of each value. One that ties with an edge is on it, as on paper."""
        places = np.minimum((self.shares(X) + TIE) * n_intervals, n_intervals - 1)
        return np.where(self.holds(X), places, OUTSIDE).astype(np.int64)

    def edge(self, column: Any, interval: Any, n_intervals: int) -> Any:
        """Where an interval begins."""
        return self.low[column] + self.span[column] * interval / n_intervals

    def condition(self, column: int, first: int, last: int, n_intervals: int) -> str:
        """A stretch of intervals in words: `2 ≤ x < 3.5`."""
        name, places = self.names[column], decimals(self.span[column] / n_intervals)
        if not self.span[column]:
            return f"{name} = {self.low[column]:.12g}"
        low, high = (
            number(x, places) if places <= 8 else f"{x:.12g}"
            for x in (float(self.edge(column, i, n_intervals)) for i in (first, last + 1))
        )
        return f"{low} ≤ {name} {'≤' if last == n_intervals - 1 else '<'} {high}"

    def column(self, key: Any) -> int:
        """The number of a column that is given by its name or its number."""
        if key in self.names:
            return self.names.index(key)
        if isinstance(key, int | np.integer) and 0 <= key < len(self.names):
            return int(key)
        raise ValueError(
            f"There is no column {key!r}. Give a name ({listed(map(repr, self.names))}), or a "
            f"number from 0 to {len(self.names) - 1}."
        )


def _ends(column: Floats, reach: float) -> tuple[float, float]:
    """The least and the greatest value that is within reach of the column's bulk.

    The bulk is the middle 80% of the values, widened to take in any crowd of different values
    outside it: that may be a small cluster. Copies of one value, such as 999999, are no crowd.
    """
    x = np.sort(column)
    different = x[np.append(True, x[1:] > x[:-1])]
    least, most = _middle(different)
    is_code = abs(x - np.clip(x, least, most)) > CODE * (most - least)
    if len(different) > 10 and is_code.mean() < 0.5:
        x = x[~is_code]
    low, high = _middle(x)
    if low == high:  # nearly all are the same, so take the scale from the different values
        low, high = min(low, least), max(high, most)
    if low == high:
        return x[0], x[-1]
    crowd, width = max(4, int(len(x) ** 0.5 / 2)), high - low
    first, last = different[:-crowd], different[crowd:]
    away = np.maximum(first - high, low - last)
    crowded = (last - first <= np.maximum(width, away) / 4) & (away <= FURTHEST_CROWD * width)
    low, high = first[crowded].min(initial=low), last[crowded].max(initial=high)
    near = x[(x >= low - reach * (high - low)) & (x <= high + reach * (high - low))]
    return near[0], near[-1]


def _middle(ordered: Floats) -> tuple[float, float]:
    """The ends of what is left without the lowest tenth and the highest."""
    tenth = math.ceil(len(ordered) / 10) if len(ordered) > 3 else 0
    return ordered[tenth], ordered[-1 - tenth]


def distinct(cells: Ints) -> tuple[Ints, Ints]:
    """The different rows of a table of whole numbers, in order, and which one each row is.

    >>> [part.tolist() for part in distinct(np.array([[1, 0], [0, 5], [1, 0]]))]
    [[[0, 5], [1, 0]], [1, 0, 1]]
    """
    keys, size = np.zeros(len(cells), dtype=np.int64), 1
    base = int(cells.max(initial=0)) + 1
    for column in cells.T:
        if size * base >= 2**63:  # renumber before a key overflows
            keys, size = pd.factorize(keys, sort=True)[0], len(cells)
        keys, size = keys * base + column, size * base
    which, different = pd.factorize(keys, sort=True)
    example = np.empty(len(different), dtype=np.int64)
    example[which] = np.arange(len(cells))
    return cells[example], which


def touching(cells: Ints, diagonals: bool) -> Ints:
    """The pairs of cells that are a step apart in one column, or with `diagonals` in two."""
    tables = [cells]
    if cells.shape[1] > 8:
        # A k-d tree is lost in so many columns. But cells that touch agree on a whole third of
        # them, so a column that numbers the different thirds keeps the others far apart.
        thirds = np.array_split(cells, 3, axis=1)
        tables = [np.column_stack([2 * distinct(third)[1], cells]) for third in thirds]
    reach = 1.5 if diagonals else 1.1
    return np.concatenate([KDTree(t).query_pairs(reach, output_type="ndarray") for t in tables])


@kernel
def connected(n: int, pairs: Ints) -> Ints:
    """The group of each of n cells, when some pairs are joined. The first cell's is group 0."""
    leader = np.arange(n)  # always an earlier cell of the same group, or the cell itself
    for i in range(len(pairs)):
        a, b = pairs[i, 0], pairs[i, 1]
        while leader[a] != leader[b]:
            if leader[a] < leader[b]:
                a, b = b, a
            above, leader[a] = leader[a], leader[b]
            a = above
    groups, made = np.empty(n, dtype=np.int64), 0
    for cell in range(n):
        groups[cell] = made if leader[cell] == cell else groups[leader[cell]]
        made += leader[cell] == cell
    return groups
