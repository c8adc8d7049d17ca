"""The trees that HDBSCAN works on, and the branches that it selects."""

from typing import NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.data import Data
from ...core.numeric import NOISE, TIE, Bools, Floats, Ints, number_by_first_row
from ...core.tree import Tree
from ...measures.pairwise import distance_matrix
from ...search.neighbors import k_distances
from ..mst.spanning import require_spannable, spanning_tree

ROOT = 0  # the part, and the branch, that holds every point


class Space:
    """The points, with their metric."""

    def __init__(self, data: Data, metric: str) -> None:
        self.data, self.metric, self.name = data, metric, data.label
        if metric == "euclidean":
            require_spannable(data)
        else:  # both searches need all the distances, so compute them once
            D = distance_matrix(data, metric, "KMeans or Birch")
            self.data, self.metric = Data(D, is_matrix=True), "precomputed"

    def least_radius_holding(self, n_points: int) -> Floats:
        return k_distances(self.data, n_points, self.metric)

    def minimum_spanning_tree(self, cores: Floats) -> tuple[Ints, Tree]:
        """The edges, shortest first, and the dendrogram that they make."""
        edges, lengths = spanning_tree(self.data, self.metric, cores)
        return edges, Tree(edges, lengths, self.name)


class Parts(NamedTuple):
    """Every connected component that appears as the edges break, in that order."""

    nodes: Ints  # its node in the dendrogram
    sizes: Ints
    levels: Floats  # the λ at which it breaks off
    wholes: Ints  # the part that it breaks off from


def break_edges(tree: Tree) -> Parts:
    """Edges of equal length break together, so a whole may fall into more than two parts.

    The result then does not depend on the order of the rows, and duplicates are never separated.
    """
    n, breaks = tree.n_leaves, _densities(tree.heights)
    nodes = np.append(2 * n - 2, tree.children[::-1])
    levels, places = np.append(0, breaks[::-1].repeat(2)), np.empty_like(nodes)
    places[nodes] = np.arange(len(nodes))
    above = np.append(ROOT, places[n:][::-1].repeat(2))
    is_part = (nodes < n) | (np.append(np.zeros(n), breaks)[nodes] != levels)
    whole = np.where(is_part, np.arange(len(nodes)), above)
    while not is_part[whole].all():
        whole = whole[whole]
    wholes, nodes = (is_part.cumsum() - 1)[whole[above[is_part]]], nodes[is_part]
    return Parts(nodes, tree.sizes[nodes], levels[is_part], wholes)


def _densities(lengths: Floats) -> Floats:
    """λ for each of some ascending lengths. Lengths that tie get the very same λ."""
    longer = np.diff(lengths, prepend=0) > lengths * TIE
    with np.errstate(divide="ignore", over="ignore"):
        return 1 / np.abs(np.maximum.accumulate(np.where(longer, lengths, 0)))


class CondensedTree:
    """Branches, numbered from the root, 0, in the order of their birth."""

    stabilities: Floats

    def __init__(self, tree: Tree, parts: Parts, first_parts: Ints, exits: Floats) -> None:
        """For each part: the part that began its branch, and the λ at which it falls out."""
        is_first = first_parts == np.arange(len(first_parts))
        branches = (is_first.cumsum() - 1)[first_parts]
        self.tree = tree
        self.breaks = _densities(tree.heights)  # for each merge: the λ at which its edge breaks

        # For each row: the last branch that it is in, and the λ at which it falls out.
        singles = np.argsort(parts.nodes)[: tree.n_leaves]
        self.branches, self.exits = branches[singles], exits[singles]

        # For each branch:
        self.starts = tree.starts[parts.nodes[is_first]]  # where its rows begin in `tree.order`
        self.sizes = parts.sizes[is_first]  # how many points it has at its birth
        self.parents = np.append(-1, branches[parts.wholes[is_first][1:]])
        self.births = parts.levels[is_first]  # the λ at which it begins
        self.deaths = self.births.copy()  # and at which it splits or vanishes
        np.maximum.at(self.deaths, self.branches, self.exits)
        self.deaths[self.parents[1:]] = self.births[1:]

    def __len__(self) -> int:
        return len(self.parents)

    def members(self, branch: int) -> Ints:
        return np.sort(self.tree.order[self.starts[branch] :][: self.sizes[branch]])

    def owners(self, chosen: Bools) -> Ints:
        """For each row, the topmost `chosen` branch that held it at its birth, or −1."""
        return _topmost(self.parents, chosen)[self.branches]


@kernel
def _topmost(parents: Ints, chosen: Bools) -> Ints:
    """For each branch, the topmost `chosen` branch at or above it, or −1."""
    topmost = np.full(len(parents), -1)
    for b in range(len(parents)):
        above = topmost[parents[b]] if b else -1
        topmost[b] = b if above < 0 and chosen[b] else above
    return topmost


class Selection:
    """Which branches became clusters, and why."""

    def __init__(self, eligible: Bools, below: Floats, wins: Bools, owners: Ints) -> None:
        self.eligible = eligible  # for each branch
        self.below = below  # the best total stability of the branches below it
        self.wins = wins  # whether its own stability is at least that
        self.labels, inside = np.full(len(owners), NOISE), owners != NOISE
        self.labels[inside] = number_by_first_row(owners[inside])
        self.kept = np.empty(self.labels.max() + 1, dtype=np.int64)  # each cluster's branch
        self.kept[self.labels[inside]] = owners[inside]

    def probabilities(self, tree: CondensedTree) -> Floats:
        """The λ at which each point leaves its cluster, divided by that of the last to leave.

        Duplicates never leave, and have probability 1.
        """
        inside = self.labels != NOISE
        labels = self.labels[inside]
        exits = np.minimum(tree.exits[inside], tree.deaths[self.kept[labels]])
        finite, ends = np.isfinite(exits), np.zeros(len(self.kept))
        np.maximum.at(ends, labels[finite], exits[finite])
        result = np.zeros(len(inside))
        result[inside] = np.divide(exits, ends[labels], out=np.ones(len(exits)), where=finite)
        return result
