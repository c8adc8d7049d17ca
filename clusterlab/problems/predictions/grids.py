"""STING and CLIQUE: what is pooled, what is ruled out, what is dense, and what is joined?"""

from itertools import combinations

import numpy as np

from ...core.numeric import TIE, Ints
from ...core.run import Run
from ...core.words import count, decimals, last_digit, listed, number
from ...methods.clique import story as clique
from ...methods.sting import story as sting
from ..forms import YES_OR_NO, Choice, Count, Number
from ..misconceptions import AT_LEAST, OVER, SAME_COLUMN, UNPRUNED, UNWEIGHTED
from ..predicting import asks
from ..question import Mistake, Question

LISTED = 6  # counts, at most
FATES = PRUNED, COUNTED = "pruned", "counted"
PER_CHILD = Mistake("sharing a count among the children", "All its points may be in one child.")
CORNERS = Mistake("the other method's rule", "STING and CLIQUE differ on diagonal neighbours.")


@asks(sting.Pooled)
def pooled_mean(step: sting.Pooled, run: Run, index: int) -> Question | None:
    level, cell = step.level, step.search.focus(step.depth)
    below, j = step.search.levels[step.depth + 1], level.columns[0]
    children = np.flatnonzero(level.owners == cell)
    if not 1 < len(children) <= 8:
        return None
    width = level.grid.span[j] / level.n_intervals
    counts, means = below.count[children], below.mean[children, j]
    shown = [number(mean, decimals(width)) for mean in means]
    return Question(
        f"The marked cell's parent has children with counts {listed(counts, 8)}. Their means of "
        f"{level.grid.names[j]} are {listed(shown, 8)}. What is the parent's mean?",
        Number(slack=2 * last_digit(width), tenths=width >= 1),
        level.mean[cell, j],
        why=f"It is ({' + '.join(map('{} × {}'.format, counts, shown))}) / {counts.sum()}.",
        hint="Count × mean gives back the sum of a child's points.",
        mistakes={UNWEIGHTED: means.mean()},
    )


@asks(sting.Descended)
def cells_that_stay(step: sting.Descended, run: Run, index: int) -> Question | None:
    if not step.depth or not len(step.examined):
        return None
    least = step.search.min_density
    cells = step.examined[_around(step.level.count[step.examined], least, index)]
    counts, kept = step.level.count[cells], np.isin(cells, step.relevant)
    mistakes = {OVER: np.sum(counts > least)}
    if not step.at_bottom:
        mistakes[PER_CHILD] = np.sum(counts >= least * 2 ** len(step.level.columns))
    return Question(
        f"The query wants bottom cells with a count of at least {number(least)}. On level "
        f"{step.depth}, it meets cells with counts of {listed(counts)}. How many of these "
        f"{'are dense' if step.at_bottom else 'must it look under'}?",
        Count(),
        kept.sum(),
        why=f"The counts that reach {number(least)}: {listed(counts[kept]) or 'none'}.",
        hint="No cell holds more points than the one above it.",
        mistakes=mistakes,
    )


@asks(sting.Joined)
def cells_that_touch(step: sting.Joined, run: Run, index: int) -> Question | None:
    return _neighbours(step.level.cells[step.search.answer.cells], "cells", most_moves=2)


@asks(clique.Counted)
def dense_units(step: clique.Counted, run: Run, index: int) -> Question | None:
    counts, fewest = step.level.counts[step.here & ~step.level.pruned], step.strips.fewest
    counts, limit = counts[_around(counts, fewest, index)], run[0].share * len(step.data)
    return Question(
        f"In {step.name(step.subspace)} there are units with counts of {listed(counts)}. The share "
        f"τ of all the points comes to {number(limit, 6)}. How many of these units are dense?",
        Count(),
        np.sum(counts >= fewest),
        why=f"A dense unit holds more than that: at least {fewest:,}.",
        hint="Compare each count with τ × the number of points.",
        mistakes={AT_LEAST: np.sum(counts >= limit * (1 - TIE))},
    )


@asks(clique.Joined)
def candidates(step: clique.Joined, run: Run, index: int) -> Question | None:
    level, strips = step.level, step.strips
    if step.k == 2:
        columns, dense = np.unique(strips.columns[step.levels[0].dense], return_counts=True)
        columns, dense = columns[:3], dense[:3]
        return Question(
            f"The columns {step.name(columns)} have {listed(dense)} dense intervals. How many "
            "candidate units of two of these columns does joining make?",
            Count(),
            np.isin(strips.columns[level.units], columns).all(axis=1).sum(),
            why=f"It makes {' + '.join(f'{a} × {b}' for a, b in combinations(dense, 2))}.",
            hint="Pair each dense interval with each dense interval of another column.",
            mistakes={SAME_COLUMN: dense.sum() * (dense.sum() - 1) / 2},
        )
    u = int(np.argmax(level.pruned == bool(len(level.units) % 2)))  # of either kind, if there is
    unit = level.units[u]
    counts = strips.count(np.array([np.delete(unit, j) for j in range(step.k)]))
    return Question(
        f"Joining makes a unit in {step.name(strips.columns[unit])}. Its projections on "
        f"{count(step.k - 1, 'column')} hold {listed(counts, step.k)} points, and a dense unit "
        f"needs {strips.fewest:,}. Is it pruned, or counted?",
        Choice(FATES),
        PRUNED if level.pruned[u] else COUNTED,
        why=f"It can hold at most {counts.min():,}, as its emptiest projection does.",
        hint="Every point of a unit is in each of its projections.",
        mistakes={UNPRUNED: COUNTED},
    )


@asks(clique.Connected)
def units_that_touch(step: clique.Connected, run: Run, index: int) -> Question | None:
    if not step.clusters:
        return None
    subspace = step.clusters[0].subspace
    cells = np.vstack([c.cells for c in step.clusters if c.subspace == subspace])
    return _neighbours(cells, f"units of {step.name(subspace)}", most_moves=1)


def _around(counts: Ints, limit: float, index: int) -> Ints:
    """A few of the counts, in their own order: the nearest to the limit, and others at random."""
    nearest = np.argmin(abs(counts - limit))
    return np.union1d(np.random.RandomState(index).permutation(len(counts))[: LISTED - 1], nearest)


def _neighbours(cells: Ints, what: str, most_moves: int) -> Question | None:
    """Are two dense cells joined? They are if a step apart in up to `most_moves` columns."""
    if len(cells) < 2:
        return None
    squares = np.sum((cells - cells[0]) ** 2, axis=1)
    kinds = np.unique(squares)[1:4]  # by a face, across a corner, apart: as the data has them
    other = int(np.argmax(squares == kinds[len(cells) % len(kinds)]))
    first, second = (f"({', '.join(map(str, cell))})" for cell in cells[[0, other]])
    return Question(
        f"Two dense {what} lie at the intervals {first} and {second}. Are they joined directly?",
        YES_OR_NO,
        squares[other] <= most_moves,
        why={1: "They share a face.", 2: "They are diagonal neighbours."}.get(
            squares[other], "They share no face, and are not diagonal neighbours in any plane."
        ),
        hint="Sketch them. Does this method need a shared face, or will a diagonal step do?",
        mistakes={CORNERS: most_moves == 1} if squares[other] == 2 else {},
    )
