"""Agglomerative clustering: which clusters merge, at what height, and what does the cut leave?"""

from itertools import combinations

import numpy as np

from ...core.numeric import Ints
from ...core.run import Run
from ...core.tree import Tree
from ...core.words import last_digit, listed, number
from ...measures.linkage import BY_MEANS, cluster_distance
from ...methods.agglomerative.story import MEANING, Cut, Merged
from ...methods.diana.story import Cut as DianaCut
from ..candidates import CROWD, Candidate, called, contest, on_paper, typeable_names
from ..forms import Groups, Number
from ..misconceptions import COMBINE, LINKS, RISE, UNWEIGHTED
from ..predicting import asks
from ..question import Mistake, Question

MOST_DISTANCES = 300_000  # between two clusters; more would keep the reader waiting
WARD = "Clusters of a and b points whose means are d apart merge at d × √(2ab / (a + b))."
ONE_MORE = Mistake("undoing one merge too many", "The whole tree is one cluster already.")
WORDS = {"single": "nearest", "complete": "farthest", "average": "average", "centroid": "means"}


@asks(Merged)
def next_merge(step: Merged, run: Run, index: int) -> Question | None:
    tree, m = step.tree, step.merges - 1
    if m > 0 and step.history.rivals[m - 1][0] >= 0:
        return None  # the sentence on show names the pair that tied, and their distance
    if tree.sizes[tree.children[m]].max() == 1:  # in a crowd, the linkage has nothing to show yet
        return None if len(step.data) > CROWD else _which_pair(step)
    if not _measurable(step, tree.children[m]):
        return None
    return (_which_pair(step) if index % 2 else None) or _what_height(step) or _which_pair(step)


def rival_pairs(tree: Tree, m: int) -> list[tuple[int, int]]:
    """Pairs of clusters that could merge in place of merge m: all of a few, or two later ones."""
    n, mine = tree.n_leaves, tuple(tree.children[m])
    if n - m <= 6:
        nodes = tree.clusters(np.arange(n - 1) < m)
        return [pair for pair in combinations(nodes, 2) if pair != mine]
    newest = tree.children.max(axis=1)
    later = (np.arange(n - 1) > m) & (newest < n + m) & (tree.heights > 1.1 * tree.heights[m])
    groups_first = np.argsort(newest[later] < n, kind="stable")
    return [(a, b) for a, b in tree.children[later][groups_first[:2]]]


def _which_pair(step: Merged) -> Question | None:
    data, tree, linkage = step.data, step.tree, step.history.linkage
    rivals = [pair for pair in rival_pairs(tree, step.merges - 1) if _measurable(step, pair)]
    sides = [(tree.members(a), tree.members(b)) for a, b in rivals]
    sides.sort(key=lambda pair: _apart(step, pair[0], pair[1], linkage))
    worse = [pair for pair in sides[1:] if _apart(step, *pair, linkage) > 1.02 * step.height]
    sides = [step.sides, *sides[:1], *worse[:1]]
    kinds = [*COMBINE, "centroid"] if linkage == "centroid" else list(COMBINE)
    if linkage == "ward" or any(len(a) * len(b) > MOST_DISTANCES for a, b in sides):
        kinds = ["centroid"]
    seen = {kind: [_apart(step, *pair, kind) for pair in sides] for kind in {*kinds, linkage}}
    candidates = []
    for i, (a, b) in enumerate(sides):
        facts = ", ".join(f"{WORDS[kind]} {number(seen[kind][i])}" for kind in kinds)
        facts = f"{number(seen[linkage][i])} apart" if len(a) == len(b) == 1 else facts
        facts += " apart" * facts.startswith("means")
        name, row = f"{called(data, a)} with {called(data, b)}", a[0] if len(data) > CROWD else None
        candidates.append(Candidate(name, seen[linkage][i], facts * (not _readable(step)), row))
    return contest(
        f"Which two merge next, by {linkage.replace('ward', 'Ward')} linkage?",
        candidates,
        why=f"By this linkage: {'; '.join(f'{c.name} at {number(c.score)}' for c in candidates)}.",
        hint=WARD if linkage == "ward" else f"Compare {MEANING[linkage]}.",
        mistakes={LINKS[kind]: seen[kind] for kind in kinds if kind != linkage},
    )


