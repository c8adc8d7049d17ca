"""DIANA: which point moves? The spanning tree: which edge is added, and which removed?"""

import numpy as np

from ...core.data import Data
from ...core.numeric import TIE, Floats, Ints
from ...core.run import Run
from ...core.words import listed, number
from ...measures.pairwise import between
from ...methods.diana.story import Moved, Splitting
from ...methods.mst.story import Added, Removed
from ..candidates import CROWD, Candidate, contest, on_paper, told_apart
from ..misconceptions import CYCLE
from ..predicting import asks
from ..question import Mistake, Question

SAMPLE = 40  # points, among which rivals are sought
ISOLATED = Mistake("going by the nearest neighbour", "Average over all the others in the cluster.")
NEAREST = Mistake("going by the splinter group alone", "Compare that with the average to the rest.")
SHORTEST = Mistake("removing a short edge", "The gaps between clusters are the long edges.")


@asks(Splitting)
def who_moves(step: Splitting, run: Run, index: int) -> Question | None:
    mover = step.splinter[-1:] if isinstance(step, Moved) else step.splinter[:0]
    splinter, rest = step.splinter[: step.moved - len(mover)], np.append(mover, step.rest)
    if len(rest) < 2 or len(rest) + len(splinter) < 3:
        return None
    if len(splinter) and run[index - 1].rival in mover:
        return None  # the sentence on show names this point, as the other side of a tie
    data, metric = step.data, step.history.metric
    rows = rest[:: len(rest) // SAMPLE + 1]  # the mover comes first, if there is one
    within = between(data, rows, rest, metric)
    to_rest = within.sum(axis=1) / (len(rest) - 1)
    if not len(splinter):
        return _who_starts(data, rows, to_rest, np.partition(within, 1)[:, 1], step)
    to_splinter = between(data, rows, splinter, metric).mean(axis=1)
    gains = to_rest - to_splinter
    gains[abs(gains) <= TIE * to_rest] = 0
    shown = _leaders(gains, len(mover))
    candidates = [
        _point(data, rows[i], -gains[i], " against ".join(told_apart([to_rest[i], to_splinter[i]])))
        for i in shown
    ]
    place = len(candidates) if len(mover) else 0
    candidates.insert(place, Candidate("none", 0, ""))
    outcomes = listed(f"{data.name(rows[i])} gains {number(gains[i])}" for i in shown)
    averages = " Average distance to the rest, against that to the group:"
    return contest(
        f"Which point joins the splinter group next, if any?{averages * (not on_paper(data))}",
        candidates,
        why=f"By moving, {outcomes}.",
        hint="Take the average to the group from that to the rest. The largest gain above 0 moves.",
        mistakes={NEAREST: np.insert(to_splinter[shown], place, np.inf).tolist()},
    )


def _who_starts(
    data: Data, rows: Ints, averages: Floats, nearest: Floats, step: Splitting
) -> Question | None:
    shown = _leaders(averages, 1)
    facts = (f"nearest {number(nearest[i])}, average {number(averages[i])}" for i in shown)
    cluster = data.cluster(np.append(step.splinter, step.rest))
    return contest(
        f"The widest cluster is {cluster}. Which point starts its splinter group?",
        [_point(data, rows[i], -averages[i], words) for i, words in zip(shown, facts)],
        why=f"Its average distance to the others, {number(averages[0])}, is the largest.",
        hint="It is the one that is farthest from the others, on average.",
        mistakes={ISOLATED: (-nearest[shown]).tolist()},
    )


def _leaders(scores: Floats, known: int) -> list[int]:
    """Three places: the `known` winner, and the best others; in a crowd, well spread out."""
    others = known + np.argsort(-scores[known:], kind="stable")
    return [*range(known), *others[:: len(others) // 8 + 1]][:3]


def _point(data: Data, row: int, score: float, facts: str) -> Candidate:
    return Candidate(data.name(row), score, "" if on_paper(data) else facts, row)


@asks(Added)
def next_edge(step: Added, run: Run, index: int) -> Question | None:
    data, lengths, pieces = step.data, step.tree.heights, run[index - 1].labels
    if step.tied(step.edge - 1):
        return None  # the sentence on show names this edge, as the other side of a tie
    metric = run.model.get_params()["metric"]
    longer = np.searchsorted(lengths, 1.05 * lengths[step.edge], side="right")
    edges = [step.edges[step.edge], *step.edges[longer : longer + 2]]
    cycle = _closing_a_cycle(step, pieces, metric)
    edges = edges[: 3 - len(cycle)] + cycle
    true = [between(data, e[:1], e[1:], metric).item() for e in edges]
    candidates = []
    for (a, b), length, words in zip(edges, true, told_apart(true)):
        if len(data) > CROWD:  # where the pieces are too small to see
            words += f", from piece {pieces[a]} to piece {pieces[b]}"
        candidates.append(_edge(data, a, b, np.inf if pieces[a] == pieces[b] else length, words))
    closes = f" The ends of {candidates[-1].name} are connected already." * len(cycle)
    return contest(
        "Which edge is added next?",
        candidates,
        why=f"At {number(true[0])}, it is the shortest that joins two pieces.{closes}",
        hint="Take the shortest edge whose ends are in different pieces.",
        mistakes={CYCLE: true} if cycle else {},
    )


def _closing_a_cycle(step: Added, pieces: Ints, metric: str) -> list[Ints]:
    """The shortest unused edge within a part of the largest piece, if there is one."""
    order = step.tree.order
    rows = order[pieces[order] == np.bincount(pieces).argmax()][:SAMPLE]
    used = step.edges[np.isin(step.edges, rows).all(axis=1)]
    rows = np.sort(rows)
    lengths = np.where(
        np.tri(len(rows), dtype=bool), np.inf, between(step.data, rows, rows, metric)
    )
    lengths[tuple(np.searchsorted(rows, np.sort(used)).T)] = np.inf
    return [rows[list(divmod(lengths.argmin(), len(rows)))]] if len(rows) > 2 else []


@asks(Removed)
def edge_to_cut(step: Removed, run: Run, index: int) -> Question | None:
    shown = [step.edge, *range(step.edge - 1, -1, -1)[:2]]
    lengths = step.tree.heights[shown]
    return contest(
        "Which edge is removed next?",
        [
            _edge(step.data, a, b, -length, words)
            for (a, b), length, words in zip(step.edges[shown], lengths, told_apart(lengths))
        ],
        why=f"It is the longest. These edges are {listed(map(number, lengths))} long.",
        hint="Each cut parts two pieces that are as far apart as can be.",
        mistakes={SHORTEST: lengths.tolist()},
    )


def _edge(data: Data, a: int, b: int, score: float, facts: str) -> Candidate:
    name, row = f"{data.name(a)} to {data.name(b)}", a if len(data) > CROWD else None
    return Candidate(name, score, "" if on_paper(data) else facts, row)
