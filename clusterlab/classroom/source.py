"""An assignment's source: one notebook, in nbgrader's cell format."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

import nbformat

ID_CELL, ANSWER = "student-id", "-answer"
SHEET_COMMENT = "# Type the answer to each step between its quotes."
WORK_CALL = "Work(STUDENT_ID, globals())"
HEADING = re.compile(r"^##+ +(.+?)(?: \([\d.]+ points?\))? *$", re.MULTILINE)
RESERVED = ("id", "name", "total", "status", "notes")  # the other columns of grades.csv


class ClassroomError(ValueError):
    """Something that the instructor can fix. The message says how."""


def flags_of(cell: Any) -> dict[str, Any]:
    """What nbgrader keeps about a cell: its id, its kind and its points."""
    return cell["metadata"].get("nbgrader", {})


def name_of(cell: Any) -> str:
    return flags_of(cell).get("grade_id", "")


def role(cell: Any) -> str:
    """A cell's role: "written", "check", "answer", "given", or "free" if it has no flags."""
    flags = flags_of(cell)
    if flags.get("grade"):
        return "written" if flags.get("solution") else "check"
    if flags.get("solution"):
        return "answer"
    return "given" if flags.get("locked") and cell["cell_type"] == "code" else "free"


@dataclass(frozen=True)
class Assignment:
    name: str
    text: str
    key: str = ""  # with a student's id, it seeds their random numbers

    @classmethod
    def read(cls, folder: Path, key: str = "") -> "Assignment":
        path = folder / f"{folder.name}.ipynb"
        try:
            assignment = cls(folder.name, path.read_text(encoding="utf-8"), key)
            assignment._validate()
        except (OSError, ValueError) as error:
            raise ClassroomError(f"Cannot use {path}: {error}") from None
        return assignment

    def notebook(self) -> Any:
        """A fresh copy, with the key in place."""
        notebook = nbformat.reads(self.text, 4)
        for cell in notebook.cells:
            cell.source = cell.source.replace(WORK_CALL, f'{WORK_CALL[:-1]}, key="{self.key}")')
        return notebook

    @cached_property
    def cells(self) -> list[Any]:
        return self.notebook().cells

    @cached_property
    def points(self) -> dict[str, float]:
        """Every question, in order."""
        graded = (cell for cell in self.cells if flags_of(cell).get("grade"))
        return {name_of(cell): float(flags_of(cell)["points"]) for cell in graded}

    @property
    def worth(self) -> float:
        return sum(self.points.values())

    @cached_property
    def written(self) -> list[str]:
        return [name_of(cell) for cell in self.cells if role(cell) == "written"]

    @property
    def title(self) -> str:
        heading = re.match(r"# +(.+)", self.cells[0].source)
        return heading[1] if heading else self.name

    def prompt(self, question: str) -> str:
        """The prose from the last heading before a question down to it."""
        prose = ""
        for cell in takewhile(lambda cell: name_of(cell) != question, self.cells):
            if cell.cell_type == "markdown" and role(cell) == "free":
                prose = cell.source if HEADING.search(cell.source) else f"{prose}\n\n{cell.source}"
        return prose

    def heading(self, question: str) -> str:
        found = HEADING.findall(self.prompt(question))
        return found[-1] if found else question

    @cached_property
    def checksum(self) -> str:
        """Running the notebook does not change it. Any edit does."""
        content = [(cell.source, sorted(flags_of(cell).items())) for cell in self.cells]
        return hashlib.sha256(repr(content).encode()).hexdigest()

    def _validate(self) -> None:
        names = [name_of(cell) for cell in self.cells if role(cell) != "free"]
        for cell in self.cells:
            name, kind = name_of(cell), role(cell)
            if kind != "free" and (not re.fullmatch(r"[\w-]+", name) or names.count(name) > 1):
                raise ValueError(f"the cell id {name!r} must be one word, and used only once.")
            if kind in ("check", "written") and name in RESERVED:
                raise ValueError(f"{name!r} is a column of grades.csv. Rename the question.")
            if kind in ("check", "written") and not flags_of(cell).get("points", 0) > 0:
                raise ValueError(f"the question {name!r} has no points.")
            if kind == "check" and name + ANSWER not in names:
                raise ValueError(f"the question {name!r} needs a cell called {name + ANSWER!r}.")
            if flags_of(cell).get("task"):
                raise ValueError(f"make the task {name!r} a manually graded answer.")
        if ID_CELL not in names or WORK_CALL not in self.text:
            raise ValueError(f"it needs a cell called {ID_CELL!r}, and then `work = {WORK_CALL}`.")
