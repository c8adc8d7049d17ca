"""DBSCAN and HDBSCAN by hand."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from ...core.numeric import Bools
from ...core.words import listed, number
from ...methods.dbscan.estimator import DBSCAN
from ...methods.hdbscan.estimator import HDBSCAN
from ..draws import lead, letters, named, on_a_line
from ..forms import Groups, Members, Number, Numbers
from ..misconceptions import MORE_THAN, NOT_ITSELF, PLAIN, STRICT
from ..problem import Problem, Random, mistakes_cost_marks, topic
from ..question import Mistake, Question

NAMES, EPS, MIN_PTS = letters(9), 2, 3
SQUARE = Mistake("a square for a disc", "Measure along the straight line: √(Δx² + Δy²).")
NOT_CORE = Mistake("noise for every point that is not core", "A core point's neighbours are safe.")
ONE_HOP = Mistake("stopping at the neighbours", "Each core point that joins brings in its own.")
NO_BORDER = Mistake("leaving out border points", "They belong to the cluster that reaches them.")
NO_BIRTH = Mistake("counting λ from 0", "A point counts only from the λ at which its branch began.")
ALL_STAY = Mistake("keeping every point to the end", "A point that falls out early adds less.")


@topic("dbscan", lesson=11, keep_if=mistakes_cost_marks)
def dbscan(random: Random) -> Problem | None:
    points = np.column_stack(divmod(random.choice(8 * 5, 9, replace=False), 5)) + 1
    D = cdist(points, points)
    near = D <= EPS
    core, _, noise = _kinds(near, MIN_PTS)
    if core.sum() not in (4, 5) or noise.sum() != 1 or not _kinds(near, MIN_PTS + 1)[0].any():
        return None
    table = pd.DataFrame(points, list(NAMES), ["x", "y"])
    run = DBSCAN(EPS, MIN_PTS).steps(table)
    if run.model.labels_.max() != 1:
        return None
    last, visit, stricter = run[-1], run[1], DBSCAN(EPS, MIN_PTS + 1).steps(run.data)[-1]
    slips = {MORE_THAN: _kinds(near, MIN_PTS + 1), STRICT: _kinds(D < EPS, MIN_PTS)}
    first, cluster = last.core.argmax(), last.labels == 0
    counts = listed((f"{name} {n}" for name, n in zip(NAMES, near.sum(axis=1))), most=9)
    questions = [
        Question(
            "Which points are in the ε-neighbourhood of A?",
            Members(NAMES),
            named(visit.neighbours),
            why=f"In alphabetical order, they are {listed(map(number, D[0]), most=9)} from A.",
            hint="Plot the points on squared paper, and draw a circle of radius ε round A.",
            mistakes={
                NOT_ITSELF: named(visit.neighbours[1:]),
                STRICT: _those(D[0] < EPS),
                SQUARE: _those(abs(points - points[0]).max(axis=1) <= EPS),
            },
        ),
        Question(
            "Which are the core points?",
            Members(NAMES),
            _those(last.core),
            why=f"Their neighbourhoods hold: {counts}. A core point needs {MIN_PTS}.",
            hint="Count the points in each neighbourhood.",
            mistakes={mistake: _those(kinds[0]) for mistake, kinds in slips.items()},
        ),
        Question(
            "Which are the border points?",
            Members(NAMES),
            _those(last.border),
            why=f"Each is within ε of a core point. {listed(_those(last.noise))} is not: noise.",
            hint="A border point is not core, but is a neighbour of a point that is.",
            mistakes={mistake: _those(kinds[1]) for mistake, kinds in slips.items()},
        ),
        Question(
            "Take the core point that comes first in the alphabet. Which points make its cluster?",
            Members(NAMES),
            _those(cluster),
            why=f"It is {NAMES[first]}. Its cluster has the core points "
            f"{listed(_those(cluster & core))}, and all their neighbours.",
            hint="Take in its neighbours, then those of each core point among them, and so on.",
            mistakes={ONE_HOP: _those(near[first]), NO_BORDER: _those(cluster & core)},
        ),
        Question(
            f"Raise MinPts to {MIN_PTS + 1}. Which points are noise now?",
            Members(NAMES),
            _those(stricter.noise),
            why=f"Only {listed(_those(stricter.core))} can still be core. These are out of reach.",
            hint="Your counts still hold. Find the core points, and cross off their neighbours.",
            mistakes={NOT_CORE: _those(~stricter.core)},
        ),
    ]
    statement = (
        f"Run DBSCAN on these points: Euclidean distance, ε = {EPS} and MinPts = {MIN_PTS}. "
        "A neighbourhood holds every point at most ε away, the point itself included, and a core "
        "point's holds at least MinPts."
    )
    return Problem(statement, table.T, questions, run)


def _kinds(near: Bools, least: int) -> tuple[Bools, Bools, Bools]:
    """Core, border and noise, under any idea of who is near."""
    core = near.sum(axis=1) >= least
    reached = near @ core
    return core, reached & ~core, ~reached


def _those(chosen: Bools) -> list[str]:
    return named(np.flatnonzero(chosen))


@topic("hdbscan", lesson=11, keep_if=mistakes_cost_marks)
def hdbscan(random: Random) -> Problem | None:
    gaps = random.randint(1, 5, 6)
    # One wide gap, with three points on one side and four on the other.
    gaps[random.randint(2, 4)] = random.randint(7, 13)
    table = on_a_line(random, np.cumsum([random.randint(1, 6), *gaps]))
    run, names = HDBSCAN(MIN_PTS).steps(table), tuple(table.index)
    model, D = run.model, cdist(table, table)
    cores, lengths, tree = model.core_distances_, model.tree_.heights, model.condensed_tree_
    if lead(-lengths) < 1 or len(tree) != 3:
        return None
    branch = 1 + int(tree.sizes[1:].argmax())
    exits, birth = tree.exits[tree.members(branch)], tree.births[branch]
    if len(exits) * exits.max() - exits.sum() < 0.1:  # too little to tell from rounding
        return None
    a = int(random.choice(np.flatnonzero(np.maximum(cores[:-1], cores[1:]) > gaps)))
    stays = " + ".join(f"1/{number(1 / level)}" for level in exits)
    questions = [
        Question(
            "What are the core distances, from left to right?",
            Numbers(7, names=names),
            cores,
            why="Each is the distance to the second nearest other point, which makes 3 in all.",
            hint="Find the least radius round each point that holds MinPts points.",
            mistakes={NOT_ITSELF: np.sort(D)[:, MIN_PTS]},
        ),
        Question(
            f"What is the mutual reachability of {names[a]} and {names[a + 1]}?",
            Number(),
            max(gaps[a], *cores[a : a + 2]),
            why=f"They are {gaps[a]} apart, with core distances "
            f"{listed(map(number, cores[a : a + 2]))}. Take the largest of the three.",
            hint="It depends on their distance and on both core distances.",
            mistakes={PLAIN: gaps[a]},
        ),
        Question(
            "How long are the six edges of the minimum spanning tree, by mutual reachability?",
            Numbers(6, ordered=False),
            lengths,
            why="One such tree is "
            + listed(
                f"{names[i]}–{names[j]} ({number(d)})"
                for (i, j), d in zip(run[0].record.edges, lengths)
            )
            + ".",
            hint="Edges may tie, but every choice gives the same lengths.",
            mistakes={PLAIN: gaps},
        ),
        Question(
            "Break the edges, longest first. Which two branches does the root split into?",
            Groups(names),
            model.labels_,
            why=run[len(table) + 1].text,
            hint="A split needs two parts that both have at least the least cluster size.",
        ),
        Question(
            "What is the stability of the larger branch?",
            Number(slack=0.045),  # eight values of λ, each rounded
            tree.stabilities[branch],
            why=f"It begins at λ = 1/{number(1 / birth)}. Its points fall out when they are cut "
            f"off in a part of under 3, so the sum is {stays} − {len(exits)}/{number(1 / birth)}.",
            hint="Add up, for its points, the λ at which each falls out less the λ of the split.",
            mistakes={NO_BIRTH: exits.sum(), ALL_STAY: len(exits) * (exits.max() - birth)},
        ),
    ]
    statement = (
        f"Run HDBSCAN on these points, with MinPts and the least cluster size both {MIN_PTS}. "
        "A point counts towards its own MinPts. An edge of length ε breaks at λ = 1/ε, and edges "
        "of equal length break together."
    )
    return Problem(statement, table.T, questions, run)
