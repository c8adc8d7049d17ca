"""How rows are read, and how a concept's counts are stored for each column."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.compiling import kernel
from ...core.data import Data
from ...core.numeric import Bools, Floats, Ints
from ...measures.utility import SMALL_SAMPLE, min_variance_ratio, variance_factor

Column = Any  # a record with the fields of COLUMN
COLUMN = [
    ("start", np.int64),  # the index of its first cell
    ("n_categories", np.int64),
    ("is_numeric", np.int64),
    ("acuity", float),  # or 0, to measure a concept's σ relative to the column's, s
    ("min_ratio", float),  # in that case, the lower limit on σ² / s²
    ("variance", float),  # s²: in the rows so far, or in the whole of a short table
]


class Counts(NamedTuple):
    """Each column has some `cells`. The first is how many rows have a value in the column.

    Then come each category's count, or the numbers' mean and sum of squared deviations.
    """

    cells: Floats
    columns: NDArray[Any]


class Table(NamedTuple):
    values: Floats  # with 0 for a missing value
    known: Bools
    n_read: Ints  # one number
    so_far: Counts  # of the rows that have been read


def column_widths(data: Data) -> Ints:
    """How many cells each column takes."""
    widths = np.full(data.dimensions, 3)
    for column, kind in data.categories.items():
        widths[column] = 1 + len(kind.categories)
    return widths


def as_table(data: Data, acuity: float | None) -> Table:
    columns, widths = np.zeros(data.dimensions, np.dtype(COLUMN, align=True)), column_widths(data)
    columns["start"], columns["n_categories"] = widths.cumsum() - widths, widths - 1
    columns["acuity"], columns["min_ratio"] = acuity or 0, min_variance_ratio(len(data))
    columns["is_numeric"], columns["variance"] = data.is_numeric, 1
    if len(data) < SMALL_SAMPLE:  # poor early estimates would decide the tree
        cells = np.ma.masked_invalid(data.local)
        n = cells.count(axis=0)
        variances = (cells.var(axis=0) * n * variance_factor(n)).filled(0)
        columns["variance"] = np.where(variances, variances, 1)
    known, no_rows = np.ascontiguousarray(~np.isnan(data.local)), np.zeros(widths.sum())
    return Table(np.where(known, data.local, 0), known, np.array([0]), Counts(no_rows, columns))


@kernel
def has_next_row(table: Table) -> bool:
    return table.n_read[0] < len(table.values)


@kernel
def next_row(table: Table) -> Counts:
    """The next row's counts. The columns' variances now include it."""
    i, (cells, columns) = table.n_read[0], table.so_far
    table.n_read[0] += 1
    row = Counts(np.zeros(len(cells)), columns)
    for j, column in enumerate(columns):
        if table.known[i, j]:
            row.cells[column.start] = 1
            if column.is_numeric:
                row.cells[column.start + 1] = table.values[i, j]
            else:
                row.cells[column.start + 1 + int(table.values[i, j])] = 1
    if len(table.values) >= SMALL_SAMPLE:
        for v, cell in enumerate(pooled(table.so_far, row).cells):
            cells[v] = cell
        for column in columns:
            if column.is_numeric and cells[column.start + 2] > 0:
                column.variance = _unbiased_variance(table.so_far, column)
    return row


@kernel
def pooled(first: Counts, second: Counts) -> Counts:
    a, b = first.cells, second.cells
    both = np.empty(len(a))
    for v in range(len(a)):
        both[v] = a[v] + b[v]
    for column in first.columns:
        n, mean, squares = column.start, column.start + 1, column.start + 2
        if column.is_numeric and both[n]:
            gap, weight = b[mean] - a[mean], b[n] / both[n]
            both[mean] = a[mean] + gap * weight
            both[squares] += gap**2 * weight * a[n]
    return Counts(both, first.columns)


@kernel
def n_rows(counts: Counts, column: Column) -> float:
    return counts.cells[column.start]


@kernel
def count(counts: Counts, column: Column, category: int) -> float:
    return counts.cells[column.start + 1 + category]


@kernel
def sigma(counts: Counts, column: Column) -> float:
    return np.sqrt(counts.cells[column.start + 2] / n_rows(counts, column))


@kernel
def variance_ratio(counts: Counts, column: Column) -> float:
    return max(_unbiased_variance(counts, column) / column.variance, column.min_ratio)


@kernel
def _unbiased_variance(counts: Counts, column: Column) -> float:
    return counts.cells[column.start + 2] * variance_factor(int(n_rows(counts, column)))
