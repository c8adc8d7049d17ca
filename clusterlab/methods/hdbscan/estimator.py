"""HDBSCAN: follow DBSCAN's clusters through every ε at once, and keep those that last."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar

import numpy as np

from ...core.checks import require_rows
from ...core.data import Data
from ...core.method import Method
from ...core.numeric import NOISE, Floats, number_by_first_row
from ...core.parameters import Control, Menu, Rule, Slider
from ...core.run import Replay, Step
from ...core.tree import Tree
from ...measures.pairwise import METRIC
from .algorithm import CondensedTree, condense, weigh
from .cores import reachability_tree
from .record import Choice, Record
from .story import PSEUDOCODE, Finished, Measured, Spanned, Thinned, Weighed

SELECTIONS = ("eom", "leaf")


class HDBSCAN(Method):
    """Find clusters of any shape and of differing density, with no ε to choose. Noise is −1.

    Parameters
    ----------
    min_cluster_size : a group with fewer points is not a cluster.
    min_samples : a point's core distance is the radius that holds this many points, itself
        included. By default it is min_cluster_size. A larger value calls more points noise.
    metric : the distance between points, as for DBSCAN; "precomputed" if X is a distance matrix.
    cluster_selection_method : "eom" (excess of mass) keeps the branches of the condensed tree
        with the greatest total stability; "leaf" keeps its tips.
    allow_single_cluster : whether the root, all the data, may be the one cluster.

    Attributes
    ----------
    labels_, n_clusters_, core_distances_, condensed_tree_
    probabilities_ : how firmly each point belongs: the λ at which it leaves its cluster, as a
        share of the λ at which the cluster ends. It is 0 for noise.
    tree_ : the single-link tree of the mutual reachability distances.

    Examples
    --------
    >>> model = HDBSCAN(min_cluster_size=3).fit([0, 1, 2, 20, 24, 28, 70])
    >>> model.core_distances_.tolist()
    [2.0, 1.0, 2.0, 8.0, 4.0, 8.0, 46.0]
    >>> model.labels_.tolist()
    [0, 0, 0, 1, 1, 1, -1]

    References
    ----------
    R. Campello, D. Moulavi and J. Sander, Density-based clustering based on hierarchical density
    estimates, PAKDD 2013.
    """

    pseudocode = PSEUDOCODE
    rules: ClassVar = {
        "min_cluster_size": Rule(at_least=2, whole=True),
        "min_samples": Rule(at_least=1, whole=True, options=[None]),
        "metric": METRIC,
        "cluster_selection_method": Rule(options=SELECTIONS),
        "allow_single_cluster": Rule(options=[False, True]),
    }

    def __init__(
        self,
        min_cluster_size: int = 5,
        min_samples: int | None = None,
        *,
        metric: str = "euclidean",
        cluster_selection_method: str = "eom",
        allow_single_cluster: bool = False,
    ) -> None:
        self.min_cluster_size = min_cluster_size
        self.min_samples = min_samples
        self.metric = metric
        self.cluster_selection_method = cluster_selection_method
        self.allow_single_cluster = allow_single_cluster

    def _run(self, data: Data) -> Iterator[Step | Replay]:
        min_samples = self._min_samples(data)
        cores, edges, lengths = reachability_tree(data, self.metric, min_samples)
        condensed = condense(Tree(edges, lengths, data.label), self.min_cluster_size)
        choice = self._choose(condensed)
        record = Record(
            self.metric, min_samples, self.min_cluster_size, cores, edges, condensed, choice
        )
        yield Replay(len(record.examples), partial(Measured, data, record))
        yield Spanned(data, record)
        yield Replay(len(record.levels), partial(Thinned, data, record))
        yield Replay(len(record.contests), partial(Weighed, data, record))
        yield Finished(data, record)
        self.labels_, self.n_clusters_ = choice.labels.copy(), len(choice.kept)
        self.probabilities_ = _probabilities(condensed, choice)
        self.core_distances_, self.tree_ = cores.copy(), condensed.tree
        self.condensed_tree_ = condensed

    def _min_samples(self, data: Data) -> int:
        require_rows(data, self.min_samples, "min_samples")
        return int(self.min_samples or min(self.min_cluster_size, len(data)))

    def _choose(self, tree: CondensedTree) -> Choice:
        eligible = tree.sizes >= self.min_cluster_size
        eligible[0] &= self.allow_single_cluster
        if tips_only := self.cluster_selection_method == "leaf":
            eligible[tree.parents[1:]] = False
        below, wins, keepers = weigh(tree.parents, tree.stabilities, eligible)
        owners = keepers[tree.homes]
        owners[(owners == 0) & (tree.exits < tree.deaths[0])] = NOISE  # or none would be noise
        labels, inside = np.full(len(owners), NOISE), owners != NOISE
        labels[inside] = number_by_first_row(owners[inside])
        kept = np.empty(labels.max() + 1, dtype=np.int64)
        kept[labels[inside]] = owners[inside]
        return Choice(tips_only, eligible, below, wins, kept, labels)

    def controls(self, data: Data) -> list[Control]:
        n, size = len(data), self.min_cluster_size
        return [
            Slider("min_cluster_size", "Least size", size, 2, max(2, min(50, n))),
            Slider("min_samples", "MinPts", self.min_samples or min(size, n), 1, min(30, n)),
            Menu("cluster_selection_method", "Keep", self.cluster_selection_method, SELECTIONS),
        ]

    def suited_to(self, data: Data) -> dict[str, Any]:
        size = int(np.clip(len(data) // 25, 2, 50))
        return {"min_cluster_size": size, "min_samples": min(size, 5, len(data))}


def _probabilities(tree: CondensedTree, choice: Choice) -> Floats:
    """Duplicates never leave, so the other points are compared with the last that does."""
    inside = choice.labels != NOISE
    labels = choice.labels[inside]
    exits = np.minimum(tree.exits[inside], tree.deaths[choice.kept[labels]])
    finite, ends = np.isfinite(exits), np.zeros(len(choice.kept))
    np.maximum.at(ends, labels[finite], exits[finite])
    probabilities = np.zeros(len(inside))
    probabilities[inside] = np.divide(exits, ends[labels], out=np.ones(len(exits)), where=finite)
    return probabilities
