"""Makes the files beside this one. Run it only with commit df244ac first on the path:

PYTHONPATH=CHECKOUT python tests/released/record.py
"""

import json
import shutil
import zipfile
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

import clusterlab as cl
from clusterlab.classroom.course import Course, save
from clusterlab.classroom.gradebook import open_gradebook
from clusterlab.classroom.key import answer_key
from clusterlab.classroom.release import answer_sheet, fill, solved_copy
from clusterlab.cli import main
from clusterlab.course.folder import FIRST_LESSON, RECORD, deliver

HERE, NAME = Path(__file__).parent.absolute(), "2-k-means"
ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,k-means (12)
    Points Possible,,,,,24.00
"Right, All",101,007,ar,A,
"Slips, Some",102,0042,ss,A,
"Blank, Left",103,s3,lb,A,
"Id, Mistyped",104,s4,mi,A,
"Absent, Was",105,s5,wa,A,
"""
FORGOT_EMPTY = "def move_centers(X, labels, centers):\n"
FORGOT_EMPTY += "    return [X[labels == j].mean(0) for j in range(len(centers))]"


def write_json(name, content):
    """A line for each entry, so that a difference can be read."""
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
    (HERE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def pack(folder, name):
    with zipfile.ZipFile(HERE / name, "w", zipfile.ZIP_LZMA) as archive:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.write(path, path.relative_to(folder))


def run_and_save(notebook):
    """As its student would, but with only the outputs that show their problems."""
    NotebookClient(notebook, store_widget_state=False, record_timing=False).execute()
    for cell in notebook.cells:
        if "work.show" not in cell.source and cell.cell_type == "code":
            cell.outputs = []
    return nbformat.writes(notebook)


def submissions(assignment):
    steps = answer_key(assignment, "0042")["rounds"]
    answers = [step.answer for step in steps.steps[:-1]] + ["1"]
    slips = {"rounds-answer": answer_sheet(steps, answers), "move_centers-answer": FORGOT_EMPTY}
    blank = fill(nbformat.read(f"handout/{NAME}.ipynb", 4), {"student-id": "STUDENT_ID = 's3'"})
    return {
        "rightall_101_9001_a.ipynb": run_and_save(solved_copy(assignment, "007")),
        "slipssome_LATE_102_9002_a.ipynb": run_and_save(
            fill(solved_copy(assignment, "0042"), slips)
        ),
        "blankleft_103_9003_a.ipynb": nbformat.writes(blank),
        "idmistyped_104_9004_a.ipynb": nbformat.writes(solved_copy(assignment, "s44")),
    }


def instructor_folder(folder):
    save(folder / "course.json", {"secret": "not a secret"})
    main(["teach", str(folder)])
    course = Course(folder)
    for path in folder.glob("exercises/*/*.ipynb"):  # clear the outputs, to keep the zip small
        notebook = nbformat.read(path, 4)
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            cell.outputs = []
        nbformat.write(notebook, path)
    with chdir(folder):
        for name in course.names:
            main(["release", name, "--out", "handout"])
        Path("roster.csv").write_text(ROSTER, encoding="utf-8")
        with zipfile.ZipFile("all.zip", "w") as archive:
            for name, text in submissions(course.assignment(NAME)).items():
                archive.writestr(name, text)
        grade = f"grade {NAME} all.zip --roster roster.csv --out out --seconds 120".split()
        main([*grade, "--accept-id", "s4"])
        with open_gradebook(course) as book:
            for student, points in [("007", 3), ("0042", 1.5)]:
                found = book.find_grade("explain", "explain", NAME, student)
                found.manual_score, found.needs_manual_grade = points, False
            book.find_comment("explain", "explain", NAME, "0042").manual_comment = "Say why."
            book.db.commit()
        main(grade)
        shutil.move("out/grades.csv", "grades-then.csv")
        shutil.rmtree("out")
        shutil.rmtree("handout")
    return course


def student_folder(folder):
    """One lesson with the student's notes in it, and one notebook that they never opened."""
    deliver(folder)
    kept = folder / RECORD, folder / FIRST_LESSON, folder / "self-study/write-k-means.ipynb"
    for path in folder.rglob("*.*"):
        if path not in kept:
            path.unlink()
    lesson = nbformat.read(folder / FIRST_LESSON, 4)
    lesson.cells.append(nbformat.v4.new_markdown_cell("My notes: k-means needs a k."))
    nbformat.write(lesson, folder / FIRST_LESSON)


if __name__ == "__main__":
    from describing import STUDENTS, describe_assignment, describe_draw, describe_topic

    write_json("topics.json", {topic: describe_topic(topic) for topic in cl.practice()})
    write_json("draws.json", {topic: describe_draw(topic) for topic in cl.practice()})
    with TemporaryDirectory() as teacher, TemporaryDirectory() as student:
        course = instructor_folder(Path(teacher))
        described = {
            f"{name} {who}": describe_assignment(course.assignment(name), who)
            for name in course.names
            for who in STUDENTS
        }
        write_json("assignments.json", described)
        pack(Path(teacher), "instructor.zip")
        student_folder(Path(student))
        pack(Path(student), "student.zip")
