"""Topics and assignments as plain data: their numbers and right answers, but not their prose."""

import ast
import copy
import hashlib
import re
from collections import Counter
from functools import reduce
from operator import and_

import numpy as np

from clusterlab.classroom.key import answer_key, run_cells
from clusterlab.classroom.tasks import Function, Trace
from clusterlab.problems.problem import problem

SEEDS, MORE_SEEDS = (1, 2, 3), range(4, 44)
STUDENTS = ("007", "s4", "Zoë")


def plain(value):
    """Rounded to six figures, with sets in order. What is not data becomes None."""
    if hasattr(value, "__array__") and not isinstance(value, type):
        value = np.asarray(value).tolist()
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return float(f"{round(value, 10):.6g}") + 0.0
    return value if isinstance(value, int | str) else None


def digest(value):
    return hashlib.sha256(repr(plain(value)).encode()).hexdigest()[:16]


def right_answers(questions):
    return [[plain(q.form.read(value)) for value in (q.right, *q.also)] for q in questions]


def numbers_and_names(posed):
    text = " ".join([posed.statement, *(question.prompt for question in posed.questions)])
    return Counter(re.findall(r"\d+(?:\.\d+)?|\b[A-J]\b", text))


def describe_topic(name):
    few = [problem(name, seed) for seed in SEEDS]
    more = [problem(name, seed) for seed in MORE_SEEDS]
    in_all = reduce(and_, map(numbers_and_names, few + more))
    return {
        "tables": [plain(posed.table) for posed in few],
        "in the text": [sorted((numbers_and_names(posed) - in_all).elements()) for posed in few],
        "right": [right_answers(posed.questions) for posed in few],
        "more seeds": digest([(posed.table, right_answers(posed.questions)) for posed in more]),
    }


def describe_draw(name):
    """What the test of a draw looks at. A change here would give some student other numbers."""
    return [
        [plain(getattr(q.form, "slack", None)), digest(list(map(q.form.read, q.mistakes.values())))]
        for q in problem(name, SEEDS[0]).questions
    ]


def describe_assignment(assignment, student):
    data = {}
    for cell, variables in run_cells(assignment, student, ("given",)):
        nodes = ast.walk(ast.parse(cell.source))
        names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        data |= {name: digest(variables[name]) for name in sorted(names & variables.keys())}
    right = {}
    for name, task in answer_key(assignment, student).items():
        if isinstance(task, Function):
            cases = [case for group in task.groups.values() for case in group]
            right[name] = digest([cases, [task.function(*c) for c in copy.deepcopy(cases)]])
        else:
            questions = task.steps if isinstance(task, Trace) else task.findings.values()
            right[name] = right_answers(questions)
    return {"data": data, "right": right}
