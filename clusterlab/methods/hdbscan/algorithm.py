"""HDBSCAN's three stages: the spanning tree, the condensed tree, and the choice of branches.

Density is λ = 1 / distance. An edge breaks (is removed) when λ reaches 1 / its length. A point
falls out of its branch when it is left in a connected component that is too small for a cluster.
Edges of equal length break together, as in the paper.
So the result does not depend on the order of the rows, and duplicate rows are never separated.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.data import Data
from ...core.numeric import NOISE, TIE, Bools, Floats, Ints, kernel, number_by_first_row
from ...core.tree import Tree
from ...measures.pairwise import distance_matrix
from ...search.neighbors import k_distances
from ..mst.spanning import require_spannable, spanning_tree


@dataclass(frozen=True, eq=False)
class CondensedTree:
    """Branches, numbered from the root, 0, in the order of their birth."""

    tree: Tree
    breaks: Floats  # for each merge of `tree`: the λ at which its edge breaks
    starts: Ints  # for each branch: where its rows begin in `tree.order`
    sizes: Ints  # how many points it has at its birth
    parents: Ints  # −1 for the root
    births: Floats  # the λ at which it begins
    deaths: Floats  # and at which it splits or vanishes
    stabilities: Floats  # the sum, over its points, of (the λ at which the point leaves − birth)
    branches: Ints  # for each row: the last branch that it is in
    exits: Floats  # and the λ at which it falls out

    def __len__(self) -> int:
        return len(self.parents)

    def members(self, branch: int) -> Ints:
        return np.sort(self.tree.order[self.starts[branch] :][: self.sizes[branch]])

    def owners(self, chosen: Bools) -> Ints:
        """For each row, the topmost `chosen` branch that held it at its birth, or −1."""
        return _topmost(self.parents, chosen)[self.branches]


class Selection(NamedTuple):
    """Which branches became clusters, and why."""

    leaves_only: bool
    eligible: Bools  # for each branch
    below: Floats  # the best total stability of the branches below it
    wins: Bools  # whether its own stability is at least that
    kept: Ints  # for each cluster: its branch
    labels: Ints


def reachability_tree(data: Data, metric: str, min_samples: int) -> tuple[Floats, Ints, Floats]:
    """The core distances; then the spanning tree's edges and their lengths, shortest first."""
    if metric == "euclidean":
        require_spannable(data)
    else:  # both searches need all the distances, so compute them once
        D = distance_matrix(data, metric, "KMeans or Birch")
        data, metric = Data(D, is_matrix=True), "precomputed"
    cores = k_distances(data, min_samples, metric)
    return cores, *spanning_tree(data, metric, cores)


def condense(tree: Tree, min_cluster_size: int) -> CondensedTree:
    """Keep only the splits that leave two large parts. The points of a small part fall out."""
    breaks = _densities(tree.heights)
    nodes, parents, births, branches, exits = _find_branches(
        tree.children, tree.sizes, breaks, int(min_cluster_size)
    )
    starts, sizes, deaths = tree.starts[nodes], tree.sizes[nodes], births.copy()
    np.maximum.at(deaths, branches, exits)
    deaths[parents[1:]] = births[1:]
    # A point stays in a branch until it falls out, or until it passes to a child of that branch.
    by_exit = np.bincount(branches, exits - births[branches], len(nodes)).astype(float)
    by_split = np.bincount(parents[1:], (births[1:] - births[parents[1:]]) * sizes[1:], len(nodes))
    return CondensedTree(
        tree, breaks, starts, sizes, parents, births, deaths, by_exit + by_split, branches, exits
    )


