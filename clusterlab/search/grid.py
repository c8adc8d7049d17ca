"""What STING and CLIQUE share: equal intervals on each column, and cells that hold points."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from ..core.compiling import kernel
from ..core.data import Data
from ..core.numeric import TIE, Floats, Ints
from ..core.threads import interruptible
from ..core.words import decimals, listed, number

OUTSIDE = -1  # in place of an interval or a cell

# How far a grid reaches beyond the bulk of a column (see `_ends`), in widths of that bulk. A grid
# that the user gives runs from minimum to maximum, as by hand, unless it would be nearly empty.
REACH_IF_AUTOMATIC, REACH_IF_GIVEN = 1, 20
SENTINEL_DISTANCE = 1000  # a value this far out is never in the bulk, even if many rows hold it
FARTHEST_GROUP = 50  # to cover a group farther out, a grid would put the bulk in a single cell


@dataclass(frozen=True, eq=False)
class Grid:
    """The bounding box of the data, without far outliers.

    An interval includes its lower edge. The last interval includes its upper edge too.

    >>> data = Data(np.array([[0.1], [0.3], [0.7], [1.1], [999]]))
    >>> Grid.over(data, automatic=False).locate(data.values, 10).ravel().tolist()
    [0, 2, 6, 9, -1]
    """

    low: Floats
    high: Floats
    names: tuple[str, ...]

    @classmethod
    def over(cls, data: Data, automatic: bool, columns: Iterable[int] | None = None) -> Self:
        """Outliers are looked for in `columns`, or in all."""
        d, reach = data.dimensions, REACH_IF_AUTOMATIC if automatic else REACH_IF_GIVEN
        default_names = [["value"], ["x", "y"]][d - 1] if d <= 2 else [f"x{j}" for j in range(d)]
        given = [] if data.columns is None else data.columns
        names = [name if isinstance(name, str) else f"column {name}" for name in given]
        ranges = data.remember("ranges", lambda: [(x.min(), x.max()) for x in data.values.T])
        ends = np.array(ranges)
        for j in range(d) if columns is None else columns:
            ends[j] = data.remember(("ends", j, reach), partial(_ends, data.values[:, j], reach))
        return cls(ends[:, 0], ends[:, 1], tuple(names or default_names))

    @property
    def span(self) -> Floats:
        return self.high - self.low

    def outliers(self, X: Floats) -> Ints:
        """The rows that lie outside the box."""
        return np.flatnonzero(((self.low > X) | (self.high < X)).any(axis=1))

    def scaled(self, X: Floats) -> Floats:
        """How far along its column's range each value is, from 0 to 1."""
        return (X - self.low) / np.where(self.span > 0, self.span, 1)

    def locate(self, X: Floats, n_intervals: int) -> Ints:
        """The interval of each value. A value within rounding error of an edge is on that edge."""
        places = np.minimum((self.scaled(X) + TIE) * n_intervals, n_intervals - 1)
        return np.where((self.low <= X) & (self.high >= X), places, OUTSIDE).astype(np.int64)

    def condition(self, column: int, first: int, last: int, n_intervals: int) -> str:
        """A range of intervals in words: `2 ≤ x < 3.5`."""
        name, places = self.names[column], decimals(self.span[column] / n_intervals)
        if not self.span[column]:
            return f"{name} = {self.low[column]:.12g}"
        edges = self.low[column] + self.span[column] * np.array([first, last + 1]) / n_intervals
        low, high = (number(x, places) if places <= 8 else f"{x:.12g}" for x in edges.tolist())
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

    The bulk is the middle 80% of the values, widened to take in any group of different values
    outside it: that may be a small cluster. Copies of one value, such as 999999, are not a group.
    """
    x = np.sort(column)
    different = x[np.append(True, x[1:] > x[:-1])]
    least, most = _middle(different)
    is_sentinel = abs(x - np.clip(x, least, most)) > SENTINEL_DISTANCE * (most - least)
    if len(different) > 10 and is_sentinel.mean() < 0.5:
        x = x[~is_sentinel]
    low, high = _middle(x)
    if low == high:  # nearly all are the same, so take the scale from the different values
        low, high = min(low, least), max(high, most)
    if low == high:
        return x[0], x[-1]
    group_size, width = max(4, int(len(x) ** 0.5 / 2)), high - low
    first, last = different[:-group_size], different[group_size:]
    gap = np.maximum(first - high, low - last)
    is_group = (last - first <= np.maximum(width, gap) / 4) & (gap <= FARTHEST_GROUP * width)
    low, high = first[is_group].min(initial=low), last[is_group].max(initial=high)
    near = x[(x >= low - reach * (high - low)) & (x <= high + reach * (high - low))]
    return near[0], near[-1]


def _middle(ordered: Floats) -> tuple[float, float]:
    """The least and the greatest value, leaving out the lowest 10% and the highest 10%."""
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
    """The pairs of cells that differ by 1 in one column or, with `diagonals`, in one or two."""
    tables = [cells]
    if cells.shape[1] > 8:
        # A k-d tree is slow in so many columns. Adjacent cells differ in at most two, so they are
        # equal on one third of the columns. An extra column separates cells that differ there.
        thirds = np.array_split(cells, 3, axis=1)
        tables = [np.column_stack([2 * distinct(third)[1], cells]) for third in thirds]
    reach = 1.5 if diagonals else 1.1
    pairs = (KDTree(table).query_pairs(reach, output_type="ndarray") for table in tables)
    return np.concatenate(interruptible(lambda: list(pairs), 1000 * cells.size * len(tables)))


@kernel
def connected(n: int, pairs: Ints) -> Ints:
    """The connected component of each of n cells, numbered in order of their first cells.

    This is union-find. Choosing a grid makes hundreds of small calls, for which SciPy is too slow.
    """
    parent = np.arange(n)  # always an earlier cell of the same component, or the cell itself
    for i in range(len(pairs)):
        a, b = pairs[i, 0], pairs[i, 1]
        while parent[a] != parent[b]:
            if parent[a] < parent[b]:
                a, b = b, a
            above, parent[a] = parent[a], parent[b]
            a = above
    components, n_components = np.empty(n, dtype=np.int64), 0
    for cell in range(n):
        components[cell] = n_components if parent[cell] == cell else components[parent[cell]]
        n_components += parent[cell] == cell
    return components
