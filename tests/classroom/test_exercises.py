"""Every folder in exercises/ is held to the same promises. For one: pytest -k 2-k-means"""

import ast
import copy
import re
from contextlib import closing
from itertools import pairwise

import nbformat
import pytest

from clusterlab.classroom.grader import Grader
from clusterlab.classroom.key import answer_key, check_key
from clusterlab.classroom.marking import LIBRARY_CALL
from clusterlab.classroom.release import answer_sheet, fill, solved_copy
from clusterlab.classroom.running.sandbox import Limits, open_sandbox
from clusterlab.classroom.source import ANSWER, Assignment, name_of, role
from clusterlab.classroom.tasks import Experiment, Function, Trace
from clusterlab.classroom.values import plain
from clusterlab.course.folder import EXERCISES

FOLDERS = sorted(path.parent for path in EXERCISES.glob("*/*.ipynb"))
STUDENTS = ["0012345", "s2", "Zoë"]
ME = STUDENTS[0]
SEEDS = 15
LIBRARY_CALLS = [
    "__import__('clusterlab').KMeans(1).fit([1, 2])",
    "__import__('sklearn.metrics').metrics.rand_score([0, 1], [0, 1])",
    "__import__('scipy.cluster.hierarchy').cluster.hierarchy.linkage([[0.0], [1.0]])",
]


@pytest.fixture(scope="module")
def running(request, sandbox):
    """One sandbox for all, warmed up by the assignments that are about to be tested."""
    mine = (item for item in request.session.items if item.path == request.path)
    for folder in {item.callspec.params["grader"] for item in mine}:
        answer_key(Assignment.read(folder))
    with closing(open_sandbox(Limits())) as running:
        yield running


@pytest.fixture(scope="module", params=FOLDERS, ids=lambda folder: folder.name)
def grader(request, running):
    grader = Grader(Assignment.read(request.param, key="test"), running, seconds=120)
    grader.tasks = answer_key(grader.assignment, ME)
    grader.solved = solved_copy(grader.assignment, ME)
    check_key(grader.tasks)
    return grader


def grade(grader, notebook, student=ME):
    result = grader.grade(nbformat.writes(notebook).encode(), student)
    assert not result.reason
    return result


def changed(grader, answers):
    """The marks for a notebook with only these answers. No question may need another's."""
    sources = {name + ANSWER: code for name, code in answers.items()}
    return grade(grader, fill(copy.deepcopy(grader.released), sources)).marks


def source(grader, name):
    return next(cell.source for cell in grader.assignment.cells if name_of(cell) == name)


def of_kind(tasks, kind):
    return {name: task for name, task in tasks.items() if isinstance(task, kind)}


def steps(task):
    return task.steps if isinstance(task, Trace) else list(task.findings.values())


def typed(task, values):
    """An answer cell that holds these values, and no code."""
    if isinstance(task, Trace):
        return answer_sheet(
            task, [s.form.write(s.form.read(v)) for s, v in zip(task.steps, values)]
        )
    return "\n".join(f"{name} = {plain(value)!r}" for name, value in zip(task.findings, values))


def test_it_has_every_kind_of_question_and_states_its_points(grader):
    assignment = grader.assignment
    assert {type(task) for task in grader.tasks.values()} == {Trace, Function, Experiment}
    assert assignment.written
    assert all("Rubric" in source(grader, name) for name in assignment.written)
    prose = "\n".join(cell.source for cell in assignment.cells if cell.cell_type == "markdown")
    headings = re.findall(r"(?m)^## .*\(([\d.]+) points?\)$", prose)
    assert list(map(float, headings)) == list(assignment.points.values())
    assert f"worth {sum(assignment.points.values()):g} points" in " ".join(prose.split())


@pytest.mark.parametrize("student", STUDENTS)
def test_the_solution_earns_everything(grader, student):
    marks = grade(grader, solved_copy(grader.assignment, student), student).marks
    assert marks.keys() == grader.tasks.keys()
    assert {n: m for n, m in marks.items() if m.points != grader.assignment.points[n]} == {}


def test_the_solution_passes_its_visible_examples(grader):
    checks = (cell for cell in grader.assignment.cells if role(cell) == "check")
    shown = {name_of(cell): "".join(o.get("text", "") for o in cell.outputs) for cell in checks}
    assert not [text for text in shown.values() if "✗" in text]
    assert all("✓" in shown[name] for name in of_kind(grader.tasks, Function))


def test_the_blank_earns_nothing(grader):
    blank = fill(copy.deepcopy(grader.released), {"student-id": f"STUDENT_ID = {ME!r}"})
    for cell in blank.cells:
        cell.source += "\n# looked at" * (role(cell) == "answer")
    assert {mark.points for mark in grade(grader, blank).marks.values()} == {0}


