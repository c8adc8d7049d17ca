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
    origins: Ints  # the part that it breaks off from
    of_one_point: Ints  # for each row: the part that holds it alone


def break_edges(tree: Tree) -> Parts:
    """Edges of equal length break together, so a part may break into more than two.

    The result then does not depend on the order of the rows, and duplicates are never separated.
    """
    nodes, levels, origins, part_of = _undo_merges(tree.children, _densities(tree.heights))
    return Parts(nodes, tree.sizes[nodes], levels, origins, part_of[: tree.n_leaves])


@kernel
def _undo_merges(children: Ints, breaks: Floats) -> tuple[Ints, Floats, Ints, Ints]:
    n, count = len(children) + 1, 1
    nodes, levels = np.full(2 * n - 1, 2 * n - 2), np.zeros(2 * n - 1)
    origins, part_of = np.full(2 * n - 1, ROOT), np.full(2 * n - 1, ROOT)
    for m in range(n - 2, -1, -1):
        for child in children[m]:
            if child >= n and breaks[child - n] == breaks[m]:  # it breaks too, so is not a part
                part_of[child] = part_of[n + m]
            else:
                nodes[count], levels[count], origins[count] = child, breaks[m], part_of[n + m]
                part_of[child] = count
                count += 1
    return nodes[:count], levels[:count], origins[:count], part_of


def _densities(lengths: Floats) -> Floats:
    """λ for each of some ascending lengths. Lengths that tie get the very same λ."""
    longer = np.diff(lengths, prepend=0) > lengths * TIE
    with np.errstate(divide="ignore", over="ignore"):
        return 1 / np.abs(np.maximum.accumulate(np.where(longer, lengths, 0)))


class CondensedTree:
    """Branches, numbered from the root, 0, in the order of their birth."""

    stabilities: Floats

    def __init__(
        self, tree: Tree, parts: Parts, branch_of: Ints, falls_at: Floats, is_first: Bools
    ) -> None:
        """The last three arguments are the results of `follow_parts`."""
        self.tree = tree
        self.breaks = _densities(tree.heights)  # for each merge: the λ at which its edge breaks
        # For each row: the last branch that it is in, and the λ at which it falls out.
        self.last_branch, self.exits = branch_of[parts.of_one_point], falls_at[parts.of_one_point]
        # For each branch, at its birth. Its rows begin at `starts` in `tree.order`.
        self.starts = tree.starts[parts.nodes[is_first]]
        self.sizes, self.births = parts.sizes[is_first], parts.levels[is_first]
        self.parents = np.append(-1, branch_of[parts.origins[is_first]][1:])
        self.all_but_root = np.arange(1, len(self))
        self.deaths = np.zeros(len(self))  # its last exit, or else its split
        np.maximum.at(self.deaths, self.last_branch, self.exits)
        self.deaths[self.parents[1:]] = self.births[1:]

    def __len__(self) -> int:
        return len(self.starts)

    def members(self, branch: int) -> Ints:
        return np.sort(self.tree.order[self.starts[branch] :][: self.sizes[branch]])

    def owners(self, chosen: Bools) -> Ints:
        """For each row, the topmost `chosen` branch that held it at its birth, or −1."""
        return _topmost(self.parents, chosen)[self.last_branch]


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
