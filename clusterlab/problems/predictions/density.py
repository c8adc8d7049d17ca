"""DBSCAN: is this point core? HDBSCAN: its distances, its breaks, and which branch is kept."""

import numpy as np

from ...core.data import Data
from ...core.numeric import TIE, Floats
from ...core.run import Run
from ...core.words import listed, number, sentence, sizes_listed
from ...measures.pairwise import between
from ...methods.dbscan.story import Visited
from ...methods.hdbscan.condensing import CondensedTree, densities
from ...methods.hdbscan.story import Measured, Spanned, Thinned, Weighed
from ..candidates import CLOSE, passed_over, told_apart
from ..forms import Choice, Number
from ..misconceptions import MORE_THAN, NOT_ITSELF, PLAIN, STRICT
from ..predicting import asks
from ..question import Mistake, Question

KINDS = CORE, BORDER, NOISE = "core", "border", "noise, for now"
FATES = "it ends", "it sheds points and goes on", "it splits into branches"
KEPT = "this branch", "those below"
REACHED = Mistake("forgetting who reached it", "A point that a cluster has taken in is not noise.")
UNREACHED = Mistake("a border too soon", "A border point needs a core point to take it in first.")
SMALLEST = Mistake("the smallest for the largest", "The sparser of the two points decides.")
ANY_BREAK = Mistake("a split at every break", "Only a part of the least size or more is a branch.")
ONE_CHILD = Mistake("comparing with one branch", "Those below are kept together: add them up.")
LISTED = 6  # distances, at most


@asks(Visited)
def kind_of_point(step: Visited, run: Run, index: int) -> Question | None:
    data, eps, least = step.data, step.setting.eps, step.setting.min_samples
    if least == 1 or len(data) == 1 or (step.line == 5 and passed_over(data, index)):
        return None
    away = _to_the_others(data, step.row, step.setting.metric)
    words, (*_, limit) = _nearest(away, least, eps)
    other = NOISE if step.line <= 3 else BORDER
    inside, strictly = len(step.neighbours), 1 + np.sum(away < eps * (1 - TIE))
    slip = {NOISE: {UNREACHED: BORDER}, BORDER: {REACHED: NOISE}}[other]
    return Question(
        f"{sentence(data.name(step.row))} is visited next. {words} With ε = {limit} and "
        f"MinPts = {least}, what is it?",
        Choice(KINDS),
        CORE if step.line in (3, 5) else other,
        why=f"Its neighbourhood holds {inside:,}, counting itself, and a core point needs {least}.",
        hint="Count it too. If it falls short, its colour tells whether a cluster has reached it.",
        mistakes=({STRICT: other} if strictly < least <= inside else {})
        | ({MORE_THAN: other} if inside == least else {})
        | (slip if inside < least else {}),
        about=[step.row],
    )


@asks(Measured)
def core_distance(step: Measured, run: Run, index: int) -> Question | None:
    data, least = step.data, step.record.min_samples
    if least == 1:
        return None
    away = _to_the_others(data, step.row, step.record.metric)
    (words, shown), first = _nearest(away, least), max(least - LISTED, 0)
    if len(set(shown)) < 2:
        return None
    return Question(
        f"{sentence(data.name(step.row))} is next. {words} With MinPts = {least}, what is its "
        "core distance?",
        Choice(tuple(dict.fromkeys(shown))),
        shown[least - 2 - first],
        why=f"That radius holds the point itself and its nearest {least - 1}.",
        hint="It is the least ε at which DBSCAN would call it a core point.",
        mistakes={NOT_ITSELF: shown[-1]},
        about=[step.row],
    )


def _to_the_others(data: Data, row: int, metric: str) -> Floats:
    return np.sort(between(data, np.array([row]), slice(None), metric)[0])[1:]


def _nearest(away: Floats, least: int, *limits: float) -> tuple[str, list[str]]:
    """A sentence on the distances that decide; and those and any limits, written alike."""
    first = min(max(least - LISTED, 0), len(away) - 1)
    shown = told_apart([*away[first:least], *limits])
    which = f"After its nearest {first}, the next" if first else "The nearest"
    return f"{which} other points are {listed(shown[: len(shown) - len(limits)])} away.", shown


@asks(Spanned)
def mutual_reachability(step: Spanned, run: Run, index: int) -> Question | None:
    data, record = step.data, step.record
    if not len(record.edges):
        return None
    middle = (len(record.edges) - 1) * (2 + len(data) % 3) // 4  # a typical edge, or a long one
    ends = record.edges[middle]
    apart, cores = between(data, ends[:1], ends[1:], record.metric).item(), record.cores[ends]
    length = record.condensed.tree.heights[middle]
    return Question(
        f"{sentence(listed(map(data.name, ends)))} are {number(apart)} apart, with core distances "
        f"{listed(map(number, cores))}. How long is the spanning tree's edge between them?",
        Number.near(length),
        length,
        why="Their mutual reachability is the largest of the three.",
        hint="At what ε are both of them core points, and neighbours too?",
        mistakes={PLAIN: apart, SMALLEST: max(apart, cores.min())},
        about=ends.tolist(),
    )


@asks(Thinned)
def fate_of_a_branch(step: Thinned, run: Run, index: int) -> Question | None:
    tree, least = step.record.condensed, step.record.min_cluster_size
    is_routine = step.level not in tree.deaths
    if np.isinf(step.level) or (is_routine and passed_over(step.data, index)):
        return None
    parts = _parts(tree, step.level)
    large = sum(size >= least for size in parts)
    return Question(
        f"At ε = {number(1 / step.level)}, a branch of {sum(parts):,} points breaks into parts of "
        f"{sizes_listed(parts, most=6)}. The least cluster size is {least}. "
        "What becomes of the branch?",
        Choice(FATES),
        FATES[min(large, 2)],
        why=f"Parts of at least {least}: {large}. The points of any smaller part fall out.",
        hint="Count the parts that are large enough to be a cluster.",
        mistakes={ANY_BREAK: FATES[2]},
    )


def _parts(condensed: CondensedTree, level: float) -> list[int]:
    """The sizes, largest first, into which the largest piece that breaks at this λ falls."""
    tree, n = condensed.tree, condensed.tree.n_leaves
    merges = np.flatnonzero(densities(tree.heights) == level)
    alive = merges[condensed.exits[tree.order[tree.seams[merges]]] >= level]
    top = n + alive[tree.sizes[n + alive].argmax()]
    pieces = np.setdiff1d(tree.children[merges], n + merges)
    within = pieces[np.isin(tree.order[tree.starts[pieces]], tree.members(top))]
    return sorted(tree.sizes[within].tolist(), reverse=True)


@asks(Weighed)
def branch_to_keep(step: Weighed, run: Run, index: int) -> Question | None:
    tree, choice, branch = step.record.condensed, step.record.choice, step.branch
    own, total = tree.stabilities[branch], choice.below[branch]
    best = np.where(choice.wins, tree.stabilities, choice.below)[tree.children(branch)]
    if np.isinf(total) or len(best) > LISTED:
        return None
    return Question(
        f"A branch of {tree.sizes[branch]:,} points has stability {number(own)}. The best to be "
        f"had from each branch below it is {listed(map(number, best))}. Which is kept?",
        Choice(KEPT),
        KEPT[0] if choice.wins[branch] else KEPT[1],
        why=f"Those below total {number(total)}, against its {number(own)}.",
        hint="Keep whatever makes the total stability greatest.",
        mistakes={ONE_CHILD: KEPT[0] if own >= best.max() else KEPT[1]},
        also=KEPT if abs(own - total) <= CLOSE * own else (),
    )
