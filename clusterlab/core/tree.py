"""A dendrogram. With its leaves in a row, every cluster is a contiguous range of them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from .compiling import kernel
from .numeric import TIE, Bools, Floats, Ints, number_by_first_row
from .parameters import Rule
from .run import Step, record
from .words import FEW, count, listed, sizes_listed


class Tree:
    """The tree made by joining, in turn, the clusters that hold each of the `pairs` of rows.

    Nodes are numbered as in SciPy: the n points come first, and merge m makes node n + m.

    >>> tree = Tree(np.array([[0, 1], [1, 2]]), np.array([1.0, 4.0]), name="ABC".__getitem__)
    >>> print(tree)
    ((A B) C)
    >>> tree.cut(n_clusters=2).tolist(), tree.cut(height=4).tolist()
    ([0, 0, 1], [0, 0, 0])
    """

    def __init__(self, pairs: Ints, heights: Floats, name: Callable[[int], str] = str) -> None:
        self.n_leaves = n = len(pairs) + 1
        self.heights, self.name = heights, name
        self.children, self.sizes, self.starts, self._max_heights = _build(pairs, heights)
        self.order = np.argsort(self.starts[:n])  # the rows, from left to right
        self.boundaries = self.starts[self.children[:, 1]]  # where each merge's right side begins

    @property
    def linkage(self) -> Floats:
        """The tree as a SciPy linkage matrix."""
        sizes = self.sizes[self.n_leaves :]
        return np.column_stack([np.sort(self.children, axis=1), self.heights, sizes])

    @property
    def n_distinct(self) -> int:
        """How many points there are, if those at distance 0 from each other count once."""
        return int(np.count_nonzero(self._max_heights[self.n_leaves :])) + 1

    def require_distinct(self, n_clusters: int | None) -> None:
        """Refuse a cut that would put identical points in different clusters."""
        if n_clusters is not None and n_clusters > self.n_distinct:
            raise ValueError(
                f"n_clusters is {n_clusters}, but the data has only "
                f"{count(self.n_distinct, 'distinct row')}: the others are at distance 0 from "
                "these. Ask for fewer clusters."
            )

    def members(self, node: int) -> Ints:
        """The rows under a node."""
        return np.sort(self.order[self.starts[node] : self.starts[node] + self.sizes[node]])

    def kept(self, n_clusters: int | None = None, height: float | None = None) -> Bools:
        """Which merges a cut keeps. One at exactly the height is kept, if all below it are."""
        if n_clusters is not None and height is None:
            Rule(at_least=1, at_most=self.n_leaves, whole=True).check("n_clusters", n_clusters)
            return np.arange(self.n_leaves - 1) < self.n_leaves - int(n_clusters)
        if height is not None and n_clusters is None:
            Rule(at_least=0).check("height", height)
            return self._max_heights[self.n_leaves :] <= height * (1 + TIE)
        raise ValueError("Cut a tree either at n_clusters or at a height: give one of the two.")

    def clusters(self, kept: Bools) -> Ints:
        """The topmost nodes, from left to right, when only the `kept` merges are made."""
        on_top = np.concatenate([np.ones(self.n_leaves, dtype=bool), kept])
        on_top[self.children[kept]] = False
        nodes = np.flatnonzero(on_top)
        return nodes[np.argsort(self.starts[nodes])]

    def owners(self, kept: Bools) -> Ints:
        """For each row, the topmost node above it when only the `kept` merges are made."""
        nodes = self.clusters(kept)
        return np.repeat(nodes, self.sizes[nodes])[self.starts[: self.n_leaves]]

    def cut(self, n_clusters: int | None = None, height: float | None = None) -> Ints:
        """Labels for exactly `n_clusters` clusters, or for the clusters made up to a `height`."""
        kept = self.kept(n_clusters, height)
        self.require_distinct(n_clusters)
        return number_by_first_row(self.owners(kept))

    def cut_height(self, kept: Bools) -> float:
        """The height that is halfway between the `kept` merges and the others."""
        above = self.heights[~kept].min(initial=1.1 * self.heights.max(initial=0))
        return float(self.heights[kept].max(initial=0) + above) / 2

    def __str__(self) -> str:
        n = self.n_leaves
        opens = np.bincount(self.starts[n:], minlength=n)
        closes = np.bincount(self.starts[n:] + self.sizes[n:] - 1, minlength=n)
        return " ".join(
            "(" * before + self.name(row) + ")" * after
            for row, before, after in zip(self.order, opens, closes)
        )

    def __repr__(self) -> str:
        return f"<Tree {self}>" if self.n_leaves <= 20 else f"<Tree of {self.n_leaves:,} leaves>"


@kernel
def _build(pairs: Ints, heights: Floats) -> tuple[Ints, Ints, Ints, Floats]:
    """Each merge's children; each node's size, leftmost position and greatest height."""
    n = len(pairs) + 1
    children = np.empty((n - 1, 2), dtype=np.int64)
    sizes, starts = np.ones(2 * n - 1, dtype=np.int64), np.zeros(2 * n - 1, dtype=np.int64)
    max_heights = np.zeros(2 * n - 1)
    parents, node = np.arange(n), np.arange(n)  # union-find; a set's root is its earliest row
    for m in range(n - 1):
        a, b = _find(pairs[m, 0], parents), _find(pairs[m, 1], parents)
        a, b = min(a, b), max(a, b)
        left, right = children[m, 0], children[m, 1] = node[a], node[b]
        sizes[n + m] = sizes[left] + sizes[right]
        max_heights[n + m] = max(heights[m], max_heights[left], max_heights[right])
        parents[b], node[a] = a, n + m
    for m in range(n - 2, -1, -1):
        left, right = children[m, 0], children[m, 1]
        starts[left], starts[right] = starts[n + m], starts[n + m] + sizes[left]
    return children, sizes, starts, max_heights


@kernel
def _find(row: int, parents: Ints) -> int:
    while parents[row] != row:
        parents[row] = parents[parents[row]]  # path halving
        row = parents[row]
    return row


@record
class TreeStep(Step):
    """A moment at which the clusters are the top `n_clusters` branches of the finished tree."""

    tree: Tree
    n_clusters: int

    @property
    def merges(self) -> int:
        """How many of the tree's merges have been made."""
        return len(self.data) - self.n_clusters

    @property
    def kept(self) -> Bools:
        """Which merges those are."""
        return self.tree.kept(self.n_clusters)

    @property
    def labels(self) -> Ints:
        return number_by_first_row(self.tree.owners(self.kept))

    def describe(self, node: int) -> str:
        return self.data.cluster(self.tree.members(node))

    def describe_clusters(self, left_to_right: bool = False) -> str:
        """Their members or their sizes; in the order of the labels, or of the dendrogram."""
        tree, clusters = self.tree, count(self.n_clusters, "cluster")
        nodes = tree.clusters(self.kept) if left_to_right else pd.unique(tree.owners(self.kept))
        if len(self.data) > FEW:
            return f"{clusters}. Sizes: {sizes_listed(tree.sizes[nodes])}"
        return f"{clusters}: {listed(self.data.group(tree.members(node), FEW) for node in nodes)}"
