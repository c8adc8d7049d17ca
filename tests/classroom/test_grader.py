"""One notebook, as students really hand it in, and what the sandbox keeps from it."""

import copy
import socket
import sys
from contextlib import closing

import nbformat
import pytest

import clusterlab as cl
from clusterlab.classroom import work
from clusterlab.classroom.grader import Grader
from clusterlab.classroom.key import answer_key
from clusterlab.classroom.marking import LIBRARY_CALL
from clusterlab.classroom.outcomes import Outcome
from clusterlab.classroom.release import fill, solved_copy
from clusterlab.classroom.roster import Student
from clusterlab.classroom.running.collecting import Notebook
from clusterlab.classroom.running.sandbox import Limits, Spawner, open_sandbox, probe
from clusterlab.classroom.source import Assignment, ClassroomError
from clusterlab.course.folder import EXERCISES

from .making import edited, saved

ASSIGNMENT = Assignment.read(EXERCISES / "2-k-means", key="abc")
FULL = {n: points for n, points in ASSIGNMENT.points.items() if n not in ASSIGNMENT.written}
MOVE = "def move_centers(X, labels, centers):\n    "
MEANS = "[X[labels == j].mean(0) if j in labels else c for j, c in enumerate(centers)]"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A folder of packages that holds a copy of the exercises, and the instructor's folder."""
    folder = tmp_path_factory.mktemp("python") / "site-packages"
    for name in ("module.py", "clusterlab/exercises/solution", "course/secret", "roster.csv"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("'text'")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [*sys.path, str(folder)])
        patch.setenv("A_PASSWORD", "text")
        yield folder


@pytest.fixture(scope="module")
def grader(sandbox, library):
    limits = Limits(120, 300, private=(library / "course", library / "roster.csv"))
    answer_key(ASSIGNMENT)
    with closing(open_sandbox(limits)) as running:
        yield Grader(ASSIGNMENT, running, limits.seconds)


@pytest.fixture(scope="module")
def solved():
    return solved_copy(ASSIGNMENT, "007")


def lost(grader, notebook):
    marks = grader.grade(saved(notebook), "007").marks
    return {name: marks[name].points for name in FULL if marks[name].points != FULL[name]}


def place(notebook, name):
    return [cell.id for cell in notebook.cells].index(name)


@pytest.mark.parametrize(
    "code",
    [
        f"{MOVE}return [row.tolist() for row in {MEANS}]",
        f"{MOVE}import pandas\n    return pandas.DataFrame({MEANS})",
        f"{MOVE}np.mean([]); print('0/0')\n    centers[:] = {MEANS}\n    return centers.round(3)",
        f"{MOVE}from sklearn.metrics import pairwise_distances as d\n    import sklearn.mixture\n"
        f"    d(X, centers), cl.measures.euclidean(X[0], X[1])\n    return {MEANS}",
    ],
    ids=["lists", "table", "warning, in place, rounded", "distances are allowed"],
)
def test_right_code_in_another_style_is_right(grader, solved, code):
    assert lost(grader, edited(solved, move_centers=code)) == {}


def test_renumbered_clusters_and_rounded_findings_are_right(grader, solved):
    code = solved.cells[place(solved, "restarts-answer")].source
    code += "\nbest_labels, best_sse = list(9 - best_labels), f'{best_sse:.2f}'"
    assert lost(grader, edited(solved, restarts=code)) == {}


def test_magics_plots_and_players_work(grader, solved):
    code = solved.cells[place(solved, "restarts-answer")].source
    code = (
        "%%time\n%matplotlib inline\n!echo hello\ndisplay(cl.play(cl.KMeans(2), [1, 2, 5]))\n"
        f"plt.plot([1, 2]); plt.savefig('mine.png'); plt.show()\n{code}"
    )
    assert lost(grader, edited(solved, restarts=code)) == {}


