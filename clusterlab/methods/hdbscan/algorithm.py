"""HDBSCAN: follow DBSCAN's clusters through every ε, and keep the most
stable ones. Density is λ = 1/ε. As λ rises, the edges of a spanning
tree break, so that clusters shrink, and split into branches.
"""

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import NOISE, Floats, Ints, is_lower
from .trees import ROOT, CondensedTree, Parts, Selection, Space, break_edges


def hdbscan(
    space: Space,
    min_pts: int,
    min_size: int,
    leaves_only: bool,
    allow_root: bool,
) -> tuple[Floats, Ints, CondensedTree, Selection]:
    cores = space.least_radius_holding(min_pts)  # the core distances
    # The length of an edge a–b is its mutual reachability:
    # max(distance(a, b), cores[a], cores[b]).
    edges, dendrogram = space.minimum_spanning_tree(cores)
    parts = break_edges(dendrogram)  # longest first; equal ones together
    tree = CondensedTree(dendrogram, parts, *condense(parts, min_size))
    tree.stabilities = stabilities(tree)

    eligible = tree.sizes >= min_size  # which branches may be clusters
    eligible[ROOT] &= allow_root
    if leaves_only:
        eligible[tree.parents[1:]] = False
    wins, below = eligible.copy(), np.zeros(len(tree))
    for branch in reversed(range(len(tree))):  # from the leaves up
        own = tree.stabilities[branch]
        if is_lower(own, below[branch]):  # the best total below it
            wins[branch] = False
        if branch != ROOT:
            best = own if wins[branch] else below[branch]
            below[tree.parents[branch]] += best

    clusters = tree.owners(wins)  # each point's topmost winner, or NOISE
    # The root holds every point, so it keeps only those that stay longest.
    left_early = tree.exits < tree.deaths[ROOT]
    clusters[(clusters == ROOT) & left_early] = NOISE
    return cores, edges, tree, Selection(eligible, below, wins, clusters)


@kernel
def condense(parts: Parts, min_size: int) -> tuple[Ints, Floats]:
    """Each part's branch, and the λ at which it falls out, if it does.
    When edges break, a whole falls into parts, which later break too.
    """
    count = len(parts.sizes)
    large_parts = np.zeros(count, dtype=np.int64)  # of each whole
    for part in range(1, count):
        large_parts[parts.wholes[part]] += parts.sizes[part] >= min_size

    branches, exits = np.full(count, ROOT), np.zeros(count)
    for part in range(1, count):  # as λ rises
        whole = parts.wholes[part]
        branches[part] = branches[whole]
        if exits[whole] > 0:  # these points have fallen out already
            exits[part] = exits[whole]
        elif parts.sizes[part] < min_size:  # a small part falls out
            exits[part] = parts.levels[part]
        elif large_parts[whole] >= 2:  # a split: each is a new branch
            branches[part] = part
    return branches, exits


def stabilities(tree: CondensedTree) -> Floats:
    """For each branch, the sum over its points of λ_leave − λ_birth.
    A point leaves when it falls out, or when the branch splits.
    """
    until_exit = tree.exits - tree.births[tree.branches]  # for each point
    fallen = np.bincount(tree.branches, until_exit, len(tree))
    parents, sizes = tree.parents[1:], tree.sizes[1:]  # for each child
    until_split = tree.births[1:] - tree.births[parents]
    passed_on = np.bincount(parents, sizes * until_split, len(tree))
    return np.add(fallen, passed_on, dtype=float)
