"""k-prototypes: k-means for a table of numbers and categories. A
cluster's centre, its prototype, is a row of means and modes.
"""

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Floats, Ints, first_lowest
from ..centers import Events
from .table import Table, category_counts, cheapest_prototypes


def k_prototypes(table: Table, prototypes: Floats) -> Events:
    k, before = len(prototypes), np.full(table.n_rows, -1)
    while True:
        labels, costs = cheapest_prototypes(table, prototypes, cost)
        changed = np.count_nonzero(labels != before)
        yield "assigned", (changed, costs.sum())
        if changed == 0:
            return  # no row changed cluster

        sizes = np.bincount(labels, minlength=k)
        for empty in np.flatnonzero(sizes == 0):
            # An empty cluster takes the costliest row that is not alone.
            is_alone = np.bincount(labels)[labels] == 1
            row = first_lowest(np.where(is_alone, np.inf, -costs))
            labels[row] = empty
            yield "refilled", {empty: row}

        prototypes, before = means_and_modes(table, labels), labels
        yield "updated", prototypes


@kernel
def cost(table: Table, prototypes: Floats) -> Floats:
    """total[c, i] is the cost of row i at prototype c."""
    columns, gamma = table.columns, table.gamma
    total = np.zeros((len(prototypes), table.n_rows))
    for c, prototype in enumerate(prototypes):
        for j, value in enumerate(prototype):
            if table.is_numeric[j]:  # the squared difference
                for i in range(table.n_rows):
                    total[c, i] += (columns[j, i] - value) ** 2
            else:  # gamma for a mismatch
                for i in range(table.n_rows):
                    total[c, i] += gamma * (columns[j, i] != value)
    return total


def means_and_modes(table: Table, labels: Ints) -> Floats:
    sizes = np.bincount(labels)
    prototypes = np.empty((len(sizes), len(table.columns)))
    for j, column in enumerate(table.columns):
        if table.is_numeric[j]:  # each cluster's sum / its size
            prototypes[:, j] = np.bincount(labels, weights=column) / sizes
        else:  # each cluster's most frequent category
            counts = category_counts(column, labels, len(sizes))
            prototypes[:, j] = counts.argmax(axis=1)
    return prototypes
