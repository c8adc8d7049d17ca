"""What `grade` hands back: the sheets, a page for each student, and a summary of the class."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import jinja2
import nbformat

from ...core.spreadsheet import inert
from ...core.words import count, listed
from ...course.folder import write_whole
from ..course import file_name
from ..outcomes import Outcome
from ..platforms.roster import Roster, Table, Total
from ..release import KERNEL
from ..source import Assignment, ClassroomError
from .statistics import by_question, misconceptions, spread

PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)


def points(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):g}"


PAGES.filters |= {"points": points, "file_name": file_name}


def write_sheets(
    out: Path,
    assignment: Assignment,
    roster: Roster,
    outcomes: list[Outcome],
    totals: dict[int, Total],
    column: str | None,
) -> None:
    out.mkdir(parents=True, exist_ok=True)
    _write_csv(out / "grades.csv", [list(map(inert, row)) for row in _grades(assignment, outcomes)])
    name = f"{roster.platform.lower()}-upload.csv"
    if upload := roster.upload(assignment, totals, column):
        _write_csv(out / name, upload)
        early = sum(total.provisional for total in totals.values())
        roster.notices.append(
            f"{name} has totals for {len(totals)} of {count(len(outcomes), 'student')}. "
            + (f"Provisional ones: {early}." if early else "It leaves out any that is not final.")
        )
    else:
        (out / name).unlink(missing_ok=True)


def write_pages(
    out: Path,
    assignment: Assignment,
    outcomes: list[Outcome],
    notices: list[str],
    unmatched: dict[str, str],
) -> None:
    shared = {"assignment": assignment, "worth": sum(assignment.points.values())}
    (out / "feedback").mkdir(parents=True, exist_ok=True)
    returns = {}
    for outcome in outcomes:
        page = PAGES.get_template("feedback.html").render(outcome=outcome, **shared)
        _write(out / "feedback" / f"{file_name(outcome.student.id)}.html", page)
        if name := outcome.sender and outcome.sender.feedback:
            returns[name] = page if name.lower().endswith(".html") else _as_notebook(page)
    if returns:
        with zipfile.ZipFile(out / "feedback.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in returns.items():
                archive.writestr(name, text.encode(errors="replace"))
        if rest := [o.student.id for o in outcomes if o.sender and not o.sender.feedback]:
            notices.append(
                f"feedback.zip has nothing for {listed(rest, 20)}: it could not go back under the "
                "name of their file. Send them their page from feedback/."
            )
    graded = [outcome for outcome in outcomes if outcome.scores]
    summary = PAGES.get_template("summary.html").render(
        outcomes=outcomes,
        graded=graded,
        questions=by_question(assignment, graded),
        misconceptions=misconceptions(graded),
        spread=spread(assignment, graded),
        notices=notices,
        unmatched=unmatched,
        **shared,
    )
    _write(out / "summary.html", summary)


def _as_notebook(page: str) -> str:
    """The page's body in one cell. Markdown leaves HTML alone, up to an empty line or a formula."""
    body = page.partition("<body>")[2].rpartition("</body>")[0].strip()
    body = re.sub(r"[$\\\r]|\n(?=\s*\n)", lambda sign: f"&#{ord(sign[0])};", body)
    body = body.replace("<td", '<td style="text-align: left"')
    body = body.replace("<table", '<table style="margin-left: 0"')
    cell = nbformat.v4.new_markdown_cell(f"<div>\n{body}\n</div>", id="feedback")
    return str(
        nbformat.writes(nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": KERNEL}))
    )


def _grades(assignment: Assignment, outcomes: list[Outcome]) -> Iterator[list[str]]:
    yield ["id", *assignment.points, "total", "status", "name", "notes"]
    for outcome in outcomes:
        scores = [score.points for score in outcome.scores.values()]
        numbers = [*(scores or [None] * len(assignment.points)), outcome.total]
        words = outcome.status, outcome.student.name, "; ".join(outcome.remarks)
        yield [outcome.student.id, *map(points, numbers), *words]


def _write_csv(path: Path, table: Table) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(table)
    # Without this mark, Excel takes UTF-8 for a Windows code page.
    _write(path, "\ufeff" * (not text.getvalue().isascii()) + text.getvalue())


def _write(path: Path, text: str) -> None:
    try:
        write_whole(path, text.encode(errors="replace"))
    except PermissionError:
        raise ClassroomError(f"Cannot write {path}. Close it, and run the command again.") from None