def _what_height(step: Merged) -> Question | None:
    data, linkage, (a, b) = step.data, step.history.linkage, step.sides
    if linkage == "ward":
        gap = _apart(step, a, b, "centroid")
        facts = f"Their means are {number(gap)} apart."
        why = f"It is {number(gap)} × √(2 × {len(a)} × {len(b)} / {len(a) + len(b)})."
        mistakes = {LINKS["centroid"]: gap, RISE: step.height**2 / 2}
        error = (last_digit(gap) / 2 + 0.0025 * gap) * step.height / (gap or 1)  # two roundings
    elif linkage == "centroid":
        if data.is_matrix or data.dimensions > 2:
            return None
        means = listed(data.place(data.values[rows].mean(axis=0)) for rows in (a, b))
        facts, why, mistakes = f"Their means are {means}.", f"Their means are {means}.", {}
        error = min(0.01, last_digit(data.extent))
        if step.height < data.extent / 5 and not _readable(step):  # the rounding would show
            return None
    else:
        facts, why, mistakes = _from_the_parts(step)
        error = last_digit(max(mistakes.values())) / 2 if linkage == "average" else 0
    return Question(
        f"The next merge is {called(data, a)} with {called(data, b)}. At what height?"
        + ("" if _readable(step) else f"\n{facts}"),
        Number.near(step.height, error),
        step.height,
        why=why,
        hint=WARD if linkage == "ward" else f"The height is {MEANING[linkage]}.",
        mistakes=mistakes,
        about=[a[0], b[0]] if len(data) > CROWD else [],
    )


def _from_the_parts(step: Merged) -> tuple[str, str, dict[Mistake, float]]:
    """A cluster's distance follows from those of the two parts that it was made of."""
    tree, linkage = step.tree, step.history.linkage
    other, newer = (int(node) for node in np.sort(tree.children[step.merges - 1]))
    parts = [tree.members(node) for node in tree.children[newer - tree.n_leaves]]
    apart = [_apart(step, rows, tree.members(other), linkage) for rows in parts]
    facts = (
        f"One side was made of {listed(called(step.data, rows) for rows in parts)}, which by "
        f"{linkage} linkage are {listed(map(number, apart))} from the other side."
    )
    mistakes = {LINKS[kind]: COMBINE[kind](apart) for kind in ("single", "complete")}
    mistakes[UNWEIGHTED if linkage == "average" else LINKS["average"]] = np.mean(apart)
    if _readable(step):  # the reader works from the points, and not from the parts
        mistakes |= {LINKS[kind]: _apart(step, *step.sides, kind) for kind in COMBINE}
    mistakes.pop(LINKS[linkage], None)
    rule = {"single": "the smaller", "complete": "the larger", "average": "their mean, by size"}
    return facts, f"{facts} Take {rule[linkage]}.", mistakes


@asks(DianaCut)
@asks(Cut)
def what_is_left(step: Cut | DianaCut, run: Run, index: int) -> Question | None:
    names, k = typeable_names(step.data), int(step.labels.max()) + 1
    if not 1 < k < len(names):
        return None
    return Question(
        f"Cut the tree into {k} clusters. Which are they?",
        Groups(names),
        step.labels,
        why=step.text,
        hint="Each branch that the dashed line crosses is a cluster: follow it down.",
        mistakes={ONE_MORE: step.tree.cut(k + 1)} if k < step.tree.n_distinct else {},
    )


def _apart(step: Merged, a: Ints, b: Ints, linkage: str) -> float:
    return cluster_distance(step.data, a, b, linkage, step.history.metric)


def _measurable(step: Merged, pair: Ints | tuple[int, int]) -> bool:
    by_means = step.history.linkage in BY_MEANS and not step.data.is_matrix
    return by_means or step.tree.sizes[list(pair)].prod() <= MOST_DISTANCES


def _readable(step: Merged) -> bool:
    """A matrix shows its distances, but not its means."""
    return on_paper(step.data) and not (step.data.is_matrix and step.history.linkage in BY_MEANS)