def select(tree: CondensedTree, min_size: int, leaves_only: bool, allow_root: bool) -> Selection:
    """Choose the branches, none within another, that have the greatest total stability."""
    eligible = tree.sizes >= min_size
    eligible[0] &= allow_root
    if leaves_only:
        eligible[tree.parents[1:]] = False
    below, wins = _compare_upward(tree.parents, tree.stabilities, eligible)
    owners = tree.owners(wins)
    # The root holds every point. If it is kept, the points that fall out of it early are noise.
    owners[(owners == 0) & (tree.exits < tree.deaths[0])] = NOISE
    labels, inside = np.full(len(owners), NOISE), owners != NOISE
    labels[inside] = number_by_first_row(owners[inside])
    kept = np.empty(labels.max() + 1, dtype=np.int64)
    kept[labels[inside]] = owners[inside]
    return Selection(leaves_only, eligible, below, wins, kept, labels)


def probabilities(tree: CondensedTree, selection: Selection) -> Floats:
    """The λ at which each point leaves its cluster, divided by that of the last point to leave.

    Duplicates never leave, and have probability 1.
    """
    inside = selection.labels != NOISE
    labels = selection.labels[inside]
    exits = np.minimum(tree.exits[inside], tree.deaths[selection.kept[labels]])
    finite, ends = np.isfinite(exits), np.zeros(len(selection.kept))
    np.maximum.at(ends, labels[finite], exits[finite])
    result = np.zeros(len(inside))
    result[inside] = np.divide(exits, ends[labels], out=np.ones(len(exits)), where=finite)
    return result


def _densities(lengths: Floats) -> Floats:
    """λ for each of some ascending lengths. Lengths that tie get the very same λ."""
    longer = np.diff(lengths, prepend=0) > lengths * TIE
    with np.errstate(divide="ignore", over="ignore"):
        return 1 / np.abs(np.maximum.accumulate(np.where(longer, lengths, 0)))


@kernel
def _find_branches(
    children: Ints, sizes: Ints, breaks: Floats, min_size: int
) -> tuple[Ints, Ints, Floats, Ints, Floats]:
    """Find the branches, from the root down; and where and when each point falls out."""
    n = len(children) + 1
    large_parts = np.zeros(2 * n - 1, dtype=np.int64)  # how many a node splits into at its λ
    breaks_too = np.zeros(2 * n - 1, dtype=np.bool_)  # at the same λ as the node above
    for m in range(n - 1):
        for child in children[m]:
            breaks_too[child] = child >= n and breaks[child - n] == breaks[m]
            is_large = sizes[child] >= min_size
            large_parts[n + m] += large_parts[child] if breaks_too[child] else is_large
    nodes, parents, births, count = np.full(n, 2 * n - 2), np.full(n, -1), np.zeros(n), 1
    branches, exits = np.zeros(2 * n - 1, dtype=np.int64), np.zeros(2 * n - 1)
    for m in range(n - 2, -1, -1):
        for child in children[m]:
            branches[child], exits[child] = branches[n + m], exits[n + m]
            if exits[child]:
                continue
            if breaks_too[child]:
                large_parts[child] = large_parts[n + m]
            elif sizes[child] < min_size:
                exits[child] = breaks[m]
            elif large_parts[n + m] > 1:
                nodes[count], parents[count], births[count] = child, branches[child], breaks[m]
                branches[child], count = count, count + 1
    return nodes[:count], parents[:count], births[:count], branches[:n], exits[:n]


@kernel
def _compare_upward(parents: Ints, stabilities: Floats, eligible: Bools) -> tuple[Floats, Bools]:
    """From the leaves up: the best total stability below each branch, and whether it wins."""
    below, wins = np.zeros(len(parents)), eligible.copy()
    for b in range(len(parents) - 1, -1, -1):
        wins[b] &= stabilities[b] * (1 + TIE) >= below[b]
        if b:
            below[parents[b]] += stabilities[b] if wins[b] else below[b]
    return below, wins


@kernel
def _topmost(parents: Ints, chosen: Bools) -> Ints:
    """For each branch, the topmost `chosen` branch at or above it, or −1."""
    topmost = np.full(len(parents), -1)
    for b in range(len(parents)):
        above = topmost[parents[b]] if b else -1
        topmost[b] = b if above < 0 and chosen[b] else above
    return topmost
