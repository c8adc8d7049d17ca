"""Which rows name and describe the columns, if any do."""

import re
from collections import Counter
from itertools import accumulate, takewhile, zip_longest

import numpy as np

from .lines import Rows
from .spelling import is_blank, is_number, shapes

TOP, NEAR = 200, 20  # rows from which the table is judged; the most lines of titles or footnotes
YEAR = re.compile(r"(18|19|20)\d\d")
NO_DATA = re.compile(  # a unit, something in brackets, or a piece of a rule under the names
    r"[kcmµμn]?[mgslL]([/·²³^]\S*)?|kg|h|min|(day|year|unit|count)s?|[A-Z]{3}|[%$€£¥°]\w?"
    r"|[(\[{].*[)\]}]|[-=:]{3,}"
)


class Top:
    """The first rows that are not empty. `numeric` are the columns that hold mostly numbers."""

    def __init__(self, rows: Rows, width: int) -> None:
        self.rows, self.width, self.numeric = rows, width, set[int]()
        for c, cells in enumerate(zip_longest(*[*rows.values()][len(rows) // 2 :], fillvalue="")):
            if sum(1 if is_number(s) else -1 for s in shapes(cells) if not is_blank(s)) > 0:
                self.numeric.add(c)
        self.line = next((line for line in rows if not self._is_title(line)), min(rows))
        self.first, self.below = rows[self.line], [rows[i] for i in rows if i > self.line]

    def matrix_names(self) -> list[str]:
        """The names, if the rows have the same ones as the columns; else none."""
        head = list(filter(None, self.first))
        firsts = [row[0] for row in self.below if filled(row) > 1 or row[0] in head]
        names = head if firsts[:1] == head[:1] or is_number(self.first[0]) else head[1:]
        is_same = len(firsts) >= min(len(names), TOP - NEAR) > 1 and firsts == names[: len(firsts)]
        return names * bool(is_same and any(is_number(c) for row in self.below for c in row[1:]))

    def has_header(self) -> bool:
        columns = list(zip(self.first, zip_longest(*self.below, fillvalue="")))
        numbers = [
            pair for c, pair in enumerate(columns) if c in self.numeric and is_number(pair[0])
        ]
        words = not all(map(is_number, self.measured(self.first)))
        recurring = sum(cell in column for cell, column in columns if cell)
        if not numbers and (words or not recurring):
            return bool(self.below) or not any(map(is_number, self.first))
        heads, under = [cell for cell, _ in numbers], [x for _, column in numbers for x in column]
        is_years = all(map(YEAR.fullmatch, heads)) and 2 * len(
            [*filter(YEAR.fullmatch, under)]
        ) < len(under)
        steps = np.diff([int(cell) if cell.isdecimal() else np.nan for cell in heads])
        is_series = len(set(steps)) == 1 and steps[0] > 0  # such as 0, 1, 2
        if (is_years and len(set(heads)) + words > 1) or (is_series and words and heads[0] == "0"):
            return True
        stands_out = not recurring and (len(heads) > 3 or not any(map(str.isdecimal, under)))
        is_new = not self.numeric and 2 * recurring < len(set(self.first)) == len(self.first)
        if words or is_new or (is_series and stands_out):
            raise ValueError(
                f"Line {self.line} ({', '.join(self.first[:4])}) may be the columns' names, or the "
                "first row of data. Pass header=True or header=False."
            )
        return False

    def names(self) -> tuple[list[str], list[int]]:
        """The names, and their lines: there are two if merged cells group the columns."""
        above, names, under = (self.rows.get(self.line + i, []) for i in (-1, 0, 1))
        opened = [c for c, (name, cell) in enumerate(zip(names, under)) if c and cell and not name]
        uses = (sum(any(row[c : c + 1]) for row in self.below[1:]) for c in opened)
        if (
            3 * max(uses, default=0) >= len(self.below)
            and self._is_labels(under)
            and not self._is_units(under)
        ):
            return _under_groups(under, names), [self.line, self.line + 1]
        if len(above) == len(names) and filled(above) > 1 and len({*names} - {""}) < filled(names):
            return _under_groups(names, above), [self.line - 1, self.line]
        return names, [self.line]

    def under(self, line: int) -> tuple[list[int], list[int]]:
        """The lines under the header that describe the columns, and further ones that may."""
        later = [i for i in self.rows if i > line][:4]
        lines = [*takewhile(lambda i: not any(map(is_number, self.measured(self.rows[i]))), later)]
        sure = max((n for n, i in enumerate(lines, 1) if self._is_units(self.rows[i])), default=0)
        return lines[:sure], [i for i in lines[sure:] if self._is_labels(self.rows[i])]

    def measured(self, row: list[str]) -> list[str]:
        """The cells that stand where the other rows have numbers."""
        return [cell for c, cell in enumerate(row) if c in self.numeric and not is_blank(cell)]

    def _is_labels(self, row: list[str]) -> bool:
        return bool(cells := self.measured(row)) and not any(map(is_number, cells))

    def _is_units(self, row: list[str]) -> bool:
        units = [*filter(NO_DATA.fullmatch, row)]
        mostly = 2 * len(units) > len(row) - sum(map(is_blank, row))
        return mostly and (self._is_labels(row) or units[0].startswith(('{"', "---")))

    def _is_title(self, line: int) -> bool:
        """Whether a row is too thin for the table, or has the real header somewhere below it."""
        row, later = self.rows[line], [self.rows[i] for i in self.rows if i > line][:NEAR]
        size, most = filled(row), max(map(filled, later), default=0)
        fuller = (o for o in later if len(set(o) - {""}) > size and filled(o[1:]) >= most - 1)
        thin = size == 1 < most or len(row) < self.width - 1 or 2 * size < most
        is_data = len(row) == self.width and any(map(is_number, self.measured(row)))
        lacks_first = not row[0] and size == most - 1
        return any(map(self._is_labels, fuller)) or (thin and not is_data and not lacks_first)


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _under_groups(names: list[str], above: list[str]) -> list[str]:
    """Names that come twice, such as "in" under "May" and "June", become "May in" and "June in"."""
    groups, counts = accumulate(above, lambda left, cell: cell or left), Counter(names)
    tiers = zip_longest(names, above, groups, fillvalue="")
    return [f"{g} {n}".strip() if n and counts[n] > 1 else n or own for n, own, g in tiers]
