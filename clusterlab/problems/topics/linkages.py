"""Agglomerative clustering by hand: three linkages on a matrix, and Ward's on a line."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from ...core.numeric import Floats
from ...core.run import Run
from ...core.tree import Tree
from ...core.words import listed, number
from ...methods.agglomerative.estimator import AgglomerativeClustering
from ...methods.agglomerative.story import MEANING, Merged
from ..draws import distance_table, lead, letters, named, on_a_line
from ..forms import Groups, Members, Number, Numbers
from ..misconceptions import COMBINE, LINKS, RISE, UNWEIGHTED
from ..problem import Problem, Random, mistakes_cost_marks, topic
from ..question import Mistake, Question

NO_SIZES = Mistake("leaving out the sizes", "Multiply the squared gap by ab / (a + b).")
UNSQUARED = Mistake("a gap not squared", "SSE grows with the square of the gap between the means.")


def on_a_matrix(linkage: str, random: Random) -> Problem | None:
    table, names = distance_table(random, 5), letters(5)
    D = table.to_numpy()
    if _averages_tie(squareform(D)) or not _ends_three_and_two(squareform(D), linkage):
        return None
    run = AgglomerativeClustering(2, linkage=linkage, metric="precomputed").steps(table)
    if _closest_call(run) < 0.2:
        return None
    _, first, second, third, last, _ = run
    pair = np.concatenate(first.sides)
    others = np.setdiff1d(range(5), pair)
    updated = first.distances(np.append(5, others))[0, 1:]
    across = D[np.ix_(pair, others)]
    rivals = [name for name in COMBINE if name != linkage]
    slips = {LINKS[name]: _tree(squareform(D), name) for name in rivals}
    if linkage == "average":
        slips[UNWEIGHTED] = _tree(squareform(D), "weighted")
    working = (
        f"to {names[row]}, {a} and {b} give {number(d)}"
        for row, (a, b), d in zip(others, across.T, updated)
    )
    questions = [
        Question(
            "Which two objects merge first?",
            Members(names),
            named(pair),
            why=first.text,
            hint="Find the smallest distance in the table.",
        ),
        Question(
            "How far is that new cluster from each of the other three, taken alphabetically?",
            Numbers(3, names=tuple(named(others))),
            updated,
            why=f"Take {MEANING[linkage]}: {'; '.join(working)}.",
            hint=f"Two clusters are as far apart as {MEANING[linkage]}.",
            mistakes={LINKS[name]: COMBINE[name](across, axis=0) for name in rivals},
        ),
        Question(
            "Which three clusters are there after the second merge?",
            Groups(names),
            second.labels,
            why=second.text,
            hint="Find the smallest distance in the updated table, which has four clusters.",
            mistakes={mistake: tree.cut(3) for mistake, tree in slips.items()},
        ),
        Question(
            "Which two clusters are there after the third merge?",
            Groups(names),
            third.labels,
            why=third.text,
            hint="Update the table again, and find its smallest distance.",
            mistakes={mistake: tree.cut(2) for mistake, tree in slips.items()},
        ),
        Question(
            "At what heights are the third and the fourth merge?",
            Numbers(2, slack=0.02),
            [third.height, last.height],
            why=f"The third is at {number(third.height)}. {last.text}",
            hint="A merge's height is the distance between the two clusters that it joins.",
            mistakes={mistake: tree.heights[2:] for mistake, tree in slips.items()},
        ),
    ]
    statement = f"Merge these five objects by {linkage} link. The table gives their distances."
    return Problem(statement, table, questions, run)


for name in COMBINE:
    topic(f"{name}-link", lesson=8, keep_if=mistakes_cost_marks)(partial(on_a_matrix, name))


def _own_slack(problem: Problem) -> Problem:
    """Each rise may be out by a share of itself, and not of the larger one."""
    first, rises, *rest = problem.questions
    return replace(problem, questions=[first, replace(rises, form=Numbers(2, share=0.006)), *rest])


@topic("ward", lesson=8, keep_if=mistakes_cost_marks, revise=_own_slack)
def ward(random: Random) -> Problem | None:
    values = np.sort(random.choice(np.arange(1, 25), 5, replace=False))
    gaps = squareform(abs(values[:, None] - values))
    if len(set(np.diff(values))) < 4 or not _ends_three_and_two(gaps, "ward"):
        return None
    table = on_a_line(random, values)
    run, names = AgglomerativeClustering(2).steps(table), tuple(table.index)
    if _closest_call(run) < 0.2:
        return None
    _, first, second, third, last, _ = run
    rises = np.array([step.height**2 / 2 for step in (second, third)])
    apart = np.array([_gap(step) for step in (second, third)])
    questions = [
        Question(
            "Which two points merge first?",
            Members(names),
            table.index[np.concatenate(first.sides)],
            why=_working(first),
            hint="For two single points, the rise is half their squared distance.",
        ),
        Question(
            "By how much does SSE rise in the second merge, and in the third?",
            Numbers(2, slack=0.01 + 0.006 * rises.max()),  # enough for 0.67 in place of 2/3
            rises,
            why=f"{_working(second)} {_working(third)}",
            hint="Work out the rise for each two neighbouring clusters, and take the least.",
            mistakes={NO_SIZES: apart**2, UNSQUARED: rises / apart},
        ),
        Question(
            "Which two clusters are there after the third merge?",
            Groups(names),
            third.labels,
            why=run[-1].text,
            hint="Each merge joins the two clusters whose rise is least.",
        ),
        Question(
            "At what height does the dendrogram show the last merge?",
            Number(slack=0.03),
            last.height,
            why=f"{_working(last)} The height is the root of twice that, {number(last.height)}.",
            hint="Find the rise in SSE for the last two clusters, double it, and take the root.",
            mistakes={RISE: last.height**2 / 2, LINKS["centroid"]: _gap(last)},
        ),
    ]
    statement = (
        "Merge these five points by Ward's linkage. Merging clusters of a and b points, whose "
        "means are d apart, raises SSE by ab / (a + b) × d². A merge's height is "
        "√(2 × that rise)."
    )
    return Problem(statement, table.T, questions, run)


def _ends_three_and_two(distances: Floats, linkage: str) -> bool:
    """Trees of this shape all take the same work. SciPy tells it in a tenth of a run's time."""
    return sorted(hierarchy.linkage(distances, linkage)[:, 3]) == [2, 2, 3, 5]


