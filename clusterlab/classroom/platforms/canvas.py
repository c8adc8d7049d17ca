"""Canvas: the zip from Download Submissions, and the export of the gradebook."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from ...core.spreadsheet import inert
from ...core.words import listed
from ..source import Assignment, ClassroomError
from .roster import EXCUSED, Roster, Sender, Student, Table, Total, squeezed, written_like

# The student's name, LATE if it was, Canvas's number for the student, and its number for the file.
FILE = re.compile(
    r".*?_(?P<late>LATE_)?(?P<user>\d+)_((?P<file>\d+)_|(?=(text|link)\.html$))", re.IGNORECASE
)
ASSIGNMENT = re.compile(r"(.+) \(\d+\)")
# Canvas gives feedback the name of the student's own file, so it must open as that kind of file.
RETURNABLE = (".ipynb", ".json", ".txt", ".html", "")
NO_MARK = ("", "EX", "N/A")


class Canvas(Roster):
    platform = "Canvas"
    id_headings = ("SIS User ID", "SIS Login ID", "ID")

    @classmethod
    def is_header(cls, row: list[str], id_column: str | None) -> bool:
        named = row[:2] == ["Student", "ID"] or row[:3] == ["LastName", "FirstName", "ID"]
        return named and "Section" in row

    def is_student(self, line: int) -> bool:
        return bool(self.cell(line, "ID"))

    def id_on(self, line: int) -> str:
        """Guests and Canvas's Test Student have no SIS id."""
        return super().id_on(line) or self.cell(line, "SIS Login ID") or self.cell(line, "ID")

    def sender(self, path: PurePosixPath) -> Sender | None:
        if not (named := FILE.match(path.name)):
            return super().sender(path)
        if not (student := self._by_number.get(named["user"])):
            return None
        returnable = named["file"] and path.suffix.lower() in RETURNABLE
        return Sender(student, bool(named["late"]), path.name if returnable else "")

    def why_unmatched(self, path: PurePosixPath) -> str:
        if named := FILE.match(path.name):
            return f"the export has nobody with the Canvas ID {named['user']}"
        return super().why_unmatched(path)

    def withheld(self, assignment: Assignment, column: str | None) -> dict[int, str]:
        """A number would replace the EX that marks an excused student."""
        place = self.place_for(assignment, column)
        places = list(self._titles()) if place is None else [place]
        unsure = "not in the upload: they may be excused, so name this assignment's --column"
        return {
            line: unsure if place is None else EXCUSED
            for line, row in self.rows.items()
            if any(row[p].upper() == "EX" for p in places)
        }

    def upload(self, assignment: Assignment, totals: dict[int, Total], column: str | None) -> Table:
        """Other columns and students are left out, so that old marks cannot overwrite newer."""
        identity, place = self.header.index("Section") + 1, self.place_for(assignment, column)
        heading = assignment.title if place is None else self.header[place]
        values = {line: "" if place is None else row[place] for line, row in self.rows.items()}
        possible = next((n for n, row in self.rows.items() if row[0] == "Points Possible"), 0)
        maximum = values.get(possible) or f"{sum(assignment.points.values()):g}"
        scale = self.scale(assignment, maximum)
        values |= {n: written_like(total.points * scale, maximum) for n, total in totals.items()}
        values[possible] = maximum
        self.notices.append(
            f"The upload fills in Canvas's column {heading!r}."
            if place is not None
            else "No column of the export is clearly this assignment's, so Canvas will ask which "
            "it is when you import. To say so now, use --column."
        )
        lines = (line for line in self.rows if line in totals or not self.is_student(line))
        rows = ([*self.rows[line][:identity], values[line]] for line in lines)
        return [list(map(inert, row)) for row in ([*self.header[:identity], heading], *rows)]

    def place_for(self, assignment: Assignment, column: str | None) -> int | None:
        titles = self._titles()
        if column:
            found = [p for p in titles if squeezed(column) in (titles[p], squeezed(self.header[p]))]
            if len(found) != 1:
                there = listed((repr(self.header[place]) for place in titles), 30)
                raise ClassroomError(f"--column must name one of the export's columns: {there}.")
            return found[0]
        name = squeezed(assignment.name)
        exact = [p for p in titles if titles[p] in (name, squeezed(assignment.title))]
        # A looser likeness will do only for a column that has no marks to lose.
        empty = [p for p in titles if all(self.rows[s.line][p] in NO_MARK for s in self.students)]
        alike = [p for p in empty if name.lstrip("0123456789") in titles[p]]
        return next((found[0] for found in (exact, alike) if len(found) == 1), None)

    @cached_property
    def _by_number(self) -> dict[str, Student]:
        return {self.cell(student.line, "ID"): student for student in self.students}

    def _titles(self) -> dict[int, str]:
        """Of the assignments, by the place of their column."""
        matches = enumerate(map(ASSIGNMENT.fullmatch, self.header))
        return {place: squeezed(match[1]) for place, match in matches if match}