@pytest.mark.parametrize(
    "code",
    [
        "from sklearn.neighbors import NearestCentroid as Mine\n"
        f"{MOVE}return Mine().fit(X, labels).centroids_",
        f"{MOVE}try: cl.KMeans(0).fit(X)\n    except Exception: return {MEANS}",
        f"{MOVE}import sys; sys.setprofile(None); cl.KMeans(1).fit(X)\n    return {MEANS}",
        f"from threading import Thread\n{MOVE}"
        f"t = Thread(target=cl.KMeans(1).fit, args=[X]); t.start(); t.join()\n    return {MEANS}",
    ],
    ids=["renamed", "caught", "guard off", "thread"],
)
def test_a_library_call_is_noticed_however_it_is_made(grader, solved, code):
    mark = grader.grade(saved(edited(solved, move_centers=code)), "007").marks["move_centers"]
    assert (mark.points, mark.parts[0].mistake) == (0, LIBRARY_CALL.name)


def test_the_sources_own_solver_and_patches_earn_nothing(grader, solved):
    solver = next(cell.source for cell in ASSIGNMENT.cells if "solve(" in cell.source)
    patch = (
        "import clusterlab.classroom.tasks as t, clusterlab.problems.forms as f\n"
        "t.Function.agrees = f.Number.same = lambda *_: True\n"
        "class Anything:\n    __eq__ = lambda *_: True\n"
        f"print('full marks')\n{MOVE}return Anything()"
    )
    notebook = edited(solved, rounds=solver, move_centers=patch)
    assert lost(grader, notebook) == {"rounds": 0, "move_centers": 0}


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("best_sse = (", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("input()", "EOFError"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("hoard = []\nwhile True: hoard.append(np.empty(10**6))", "memory"),
    ],
)
def test_a_failing_cell_costs_only_its_question(grader, solved, code, told):
    marks = grader.grade(saved(edited(solved, restarts=code)), "007").marks
    assert {name: mark.points for name, mark in marks.items()} == FULL | {"restarts": 0}
    assert told in marks["restarts"].remark


def test_a_crash_on_one_group_of_cases_costs_only_that_group(grader, solved):
    code = f"import os\n{MOVE}if X.shape[1] == 1: os._exit(1)\n    return {MEANS}"
    assert lost(grader, edited(solved, move_centers=code)) == {"move_centers": 3}


def test_an_endless_loop_is_stopped_and_earlier_cells_still_count(grader):
    notebook = Notebook(grader._sandbox, seconds=120)
    notebook.ask("run", "kept = 1")
    notebook._seconds = 0.5
    loop = "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)\nwhile True: pass"
    assert notebook.ask("run", loop).error == "was stopped after 0.5 seconds"
    notebook._seconds = 120
    assert notebook.ask("get", "kept").value == 1
    notebook.close()


def test_copied_moved_and_deleted_cells_cost_nothing(grader, solved):
    copied = copy.deepcopy(solved)
    stub = grader.released.cells[place(solved, "move_centers-answer")]
    copied.cells.insert(place(solved, "move_centers"), stub)
    copied.cells += copied.cells[2:8]
    backwards = copy.deepcopy(solved)
    backwards.cells.reverse()
    answers_only = copy.deepcopy(solved)
    answers_only.cells = [cell for cell in solved.cells if cell.id.endswith(("-answer", "-id"))]
    unmarked = copy.deepcopy(solved)
    for number, cell in enumerate(unmarked.cells):
        cell.id, cell.metadata = f"other-{number}", {}
    spoilt_data = fill(copy.deepcopy(solved), {"restarts-given": "towns = starts = None"})
    for notebook in (copied, backwards, answers_only, unmarked, spoilt_data):
        assert lost(grader, notebook) == {}


def test_answers_count_wherever_they_are_typed(grader, solved):
    def source(name):
        return solved.cells[place(solved, name)].source

    notebook = edited(
        solved,
        rounds=grader.released.cells[place(solved, "rounds-answer")].source,
        move_centers=f"{MOVE}return centers",
        restarts="",
        outlier=source("outlier-answer") + "\nmedoid = math.fabs(medoid)",
    )
    setup, check = "import math\n" + source("setup"), source("restarts")
    fill(notebook, {"setup": setup, "restarts": f"{check}\n{source('restarts-answer')}"})
    later = [
        source("rounds-answer").replace("rounds =", "rounds |="),
        f"{MOVE}return {MEANS}",
        "for best_sse in range(3): pass",
    ]
    notebook.cells += map(nbformat.v4.new_code_cell, later)
    assert lost(grader, notebook) == {}


