"""Where the table is among a file's lines: past titles and units, and short of the notes below."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any
from unicodedata import normalize

from ..core.spreadsheet import unguarded
from ..core.words import distinct, listed, shorten
from .columns import is_blank, is_number
from .heading import NEAR, NO_DATA, TOP, Top
from .lines import Lines, Rows, filled, widths

FOOTNOTE, SOURCE = re.compile(r"[*#©]|[\w ]+:|(\S+ ){6}"), re.compile("(?i)(source|note)s?:")


class Layout:
    """`rows` are those of the examined lines that are data. The lines not examined are data too."""

    def __init__(self, lines: Lines, header: bool | None, skip: list[int]) -> None:
        self.lines, self.skip, self.notes = lines, set(skip), list[str]()
        self.names: list[Any] = []
        comments = next(re.finditer(rb"(#.*\n)*", lines.content))[0].count(b"\n")
        if not (rows := self._written(range(TOP + comments + len(skip)))):
            raise ValueError("It holds no table.")
        rows = dict(islice(rows.items(), TOP))
        counts = widths(list(rows.values()), lines.sep)
        top = Top(rows, max(counts, key=lambda width: (counts[width], width)))
        (start, heads), self.first = self._heading(top, header), top.line
        units, self.suspects = top.under(heads[-1]) if heads else ([], [])
        repeats, start = [rows[line] for line in heads + units], max([start - 1, *heads, *units])
        rows = self._written(self._irregular(top.width, repeats))
        self.rows = {line: row for line, row in rows.items() if line > start and row not in repeats}
        self._drop_notes(top)
        for line in sorted(rows.keys() - self.rows.keys() - set(heads)):
            words = shorten(" ".join(rows[line]).strip(), 60)
            self.notes.append(f"Line {line} is not data: {words}")
        self.notes += [f"Lines {heads[0]} and {i} together name the columns." for i in heads[1:]]
        if not self.rows:
            raise ValueError("It has the columns' names, but no rows under them.")
        self._keep_empty_rows(start, width := self._square(top.width))
        self._name_all(width)

    def _written(self, more: Iterable[int]) -> Rows:
        """The examined lines that are not empty, skipped or comments. A comment may be a header."""
        rows = {i: r for i, r in self.lines.examine(more).items() if any(r) and i not in self.skip}
        hashed = [i for i, row in rows.items() if f"{self.lines.sep.join(row[:2])} "[:2] == "# "]
        first, is_spaced = min(rows.keys() - hashed, default=0), self.lines.sep == " "
        is_open = any(map(is_number, rows.get(first, [])))  # so the names may be in a comment
        for line in reversed(hashed):
            bare = rows[line][1:] if is_spaced else [rows[line][0][2:], *rows[line][1:]]
            if is_open and line < first and filled(bare) == len(rows[first]):
                rows[line], is_open = bare, all(map(NO_DATA.fullmatch, bare))
            elif is_spaced or not any(bare[1:]) or (line < first and not is_open):
                del rows[line]
        return rows

    def _heading(self, top: Top, header: bool | None) -> tuple[int, list[int]]:
        """Set `names`. Return the table's first line, and the lines of its header."""
        self.matrix = top.matrix_names() if header is not False else []
        if self.matrix or header or (header is None and top.has_header()):
            self.names, heads = (["", *self.matrix], [top.line]) if self.matrix else top.names()
            return top.line, heads
        above, line = top.rows.get(top.line - 1, []), top.line - 1
        may_be_row = len(above) == top.width and 0 not in top.numeric and not any(above[1:])
        doubt = "a row with no values. Pass header=False" * may_be_row
        if len(above) == 1 and top.width == 2 and self.lines.sep == ",":
            doubt = 'the name of one column with decimal commas. Pass sep=";"'
        if doubt and header is None:
            raise ValueError(f"Line {line} may be a title, or {doubt} if so, or else skip={line}.")
        return top.line - may_be_row, []

    def _irregular(self, width: int, heads: list[list[str]]) -> list[int]:
        """The last lines, those that may not be rows of data, and the line before each."""
        sep, last = re.escape(self.lines.sep), self.lines.count
        thin = f'[{sep}" ]*+' + f'[^{sep}\n]*+[{sep}" ]*+' * (width > 2) + "\n"
        again = ['"?' + f'"? *{sep} *"?'.join(map(re.escape, row[:3])) for row in heads]
        hints = f'#"\n{self.lines.sep}' + "".join(row[0][:1] for row in heads)
        odd = self.lines.matching("|".join(["# ", thin, *again]), hints)
        odd += self.lines.of_other_width(width)
        return [*odd, *(line - 1 for line in odd), *range(last - NEAR, last + 1), *self.skip]

    def _drop_notes(self, top: Top) -> None:
        """Remarks among the rows, and notes under them. But a name with no values may be a row."""
        last: list[int] = []  # the thin lines at the end, from the bottom up
        seconds = {row[1] for row in top.below[:-1] if row[1:]} - {""}  # categories, for instance
        for place, (line, row) in enumerate(reversed(list(self.rows.items()))):
            if (filled(row) > 1 and len(last) < place) or top.width == 1:
                continue
            if is_number(cell := next(filter(None, row))) or is_blank(cell) or cell in self.matrix:
                continue
            is_pair = filled(row) == 2 < top.width / 2 and row[1] not in seconds
            if len(last) == place and (filled(row) == 1 or is_pair or SOURCE.match(cell)):
                last.append(line)
            elif filled(row) == 1 and top.measured(row) and top.width > 2:
                del self.rows[line]
        is_solid = max(top.rows) - top.line < 2 * len(top.below)  # not every second line is blank
        for place, line in reversed(list(enumerate(last, 1))):
            row, before = self.rows[line], self.lines.rows.get(line - 1, "?")
            is_sign = len(row) < top.width or FOOTNOTE.match(row[0]) or top.measured(row)
            if (is_solid and not any(before)) or (filled(row) == 1 and is_sign):
                self.rows = dict(list(self.rows.items())[:-place])
                return

    def _square(self, usual: int) -> int:
        """Give every row the table's width, and return that."""
        rows, sep = self.rows, self.lines.sep
        if sep == "\t" and filled(self.names) == usual:
            self.names = list(filter(None, self.names))
        firsts = {row[0] for row in rows.values()}
        are_named = len(firsts) == len(rows) and (sep != "," or {"1", "2"} <= firsts)
        if 0 < len(self.names) == usual - 1 and are_named and any(r[-1] for r in rows.values()):
            self.names = ["", *self.names]  # R writes no name above the rows' names
        width = len(self.names) or usual
        long = [line for line, row in rows.items() if any(row[width:])]
        aligned = [line for line in long if sep == "\t" and filled(rows[line]) == width]
        rows |= {line: list(filter(None, rows[line])) for line in aligned}
        short = [line for line, row in rows.items() if len(row) < width and not self.matrix]
        is_unsafe = sep == " " or (not self.names and 2 * len(short) >= len(rows))  # to pad those
        if odd := sorted({*long, *short * is_unsafe} - {*aligned}):
            skip = f"If it is not data, pass skip={sorted({*self.skip, *odd})}."
            raise ValueError(
                f"Line {odd[0]} has {len(rows[odd[0]])} cells, but the table has {width} columns. "
                f"Fix the file: a cell that holds the separator ({sep!r}) needs quotation marks. "
                + (skip if len(odd) <= min(NEAR, len(rows) / 3) else "Or pass another sep=.")
            )
        self.note(aligned, "several tabs together count as one")
        self.note(short, "the last cells are absent, and count as missing")
        width = max(width, usual)  # every line may end in a separator
        rows |= {line: (row + [""] * width)[:width] for line, row in rows.items()}
        return width

    def _keep_empty_rows(self, start: int, width: int) -> None:
        """A row of empty cells keeps its place, so that later rows match those of the file."""
        rows, last = self.lines.rows, max(self.rows)
        empty = sorted(i for i in rows.keys() - self.skip if i > start and not any(rows[i]))
        is_gap = width == 1 and 3 * len(empty) < last - start  # else, blank lines are spacing
        kept = [line for line in empty if line < last and (is_gap or len(rows[line]) >= width)]
        self.rows = dict(sorted((self.rows | {line: [""] * width for line in kept}).items()))
        self.note(kept, "no cell is filled, so all values are missing")
        self.note([i for i in empty if i > last and rows[i]], "empty, and under the table")

    def _name_all(self, width: int) -> None:
        """With no header the columns are numbered, and one that seems empty does not count."""
        given = [unguarded(normalize("NFC", name.replace("\n", " "))) for name in self.names]
        given += [""] * (width - len(given))
        columns = (c for c, cells in enumerate(zip(*self.rows.values())) if any(cells))
        used = {c: place for place, c in enumerate(columns)}
        names = distinct((name or f"column {c}" for c, name in enumerate(given)), "{}.{}")
        self.unnamed = {name for name, old in zip(names, given) if not old}
        self.names = names if self.names else [used.get(c, name) for c, name in enumerate(names)]

    def note(self, lines: list[int], what: str) -> None:
        self.notes += [f"Line{'s' * (len(lines) > 1)} {listed(lines)}: {what}."] * bool(lines)
