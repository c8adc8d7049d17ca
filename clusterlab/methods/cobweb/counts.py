"""How a concept's counts are stored, and how two are added."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.compiling import kernel
from ...core.data import Data
from ...core.numeric import Bools, Floats, Ints
from ...measures.utility import SMALL_SAMPLE, min_variance_ratio, variance_factor

Column = Any  # a record with the fields of COLUMN
COLUMN = [
    ("n", np.int64),  # the cell that counts the rows with a value
    ("first", np.int64),  # the range of its other cells
    ("end", np.int64),
    ("is_numeric", np.int64),
    ("acuity", float),  # or 0, to measure a concept's σ relative to the column's, s
    ("min_ratio", float),  # in that case, the lower limit on σ² / s²
    ("variance", float),  # s²: in the rows so far, or in the whole of a short table
]
_variance_factor = kernel(variance_factor)


class Counts(NamedTuple):
    """Each column has some `cells`. The first is how many rows have a value in the column.

    Then come each category's count, or the numbers' mean and sum of squared deviations.
    """

    cells: Floats
    columns: NDArray[Any]


class Table(NamedTuple):
    values: Floats  # with 0 for a missing cell
    known: Bools
    columns: NDArray[Any]


def column_widths(data: Data) -> Ints:
    """How many cells each column takes."""
    widths = np.full(data.dimensions, 3)
    for column, kind in data.categories.items():
        widths[column] = 1 + len(kind.categories)
    return widths


def as_table(data: Data, acuity: float | None) -> Table:
    columns, widths = np.zeros(data.dimensions, np.dtype(COLUMN, align=True)), column_widths(data)
    starts = widths.cumsum() - widths
    columns["n"], columns["first"], columns["end"] = starts, starts + 1, starts + widths
    columns["acuity"], columns["min_ratio"] = acuity or 0, min_variance_ratio(len(data))
    columns["is_numeric"], columns["variance"] = data.is_numeric, 1
    if len(data) < SMALL_SAMPLE:  # poor early estimates would decide the tree
        cells = np.ma.masked_invalid(data.local)
        n = cells.count(axis=0)
        variances = (cells.var(axis=0) * n * variance_factor(n)).filled(0)
        columns["variance"] = np.where(variances, variances, 1)
    known = np.ascontiguousarray(~np.isnan(data.local))
    return Table(np.where(known, data.local, 0), known, columns)


@kernel
def counts_of(table: Table, i: int) -> Counts:
    cells = np.zeros(table.columns[-1].end)
    for j, column in enumerate(table.columns):
        if table.known[i, j]:
            cells[column.n] = 1
            if column.is_numeric:
                cells[column.first] = table.values[i, j]
            else:
                cells[column.first + int(table.values[i, j])] = 1
    return Counts(cells, table.columns)


@kernel
def read_row(table: Table, i: int, earlier_rows: Counts) -> Counts:
    """Row i's counts. The columns' variances now include it."""
    row = counts_of(table, i)
    if len(table.values) >= SMALL_SAMPLE:
        so_far = pooled(earlier_rows, row)
        for column in table.columns:
            if column.is_numeric and so_far.cells[column.first + 1] > 0:
                column.variance = _unbiased_variance(so_far, column)
    return row


@kernel
def pooled(first: Counts, second: Counts) -> Counts:
    a, b = first.cells, second.cells
    both = np.empty(len(a))
    for v in range(len(a)):
        both[v] = a[v] + b[v]
    for column in first.columns:
        n, mean, squares = column.n, column.first, column.first + 1
        if column.is_numeric and both[n]:
            gap, weight = b[mean] - a[mean], b[n] / both[n]
            both[mean] = a[mean] + gap * weight
            both[squares] += gap**2 * weight * a[n]
    return Counts(both, first.columns)


@kernel
def sigma(counts: Counts, column: Column) -> float:
    """The standard deviation of a column's numbers."""
    return np.sqrt(counts.cells[column.first + 1] / counts.cells[column.n])


@kernel
def variance_ratio(counts: Counts, column: Column) -> float:
    return max(_unbiased_variance(counts, column) / column.variance, column.min_ratio)


@kernel
def _unbiased_variance(counts: Counts, column: Column) -> float:
    return counts.cells[column.first + 1] * _variance_factor(int(counts.cells[column.n]))
