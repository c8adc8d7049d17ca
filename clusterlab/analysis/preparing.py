"""From a table to what a method takes, and back. An exported script calls these same functions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import minmax_scale, robust_scale

from ..core.pairing import POSITION, as_pandas, paired_rows, row_names
from ..core.parameters import Rule
from ..measures.scaling import standardize
from .columns import as_categories, as_numbers, named

SCALINGS = {
    "standard": standardize,
    "range": minmax_scale,
    "robust": robust_scale,
    "none": np.array,
}
MISSING = ("fill", "drop", "keep")
MOST_ONE_HOT = 50_000_000  # cells


def prepare(
    table: Any,
    numbers: Sequence[str] = (),
    categories: Sequence[str] = (),
    scaling: str = "standard",
    missing: str = "fill",
    one_hot: bool = False,
) -> pd.DataFrame:
    """The chosen columns, ready to cluster. The index holds each row's position in `table`.

    Parameters
    ----------
    scaling : "standard" (mean 0, standard deviation 1), "range" (0 to 1), "robust" (median 0,
        quartiles 1 apart) or "none".
    missing : "drop" leaves out each row with a gap. "fill" puts in the column's median or commonest
        category, and "keep" leaves the gap; both leave out a row that is mostly gaps.
    one_hot : whether each category becomes a column of 0 and 1, for methods that need numbers.

    >>> prepare({"cm": [1, None, 3], "kind": ["a", "b", "b"]}, ["cm"], ["kind"], "range")
               cm kind
    position
    0         0.0    a
    1         0.5    b
    2         1.0    b
    """
    Rule(options=list(SCALINGS)).check("scaling", scaling)
    Rule(options=MISSING).check("missing", missing)
    X = _usable_rows(typed(table, numbers, categories), missing).rename_axis(POSITION)
    gaps = X.isna()
    X = X.fillna({name: _usual(cells) for name, cells in X.items() if gaps[name].any()})
    if len(numbers):
        X[list(numbers)] = SCALINGS[scaling](X[list(numbers)].to_numpy())
    X = X.mask(gaps) if missing == "keep" else X
    return named(as_numbers_only(X)).set_axis(X.index) if one_hot else X


def typed(table: Any, numbers: Sequence[str], categories: Sequence[str]) -> pd.DataFrame:
    """The chosen columns in their own units, as floats and categories."""
    if not len(numbers) + len(categories):
        raise ValueError("No column is in use. Choose at least one, as a number or a category.")
    table = named(table)
    return pd.DataFrame(
        {name: as_numbers(table[name]) for name in numbers}
        | {name: as_categories(table[name]) for name in categories}
    )


def as_numbers_only(X: pd.DataFrame) -> pd.DataFrame:
    """The numbers, and a column of 0 and 1 for each category."""
    sizes = {name: cells.nunique() for name, cells in X.select_dtypes("category").items()}
    if sum(sizes.values()) * len(X) > MOST_ONE_HOT:
        widest = max(sizes, key=sizes.__getitem__)
        raise ValueError(
            f"Column {widest!r} has {sizes[widest]:,} categories, too many to give each a column "
            "of its own. Leave it out, or use KPrototypes."
        )
    return pd.get_dummies(X, prefix_sep=" = ", dtype=float)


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

    >>> labelled({"cm": [1, None, 3]}, [0, 1], rows=[0, 2])["cluster"].tolist()
    [0, <NA>, 1]
    """
    table, given = pd.DataFrame(as_pandas(table)).copy(), row_names(labels)
    by_position = given is not None and given.name == POSITION
    index = pd.RangeIndex(len(table), name=POSITION) if by_position else table.index
    column = pd.array([pd.NA] * len(table), dtype="Int64")
    column[rows] = paired_rows(labels, index[rows], "labels", "the table")
    names = ("cluster" if i == 1 else f"cluster {i}" for i in range(1, table.shape[1] + 2))
    table[next(name for name in names if name not in table.columns)] = column
    return table


def _usable_rows(X: pd.DataFrame, missing: str) -> pd.DataFrame:
    shares = X.isna().mean(axis=1)
    kept = X[shares <= (0 if missing == "drop" else 0.5)]
    if len(kept) < 2 or kept.isna().all().any():
        emptiest = X.isna().sum().idxmax()
        advice = f" Leave out column {emptiest!r}, which has the most gaps." * bool(shares.any())
        raise ValueError(f"There are too few rows with values to cluster.{advice}")
    return kept


def _usual(cells: pd.Series) -> Any:
    return cells.mode().iloc[0] if cells.dtype == "category" else cells.median()
