"""A query goes down the pyramid, and never looks under a cell that cannot hold an answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.numeric import NOISE, TIE, Bools, Floats, Ints
from ...core.words import count
from ...search.grid import OUTSIDE, Grid, connected, touching
from .pyramid import Level

Ranges = Mapping[Any, tuple[float | None, float | None]]


@dataclass(frozen=True, eq=False)
class Box:
    """The least and the greatest value allowed in each column."""

    low: Floats
    high: Floats

    @classmethod
    def of(cls, ranges: Ranges | None, grid: Grid, parameter: str) -> "Box":
        if not isinstance(ranges, Mapping | None):
            raise ValueError(f"{parameter} must be like {{{grid.names[0]!r}: (low, high)}}.")
        low, high = np.full(len(grid.low), -np.inf), np.full(len(grid.low), np.inf)
        for key, ends in (ranges or {}).items():
            j = grid.column(key)
            try:
                a, b = ends
                low[j], high[j] = -np.inf if a is None else a, np.inf if b is None else b
            except (TypeError, ValueError):
                low[j] = np.nan
            if not low[j] <= high[j]:
                raise ValueError(
                    f"{parameter}[{key!r}] must be (low, high), with low ≤ high and None for no "
                    f"limit, but it is {ends!r}."
                )
        return cls(low - TIE * grid.span, high + TIE * grid.span)

    def meets(self, minimum: Floats, maximum: Floats) -> Bools:
        return np.asarray(((maximum >= self.low) & (minimum <= self.high)).all(axis=1))


@dataclass(frozen=True, eq=False)
class Answer:
    """What a query found, and the way that it went."""

    examined: list[Ints]  # the cells looked at, on each level from the top
    relevant: list[Ints]  # those of them that passed
    regions: Ints  # the region of each of `cells`
    labels: Ints = field(repr=False)  # the region of each row, or −1
    rows: Ints = field(repr=False)  # the points that answer it; those off the grid have no region

    @property
    def cells(self) -> Ints:
        """The bottom cells that answer the query."""
        return self.relevant[-1]

    def __repr__(self) -> str:
        return (
            f"<{count(len(self.rows), 'point')} in {count(self.labels.max() + 1, 'region')}; "
            f"{count(sum(map(len, self.examined)), 'cell')} examined>"
        )


def answer(levels: list[Level], X: Floats, min_density: float, where: Box, mean: Box) -> Answer:
    examined, relevant, cells = [], [], np.zeros(1, dtype=np.int64)
    for level in levels:
        extremes = level.minimum[cells], level.maximum[cells]
        means = (level.mean[cells],) * 2 if level is levels[-1] else extremes  # of bottom cells
        full = level.count[cells] >= min_density * (1 - TIE)
        examined.append(cells)
        relevant.append(cells[full & where.meets(*extremes) & mean.meets(*means)])
        cells = np.flatnonzero(np.isin(level.owners, relevant[-1], kind="table"))
    rows, bottom = cells, levels[-1]  # below the bottom level are the points
    if np.isfinite([where.low, where.high]).any():
        rows = rows[where.meets(X[rows], X[rows])]
    regions = np.full(len(bottom), NOISE)
    found, first_rows = np.unique(bottom.owners[rows], return_index=True)
    in_order = found[np.argsort(first_rows)]
    pairs = touching(bottom.cells[in_order], diagonals=True)
    regions[in_order] = connected(len(found), pairs)
    labels = np.full(len(X), NOISE)
    labels[rows] = regions[bottom.owners[rows]]
    far = np.flatnonzero((bottom.owners == OUTSIDE) & (min_density <= 1))  # each is as if alone
    far = far[where.meets(X[far], X[far]) & mean.meets(X[far], X[far])]
    rows = np.sort(np.append(rows, far))
    return Answer(examined, [*relevant[:-1], found], regions[found], labels, rows)
