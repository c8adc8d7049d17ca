"""STING's pyramid and CLIQUE's climb, by hand."""

from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd

from ...core.numeric import Bools, Ints
from ...core.words import listed, number
from ...methods.clique.estimator import Clique
from ...methods.clique.units import Level
from ...methods.sting.estimator import Sting
from ..draws import letters, named
from ..forms import Count, Members, Number, Units
from ..misconceptions import AT_LEAST, OVER, SAME_COLUMN, UNPRUNED, UNWEIGHTED
from ..problem import Problem, Random, mistakes_cost_marks, topic
from ..question import Mistake, Question

CELLS, LEAST = letters(8), 8
WITHIN = Mistake("only the spread within the children", "The gap between their means adds to it.")
MEAN_STD = Mistake("averaging the standard deviations", "Pool squares, and take the root last.")
SPARSE = Mistake("skipping every sparse cell", "A cell is skipped only for a sparse cell above it.")
FULLEST = Mistake("one cell for a cluster", "Dense cells that touch are joined.")
EVERY_UNIT = Mistake("counting every unit", "A candidate is made of two dense intervals.")


@topic("sting", lesson=12, keep_if=mistakes_cost_marks)
def sting(random: Random) -> Problem | None:
    counts, stds = 2 * random.choice([1, 1, 1, 2, 2, 3, 4, 5, 6], 8), random.randint(1, 4, 8)
    means = 10 * np.arange(8) + random.randint(4, 7, 8)
    means[[0, -1]] = stds[0], 80 - stds[-1]  # the grid runs from the least value to the greatest
    parents, dense, p = counts.reshape(4, 2).sum(axis=1), counts >= LEAST, random.randint(4)
    two = slice(2 * p, 2 * p + 2)
    has_two_touching = dense.sum() == 3 and np.sum(dense[1:] & dense[:-1]) == 1
    if not (has_two_touching and LEAST in counts and parents.min() < LEAST and np.ptp(counts[two])):
        return None
    values = np.repeat(np.column_stack([means - stds, means + stds]), np.repeat(counts // 2, 2))
    run = Sting(4, LEAST).steps(values)
    level, answer, n = run.model.levels_[2], run[-1].search.answer, counts[two]
    mean, std, sizes = level.mean[p, 0], level.std[p, 0], np.bincount(answer.labels[answer.rows])
    squares = " + ".join(
        f"{k} × ({s}² + {number(abs(m - mean))}²)" for k, s, m in zip(n, stds[two], means[two])
    )
    questions = [
        Question(
            f"What is the mean of the parent of {listed(CELLS[two])}?",
            Number(slack=0.06),
            mean,
            why=f"It is ({' + '.join(f'{k} × {m}' for k, m in zip(n, means[two]))}) / {n.sum()}.",
            hint="Count × mean gives back the sum of a child's points.",
            mistakes={UNWEIGHTED: means[two].mean()},
        ),
        Question(
            "What is that parent's standard deviation?",
            Number(slack=0.1),  # a rounded mean may be squared on the way
            std,
            why=f"The variance is ({squares}) / {n.sum()} = {number(std**2)}.",
            hint="Each child adds count × (std² + the squared gap from its mean to the parent's).",
            mistakes={
                WITHIN: np.average(stds[two] ** 2, weights=n) ** 0.5,
                MEAN_STD: stds[two].mean(),
            },
        ),
        Question(
            "The query goes down from the top. Which bottom cells does it never examine?",
            Members(CELLS),
            named(np.setdiff1d(range(8), answer.examined[-1])),
            why=f"The four parents hold {listed(parents)}. Below {LEAST}, no child can be dense.",
            hint="Work out the counts on each level. Look only under cells that hold enough.",
            mistakes={SPARSE: named(np.flatnonzero(~dense))},
        ),
        Question(
            "Which bottom cells are dense?",
            Members(CELLS),
            named(answer.cells),
            why=f"They hold {listed(counts[dense])} points, each at least {LEAST}.",
            hint="Compare each examined cell's count with the minimum.",
            mistakes={OVER: named(np.flatnonzero(counts > LEAST))},
        ),
        Question(
            "How many points does the largest cluster hold?",
            Count(),
            sizes.max(),
            why=run[-1].text,
            hint="Cells that touch are joined, whether or not they have the same parent.",
            mistakes={FULLEST: counts.max()},
        ),
    ]
    statement = (
        "These eight cells, side by side on a line, are the bottom of a STING pyramid. A and B "
        "share a parent, as do C and D, and so on up to one top cell. Standard deviations divide "
        f"by the count. A query asks for the dense bottom cells: those with at least {LEAST} "
        "points. Dense cells that touch make a cluster."
    )
    table = pd.DataFrame([counts, means, stds], ["count", "mean", "std"], list(CELLS))
    return Problem(statement, table, questions, run)


@topic("clique", lesson=12, keep_if=mistakes_cost_marks)
def clique(random: Random) -> Problem | None:
    cells = random.randint(3, size=(10, 3))
    # Four points share two or three intervals with the first, so that its unit is a candidate.
    cells[1:5] = np.where(np.eye(4, 3), cells[1:5], cells[0])
    cells = random.permutation(cells)
    singles, pairs = (_holding(cells, k, 3) for k in (1, 2))
    if len(pairs) != 4 or sum("x" in pair for pair in pairs) != 3 or len(_holding(cells, 1, 1)) < 9:
        return None
    values = 3 * cells + random.randint(3, size=cells.shape)
    values[values.argmin(axis=0), range(3)], values[values.argmax(axis=0), range(3)] = 0, 9
    table = pd.DataFrame(values, list(letters(10)), list("xyz"))
    run = Clique(3, 0.2).steps(table)
    if len(levels := run[0].levels) < 3 or sorted(levels[2].pruned) != [False, True]:
        return None
    one, two, three = levels
    per_column = [sum(name[0] == column for name in singles) for column in "xyz"]
    inside = three.strips.rows(three.strips.covered(three.units[~three.pruned]))
    questions = [
        Question(
            "Which intervals are dense?",
            Units(1),
            _names(one, one.dense),
            why=f"A dense unit needs 3 of the 10 points. The counts: {_counts(one, ~one.pruned)}.",
            hint="Write each point's three intervals under it, and tally them.",
            mistakes={AT_LEAST: _holding(cells, 1, 2)},
        ),
        Question(
            "How many candidate units of two columns must be counted?",
            Count(),
            len(two.units),
            why=f"The columns have {listed(per_column)} dense intervals, which makes "
            f"{' + '.join(f'{a} × {b}' for a, b in combinations(per_column, 2))}.",
            hint="Pair each dense interval with each dense interval of another column.",
            mistakes={EVERY_UNIT: 27, SAME_COLUMN: len(list(combinations(singles, 2)))},
        ),
        Question(
            "Which units of two columns are dense?",
            Units(2),
            _names(two, two.dense),
            why=f"The counts: {_counts(two, two.dense)}. Every other candidate holds under 3.",
            hint="Count the points that lie in both of a candidate's intervals.",
            mistakes={AT_LEAST: _holding(cells, 2, 2)},
        ),
        Question(
            "Join and prune. Which units of three columns are left to count?",
            Units(3),
            _names(three, ~three.pruned),
            why=f"Joining also gives {_names(three, three.pruned)[0]}, but its projection on y and "
            "z is not dense.",
            hint="A unit of three columns has three projections of two columns.",
            mistakes={UNPRUNED: _names(three, np.full(len(three.units), True))},
        ),
        Question(
            "Which points lie in what is left to count?",
            Members(letters(10)),
            named(inside),
            why=f"That is {len(inside)}, so it is {'' if three.dense.any() else 'not '}dense. "
            "Dense projections are needed, but are no guarantee.",
            hint="A point must lie in all three intervals.",
        ),
    ]
    statement = (
        "Run CLIQUE on these ten points, with ξ = 3 and τ = 0.2: a unit is dense if it holds more "
        "than that share of them. Call the intervals x1 (0 ≤ x < 3), x2 (3 ≤ x < 6) and x3 "
        "(6 ≤ x ≤ 9), and likewise for y and z."
    )
    return Problem(statement, table.T, questions, run)


def _holding(cells: Ints, k: int, least: int) -> list[str]:
    """The units of k columns that hold at least so many points."""
    rows = ([f"{column}{i + 1}" for column, i in zip("xyz", row)] for row in cells.tolist())
    tally = Counter("".join(unit) for row in rows for unit in combinations(row, k))
    return [unit for unit, n in tally.items() if n >= least]


def _names(level: Level, chosen: Bools) -> list[str]:
    strips = [f"{'xyz'[j]}{i + 1}" for j, i in zip(level.strips.columns, level.strips.intervals)]
    return ["".join(strips[s] for s in unit) for unit in level.units[chosen]]


def _counts(level: Level, chosen: Bools) -> str:
    return ", ".join(f"{u} has {n}" for u, n in zip(_names(level, chosen), level.counts[chosen]))
