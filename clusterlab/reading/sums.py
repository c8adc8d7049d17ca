"""A row that totals the others would be the worst outlier in the table."""

import re
from math import isclose, isfinite

import numpy as np
import pandas as pd

from ..core.words import listed
from .layout import Layout

TOTAL = re.compile(r"(?i)((\S+ ){0,3}(sub-?)?totals?|sum(me)?|gesamt|average|mean|median|sd|std):?")
PHRASE = re.compile(r"(?i)(total|average|mean) .*")  # on a full row, it may be the name of a film


def drop(layout: Layout) -> None:
    known = set(layout.lines.rows)
    rows = layout.lines.examine(layout.lines.matching("(?i:.*(total|sum|gesamt))"))
    layout.rows = {i: row for i, row in rows.items() if i not in known} | layout.rows
    for line in (totals := sorted({*_labelled(layout), max(layout.rows)})):
        del layout.rows[line]
    layout.note(totals, "left out as a total")
    if not layout.rows:
        raise ValueError("It has no rows but totals.")


def ends_in_total(layout: Layout) -> bool:
    """By the last row's label. One that comes again is only a category."""
    *others, last = layout.rows.values()
    recurs = any(next(filter(None, last)) in row for row in others)
    return max(layout.rows) in _labelled(layout) and bool(others) and not recurs


def refuse(layout: Layout) -> None:
    also = listed(line for line in _labelled(layout) if line != max(layout.rows))
    words = f"The last row, on line {max(layout.rows)}, looks like a total of the others. "
    words += f"So does line {also}. " if also else ""
    raise ValueError(f'{words}Pass totals="drop" to leave totals out, or else totals="keep".')


def _labelled(layout: Layout) -> list[int]:
    """The lines that are called totals. Among the data, "Average" is only a rating."""
    usual, found = layout.rows[min(layout.rows)].count(""), {}
    for line, row in layout.rows.items():
        label = next(filter(None, row), "")
        if TOTAL.fullmatch(label) or (PHRASE.fullmatch(label) and row.count("") > usual + 1):
            found[line] = label.lower()
    end = max(layout.rows.keys() - found.keys(), default=0)
    return [i for i, label in found.items() if i > end or re.search("total|sum|gesamt", label)]


def adds_up(table: pd.DataFrame) -> bool:
    columns = (cells.to_numpy() for _, cells in table.items() if cells.dtype.kind in "if")
    telling = (x for x in columns if isfinite(x[-1]) and np.count_nonzero(abs(x[:-1]) > 0) > 2)
    sums = [isclose(np.nansum(x[:-1]), x[-1], rel_tol=1e-3) for x in telling]
    return 2 * sum(sums) > len(sums)