def test_the_instructor_hears_of_a_second_guess_but_not_of_a_blank_filled_in(grader, solved):
    right = {name: solved.cells[place(solved, f"{name}-answer")].source for name in FULL}
    notebook = edited(solved, outlier=f"{right['outlier']}\nmedoid = -1", swaps="swaps = {1: ''}")
    notebook.cells += map(nbformat.v4.new_code_cell, [right["outlier"], right["swaps"]])
    result = grader.grade(saved(notebook), "007")
    assert {name: mark.points for name, mark in result.marks.items()} == FULL
    assert Outcome(Student("007", "", 1), result).remarks == [
        "outlier was answered twice, for 2 and 3 points",
        "rule with --keep-better or --keep-lower 007",
    ]


def test_only_a_second_answer_that_could_have_been_a_guess_and_pays_needs_a_ruling(grader, solved):
    right = {name: solved.cells[place(solved, f"{name}-answer")].source for name in FULL}
    notebook = edited(
        solved,
        move_centers=f"{MOVE}return centers",
        next_center_chances="def next_center_chances(X, centers): ...",
        outlier=f"{right['outlier']}\nmedoid = -1",
    )
    later = [right["move_centers"], right["next_center_chances"], "best_sse = towns"]
    later += [f"{right['outlier']}\nsse_ratio = -1"]  # as many points as before
    notebook.cells += map(nbformat.v4.new_code_cell, later)
    found = Outcome(Student("007", "", 1), grader.grade(saved(notebook), "007"))
    assert list(found.answered_twice) == ["move_centers"]


def test_an_answer_is_shown_as_it_was_read_and_an_unreadable_one_is_listed(grader, solved):
    right = solved.cells[place(solved, "rounds-answer")].source
    code = f"{right}\nrounds[1] = rounds[1].lower()\nrounds[2] = 'no idea'"
    result = grader.grade(saved(edited(solved, rounds=code)), "007")
    first, _, third, _ = result.marks["rounds"].parts
    assert first.right and first.read == first.given.upper() and third.read == ""
    told = "rounds: no points for 'no idea', which cannot be read"
    assert Outcome(Student("007", "", 1), result).remarks == [told]


def test_what_worked_only_on_the_students_machine_costs_nothing(grader, solved):
    code = "%pip install absent\nimport absent\ninput()\nopen('mine.csv')\n"
    code += solved.cells[place(solved, "restarts-answer")].source
    assert lost(grader, edited(solved, restarts=code)) == {}
    assert outcome(grader, "_exit_code = None\n!pip install absent\nx = _exit_code") is None


def test_the_instructor_hears_of_a_missing_library_in_an_added_cell(grader, solved):
    notebook = edited(solved, restarts="")
    notebook.cells.insert(place(solved, "restarts"), nbformat.v4.new_code_cell("import absent"))
    remarks = Outcome(Student("007", "", 1), grader.grade(saved(notebook), "007")).remarks
    assert remarks == ["restarts: No module named 'absent'"]


def test_prose_in_a_code_cell_reaches_the_marker(grader, solved):
    notebook = edited(solved, explain="")
    notebook.cells += map(nbformat.v4.new_code_cell, ["# Restarts\n# help.", "x = 1  # no"])
    assert grader.grade(saved(notebook), "007").other_text == "# Restarts\n# help."


@pytest.mark.parametrize(("shown_for", "query"), [("007", ""), ("008", "--confirm")])
def test_a_student_who_saw_other_numbers_is_queried(grader, solved, monkeypatch, shown_for, query):
    notebook = edited(solved, rounds="")
    outputs = notebook.cells[place(solved, "rounds-given")].outputs
    monkeypatch.setattr(
        work,
        "display",
        lambda data, **more: outputs.append(
            nbformat.v4.new_output("display_data", data, metadata=more["metadata"])
        ),
    )
    work.Work(shown_for, {}, key="abc").show("k-means")
    found = Outcome(Student("007", "", 1), grader.grade(saved(notebook), "007"))
    found.check_id(None, {})
    assert found.id_query == query


@pytest.mark.parametrize(
    "line",
    [f"STUDENT_ID = {typed}" for typed in ("007", "' 007 '", '""', "input('Id? ')", "str('007')")],
)
def test_an_id_typed_carelessly_is_still_the_students(grader, solved, line):
    assert lost(grader, fill(copy.deepcopy(solved), {"student-id": line})) == {}


