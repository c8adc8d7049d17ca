"""Moodle: the zip from Download all submissions, and the assignment's grading worksheet."""

import re
import unicodedata
from datetime import date
from pathlib import PurePosixPath

from ...core.spreadsheet import inert
from ...core.words import count
from ...reading.lines import Rows
from ..source import Assignment
from .roster import Roster, Sender, Table, Total, written_like

# A folder or the start of a file's name: the student's name, and their number in this assignment.
FILE = re.compile(r"(?P<name>[^/]*?)_(?P<participant>\d+)_assignsubmission_[a-z]+")
PROVISIONAL = "Provisional: part of this work has not been marked yet."
COMMENTS, MODIFIED = "Feedback comments", "Last modified (grade)"


class Moodle(Roster):
    platform = "Moodle"
    id_headings = ("ID number", "Username", "Email address")

    def __init__(self, header: list[str], rows: Rows, id_column: str | None) -> None:
        if "Group" in header:  # the zip's folders then have the groups' numbers
            raise ValueError(
                "It is for an assignment that students submit in groups. That cannot be graded, "
                "since each student has their own numbers."
            )
        super().__init__(header, rows, id_column)
        self._by_number = {
            re.sub(r"\D", "", self.cell(s.line, "Identifier")): s for s in self.students
        }

    @classmethod
    def is_header(cls, row: list[str], id_column: str | None) -> bool:
        return "Identifier" in row and "Grade" in row

    def is_late(self, line: int) -> bool:
        return bool(re.search(r"\blate\b", self.cell(line, "Status")))

    def is_draft(self, line: int) -> bool:
        return self.cell(line, "Status").startswith("Draft")

    def id_on(self, line: int) -> str:
        return super().id_on(line) or self.cell(line, "Email address")

    def sender(self, path: PurePosixPath) -> Sender | None:
        if not (named := FILE.search(str(path))):
            return super().sender(path)
        student = self._by_number.get(named["participant"])
        if student and _may_be_one_person(named["name"], student.name):
            return Sender(student, feedback=f"{named[0]}_feedback.html")
        return None

    def why_unmatched(self, path: PurePosixPath) -> str:
        if not (named := FILE.search(str(path))):
            return super().why_unmatched(path)
        number = named["participant"]
        if student := self._by_number.get(number):
            return f"participant {number} is {student.name}, so it may be a group's folder"
        return f"the worksheet has no participant {number}"

    def withheld(self, assignment: Assignment, column: str | None) -> dict[int, str]:
        reasons = {}
        for line in self.rows:
            if self.cell(line, "Grade can be changed") == "No":
                reasons[line] = "not in the upload: the grade is locked or overridden in Moodle"
            elif self.cell(line, "Status").startswith("Reopened"):
                reasons[line] = "not in the upload: Moodle would give it to their new attempt"
        return reasons

    def upload(self, assignment: Assignment, totals: dict[int, Total], column: str | None) -> Table:
        maximum = self.cell(self.students[0].line, "Maximum grade")
        if "Scale" in self.header or re.fullmatch(r"0([.,]0+)?", maximum):
            self.notices.append(
                "There is no upload: Moodle grades this assignment on a scale, or not at all, and "
                "would discard points. Set its grade type to Point and download the worksheet "
                "again, or enter the grades yourself from grades.csv."
            )
            return []
        scale, comments = self.scale(assignment, maximum), self._comments(totals)
        worth = sum(assignment.points.values())
        if beyond := sum(not 0 <= total.points <= worth for total in totals.values()):
            self.notices.append(
                f"Moodle takes no grade above the maximum or below 0, so the upload has that limit "
                f"for {count(beyond, 'student')}."
            )
        self.notices.append(
            "The upload replaces the grades that are in Moodle, even those changed since you "
            "downloaded the worksheet."
        )
        header = [h for h in dict.fromkeys([*self.header, MODIFIED]) if comments or h != COMMENTS]
        table = [header]
        for line, total in totals.items():
            row = dict(zip(self.header, map(inert, self.rows[line])))
            row["Grade"] = written_like(min(max(total.points, 0), worth) * scale, maximum)
            # Moodle skips a line if its own record is newer, as it is after any earlier upload.
            row[MODIFIED] = f"{date(date.today().year + 1, 12, 31):%A, %d %B %Y}, 12:00 PM"
            row[COMMENTS] = comments.get(line, "")
            table.append([row[heading] for heading in header])
        return table

    def _comments(self, totals: dict[int, Total]) -> dict[int, str]:
        """Empty unless Moodle needs one, since the column would erase any that were added there."""
        comments, needed = {}, False
        for line, total in totals.items():
            old = self.cell(line, COMMENTS)
            new = PROVISIONAL * total.provisional if old in ("", PROVISIONAL) else old
            typed_into_worksheet = bool(old) and self.cell(line, MODIFIED) in ("", "-")
            needed |= new != old or total.was_provisional or typed_into_worksheet
            comments[line] = new
        return comments if needed else {}


def _may_be_one_person(folder: str, name: str) -> bool:
    """Moodle may shorten or reorder a name, and a zip may garble all but its Latin letters."""
    plain = (unicodedata.normalize("NFKD", n).encode("ascii", "ignore") for n in (folder, name))
    ours, theirs = (
        set(re.findall(rb"[a-z]{2,}", text.lower())) - {b"participant"} for text in plain
    )
    return bool(ours & theirs) or not ours or not theirs