def test_the_release_gives_nothing_away(grader):
    released = "\n".join(cell.source for cell in grader.released.cells)
    assert not re.search("SOLUTION|HIDDEN|Rubric|solve\\(|\\.mistake\\(|\\.cases\\(", released)
    assert not any(cell.get("outputs") for cell in grader.released.cells)
    for cell in grader.released.cells:
        if cell.cell_type == "code":
            ast.parse(cell.source)


def test_another_students_answers_lose_the_individual_questions(grader):
    """A step with few possible answers may agree by chance."""
    mine = {n: task for n, task in grader.tasks.items() if not isinstance(task, Function)}
    result = grade(grader, grader.solved, "copier")
    full = {name: grader.assignment.points[name] for name in grader.tasks}
    assert {name: mark.points for name, mark in result.marks_as_typed.items()} == full
    assert sum(result.marks[n].points for n in mine) < 0.6 * sum(full[n] for n in mine)


def test_every_student_gets_a_well_posed_problem_of_their_own(grader):
    keys = [answer_key(grader.assignment, f"id{seed}") for seed in range(SEEDS)]
    for name in of_kind(grader.tasks, Trace | Experiment):
        sheets = [steps(key[name]) for key in keys]
        assert len({len(sheet) for sheet in sheets}) == 1, f"{name}: the number of steps varies"
        assert all(step.judge(step.answer).right for sheet in sheets for step in sheet), name
        copied = [
            is_right(mine, theirs.answer)
            for sheet, other in pairwise(sheets)
            for mine, theirs in zip(sheet, other)
        ]
        assert sum(copied) < 0.6 * len(copied), f"{name}: copying earns too much"


def is_right(step, answer):
    try:
        return step.judge(answer).right
    except ValueError:
        return False


def test_each_slip_costs_only_its_steps_and_is_named(grader):
    attempts = {}
    for name, task in of_kind(grader.tasks, Trace | Experiment).items():
        mistakes = dict.fromkeys(mistake for step in steps(task) for mistake in step.mistakes)
        attempts[name] = list(mistakes)
    for batch in batches(attempts):
        values = {
            name: [step.mistakes.get(mistake, step.right) for step in steps(grader.tasks[name])]
            for name, mistake in batch.items()
        }
        marks = changed(grader, {name: typed(grader.tasks[name], v) for name, v in values.items()})
        for name, mistake in batch.items():
            task, worth = grader.tasks[name], grader.assignment.points[name]
            kept = [is_right(step, value) for step, value in zip(steps(task), values[name])]
            assert marks[name].points == round(worth * sum(kept) / len(kept), 2), (name, mistake)
            assert all(part.right or part.mistake for part in marks[name].parts), (name, mistake)
            if isinstance(task, Experiment):
                assert mistake.name in {part.mistake for part in marks[name].parts}, name


def test_typical_wrong_code_earns_what_its_author_meant_and_is_named(grader):
    attempts = {}
    for name, task in of_kind(grader.tasks, Function).items():
        body = ast.parse(source(grader, name)).body
        wrong = [node for node in body if getattr(node, "decorator_list", None)]
        assert len(wrong) == len(task.wrong) > 0, f"{name} needs some @task.mistake"
        for node in wrong:
            node.name, node.decorator_list = task.name, []
        solution = source(grader, name + ANSWER)
        attempts[name] = [(f"{solution}\n{ast.unparse(n)}", w) for n, w in zip(wrong, task.wrong)]
    for batch in batches(attempts):
        marks = changed(grader, {name: code for name, (code, _) in batch.items()})
        for name, (_, wrong) in batch.items():
            named = {part.mistake for part in marks[name].parts if not part.right}
            assert (marks[name].points, named) == (wrong.earns, {wrong.mistake.name}), name


def test_library_calls_earn_nothing(grader):
    functions = of_kind(grader.tasks, Function)
    for call in LIBRARY_CALLS:
        wrap = "{0}\n{1} = lambda *given, mine={1}: [{2}, mine(*given)][1]"
        answers = {
            name: wrap.format(source(grader, name + ANSWER), task.name, call)
            for name, task in functions.items()
        }
        marks = changed(grader, answers)
        for name in functions:
            assert (marks[name].points, marks[name].parts[0].mistake) == (0, LIBRARY_CALL.name)


def batches(attempts):
    """Questions are marked apart, so one notebook can try a mistake in each."""
    for turn in range(max(map(len, attempts.values()), default=0)):
        yield {name: tries[turn] for name, tries in attempts.items() if turn < len(tries)}
