"""Questions on HDBSCAN: for predict mode, and for practice on paper."""

import numpy as np
from scipy.spatial.distance import cdist

from ...core.run import Run
from ...core.words import listed, number, sentence, sizes_listed
from ...measures.pairwise import between
from ...problems.candidates import ROUNDING_MARGIN, should_skip_step
from ...problems.draws import on_a_line, tie_margin
from ...problems.forms import Choice, Groups, Number, Numbers
from ...problems.mistakes import NOT_ITSELF
from ...problems.predicting import asks
from ...problems.problem import Problem, Random, mistakes_cost_marks, topic
from ...problems.question import Mistake, Question
from ..dbscan.questions import MAX_LISTED, MIN_PTS, describe_nearest, distances_to_others
from .estimator import HDBSCAN
from .story import Compared, CoreMeasured, EdgesBroken
from .trees import CondensedTree

OUTCOMES = "it ends", "it sheds points and goes on", "it splits into branches"
KEEP_OPTIONS = "this branch", "those below"
SMALLEST = Mistake("the smallest for the largest", "The sparser of the two points decides.")
ANY_BREAK = Mistake("a split at every break", "Only a part of the least size or more is a branch.")
ONE_CHILD = Mistake("comparing with one branch", "Those below are kept together: add them up.")

NO_BIRTH = Mistake("counting λ from 0", "A point counts only from the λ at which its branch began.")
ALL_STAY = Mistake("keeping every point to the end", "A point that falls out early adds less.")
PLAIN = Mistake("the plain distance", "Mutual reachability is never below either core distance.")


@asks(CoreMeasured)
def core_distance(step: CoreMeasured, run: Run, index: int) -> Question | None:
    data, min_pts = step.data, step.history.min_samples
    if min_pts == 1:
        return None
    distances = distances_to_others(data, step.row, step.history.metric)
    (words, shown), first = describe_nearest(distances, min_pts), max(min_pts - MAX_LISTED, 0)
    if len(set(shown)) < 2:
        return None
    return Question(
        f"{sentence(data.name(step.row))} is next. {words} With MinPts = {min_pts}, what is its "
        "core distance?",
        Choice(tuple(dict.fromkeys(shown))),
        shown[min_pts - 2 - first],
        why=f"That radius holds the point itself and its nearest {min_pts - 1}.",
        hint="It is the least ε at which DBSCAN would call it a core point.",
        mistakes={NOT_ITSELF: shown[-1]},
        about=[step.row],
    )


def _mutual_reachability(step: EdgesBroken) -> Question | None:
    data, history = step.data, step.history
    if not len(history.edges):
        return None
    middle = (len(history.edges) - 1) * (2 + len(data) % 3) // 4  # a typical edge, or a long one
    ends = history.edges[middle]
    apart, cores = between(data, ends[:1], ends[1:], history.metric).item(), history.cores[ends]
    length = history.condensed.tree.heights[middle]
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


@asks(EdgesBroken)
def branch_outcome(step: EdgesBroken, run: Run, index: int) -> Question | None:
    if step.level == 0:
        return _mutual_reachability(step)
    tree, min_size = step.history.condensed, step.history.min_cluster_size
    is_routine = step.level not in tree.deaths
    if np.isinf(step.level) or (is_routine and should_skip_step(step.data, index)):
        return None
    parts = _part_sizes(tree, step.level)
    large = sum(size >= min_size for size in parts)
    return Question(
        f"At ε = {number(1 / step.level)}, a branch of {sum(parts):,} points breaks into parts of "
        f"{sizes_listed(parts, most=6)}. The least cluster size is {min_size}. "
        "What becomes of the branch?",
        Choice(OUTCOMES),
        OUTCOMES[min(large, 2)],
        why=f"Parts of at least {min_size}: {large}. The points of any smaller part fall out.",
        hint="Count the parts that are large enough to be a cluster.",
        mistakes={ANY_BREAK: OUTCOMES[2]},
    )


def _part_sizes(condensed: CondensedTree, level: float) -> list[int]:
    """Take the largest component that breaks at this λ. Return its parts' sizes, largest first."""
    tree, n = condensed.tree, condensed.tree.n_leaves
    merges = np.flatnonzero(condensed.breaks == level)
    in_branches = merges[condensed.exits[tree.order[tree.boundaries[merges]]] >= level]
    top = n + in_branches[tree.sizes[n + in_branches].argmax()]
    nodes = np.setdiff1d(tree.children[merges], n + merges)
    within = nodes[np.isin(tree.order[tree.starts[nodes]], tree.members(top))]
    return sorted(tree.sizes[within].tolist(), reverse=True)


@asks(Compared)
def branch_to_keep(step: Compared, run: Run, index: int) -> Question | None:
    tree, selection, branch = step.history.condensed, step.history.selection, step.branch
    own, total = tree.stabilities[branch], selection.below[branch]
    best = np.where(selection.wins, tree.stabilities, selection.below)[tree.parents == branch]
    if np.isinf(total) or len(best) > MAX_LISTED:
        return None
    return Question(
        f"A branch of {tree.sizes[branch]:,} points has stability {number(own)}. The best to be "
        f"had from each branch below it is {listed(map(number, best))}. Which is kept?",
        Choice(KEEP_OPTIONS),
        KEEP_OPTIONS[0] if selection.wins[branch] else KEEP_OPTIONS[1],
        why=f"Those below total {number(total)}, against its {number(own)}.",
        hint="Keep whatever makes the total stability greatest.",
        mistakes={ONE_CHILD: KEEP_OPTIONS[0] if own >= best.max() else KEEP_OPTIONS[1]},
        also=KEEP_OPTIONS if abs(own - total) <= ROUNDING_MARGIN * own else (),
    )


@topic("hdbscan", lesson=11, part=2, keep_if=mistakes_cost_marks)
def hdbscan(random: Random) -> Problem | None:
    gaps = random.randint(1, 5, 6)
    # One wide gap, with three points on one side and four on the other.
    gaps[random.randint(2, 4)] = random.randint(7, 13)
    table = on_a_line(random, np.cumsum([random.randint(1, 6), *gaps]))
    run, names = HDBSCAN(MIN_PTS).steps(table), tuple(table.index)
    model, D = run.model, cdist(table, table)
    cores, lengths, tree = model.core_distances_, model.tree_.heights, model.condensed_tree_
    if tie_margin(-lengths) < 1 or len(tree) != 3:
        return None
    branch = 1 + int(tree.sizes[1:].argmax())
    exits, birth = tree.exits[tree.members(branch)], tree.births[branch]
    if len(exits) * exits.max() - exits.sum() < 0.1:  # rounding would hide the ALL_STAY mistake
        return None
    a = int(random.choice(np.flatnonzero(np.maximum(cores[:-1], cores[1:]) > gaps)))
    terms = " + ".join(f"1/{number(1 / level)}" for level in exits)
    edges = zip(run[0].history.edges, lengths)
    edge_list = (f"{names[i]}–{names[j]} ({number(length)})" for (i, j), length in edges)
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
            why=f"One such tree is {listed(edge_list)}.",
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
            f"off in a part of under 3, so the sum is {terms} − {len(exits)}/{number(1 / birth)}.",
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
