"""Agglomerative clustering: merge the two closest clusters until one is left, then cut."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from ...core.data import Data
from ...core.method import MOST_IN_A_MATRIX, Method, most_for_all_pairs
from ...core.numeric import TIE
from ...core.parameters import Control, Menu, Rule, Slider
from ...core.run import Replay, Step
from ...core.tree import Tree
from ...measures.linkage import BY_MEANS, LINKAGES, check_linkage
from ...measures.pairwise import METRIC, MOST_COMPARED, MOST_POINTS, require_comparable
from ...search.spanning import spanning_tree
from ..trees import clusters_wanted
from .algorithm import merge_all
from .story import PSEUDOCODE, Cut, History, Merged, Singletons


class AgglomerativeClustering(Method):
    """Build a tree of clusters from the bottom up.

    Parameters
    ----------
    n_clusters : cut the tree into this many clusters; 2 if no cut is asked for.
    distance_threshold : or cut it at this height. A merge at exactly the height is kept.
    linkage : the distance between clusters: "single" (their closest points), "complete"
        (their farthest), "average", "centroid" (their means) or "ward" (the rise in SSE).
    metric : the distance between points: "euclidean", "manhattan", "chebyshev", "cosine",
        "hamming", "jaccard", "gower" (for categories and missing cells too), or "precomputed"
        if X is a distance matrix.

    Attributes
    ----------
    labels_, n_clusters_, tree_

    Examples
    --------
    >>> tree = AgglomerativeClustering(linkage="centroid").fit([1, 2, 5, 6, 7]).tree_
    >>> print(tree, tree.heights.tolist())
    ((1 2) ((5 6) 7)) [1.0, 1.0, 1.5, 4.5]

    References
    ----------
    G. Lance and W. Williams, A general theory of classificatory sorting strategies:
    1. Hierarchical systems, The Computer Journal 9(4), 1967.
    """

    pseudocode = PSEUDOCODE
    rules: ClassVar = {
        "n_clusters": Rule(at_least=1, whole=True, options=[None]),
        "distance_threshold": Rule(at_least=0, options=[None]),
        "linkage": Rule(options=LINKAGES),
        "metric": METRIC,
    }

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        distance_threshold: float | None = None,
        linkage: str = "ward",
        metric: str = "euclidean",
    ) -> None:
        self.n_clusters = n_clusters
        self.distance_threshold = distance_threshold
        self.linkage = linkage
        self.metric = metric

    def _run(self, data: Data) -> Iterator[Step | Replay]:
        self._check(data)
        history = data.remember((self.linkage, self.metric), lambda: self._merge(data))
        height = self.distance_threshold
        k = clusters_wanted(self.n_clusters, data, history.tree) if height is None else None
        yield Singletons(data, history, 0)
        yield Replay(len(data) - 1, partial(Merged.number, data, history))
        cut = Cut(data, history, len(data) - 1, k, height)
        yield cut
        self.tree_, self.labels_ = history.tree, cut.labels
        self.n_clusters_ = int(self.labels_.max()) + 1

    def _merge(self, data: Data) -> History:
        if self.linkage == "single":
            pairs, heights = spanning_tree(data, self.metric)
            rivals = np.full_like(pairs, -1)
            tied = np.flatnonzero(heights[1:] <= heights[:-1] * (1 + TIE))
            rivals[tied] = pairs[tied + 1]
        else:
            pairs, heights, rivals = merge_all(data, self.linkage, self.metric)
        return History(Tree(pairs, heights, data.label), pairs, rivals, self.linkage, self.metric)

    def _check(self, data: Data) -> None:
        check_linkage(self.linkage, self.metric)
        if self.n_clusters is not None and self.distance_threshold is not None:
            raise ValueError("Give n_clusters or distance_threshold, not both.")
        if self.metric == "euclidean" and self.linkage in BY_MEANS:  # the rest have lower limits
            require_comparable(data, f"{self.linkage.capitalize()} linkage")

    def most_rows(self, data: Data) -> float:
        if self.metric != "euclidean":
            return super().most_rows(data)
        stores_distances = self.linkage in ("average", "complete")
        return MOST_IN_A_MATRIX if stores_distances else most_for_all_pairs(data)

    def controls(self, data: Data) -> list[Control]:
        linkages = [name for name in LINKAGES if self._can_use(name, data)]
        k = getattr(self, "n_clusters_", self.n_clusters or 2)
        return [
            Menu("linkage", "Linkage", self.linkage, linkages),
            Slider("n_clusters", "Clusters", k, 1, min(12, len(data))),
        ]

    def _can_use(self, linkage: str, data: Data) -> bool:
        if linkage in BY_MEANS:  # only points have means
            return self.metric == "euclidean" and len(data) <= MOST_COMPARED
        return linkage == "single" or data.is_matrix or len(data) <= MOST_POINTS

    def adjusted(self, **changes: Any) -> Self:
        if changes.keys() & {"n_clusters", "distance_threshold"}:
            changes = {"n_clusters": None, "distance_threshold": None} | changes
        return super().adjusted(**changes)

    def adjusted_on(self, data: Data, /, **changes: Any) -> Self:
        if "linkage" in changes and self.distance_threshold is not None:
            # A height means something else under another linkage, so keep the number of clusters.
            changes["n_clusters"] = self.adjusted().fit(data).n_clusters_
        return self.adjusted(**changes)

    def suited_to(self, data: Data) -> dict[str, Any]:
        linkage = self.linkage if self._can_use(self.linkage, data) else "average"
        return {"linkage": linkage, "n_clusters": self.n_clusters, "distance_threshold": None}
