"""CLIQUE: find the dense units of 1, 2, 3, … columns, and connect them.

A strip is an interval of one column. A unit is a row of k strips.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...core.numeric import Bools, Ints
from ...search.grid import connected
from .units import Box, Cell, Level, Strips, is_among, maximal_box, pairs


def search(strips: Strips) -> Iterator[Level]:
    """A unit can be dense only if all its projections are dense."""
    units = strips.as_units()  # k = 1
    pruned = np.zeros(len(units), dtype=bool)
    while len(units) > 0:
        counts = strips.count_points(units, skip=pruned)
        is_dense = counts >= strips.min_count  # more than τ × N
        yield Level(strips, units, pruned, counts, is_dense)
        dense = units[is_dense]
        # Join units that start alike, and end in different columns.
        start, last = dense[:, :-1], dense[:, -1]
        a, b = pairs(same=start, different=strips.columns[last])
        units = np.column_stack([start[a], last[a], last[b]])
        pruned = has_sparse_projection(units, dense)


def has_sparse_projection(units: Ints, dense: Ints) -> Bools:
    """A projection is the unit without one of its strips."""
    found = np.zeros(len(units), dtype=bool)
    for j in range(units.shape[1] - 2):  # the other two were joined
        projections = np.delete(units, j, axis=1)
        found |= ~is_among(projections, dense)
    return found


def connect(dense: Ints, strips: Strips) -> Ints:
    """Dense units that share a face are in one cluster."""
    return connected(len(dense), strips.sharing_a_face(dense))


def cover(cluster: set[Cell]) -> list[Box]:
    """The boxes of a cluster's rule: "in this box, or in that, or …"."""
    boxes, times_covered = [], Counter[Cell]()
    for cell in sorted(cluster):
        if times_covered[cell] == 0:
            boxes.append(maximal_box(cell, within=cluster))
            times_covered.update(boxes[-1])
    for box in sorted(boxes, key=len):  # drop the redundant boxes
        if all(times_covered[cell] > 1 for cell in box):
            boxes.remove(box)
            times_covered.subtract(box)
    return boxes
