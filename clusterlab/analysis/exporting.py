"""A result as a spreadsheet."""

import csv
import io
from contextlib import suppress
from typing import Any

import pandas as pd
from xlsxwriter import Workbook

from ..core.spreadsheet import guarded
from .columns import as_dates, is_dates, named

MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 1_048_576, 16_384, 32_767  # Excel's limits
TOO_LONG = 10**15  # a spreadsheet keeps 15 digits


def as_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which `load` removes."""
    rows = zip(*([name, *_cells(column)] for name, column in _with_index(table).items()))
    rows = ([guarded(cell) if type(cell) is str else cell for cell in row] for row in rows)
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel takes it for Windows-1252


def as_excel(table: pd.DataFrame, dayfirst: bool | None = None) -> bytes:
    """Dates are stored as dates, and all other text as text, exactly as it was typed."""
    columns = [
        [name, *(_dates(c, dayfirst) or _cells(c))] for name, c in _with_index(table).items()
    ]
    longest = max(len(cell) for column in columns for cell in column if type(cell) is str)
    if len(table) >= MOST_ROWS or len(columns) > MOST_COLUMNS or longest > MOST_LETTERS:
        raise ValueError(  # the writer would leave out whatever does not fit, and say nothing
            f"An Excel sheet holds at most {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns, and "
            f"{MOST_LETTERS:,} characters in a cell. Export this table as CSV."
        )
    with Workbook(file := io.BytesIO(), {"constant_memory": True}) as book:
        sheet = book.add_worksheet("clusters")
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        for c, column in enumerate(columns):
            if dates := [cell for cell in column if type(cell) is pd.Timestamp]:
                form = "yyyy-mm-dd" + " hh:mm:ss" * any(day != day.normalize() for day in dates)
                sheet.set_column(c, c, len(form) + 1, book.add_format({"num_format": form}))
        for r, row in enumerate(zip(*columns)):
            for c, cell in enumerate(row):
                (sheet.write_string if cell and type(cell) is str else sheet.write)(r, c, cell)
    return file.getvalue()


def _with_index(table: pd.DataFrame) -> pd.DataFrame:
    """The rows' names come first, unless they only count."""
    if table.index.name is None and table.index.equals(pd.RangeIndex(len(table))):
        return named(table)
    index = table.index.to_frame(index=False).set_axis([n or "" for n in table.index.names], axis=1)
    return named(pd.concat([index, named(table)], axis=1))


def _cells(column: pd.Series) -> list[Any]:
    """What a spreadsheet can hold. A gap does not turn the id 13 into 13.0."""
    if column.dtype.kind == "f" and column.hasnans and (column.dropna() % 1 == 0).all():
        column = column.astype(object).map(int, na_action="ignore").where(column.notna())
    cells = column.astype(object).where(column.notna(), "").tolist()
    return [
        c
        if isinstance(c, float) and c - c == 0 or isinstance(c, int) and abs(c) < TOO_LONG
        else str(c)
        for c in cells
    ]


def _dates(column: pd.Series, dayfirst: bool | None) -> list[Any] | None:
    """None unless every cell is certainly a date that Excel can hold: from 1900, with no zone."""
    with suppress(ValueError):
        if is_dates(column) and not column.astype(str).str.contains(r":\d\d.*[-+Z]").any():
            dates = as_dates(column, dayfirst)
            if (dates.dt.year > 1900).equals(column.notna()):
                return dates.astype(object).where(dates.notna(), "").tolist()
    return None
