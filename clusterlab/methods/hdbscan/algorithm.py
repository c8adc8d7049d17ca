"""The condensed tree: the splits that leave two large parts, and when each point falls out.

Density is λ = 1 / distance. As λ rises, edges of equal length break together, as in the paper.
So the result does not depend on the order of the rows, and duplicate rows are never parted.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.numeric import NOISE, TIE, Bools, Floats, Ints, kernel
from ...core.tree import Tree


@dataclass(frozen=True, eq=False)
class CondensedTree:
    """Branches, numbered from the root, 0, in the order of their birth."""

    tree: Tree
    nodes: Ints  # for each branch: its node in `tree`
    parents: Ints  # −1 for the root
    births: Floats  # the λ at which it begins
    deaths: Floats  # and at which it splits or vanishes
    stabilities: Floats  # the sum, over its points, of how long in λ they stay in it
    homes: Ints  # for each row: the last branch that it is in
    exits: Floats  # and the λ at which it falls out

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def sizes(self) -> Ints:
        """How many points each branch is born with."""
        return self.tree.sizes[self.nodes]

    def members(self, branch: int) -> Ints:
        return self.tree.members(self.nodes[branch])

    def children(self, branch: int) -> Ints:
        return np.flatnonzero(self.parents == branch)

    def owners(self, branches: Ints) -> Ints:
        """For each row, the one of some separate branches that was born with it, or −1."""
        starts = self.tree.starts[self.nodes[branches]]
        changes = np.zeros(self.tree.n_leaves + 1, dtype=np.int64)
        changes[starts] += branches + 1
        changes[starts + self.sizes[branches]] -= branches + 1
        return np.cumsum(changes)[self.tree.starts[: self.tree.n_leaves]] + NOISE


def densities(lengths: Floats) -> Floats:
    """λ for each of some ascending lengths. Lengths that tie get the very same λ."""
    longer = np.diff(lengths, prepend=0) > lengths * TIE
    with np.errstate(divide="ignore", over="ignore"):
        return 1 / np.abs(np.maximum.accumulate(np.where(longer, lengths, 0)))


def condense(tree: Tree, min_cluster_size: int) -> CondensedTree:
    levels = densities(tree.heights)
    nodes, parents, births, homes, exits = _descend(
        tree.children, tree.sizes, levels, int(min_cluster_size)
    )
    deaths = births.copy()
    np.maximum.at(deaths, homes, exits)
    deaths[parents[1:]] = births[1:]
    stabilities = np.bincount(homes, exits - births[homes], len(nodes)).astype(float)
    lives = (births[1:] - births[parents[1:]]) * tree.sizes[nodes[1:]]
    stabilities += np.bincount(parents[1:], lives, len(nodes))
    return CondensedTree(tree, nodes, parents, births, deaths, stabilities, homes, exits)


@kernel
def _descend(
    children: Ints, sizes: Ints, levels: Floats, least: int
) -> tuple[Ints, Ints, Floats, Ints, Floats]:
    n = len(children) + 1
    large_parts = np.zeros(2 * n - 1, dtype=np.int64)  # that a node breaks into, at its own λ
    breaks_too = np.zeros(2 * n - 1, dtype=np.bool_)  # at the same λ as the node above
    for m in range(n - 1):
        for child in children[m]:
            breaks_too[child] = child >= n and levels[child - n] == levels[m]
            large_parts[n + m] += large_parts[child] if breaks_too[child] else sizes[child] >= least
    nodes, parents, births, count = np.full(n, 2 * n - 2), np.full(n, -1), np.zeros(n), 1
    homes, exits = np.zeros(2 * n - 1, dtype=np.int64), np.zeros(2 * n - 1)
    for m in range(n - 2, -1, -1):
        for child in children[m]:
            homes[child], exits[child] = homes[n + m], exits[n + m]
            if exits[child]:
                continue
            if breaks_too[child]:
                large_parts[child] = large_parts[n + m]
            elif sizes[child] < least:
                exits[child] = levels[m]
            elif large_parts[n + m] > 1:
                nodes[count], parents[count], births[count] = child, homes[child], levels[m]
                homes[child], count = count, count + 1
    return nodes[:count], parents[:count], births[:count], homes[:n], exits[:n]


@kernel
def weigh(parents: Ints, stabilities: Floats, eligible: Bools) -> tuple[Floats, Bools, Ints]:
    """For each branch: the best total stability below it, whether it does as well itself, and
    the topmost branch at or above it that does (or −1)."""
    below, wins = np.zeros(len(parents)), eligible.copy()
    for b in range(len(parents) - 1, -1, -1):
        wins[b] &= stabilities[b] * (1 + TIE) >= below[b]
        if b:
            below[parents[b]] += stabilities[b] if wins[b] else below[b]
    keepers = np.full(len(parents), -1)
    for b in range(len(parents)):
        above = keepers[parents[b]] if b else -1
        keepers[b] = b if above < 0 and wins[b] else above
    return below, wins, keepers
