"""BIRCH's pass over the points, by hand."""

from collections.abc import Callable
from statistics import fmean

import numpy as np
import pandas as pd

from ...methods.birch.estimator import Birch
from ...methods.birch.feature import ClusteringFeature
from ...methods.birch.story import Inserted
from ..draws import lead, letters
from ..forms import Groups, Number, Numbers
from ..misconceptions import BY_DISTANCE
from ..problem import Problem, Random, mistakes_cost_marks, topic
from ..question import Mistake, Question

NAMES = letters(6)
NO_ROOT = Mistake("the squared radius", "Take the square root at the end.")
DIAMETER = Mistake("the diameter for the radius", "The radius is measured from the centre.")
SQUARED_SUM = Mistake("squaring the sum", "SS squares each point first, and then adds up.")
CENTRE = Mistake("the centre for LS", "LS is the plain sum of the points.")


@topic("birch", lesson=10, keep_if=mistakes_cost_marks)
def birch(random: Random) -> Problem | None:
    values = random.choice(np.arange(1, 17), 6, replace=False).tolist()
    limit = float(random.choice([1.25, 1.75, 2.25]))
    homes, closest_call = _one_pass(values, limit, lambda group, x: float(np.std([*group, x])))
    if sorted(np.bincount(homes)) != [1, 2, 3] or closest_call < 0.15:
        return None
    mistaken, _ = _one_pass(values, limit, lambda group, x: abs(x - fmean(group)))
    if mistaken == homes:
        return None
    table = pd.DataFrame({"x": values}, list(NAMES))
    run = Birch(threshold=limit, n_clusters=None).steps(table)
    if _tried(run[6]).n != 3:  # so that everyone has the same sum to do
        return None
    largest = max(run.model.subclusters_, key=lambda feature: feature.n)
    n, linear, squares = largest.n, largest.linear_sum[0], largest.square_sum
    members = np.flatnonzero(run[6].labels == run.model.subcluster_sizes_.argmax())
    questions = [
        _radius("A starts a subcluster. What would its radius be with B in it?", run[2]),
        Question(
            "Which subclusters are there once A to E have been read?",
            Groups(NAMES[:5]),
            run[5].labels[:5],
            why=" ".join(step.text for step in run[3:6]),
            hint="Each point tries only the subcluster whose centre is nearest.",
            mistakes={BY_DISTANCE: mistaken[:5]},
        ),
        _radius("F tries its nearest subcluster. What would the radius be with F in it?", run[6]),
        Question(
            "At the end, what is the clustering feature (N, LS, SS) of the largest subcluster?",
            Numbers(3, names=("N", "LS", "SS")),
            [n, linear, squares],
            why=f"It holds {run.data.group(members)}: count them, add them, and add their squares.",
            hint="N is the count, LS the sum, and SS the sum of the squares.",
            mistakes={SQUARED_SUM: [n, linear, linear**2], CENTRE: [n, linear / n, squares]},
        ),
    ]
    statement = (
        f"BIRCH reads these points from A to F, with threshold T = {limit}. No node fills up. "
        "A subcluster's radius is √(SS/N − (LS/N)²)."
    )
    return Problem(statement, table.T, questions, run)


def _radius(prompt: str, step: Inserted) -> Question:
    both = _tried(step)
    return Question(
        prompt,
        Number(slack=0.07 if both.n > 2 else 0.01),  # a rounded mean is squared on the way
        both.radius,
        why=f"Together they would have CF = {both}. {step.text}",
        hint="Add the point to N, LS and SS, and put those in the formula.",
        mistakes={NO_ROOT: both.radius**2, DIAMETER: both.diameter},
    )


def _tried(step: Inserted) -> ClusteringFeature:
    point = ClusteringFeature.of(step.data.values[[step.row]])
    return step.history.feature(step.nearest, step.row) + point


def _one_pass(
    values: list[int], limit: float, size: Callable[[list[int], int], float]
) -> tuple[list[int], float]:
    """Each point's subcluster if `size` is what the limit holds down; and the closest call."""
    groups, homes, margins = [values[:1]], [0], []
    for x in values[1:]:
        distances = [abs(x - fmean(group)) for group in groups]
        home = distances.index(min(distances))
        excess = size(groups[home], x) - limit
        margins += [lead(distances), abs(excess)]
        if excess > 0:
            home, groups = len(groups), [*groups, []]
        groups[home].append(x)
        homes.append(home)
    return homes, min(margins)
