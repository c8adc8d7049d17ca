"""A sheet of a workbook, as rows of text."""

import datetime
import io
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from ..core.spreadsheet import guarded
from ..core.words import listed
from .lines import Rows

ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def sheet_rows(content: bytes, name: str | None) -> Rows:
    """A cell that is merged down several rows counts for each of them."""
    merges = b"opendocument" not in content[:100]  # calamine cannot see those of an .ods
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if name is not None and name not in names:
            raise ValueError(f"It has no sheet {name!r}, only {listed(map(repr, names), 12)}.")
        wanted = names if name is None else [name]
        sheet = _only_table([book.get_sheet_by_name(n, load_merged_cells=merges) for n in wanted])
    except CalamineError as error:
        raise ValueError(f"It cannot be opened as a workbook ({error}). Save it again.") from None
    rows = [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else []:
        for row in filter(any, rows[top + 1 : bottom + 1]):
            row[left : left + 1] = rows[top][left : left + 1]
    return dict(enumerate(rows, 1))


def _only_table(sheets: list[CalamineSheet]) -> CalamineSheet:
    largest = max(sheets, key=lambda s: (min(s.height, s.width, 2), s.height * s.width))
    if len(names := [repr(s.name) for s in sheets if min(s.height, s.width) > 1]) > 1:
        advice = f"Choose one, such as the largest: sheet={largest.name!r}."
        raise ValueError(f"The sheets {listed(names, 12)} all hold tables. {advice}")
    return largest


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):  # 3.125 could be read as 3125, but 3.1250 cannot
        text = str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    text = str(cell).replace("\0", "").strip()
    return guarded(text) if text[:1] == "'" else text  # in a sheet, an apostrophe is only text