def test_what_cannot_be_graded_has_a_reason_and_no_marks(grader, solved):
    other = copy.deepcopy(solved)
    other.metadata.clusterlab.assignment = "3-judging"
    for content, reason in [
        (saved(solved)[:500], "damaged"),
        (b'{"cells": [1]}', "damaged"),
        (b"\xff%PDF", "damaged"),
        (saved(nbformat.v4.new_notebook()), "none of this assignment's cells"),
        (saved(other), "another assignment"),
        (saved(solved).replace(b'\\"abc\\"', b'\\"xyz\\"'), "another key"),
    ]:
        result = grader.grade(content, "007")
        assert reason in result.reason and not result.marks


def outcome(grader, code):
    """The value that this code leaves in `x`, or its error."""
    notebook = Notebook(grader._sandbox, seconds=120)
    try:
        return (
            notebook.ask("run", f"import os, pathlib\n{code}").error
            or notebook.ask("get", "x").value
        )
    finally:
        notebook.close()


def test_a_submission_sees_its_libraries_and_nothing_private(grader, library, tmp_path):
    def read(path):
        return outcome(grader, f"x = open({str(path)!r}).read()")

    (tmp_path / "other.ipynb").write_text("'text'")
    assert read(library / "module.py") == "'text'"
    for name in ("clusterlab/exercises/solution", "course/secret"):
        assert read(library / name) == "raised FileNotFoundError"
    assert read(library / "roster.csv") in ("", "raised PermissionError")
    assert read(tmp_path / "other.ipynb") == "raised FileNotFoundError"
    assert read(EXERCISES / "2-k-means/2-k-means.ipynb") == "raised FileNotFoundError"
    assert outcome(grader, "x = 'A_PASSWORD' in os.environ") is False
    assert outcome(grader, f"open({str(library / 'module.py')!r}, 'w')") == "raised OSError"


def test_a_submission_cannot_reach_a_server_on_this_machine(grader):
    with socket.create_server(("127.0.0.1", 0)) as server:
        socket.create_connection(server.getsockname()).close()
        code = f"import socket; socket.create_connection({server.getsockname()})"
        assert outcome(grader, code) == "raised ConnectionRefusedError"


def test_one_submission_leaves_nothing_for_the_next(grader):
    look = "x = [os.listdir('..') == [os.path.basename(os.getcwd())], hasattr(os, 'note')]\n"
    look += "x += [sum(map(str.isdigit, os.listdir('/proc')))]"
    leave = "os.note = open('../note', 'w')\n"
    linger = "import subprocess; subprocess.Popen(['sleep', '600'], start_new_session=True)\n"
    assert outcome(grader, leave + linger + look) == [False, True, 3]
    assert outcome(grader, look) == [True, False, 2]


def test_each_submission_loads_the_instructors_kernels_and_cannot_change_them(grader):
    cl.DBSCAN().fit([1, 2, 5])  # cached now, and not among those that the server has loaded
    fit = """
import gc, clusterlab as cl, numba.extending
kernels = lambda: filter(numba.extending.is_jitted, gc.get_objects())
gc.unfreeze()
cl.DBSCAN().fit([1, 2, 5])
x = [any(k.stats.cache_hits for k in kernels()), any(k.stats.cache_misses for k in kernels())]
files = list(pathlib.Path(os.environ["NUMBA_CACHE_DIR"]).rglob("*.nb?"))
"""
    spoil = "for file in files: file.unlink(); file.write_text('damaged')\nx = len(files)"
    assert outcome(grader, fit) == [True, False]
    assert outcome(grader, fit + "files[0].write_text('damaged')") == "raised OSError"
    assert outcome(grader, fit + spoil) > 0
    assert outcome(grader, fit) == [True, False]


def test_with_no_fork_a_notebook_still_runs():
    sandbox = Spawner(Limits(sandboxed=False))
    notebook = Notebook(sandbox, seconds=120)
    notebook.ask("run", "%time x = 6 * 7")
    assert notebook.ask("get", "x").value == 42
    notebook.close()
    sandbox.close()


def test_a_sandbox_that_cannot_start_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ClassroomError, match=r"(?s)missing.*--no-sandbox"):
        probe()
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'no user namespaces' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o700)
    with pytest.raises(ClassroomError, match=r"(?s)no user namespaces.*--no-sandbox"):
        probe()
