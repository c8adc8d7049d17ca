"""What the tree methods share: a tree, to be cut into a number of clusters."""

from typing import ClassVar

from ..core.checks import count_distinct_rows, require_distinct_rows
from ..core.data import Data
from ..core.method import Method
from ..core.parameters import Control, Rule, Slider
from ..core.tree import Tree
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
