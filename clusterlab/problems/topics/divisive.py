"""From the top down, by hand: DIANA, and cutting the minimum spanning tree."""

from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import shortest_path

from ...core.numeric import Floats, Ints
from ...core.words import listed, number
from ...methods.diana.estimator import Diana
from ...methods.mst.estimator import MSTClustering
from ..draws import distance_table, lead, letters, named
from ..forms import Choice, Groups, Members, Number, Numbers
from ..misconceptions import CYCLE
from ..problem import Problem, Random, mistakes_cost_marks, topic
from ..question import Mistake, Question

NAMES = letters(6)
OWN_ZERO = Mistake("an object counted in its own average", "Average over the others only.")
ONE_ROUND = Mistake(
    "keeping the first gains", "Move one object, then work all the gains out again."
)
NARROWER = Mistake("splitting the narrower cluster", "The one of largest diameter goes next.")
K_EDGES = Mistake("removing k edges", "A tree is one piece already, and each cut adds one more.")
DIRECT = Mistake("the direct distance", "Single link can reach one from the other in a chain.")
PATH = Mistake("adding up the path", "Only one edge of the path decides the height.")


@topic("diana", lesson=9, keep_if=mistakes_cost_marks)
def diana(random: Random) -> Problem | None:
    table = distance_table(random, 6)
    D = table.to_numpy()
    totals = D.sum(axis=1)
    founder = int(totals.argmax())
    others, gains = _gains(D, [founder])
    if lead(-totals) < 1 or lead(-gains) < 0.2 or gains.max() < 0.2:
        return None
    _, later = _gains(D, [founder, others[gains.argmax()]])
    if lead(-later) < 0.2 or later.max() < 0.2:
        return None
    run = Diana(2, metric="precomputed").steps(table)
    start, second, third, split, following = run[1:6]
    if split.action != "Split" or _gains(D, split.splinter.tolist())[1].max() > -0.2:
        return None
    widths = [D[np.ix_(rows, rows)].max() for rows in (split.splinter, split.rest)]
    shown = listed(f"{NAMES[row]} {number(gain)}" for row, gain in zip(others, gains))
    questions = [
        Question(
            "Which object starts the splinter group?",
            Choice(NAMES),
            NAMES[start.row],
            why=start.text,
            hint="It has the largest average distance to the others: compare the rows' totals.",
        ),
        Question(
            "What is its average distance to the others?",
            Number(),
            start.averages[0],
            why=f"Its row adds up to {totals[founder]}, and there are 5 others.",
            hint="Leave out its distance to itself.",
            mistakes={OWN_ZERO: totals[founder] / 6},
        ),
        Question(
            "What is the gain of the first object to follow it?",
            Number(),
            second.averages[0] - second.averages[1],
            why=f"The gains are {shown}. {second.text}",
            hint="Work out the gain of each of the five. The largest moves.",
            mistakes={OWN_ZERO: (D[np.ix_(others, others)].mean(1) - D[founder, others]).max()},
        ),
        Question(
            "Which two clusters does the first split make?",
            Groups(NAMES),
            split.labels,
            why=f"{third.text} {split.text}",
            hint="After each move, work the gains out again. Stop when none is positive.",
            mistakes={ONE_ROUND: np.isin(range(6), [founder, *others[gains > 0]]).astype(int)},
        ),
        Question(
            "At what height is the second split?",
            Number(),
            following.diameter,
            why=f"The two clusters have diameters {listed(widths)}, and the wider is split.",
            hint="A diameter is the greatest distance within a cluster. The wider one splits next.",
            mistakes={NARROWER: min(widths)},
        ),
    ]
    statement = (
        "Split these six objects with DIANA. The table gives their distances. An object's gain is "
        "its average distance to the others that stay, less that to the splinter group. A split's "
        "height is the diameter of the cluster that it splits."
    )
    return Problem(statement, table, questions, run)


def _gains(D: Floats, splinter: list[int]) -> tuple[Ints, Floats]:
    rest = np.setdiff1d(range(len(D)), splinter)
    to_rest = D[np.ix_(rest, rest)].sum(axis=1) / (len(rest) - 1)
    return rest, to_rest - D[rest][:, splinter].mean(axis=1)


@topic("spanning-tree", lesson=9, keep_if=mistakes_cost_marks)
def spanning_tree(random: Random) -> Problem | None:
    table = distance_table(random, 6)
    D, run = table.to_numpy(), MSTClustering(3, metric="precomputed").steps(table)
    edges, lengths, tree = run.model.edges_, run.model.lengths_, run.model.tree_
    pairs = sorted(combinations(range(6), 2), key=lambda pair: D[pair])
    skipped = [pair for pair in pairs if D[pair] < lengths[-1] and D[pair] not in lengths]
    if len(skipped) not in (1, 2):
        return None
    a, b = pairs[-1 - random.randint(3)]  # far enough apart to be no edge of the tree
    height = next(
        step.tree.heights[step.edge] for step in run[1:6] if np.ptp(step.labels[[a, b]]) == 0
    )
    along = shortest_path(np.where(np.isin(D, lengths), D, 0), "D", indices=a)[b]
    written = listed(f"{'–'.join(named(e))} ({number(d)})" for e, d in zip(edges, lengths))
    questions = [
        Question(
            "Go through the edges, shortest first. Which two objects does the first skipped edge "
            "join?",
            Members(NAMES),
            named(skipped[0]),
            why=f"Shorter edges already connect the ends of this one, of length {D[skipped[0]]}.",
            hint="Draw each edge as you take it. Skip one whose ends are already connected.",
        ),
        Question(
            "How long are the five edges of the tree?",
            Numbers(5, ordered=False),
            lengths,
            why=f"They are {written}.",
            hint="Go on until all six objects are connected.",
            mistakes={CYCLE: [D[pair] for pair in pairs[:5]]},
        ),
        Question(
            "Cut the tree into k = 3 clusters. Which are they?",
            Groups(NAMES),
            run.model.labels_,
            why=" ".join(step.text for step in run[6:8]),
            hint="Remove the longest edges, one at a time.",
            mistakes={K_EDGES: tree.cut(4)},
        ),
        Question(
            f"At what height does single link first put {NAMES[a]} and {NAMES[b]} in one cluster?",
            Number(),
            height,
            why=f"The longest edge on the tree's path between them has length {number(height)}.",
            hint="Single link's merges are the tree's edges, shortest first.",
            mistakes={DIRECT: D[a, b], PATH: along},
        ),
    ]
    statement = "Build the minimum spanning tree of six objects. The table gives their distances."
    return Problem(statement, table, questions, run)
