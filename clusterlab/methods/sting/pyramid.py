"""STING's pyramid: each level's statistics come from the level below, never from the points."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...core.numeric import Floats, Ints, kernel
from ...search.grid import OUTSIDE, Grid, distinct

FEWEST_FOR_A_TYPE = 20  # points; fewer fit almost any distribution
MISFIT = 9.21  # a χ² with two degrees of freedom is this large one time in a hundred

# A distribution's kurtosis; and n times the variance of a sample's skewness and kurtosis.
TYPES = {"normal": (3.0, 6.0, 24.0), "uniform": (1.8, 72 / 35, 1152 / 875)}


class Sums(NamedTuple):
    """What a cell passes up. Means are shares of the column's range, so no power overflows."""

    count: Ints  # type: ignore[assignment]
    mean: Floats
    powers: Floats  # cells × columns × 3: the sums of the deviations' squares, cubes and fourths
    minimum: Floats
    maximum: Floats


@dataclass(frozen=True, eq=False)
class Level:
    """The occupied cells of one level. A statistic has a row for each, and the data's columns."""

    grid: Grid = field(repr=False)
    columns: list[int]  # those that the grid divides
    n_intervals: int
    cells: Ints = field(repr=False)  # each cell's interval on each of `columns`
    owners: Ints = field(repr=False)  # the cell here of each cell below; at the bottom, of each row
    sums: Sums = field(repr=False)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def count(self) -> Ints:
        return self.sums.count

    @property
    def minimum(self) -> Floats:
        return self.sums.minimum

    @property
    def maximum(self) -> Floats:
        return self.sums.maximum

    @cached_property
    def mean(self) -> Floats:
        return np.clip(self.grid.low + self.grid.span * self.sums.mean, self.minimum, self.maximum)

    @cached_property
    def std(self) -> Floats:
        """The standard deviation, dividing by the count."""
        deviation = self.grid.span * np.sqrt(self.sums.powers[..., 0] / self.count[:, None])
        return np.where(self.minimum < self.maximum, deviation, 0)

    @cached_property
    def distribution(self) -> Any:
        """The likelier of "normal" and "uniform" that skewness and kurtosis allow, or "none"."""
        n = self.count[:, None]
        second, third, fourth = np.moveaxis(self.sums.powers, 2, 0) / n
        testable = (n >= FEWEST_FOR_A_TYPE) & (self.std > 0) & (second > 1e-60)
        second = np.where(testable, second, 1)
        types, best = np.full(second.shape, "none", dtype=object), np.full(second.shape, np.inf)
        for name, (kurtosis, u, v) in TYPES.items():
            misfit = n * (third**2 / second**3 / u + (fourth / second**2 - kurtosis) ** 2 / v)
            surprise = np.where(testable & (misfit < MISFIT), misfit + np.log(u * v), np.inf)
            types[surprise < best], best = name, np.minimum(best, surprise)
        return types

    def describe(self, cell: int) -> str:
        """Where a cell is, in words."""
        stretches = zip(self.columns, self.cells[cell].tolist())
        return ", ".join(self.grid.condition(j, i, i, self.n_intervals) for j, i in stretches)

    def table(self) -> pd.DataFrame:
        """Every cell's statistics, indexed by its intervals."""
        statistics = {("count", ""): self.count} | {
            (name, statistic): getattr(self, statistic)[:, j]
            for j, name in enumerate(self.grid.names)
            for statistic in ("mean", "std", "minimum", "maximum", "distribution")
        }
        names = [self.grid.names[j] for j in self.columns]
        return pd.DataFrame(statistics, pd.MultiIndex.from_arrays(self.cells.T, names=names))


def bottom_level(X: Floats, grid: Grid, columns: list[int], n_intervals: int) -> Level:
    """The one look at the points. Each is pooled as if it were a cell with a count of 1."""
    places, owners = grid.locate(X, n_intervals)[:, columns], np.full(len(X), OUTSIDE)
    if not (inside := (places != OUTSIDE).all(axis=1)).all():
        X, places = X[inside], places[inside]
    cells, owners[inside] = distinct(places)
    points = Sums(np.ones(len(X), dtype=np.int64), grid.shares(X), np.zeros((*X.shape, 3)), X, X)
    sums = _pool(points, owners[inside], len(cells))
    return Level(grid, columns, n_intervals, cells, owners, sums)


def level_above(level: Level) -> Level:
    cells, owners = distinct(level.cells // 2)
    sums = _pool(level.sums, owners, len(cells))
    return Level(level.grid, level.columns, level.n_intervals // 2, cells, owners, sums)


@kernel
def _pool(below: Sums, owners: Ints, m: int) -> Sums:
    d = below.mean.shape[1]
    count, mean, powers = np.zeros(m, dtype=np.int64), np.zeros((m, d)), np.zeros((m, d, 3))
    minimum, maximum = np.full((m, d), np.inf), np.full((m, d), -np.inf)
    for child, cell in enumerate(owners):
        n = below.count[child]
        count[cell] += n
        for j in range(d):
            mean[cell, j] += (below.mean[child, j] - mean[cell, j]) * (n / count[cell])
            minimum[cell, j] = min(minimum[cell, j], below.minimum[child, j])
            maximum[cell, j] = max(maximum[cell, j], below.maximum[child, j])
    for child, cell in enumerate(owners):
        n = below.count[child]
        for j in range(d):  # expand (deviation + gap)², ³ and ⁴; the deviations add up to 0
            gap = below.mean[child, j] - mean[cell, j]
            squares, cubes = below.powers[child, j, 0], below.powers[child, j, 1]
            powers[cell, j, 0] += squares + n * gap**2
            powers[cell, j, 1] += cubes + 3 * gap * squares + n * gap**3
            powers[cell, j, 2] += below.powers[child, j, 2] + 4 * gap * cubes
            powers[cell, j, 2] += 6 * gap**2 * squares + n * gap**4
    return Sums(count, mean, powers, minimum, maximum)
