"""Units, and quick answers to the questions that CLIQUE asks about them.

A strip is an interval of one column. A unit in k dimensions is the intersection of k strips,
and is written as a row of their numbers, in order.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from typing import Any, Self

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Bools, Floats, Ints
from ...core.threads import in_parallel, pieces
from ...search.grid import OUTSIDE, Grid, distinct


@dataclass(frozen=True, eq=False)
class Strips:
    """The strips that hold points, in order of column and then of interval."""

    grid: Grid
    n_intervals: int
    n_points: int
    min_count: int  # the fewest points in a dense unit
    dimension: Ints  # each strip's column
    intervals: Ints
    counts: Ints
    bits: Any  # a row for each dense strip, with a bit for each point
    bit_rows: Ints  # each dense strip's row in `bits`

    @classmethod
    def of(cls, X: Floats, grid: Grid, n_intervals: int, min_count: int) -> Self:
        cells, found, bits = grid.locate(X, n_intervals), [], []
        for j in np.flatnonzero(grid.span).tolist() or [0]:  # skip constant columns
            column = cells[:, j].copy()
            intervals, counts = np.unique(column[column != OUTSIDE], return_counts=True)
            found.append([np.full_like(counts, j), intervals, counts])
            bits += [np.packbits(column == i) for i in intervals[counts >= min_count]]
        columns, intervals, counts = np.concatenate(found, axis=1)
        packed = np.array(bits, dtype=np.uint8).reshape(len(bits), (len(X) + 7) // 8)
        words = np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64)
        rows = np.cumsum(counts >= min_count) - 1
        return cls(grid, n_intervals, len(X), min_count, columns, intervals, counts, words, rows)

    def as_units(self) -> Ints:
        return np.arange(len(self.counts))[:, None]

    def count_points(self, units: Ints, skip: Bools) -> Ints:
        """How many points each unit holds; 0 for those to skip."""
        if units.shape[1] == 1:
            return self.counts[units[:, 0]]
        counts = np.zeros(len(units), dtype=np.int64)
        counts[~skip] = np.concatenate([part for part, _ in self._scan(units[~skip])])
        return counts

    def covered(self, units: Ints) -> Any:
        """A bit for each point: whether it is in one of the units."""
        return reduce(np.bitwise_or, (part for _, part in self._scan(units)))

    def _scan(self, units: Ints) -> list[tuple[Ints, Any]]:
        parts = pieces(len(units), units.shape[1] * self.bits.shape[1])
        return in_parallel(lambda part: _intersect(self.bits, self.bit_rows[units[part]]), parts)

    def pairs_with_common_face(self, units: Ints) -> Ints:
        """The pairs of units that differ by one interval in one column."""
        has_next = np.append((np.diff(self.dimension) == 0) & (np.diff(self.intervals) == 1), False)
        unit, side = np.nonzero(has_next[units])
        neighbors = units[unit]
        neighbors[np.arange(len(unit)), side] += 1
        found = _find(neighbors, units)
        return np.column_stack([unit, found])[found >= 0]

    def rows(self, bits: Any) -> Ints:
        """The points whose bits are set."""
        return np.flatnonzero(np.unpackbits(bits.view(np.uint8)))


@dataclass(frozen=True, eq=False)
class Level:
    """The units of k dimensions that were considered."""

    strips: Strips
    units: Ints
    pruned: Bools  # not counted, because one of its projections is not dense
    counts: Ints
    dense: Bools

    def count_joins(self) -> int:
        """How many units the next level will have."""
        dense = self.units[self.dense]
        return int(_partners(dense[:, :-1], self.strips.dimension[dense[:, -1]])[1].sum())

    @cached_property
    def subspaces(self) -> tuple[Ints, Ints]:
        """The subspaces that have units here, and the number of each unit's subspace."""
        return distinct(self.strips.dimension[self.units])

    @cached_property
    def counted(self) -> Ints:
        """Which of the subspaces have units left after pruning."""
        return np.unique(self.subspaces[1][~self.pruned])

    @cached_property
    def tally(self) -> Ints:
        """For each subspace: how many units were pruned, how many counted, and how many dense."""
        kinds = self.pruned, ~self.pruned, self.dense
        return np.column_stack([np.bincount(self.subspaces[1], kind) for kind in kinds]).astype(int)


def pairs_with(equal: Ints, unequal: Ints) -> tuple[Ints, Ints]:
    """Every a < b with equal[a] = equal[b] and unequal[a] ≠ unequal[b]. The rows are in order."""
    first, partners = _partners(equal, unequal)
    a = np.repeat(np.arange(len(equal)), partners)
    return a, np.arange(len(a)) + np.repeat(first - (partners.cumsum() - partners), partners)


def _partners(equal: Ints, unequal: Ints) -> tuple[Ints, Ints]:
    """Each row's partners are consecutive: return the first, and how many."""
    group = distinct(equal)[1]
    subgroup = group * (unequal.max(initial=0) + 1) + unequal
    first = subgroup.searchsorted(subgroup, side="right")
    return first, group.searchsorted(group, side="right") - first


def grow_box(cell: tuple[int, ...], within: set[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """Extend a cell both ways along each column in turn. List the box's cells, in order."""
    sides = [range(i, i + 1) for i in cell]
    for j in range(len(sides)):
        while within.issuperset(product(*sides[:j], [sides[j].start - 1], *sides[j + 1 :])):
            sides[j] = range(sides[j].start - 1, sides[j].stop)
        while within.issuperset(product(*sides[:j], [sides[j].stop], *sides[j + 1 :])):
            sides[j] = range(sides[j].start, sides[j].stop + 1)
    return list(product(*sides))


def is_among(wanted: Ints, units: Ints) -> Bools:
    return _find(wanted, units) >= 0


def _find(wanted: Ints, units: Ints) -> Ints:
    """Where each wanted unit is among some units, or −1."""
    different, which = distinct(np.concatenate([units, wanted]))
    indices = np.full(len(different), -1)
    indices[which[: len(units)]] = np.arange(len(units))
    return indices[which[len(units) :]]


@kernel
def _intersect(bits: Any, units: Ints) -> tuple[Ints, Any]:
    """How many points are in all the strips of each unit, and which points are in any unit."""
    counts, n_words = np.zeros(len(units), dtype=np.int64), bits.shape[1]
    covered, inside = np.zeros(n_words, np.uint64), np.empty(n_words, np.uint64)
    for u in range(len(units)):
        inside[:] = ~np.uint64(0)
        for strip in units[u, :-1]:
            for w in range(n_words):
                inside[w] &= bits[strip, w]
        total, last = 0, bits[units[u, -1]]
        for w in range(n_words):
            word = inside[w] & last[w]
            covered[w] |= word
            while word:  # count the set bits; the compiler turns this into one instruction
                word &= word - np.uint64(1)
                total += 1
        counts[u] = total
    return counts, covered