def _averages_tie(distances: Floats) -> bool:
    """Whether a nudge changes the tree, so that averaging by mistake has no one outcome."""
    nudged = distances + 1e-6 * distances**2, distances - 1e-6 * distances**2
    return any(
        not np.array_equal(*(hierarchy.linkage(d, how)[:, :2] for d in nudged))
        for how in ("average", "weighted")
    )


def _tree(distances: Floats, linkage: str) -> Tree:
    merges = hierarchy.linkage(distances, linkage)
    rows = list(range(len(merges) + 1))  # one row under each node
    for left in merges[:, 0].astype(int):
        rows.append(rows[left])
    return Tree(np.array(rows)[merges[:, :2].astype(int)], merges[:, 2].copy())


def _closest_call(run: Run) -> float:
    tables = (step.distances(step.tree.clusters(step.kept)) for step in run[:3])
    return min(lead(squareform(table)) for table in tables)


def _means(step: Merged) -> list[float]:
    return [step.data.values[rows].mean() for rows in step.sides]


def _gap(step: Merged) -> float:
    return float(np.ptp(_means(step)))


def _working(step: Merged) -> str:
    a, b = map(len, step.sides)
    return (
        f"{listed(map(step.data.cluster, step.sides))} are at {listed(map(number, _means(step)))}, "
        f"so SSE rises by {a * b}/{a + b} × {number(_gap(step))}² = {number(step.height**2 / 2)}."
    )
