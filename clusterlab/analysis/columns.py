"""What each column of a table seems to be, and whether it should shape the clusters."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..core.checks import NUMBERS
from ..core.mixed import TIMES
from ..core.pairing import as_pandas
from ..core.words import distinct

NUMBER, CATEGORY, CLASSES, LEFT_OUT = "number", "category", "known classes", "left out"
MOST_CATEGORIES, CLASS_NAMES = 100, ("class", "classes", "label", "target")
# These are matched against a name's words, in lower case. "paid" and "uric acid" are no ids.
CODE = re.compile(r"(id|key|sku|plz|ssn|isbn|zip|code|phone)$|^(id |unnamed|(row )?index$)")
NUMBERING = re.compile(r"((?<![aiou])no|\bnr|\bnum|number|nummer|#)$")
NO_CODE = re.compile(
    r"(a|ac|lip|hum|val|sol|qu|flu|[gb]r|cov|[inr]o|\b[bkm])id$|(on|ur|oc|is)key$| (of|on|per) "
)
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY_AND_MONTH = r"^\s*(\d\d?)[-/.](\d\d?)[-/.]"  # in either order
DATE = re.compile(
    rf"(\s*\d{{4}}[-/.]\d\d?[-/.]\d\d?|({DAY_AND_MONTH}|\d\d?[- ]{MONTH}[- ]|{MONTH} \d\d?, )"
    r"\d{2,4})([T ].*)?"
)


def named(table: Any) -> pd.DataFrame:
    """The table with a different piece of text as each column's name, and rows numbered from 0."""
    table = pd.DataFrame(as_pandas(table))
    names = (" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in table.columns)
    return table.set_axis(distinct(names, "{} ({})", 2), axis=1).reset_index(drop=True)


def understand(table: Any) -> pd.DataFrame:
    """A row for each column: its suggested `use`, the `reason`, and how many are `missing`."""
    rows = {}
    for name, cells in named(table).items():
        known = (as_numbers(cells) if _is_numeric(cells) else cells).dropna()
        rows[name] = *_use(name, known, len(cells)), len(cells) - len(known)
    found = pd.DataFrame.from_dict(rows, orient="index", columns=["use", "reason", "missing"])
    found.loc[found.index[found["use"] == CLASSES][1:], "use"] = LEFT_OUT
    return found


def as_numbers(cells: pd.Series, dayfirst: bool | None = None) -> pd.Series:
    """Floats, with NaN for a gap or infinity. Dates become days since 1970."""
    cells = cells.astype(object) if cells.dtype == "category" else cells
    if infer_dtype(cells) in ("timedelta", "timedelta64"):
        return pd.to_timedelta(cells) / pd.Timedelta(days=1)
    if is_dates(cells):
        numbers = (as_dates(cells, dayfirst) - pd.Timestamp(0)) / pd.Timedelta(days=1)
    else:
        numbers = pd.to_numeric(cells, errors="coerce")
    values = numbers.to_numpy(float, na_value=np.nan)
    if (unread := np.isnan(values) & ~pd.isna(cells.array)).any():
        cause = f"it holds {cells[unread].iloc[0]!r}. Use it as a category, or fix that cell."
        raise ValueError(f"Column {cells.name!r} cannot be used as numbers: {cause}")
    return pd.Series(np.where(np.isinf(values), np.nan, values), cells.index, name=cells.name)


def as_dates(cells: pd.Series, dayfirst: bool | None) -> pd.Series:
    """One date like 31/01/2024 shows the order of day and month. If none does, `dayfirst` must."""
    if infer_dtype(cells) == "string":
        parts = cells.str.extract(DAY_AND_MONTH).dropna().astype(int)
        (first, second), odd = (parts > 12).any(), cells[parts.index[parts[0] != parts[1]]]
        if first == second and dayfirst is None and len(odd):
            raise ValueError(
                f"In column {cells.name!r}, {odd.iloc[0]} may have the day first or the month "
                "first. Choose which under Dates. In Python, pass dayfirst=True or dayfirst=False."
            )
        swap = dayfirst if first == second else first
        cells = cells.str.replace(DAY_AND_MONTH, r"\2/\1/" if swap else r"\1/\2/", regex=True)
    dates = pd.to_datetime(cells, errors="coerce", utc=True, format="mixed").dt.tz_localize(None)
    is_short = dates.dt.year.gt(2039) & ~cells.astype(str).str.contains(r"\d{4}", na=True)
    return dates.mask(is_short, dates[is_short] - pd.DateOffset(years=100))  # the year 55 is 1955


def as_categories(cells: pd.Series) -> pd.Series:
    """Categories named by text. Those that had an order keep it."""
    if cells.dtype == "category" and cells.cat.ordered:
        return cells.cat.rename_categories(str)
    words = cells.astype(object)
    words = words if infer_dtype(words) == "string" else words.map(_word, na_action="ignore")
    return words.astype(pd.CategoricalDtype(words.dropna().unique().tolist()))


def is_dates(cells: pd.Series) -> bool:
    if (kind := infer_dtype(cells)) != "string":
        return kind in TIMES and not kind.startswith("timedelta")
    return all(map(DATE.fullmatch, first := cells.dropna().head(200).tolist())) and bool(first)


def _word(cell: Any) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _is_numeric(cells: pd.Series) -> bool:
    return cells.dtype != "category" and infer_dtype(cells) in NUMBERS


def _use(name: str, known: pd.Series, rows: int) -> tuple[str, str]:
    different = (known if _is_numeric(known) else known.astype(str)).nunique()
    if different < 2:
        same = "it is the same in every row" + " that has it" * (len(known) < rows)
        return LEFT_OUT, same if different else "it is empty"
    if name.lower() in CLASS_NAMES and different <= min(MOST_CATEGORIES, rows / 2):
        return CLASSES, "its name marks it as the answer"
    if name.lower() == "cluster":
        return LEFT_OUT, "it holds an earlier result"
    if is_dates(known) or infer_dtype(known) in TIMES:
        return LEFT_OUT, "it holds dates or times"
    use, reason = (_of_numbers if _is_numeric(known) else _of_text)(name, known, different)
    is_sparse = use != LEFT_OUT and len(known) < rows / 2
    return (LEFT_OUT, "most of it is missing") if is_sparse else (use, reason)


def _of_numbers(name: str, known: pd.Series, different: int) -> tuple[str, str]:
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|#", name)).lower()
    is_code, is_whole = CODE.search(words) and not NO_CODE.search(words), not (known % 1).any()
    if is_whole and (is_code or NUMBERING.search(words)) and different >= min(len(known), 20):
        return LEFT_OUT, "its name marks it as an id"
    if is_whole and len(known) >= 10 and (np.diff(known) == 1).all():
        return LEFT_OUT, "it counts the rows"
    return (CATEGORY, "its name marks it as a code") if is_whole and is_code else (NUMBER, "")


def _of_text(name: str, known: pd.Series, different: int) -> tuple[str, str]:
    if different == len(known) > 2 or different > max(len(known) / 2, 10):
        is_wordy = known.head(200).astype(str).str.len().mean() > 20
        return LEFT_OUT, "it is free text" if is_wordy else "few rows share a value, as with an id"
    too_many = different > MOST_CATEGORIES
    return (LEFT_OUT, f"it has {different:,} different values") if too_many else (CATEGORY, "")
