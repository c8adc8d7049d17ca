"""The folders that version 0.1.0 made open whole, and its release still grades."""

import json
import shutil
from dataclasses import replace

import nbformat
import pytest
from nbclient import NotebookClient

from clusterlab.classroom import work
from clusterlab.classroom.course import Course
from clusterlab.classroom.fingerprints import Released
from clusterlab.classroom.source import ClassroomError
from clusterlab.course.folder import FIRST_LESSON, NOTEBOOKS, deliver
from clusterlab.problems.problem import problem

from ..classroom.making import read_csv
from ..classroom.test_term import run

NAME = "2-k-means"


@pytest.fixture
def folder(instructor_then, tmp_path):
    return shutil.copytree(instructor_then, tmp_path / "copy")


def reworded(topic, seed):
    posed = problem(topic, seed)
    questions = [replace(q, prompt=f"Part 9: {q.prompt}", mistakes={}) for q in posed.questions]
    table = posed.table.rename(index={"x": "value"})
    return replace(posed, statement="Do this by hand.", table=table, questions=questions)


def renumbered(topic, seed):
    return problem(topic, f"new {seed}")


def answered_otherwise(topic, seed):
    posed = problem(topic, seed)
    *first, last = posed.questions
    return replace(posed, questions=[*first, replace(last, right=last.right + 1)])


def check(folder, name=NAME):
    Released(folder / "results" / name, Course(folder).assignment(name)).check()


def test_a_reworded_release_grades_as_it_did(sandbox, folder, monkeypatch):
    monkeypatch.setattr(work, "problem", reworded)
    run(folder, "teach", folder)
    words = f"grade {NAME} all.zip --roster roster.csv --out out --seconds 120 --jobs 1"
    assert "4 notebooks to run" in run(folder, *words.split())
    then, now = read_csv(folder / "grades-then.csv"), read_csv(folder / "out/grades.csv")
    assert [row["total"] for row in now] == ["24", "20.5", "0", "21", ""]
    assert now == then
    assert "Say why." in (folder / "out/feedback/0042.html").read_text(encoding="utf-8")


def test_every_release_is_migrated(folder):
    for name in Course(folder).names:
        check(folder, name)
        record = json.loads((folder / "results" / name / "released.json").read_bytes())
        assert record["problems"] and not any("problem on" in key for key in record["numbers"])


@pytest.mark.parametrize("migrated", [False, True])
def test_only_numbers_and_right_answers_stop_a_release(folder, monkeypatch, migrated):
    if migrated:
        check(folder)
    record = folder / "results" / NAME / "released.json"
    before = record.read_bytes()
    for other in [renumbered, lambda *draw: replace(answered_otherwise(*draw), statement="")]:
        monkeypatch.setattr(work, "problem", other)
        with pytest.raises(ClassroomError, match="the problem on k-means"):
            check(folder)
    assert record.read_bytes() == before
    monkeypatch.setattr(work, "problem", reworded)
    check(folder)


def test_a_students_notes_stay_and_the_rest_is_renewed(student_then):
    mine, untouched = student_then / FIRST_LESSON, "self-study/write-k-means.ipynb"
    before = mine.read_bytes()
    deliver(student_then)
    assert mine.read_bytes() == before
    assert (student_then / untouched).read_bytes() == (NOTEBOOKS / untouched).read_bytes()
    assert len(list(student_then.rglob("*.ipynb"))) >= 31
    ran = NotebookClient(nbformat.read(mine, 4), kernel_name="python3").execute()
    assert "My notes" in ran.cells[-1].source
    assert any("<KMeans, step" in str(cell.get("outputs")) for cell in ran.cells)
