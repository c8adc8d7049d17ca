"""What the tree methods share: a tree, to be cut into a number of clusters."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from ..core.checks import count_distinct_rows, require_distinct_rows
from ..core.data import Data
from ..core.method import Method
from ..core.numeric import Bools, Ints, number_by_first_row
from ..core.parameters import Control, Rule, Slider
from ..core.run import Step
from ..core.tree import Tree
from ..core.words import count, listed
from ..measures.pairwise import METRIC


def clusters_wanted(n_clusters: int | None, data: Data, tree: Tree) -> int:
    """The number asked for, or else 2; but never so many that identical points are separated."""
    if n_clusters is None:
        return min(count_distinct_rows(data, 2), tree.n_distinct)
    require_distinct_rows(data, n_clusters)
    tree.require_distinct(n_clusters)
    return n_clusters


class TreeMethod(Method):
    """A method that builds `tree_`, and cuts it into `n_clusters`: 2, unless told."""

    rules: ClassVar = {"n_clusters": Rule(at_least=1, whole=True, options=[None]), "metric": METRIC}

    def __init__(self, n_clusters: int | None = None, *, metric: str = "euclidean") -> None:
        self.n_clusters = n_clusters
        self.metric = metric

    def controls(self, data: Data) -> list[Control]:
        k = getattr(self, "n_clusters_", self.n_clusters or 2)
        return [Slider("n_clusters", "Clusters", k, 1, min(12, len(data)))]


@dataclass(frozen=True, eq=False)
class TreeStep(Step):
    """A moment at which the clusters are the top `n_clusters` branches of the finished tree."""

    tree: Tree = field(repr=False)
    n_clusters: int

    @property
    def kept(self) -> Bools:
        """Which of the tree's merges are in force."""
        return self.tree.kept(self.n_clusters)

    @property
    def labels(self) -> Ints:
        return number_by_first_row(self.tree.owners(self.kept))

    def _describe(self, node: int) -> str:
        return self.data.cluster(self.tree.members(node))

    def _clusters(self) -> str:
        labels, clusters = self.labels, count(self.n_clusters, "cluster")
        if len(labels) <= 12:
            groups = (np.flatnonzero(labels == c) for c in range(self.n_clusters))
            return f"{clusters}: {listed(self.data.group(rows, 12) for rows in groups)}"
        sizes = listed((f"{size:,}" for size in np.bincount(labels)), most=8)
        return f"{clusters}. Sizes: {sizes}"
