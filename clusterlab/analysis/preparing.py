"""From a table to what a method takes, and back. An exported script calls these same functions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import minmax_scale, robust_scale

from ..core.pairing import POSITION, as_pandas, paired_rows, row_names
from ..core.parameters import Rule
from ..core.words import distinct
from ..measures.scaling import standardize
from .columns import as_categories, as_numbers, named

SCALINGS = {"standard": standardize, "range": minmax_scale, "robust": robust_scale, "none": np.copy}
MOST_ONE_HOT = 50_000_000  # cells


def prepare(
    table: Any,
    numbers: Sequence[str] = (),
    categories: Sequence[str] = (),
    scaling: str = "standard",
    missing: str = "fill",
    one_hot: bool = False,
    dayfirst: bool | None = None,
) -> pd.DataFrame:
    """The chosen columns, ready to cluster. The index holds each row's position in `table`.

    Parameters
    ----------
    scaling : "standard" (mean 0, standard deviation 1), "range" (0 to 1), "robust" (median 0,
        quartiles 1 apart) or "none".
    missing : "drop" leaves out each row with a gap. "fill" puts in the column's median or commonest
        category, and "keep" leaves the gap; both leave out a row that is mostly gaps.
    one_hot : whether each category becomes a column of 0 and 1, for methods that need numbers.
    dayfirst : whether 09/10/2024 is in October, if no other date in its column tells.
    """
    Rule(options=list(SCALINGS)).check("scaling", scaling)
    Rule(options=("fill", "drop", "keep")).check("missing", missing)
    X = typed(table, numbers, categories, dayfirst).rename_axis(POSITION)
    gaps = X.isna()
    kept = gaps.to_numpy().mean(axis=1) <= (0 if missing == "drop" else 0.5)
    if kept.sum() < 2 or gaps[kept].all().any():
        advice = f" Leave out column {gaps.sum().idxmax()!r}, which has the most gaps."
        raise ValueError("Too few rows have values to cluster." + advice * bool(gaps.any().any()))
    X, gaps = X[kept], gaps[kept]
    X = X.fillna({name: _usual(X[name]) for name in X.columns[gaps.any()]})
    if len(numbers):
        X[list(numbers)] = SCALINGS[scaling](X[list(numbers)].to_numpy())
    X = X.mask(gaps) if missing == "keep" else X
    sizes = {name: X[name].nunique() for name in categories if one_hot}
    if sum(sizes.values()) * len(X) > MOST_ONE_HOT:
        widest = max(sizes, key=sizes.__getitem__)
        raise ValueError(f"{widest!r} has too many categories for this method. Leave it out.")
    return named(pd.get_dummies(X, prefix_sep=" = ", dtype=float)).set_axis(X.index) if sizes else X


def typed(table: Any, numbers: Any, categories: Any, dayfirst: bool | None) -> pd.DataFrame:
    """The chosen columns in their own units, as floats and categories."""
    if not len(numbers) + len(categories):
        raise ValueError("No column is in use. Choose at least one, as a number or a category.")
    table = named(table)
    columns = {name: as_numbers(table[name], dayfirst) for name in numbers}
    return pd.DataFrame(columns | {name: as_categories(table[name]) for name in categories})


def guidance(method: Any, table: Any, classes: str, rows: Any) -> dict[str, Any]:
    """The known classes of some rows, as the seeds or the links that the method's `fit` takes."""
    codes = as_categories(named(table)[classes]).cat.codes.to_numpy(np.int64)[rows]
    if "y" in method.guided_by:
        return {"y": codes}
    groups = [np.flatnonzero(codes == code).tolist() for code in np.unique(codes[codes >= 0])]
    return {
        "must_link": [(group[0], row) for group in groups for row in group[1:]],
        "cannot_link": [(a[0], b[0]) for i, a in enumerate(groups) for b in groups[:i]],
    }


def labelled(table: Any, labels: Any, rows: Any = slice(None)) -> pd.DataFrame:
    """A copy of the table with a last column, "cluster", which is empty outside these rows.

    `rows` are positions, so the index may repeat. A column already called "cluster" is kept.
    """
    table, given = pd.DataFrame(as_pandas(table)).copy(), row_names(labels)
    by_position = given is not None and given.name == POSITION
    index = pd.RangeIndex(len(table), name=POSITION) if by_position else table.index
    column = pd.array([pd.NA] * len(table), dtype="Int64")
    column[rows] = paired_rows(labels, index[rows], "labels", "the table")
    table[distinct([*map(str, table.columns), "cluster"], "{} {}", 2)[-1]] = column
    return table


def _usual(cells: pd.Series) -> Any:
    return cells.mode().iloc[0] if cells.dtype == "category" else cells.median()
