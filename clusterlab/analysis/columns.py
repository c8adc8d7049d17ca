"""What each column of a table seems to be, and whether it should shape the clusters."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..core.checks import NUMBERS, as_data, refuse_disguised_matrix
from ..core.mixed import TIMES
from ..core.numeric import Floats
from ..core.pairing import as_pandas

NUMBER, CATEGORY, CLASSES, LEFT_OUT = "number", "category", "known classes", "left out"
MOST_CATEGORIES = 100
CLASS_NAMES = {"class", "classes", "label", "target"}
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|no|nr|number|code|zip|postcode|phone|index)\W*$|^id[\W_]|^unnamed)"
    r"|[a-z]I[Dd]$"
)
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = (
    r"\s*(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
    rf"|(\d\d?[- ]{MONTH}[- ]|{MONTH} \d\d?, )\d{{2,4}})([T ].*)?"
)


def named(table: Any) -> pd.DataFrame:
    """The table with a different piece of text as each column's name, and rows numbered from 0."""
    table, names = pd.DataFrame(as_pandas(table)), dict[str, None]()
    for name in table.columns:
        text = unique = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
        copies = 1
        while unique in names:
            unique = f"{text} ({(copies := copies + 1)})"
        names[unique] = None
    return table.set_axis(list(names), axis=1).reset_index(drop=True)


def is_matrix(table: pd.DataFrame) -> bool:
    """Whether the table holds the distances between its rows."""
    if len(table) != len(table.columns):
        return False
    try:
        data = as_data(table)
    except ValueError:
        return False
    try:
        refuse_disguised_matrix(data, "")
    except ValueError:
        return True
    return False


def understand(table: Any) -> pd.DataFrame:
    """A row for each column: its suggested `use`, the `reason`, and how many cells are `missing`.

    >>> table = pd.DataFrame({"id": [7, 8, 9], "cm": [1.5, None, 4], "farm": ["A", "A", "A"]})
    >>> understand(table)
               use                    reason  missing
    id    left out  its name marks it as an id      0
    cm      number                                  1
    farm  left out  it is the same in every row     0
    """
    rows = {
        name: (*_use(name, cells), int(gaps(cells).sum())) for name, cells in named(table).items()
    }
    found = pd.DataFrame.from_dict(rows, orient="index", columns=["use", "reason", "missing"])
    found.loc[found.index[found["use"] == CLASSES][1:], "use"] = LEFT_OUT
    return found


def gaps(cells: pd.Series) -> pd.Series:
    """Which cells are missing. An infinite value has no place on a scale, so it counts too."""
    return cells.isna() | (np.isinf(_floats(cells)) if _is_numeric(cells) else False)


def as_numbers(cells: pd.Series) -> pd.Series:
    """Floats, with NaN for a gap. Dates become days."""
    if cells.dtype == "category":
        cells = cells.astype(object)
    if infer_dtype(cells) in ("timedelta", "timedelta64"):
        return pd.to_timedelta(cells) / pd.Timedelta(days=1)
    if _is_dates(cells):
        numbers = pd.to_datetime(cells, errors="coerce", utc=True, format="ISO8601")
        numbers = (numbers - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    else:
        numbers = pd.to_numeric(cells, errors="coerce")
    if (unread := numbers.isna() & cells.notna()).any():
        raise ValueError(
            f"Column {cells.name!r} cannot be used as numbers: it holds {cells[unread].iloc[0]!r}. "
            "Use it as a category, or mend that cell. Dates must be written as 2024-12-31."
        )
    numbers = pd.Series(_floats(numbers), cells.index, name=cells.name)
    return numbers.where(np.isfinite(numbers))


def as_categories(cells: pd.Series) -> pd.Series:
    """Categories named by text. Those that had an order keep it."""
    if cells.dtype == "category" and cells.cat.ordered:
        return cells.cat.rename_categories(str)
    words = cells.astype(object)
    words = words if infer_dtype(words) == "string" else words.map(_word, na_action="ignore")
    return words.astype(pd.CategoricalDtype(words.dropna().unique().tolist()))


def _floats(cells: pd.Series) -> Floats:
    return cells.to_numpy(float, na_value=np.nan)


def _word(cell: Any) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _use(name: str, cells: pd.Series) -> tuple[str, str]:
    known = cells[~gaps(cells)]
    numeric = _is_numeric(known)
    distinct = (known if numeric else known.astype(str)).nunique()
    if not distinct:
        return LEFT_OUT, "it is empty"
    if distinct == 1:
        return LEFT_OUT, "it is the same in every row" + " that has it" * (len(known) < len(cells))
    if name.lower() in CLASS_NAMES and distinct <= min(MOST_CATEGORIES, len(cells) / 2):
        return CLASSES, "its name marks it as the answer"
    if name.lower() == "cluster":
        return LEFT_OUT, "it holds an earlier result"
    if _is_dates(known):
        return LEFT_OUT, "it holds dates or times"
    reason = _why_no_number(name, known, distinct) if numeric else _why_no_category(known, distinct)
    if not reason and len(known) < len(cells) / 2:
        reason = "most of it is missing"
    return (LEFT_OUT, reason) if reason else (NUMBER if numeric else CATEGORY, "")


def _why_no_number(name: str, known: pd.Series, distinct: int) -> str:
    values = known.to_numpy(float)
    if (values % 1).any():
        return ""
    if ID_NAME.search(name) and distinct >= min(len(values), 20):
        return "its name marks it as an id"
    return "it counts the rows" if len(values) >= 10 and (np.diff(values) == 1).all() else ""


def _why_no_category(known: pd.Series, distinct: int) -> str:
    if distinct == len(known) > 2 or distinct > max(len(known) / 2, 10):
        wordy = known.head(200).astype(str).str.len().mean() > 20
        return "it is free text" if wordy else "it is an id or a name: few rows share a value"
    return f"it has {distinct:,} different values" if distinct > MOST_CATEGORIES else ""


def _is_numeric(cells: pd.Series) -> bool:
    return cells.dtype != "category" and infer_dtype(cells) in NUMBERS


def _is_dates(cells: pd.Series) -> bool:
    if (kind := infer_dtype(cells)) != "string":
        return kind in TIMES
    return bool(cells.dropna().head(200).str.fullmatch(DATE).all())
