"""Class lists, downloads and uploads: Canvas's, Moodle's, and plain ones."""

import re
from pathlib import Path
from unicodedata import normalize

from ...reading.lines import Rows
from ...reading.load import lines_of
from ..source import ClassroomError
from .canvas import Canvas
from .moodle import Moodle
from .roster import ID_HEADINGS, IN_ENGLISH, Roster


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    """Every cell stays text. The headings tell which platform the file came from."""
    try:
        rows = _rows(path)
        for line, row in rows.items():
            for kind in (Canvas, Moodle, Roster):
                if kind.is_header(row, id_column):
                    return kind(row, {n: r for n, r in rows.items() if n > line}, id_column)
        if _is_shaped_like_a_worksheet(rows):
            raise ValueError(f"It looks like a Moodle worksheet in another language. {IN_ENGLISH}.")
        wanted = repr(id_column) if id_column else f"of ids, such as {ID_HEADINGS[0]!r}"
        raise ValueError(f"It has no heading {wanted}. Name the column with --id-column.")
    except (OSError, ValueError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) and error.strerror else error
        raise ClassroomError(f"Cannot use the class list {path}. {reason}") from None


def _is_shaped_like_a_worksheet(rows: Rows) -> bool:
    """In any language, a line starts as "Participant 12" does, and has a time or a dash."""
    body = [row for row in rows.values() if any(row)][1:]
    return bool(body) and all(
        re.fullmatch(r"\D{2,}\d+", row[0]) and any(re.search(r"^-$|\d:\d\d", cell) for cell in row)
        for row in body
    )


def _rows(path: Path) -> Rows:
    lines = lines_of(path)
    lines = lines_of(path, "\t") if lines.sep == " " else lines  # "Student id" is one cell
    rows = lines.examine(range(lines.count + 1))
    return {line: [normalize("NFC", cell) for cell in row] for line, row in rows.items()}
