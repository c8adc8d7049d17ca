"""STING: keep statistics in a pyramid of cells, and query it top down."""

from collections.abc import Iterator

import numpy as np

from ...core.numeric import Ints
from ...search.grid import connected, touching
from .pyramid import Level, Parents, Query, Statistics, pool_shapes


def build(points: Statistics, cells: Ints, n_levels: int) -> Iterator:
    """Only the bottom level reads the points, as children of count 1."""
    parents = Parents(cells)  # group the points by their cells
    statistics = pool(points, parents)
    yield parents, statistics
    for _ in range(n_levels - 1):
        parents = Parents(parents.cells // 2)  # cells twice as wide
        statistics = pool(statistics, parents)
        yield parents, statistics


def descend(levels: list[Level], query: Query) -> Iterator:
    """No child has more points, or a wider range, than its parent."""
    cells = np.array([0])  # the top cell
    for level in levels:
        low, high = level.minimum[cells], level.maximum[cells]
        relevant = level.count[cells] >= query.min_count
        relevant &= query.values.overlaps(low, high)
        if level is levels[-1]:  # the bottom
            relevant &= query.means.contains(level.mean[cells])
        else:
            relevant &= query.means.overlaps(low, high)
        yield cells, cells[relevant]
        cells = level.children(cells[relevant])


def join(relevant_cells: Ints) -> Ints:
    """Bottom cells that touch, even at a corner, are in one cluster."""
    pairs = touching(relevant_cells, diagonals=True)
    return connected(len(relevant_cells), pairs)


def pool(child: Statistics, parents: Parents) -> Statistics:
    """Each parent's statistics, from those of its children alone."""
    mean = parents.average(child.mean, weights=child.count)
    gap = child.mean - parents.for_each_child(mean)
    spread = child.variance + gap**2  # around the parent's mean
    return Statistics(
        count=parents.sum(child.count),
        mean=mean,
        variance=parents.average(spread, weights=child.count),
        minimum=parents.min(child.minimum),
        maximum=parents.max(child.maximum),
        shape=pool_shapes(child, gap, parents),  # for the distribution type
    )
