"""Which rows name and describe the columns, if any do."""

import re
from collections import Counter
from itertools import chain, takewhile, zip_longest

from .columns import is_blank, is_number, shapes
from .lines import Rows, filled

TOP, NEAR = 200, 20  # rows from which the table is judged; the most lines of titles or footnotes
YEAR = re.compile(r"(18|19|20)\d\d").fullmatch
NO_DATA = re.compile(  # a unit, or something in brackets
    r"[kcmµμn]?[mgslL]([/·²³^]\S*)?|kg|h|min|(day|year|unit|count)s?|[A-Z]{3}|[%$€£¥°]\w?"
    r"|[(\[{].*[)\]}]"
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
        """Names are words above numbers, years above other numbers, or text that never recurs."""
        cells, under = self.measured(self.first), [*chain(*map(self.measured, self.below[:NEAR]))]
        numbers = [c for c in cells if is_number(c) and (c[-1] != "%" or "%" in "".join(under))]
        recurring = sum(c in col for c, col in zip(self.first, zip_longest(*self.below)) if c)
        if not numbers and (cells or not recurring):
            return bool(self.below) or not any(map(is_number, self.first))
        are_years = all(map(YEAR, numbers)) and 2 * len([*filter(YEAR, under)]) < len(under)
        counted = [cell for cell in self.first if cell.isdecimal()]
        count = len(counted) > 1 and counted == [*map(str, range(len(counted)))]  # 0, 1, 2
        if (are_years and len(set(cells)) > 1) or (count and cells != numbers):
            return True
        is_rising = len(counted) > 1 and counted == sorted(set(counted), key=int) == numbers
        stands_out = is_rising and ((count and counted[3:]) or not any(map(str.isdecimal, under)))
        is_new = not self.numeric and 2 * recurring < len(set(self.first)) == len(self.first)
        if cells != numbers or is_new or (stands_out and not recurring):
            raise ValueError(
                f"Line {self.line} ({', '.join(self.first[:4])}) may be the columns' names, or the "
                "first row of data. Pass header=True or header=False."
            )
        return False

    def names(self) -> tuple[list[str], list[int]]:
        """The names, and their lines: there are two if merged cells group the columns."""
        above, names, under = (self.rows.get(self.line + i, []) for i in (-1, 0, 1))
        opened = [c for c, (name, cell) in enumerate(zip(names, under)) if c and cell and not name]
        uses = max((sum(any(row[c : c + 1]) for row in self.below[1:]) for c in opened), default=0)
        if 3 * uses >= len(self.below) and self._is_labels(under) and not self._is_units(under):
            return _under_groups(under, names), [self.line, self.line + 1]
        is_lower = len({*names} - {""}) < filled(names) or (all(above[:3]) and not names[0])
        if len(above) == len(names) and filled(above) > 1 and is_lower:
            return _under_groups(names, above), [self.line - 1, self.line]
        return names, [self.line]

    def under(self, line: int) -> tuple[list[int], list[int]]:
        """The lines under the header that describe the columns, and further ones that may."""
        later = [i for i in self.rows if i > line][:NEAR]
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
        is_rule = set("".join(row)) <= set("-=:")
        return is_rule or (mostly and (self._is_labels(row) or units[0].startswith('{"')))

    def _is_title(self, line: int) -> bool:
        """Whether a row is too thin for the table, or has the real header somewhere below it."""
        row, later = self.rows[line], [self.rows[i] for i in self.rows if i > line][:NEAR]
        size, most = filled(row), max(map(filled, later), default=0)
        fuller = [o for o in later if len(set(o) - {""}) > size and filled(o[1:]) >= most - 1]
        if (line + 1 not in self.rows and line + 3 in self.rows) or ": " in row[0]:  # as a title is
            fuller += [o for o in later[:1] if filled(o) == most and not self._is_units(o)]
        thin = size == 1 < most or len(row) < self.width - 1 or 2 * size < most
        is_data = len(row) == self.width and any(map(is_number, self.measured(row)))
        lacks_first = not row[0] and size == most - 1
        return any(map(self._is_labels, fuller)) or (thin and not is_data and not lacks_first)


def _under_groups(names: list[str], above: list[str]) -> list[str]:
    """Names that come twice, such as "in" under "May" and "June", become "May in" and "June in"."""
    groups = [next(filter(None, above[c::-1]), "") for c in range(len(above))]
    tiers, counts = zip_longest(names, above, groups, fillvalue=""), Counter(names)
    return [f"{g} {n}".strip() if n and counts[n] > 1 else n or own for n, own, g in tiers]
