"""BIRCH: summarise the points in one pass, in a tree of small groups; then cluster the groups."""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from ...core.checks import require_distinct_rows
from ...core.data import Data
from ...core.method import Method
from ...core.numeric import Ints
from ...core.parameters import Control, Rule, Slider
from ...core.run import Replay, Step
from ...core.words import count, number
from ...measures.pairwise import MOST_COMPARED
from .algorithm import CFTree, Log
from .feature import ClusteringFeature
from .finish import centroids, nearest_subcluster, ward
from .history import History
from .story import PSEUDOCODE, Labelled, Merged, Planted, pass_step
from .threshold import first_threshold, insert_within_budget, tuned_tree

FEWEST_TO_JUDGE = 100  # rows; a smaller first batch is no guide to a stream's threshold


class Birch(Method):
    """Cluster data that is too large to keep, from summaries made in one pass over it.

    Parameters
    ----------
    threshold : the greatest radius of a subcluster. "auto" takes it from the data, and raises
        it if there would be more than 1,000 subclusters (or 20 for each cluster, if more).
    branching_factor : the most entries in a node of the tree.
    n_clusters : merge the subclusters into this many clusters, by Ward's linkage. "auto" is 3,
        or fewer if there are fewer subclusters. With None, each subcluster is a cluster.
    weighted : whether a subcluster weighs as much as its points in those merges.
    refine : whether a point takes the cluster with the nearest centroid, as in the paper's last
        phase, rather than the cluster of the nearest subcluster.

    For the last two, "auto" is True with an automatic threshold. With a threshold that you give
    it is False, and the clusters are those of scikit-learn.

    Attributes
    ----------
    labels_, n_clusters_, threshold_ (the one used), subclusters_ (their clustering features),
    subcluster_centers_, subcluster_sizes_, subcluster_radii_, subcluster_labels_

    Examples
    --------
    >>> model = Birch(threshold=1, n_clusters=2).fit([1, 2, 5, 6, 7])
    >>> print(*model.subclusters_)
    (2, 3, 5) (3, 18, 110)
    >>> model.partial_fit([1.5, 6]).subcluster_sizes_.tolist()
    [3, 4]

    References
    ----------
    T. Zhang, R. Ramakrishnan and M. Livny, BIRCH: an efficient data clustering method for very
    large databases, SIGMOD 1996.
    """

    pseudocode = PSEUDOCODE
    rules: ClassVar = {
        "threshold": Rule(above=0, options=["auto"]),
        "branching_factor": Rule(at_least=2, whole=True),
        "n_clusters": Rule(at_least=1, whole=True, options=["auto", None]),
        "weighted": Rule(options=["auto", True, False]),
        "refine": Rule(options=["auto", True, False]),
    }

    def __init__(
        self,
        *,
        threshold: float | str = "auto",
        branching_factor: int = 50,
        n_clusters: int | str | None = "auto",
        weighted: bool | str = "auto",
        refine: bool | str = "auto",
    ) -> None:
        self.threshold = threshold
        self.branching_factor = branching_factor
        self.n_clusters = n_clusters
        self.weighted = weighted
        self.refine = refine

    def _run(self, data: Data) -> Iterator[Step | Replay]:
        require_distinct_rows(data, self._needed)
        tree, log = self._first_pass(data)
        if tree.n_subclusters < self._needed:
            raise ValueError(self._too_few(tree))
        history = History(data, tree, log)
        yield Planted(data, history, 0, 1)
        yield Replay(len(data) + len(history.twins), partial(pass_step, history))
        self._tree, self._origin = tree, data.origin
        end = data, history, len(data), tree.made
        if merging := self._global_phase():
            dendrogram, ties = merging
            merge = partial(Merged, *end, dendrogram, ties, self._uses("weighted"))
            yield Replay(tree.n_subclusters - self.n_clusters_, merge)
        self.labels_ = self._label(data)
        yield Labelled(
            *end, self.subcluster_labels_.copy(), self.labels_.copy(), self._uses("refine")
        )

    def partial_fit(self, X: Any = None, y: Any = None) -> Self:
        """Add a batch of points, which are then forgotten. `labels_` are this batch's.

        With no X, only cluster the subclusters again, as after a change of `n_clusters`.
        """
        data = None if X is None else self.read(X)
        if data is None:
            check_is_fitted(self)
            self.rules["n_clusters"].check("n_clusters", self.n_clusters)
        elif not hasattr(self, "_tree"):
            self._match_columns(data, reset=True)
            self._tree, self._origin = self._start_stream(data), data.origin
        else:
            self._next_pass(data := self._read_new(X))
        if self._tree.n_subclusters < self._needed:  # no error, for more points may yet come
            warnings.warn(self._too_few(self._tree), ConvergenceWarning, stacklevel=2)
        self._global_phase()
        if data is not None:
            self.labels_ = self._label(data)
        return self

    def predict(self, X: Any) -> Ints:
        """The cluster of each point in X: that of its nearest centroid, or nearest subcluster."""
        return self._label(self._read_new(X))

    @property
    def subclusters_(self) -> list[ClusteringFeature]:
        features = self.subcluster_sizes_.tolist(), self.subcluster_centers_
        return list(map(ClusteringFeature, *features, self._tree.features()[2].tolist()))

    @property
    def _needed(self) -> int:
        """The fewest subclusters that will do."""
        return 1 if self.n_clusters is None or isinstance(self.n_clusters, str) else self.n_clusters

    def _uses(self, option: str) -> bool:
        value = getattr(self, option)
        return self.threshold == "auto" if value == "auto" else bool(value)

    def _first_pass(self, data: Data) -> tuple[CFTree, Log]:
        if isinstance(self.threshold, str):
            return tuned_tree(data, self.branching_factor, self._needed)
        tree = CFTree(data.dimensions, self.threshold, self.branching_factor)
        return tree, tree.insert_points(data.local)

    def _start_stream(self, data: Data) -> CFTree:
        if isinstance(self.threshold, str) and len(data) < FEWEST_TO_JUDGE:
            tree = CFTree(data.dimensions, 0, self.branching_factor)  # it can rise, but not fall
            return insert_within_budget(tree, data.local, self._needed)
        return self._first_pass(data)[0]

    def _next_pass(self, data: Data) -> None:
        X = data.values - self._origin
        if isinstance(self.threshold, str):
            self._tree = insert_within_budget(self._tree, X, self._needed)
            return
        if (self.threshold, self.branching_factor) != (
            self.threshold_,
            self._tree.branching_factor,
        ):
            self._tree.branching_factor = int(self.branching_factor)
            self._tree = self._tree.rebuilt(self.threshold)
        self._tree.insert_points(X)

    def _global_phase(self) -> tuple[Any, ...]:
        """Set the results. Return Ward's tree and its ties, if any subclusters were merged."""
        centers, sizes, sse = self._tree.features()
        wanted = 3 if isinstance(self.n_clusters, str) else self.n_clusters or len(sizes)
        if max(wanted, MOST_COMPARED) < len(sizes):
            raise ValueError(
                f"There are {len(sizes):,} subclusters; at most {MOST_COMPARED:,} can be merged. "
                'Raise the threshold. In Python, you can also leave it at "auto".'
            )
        weights = sizes if self._uses("weighted") else np.ones(len(sizes))
        merging = ward(centers, weights) if wanted < len(sizes) else ()
        self.n_clusters_, self.threshold_ = min(wanted, len(sizes)), self._tree.threshold
        self.subcluster_labels_ = merging[0].cut(wanted) if merging else np.arange(len(sizes))
        self.subcluster_centers_ = centers + self._origin
        self.subcluster_sizes_, self.subcluster_radii_ = sizes.astype(int), np.sqrt(sse / sizes)
        self._centers, self._center_labels = centers, self.subcluster_labels_
        if merging and self._uses("refine"):
            self._centers = centroids(centers, sizes, self.subcluster_labels_)
            self._center_labels = np.arange(wanted)
        return merging

    def _label(self, data: Data) -> Ints:
        return self._center_labels[nearest_subcluster(data.values - self._origin, self._centers)]

    def _too_few(self, tree: CFTree) -> str:
        return (
            f"n_clusters is {self.n_clusters}, but a threshold of {number(tree.threshold)} leaves "
            f"only {count(tree.n_subclusters, 'subcluster')}. To get more, lower the threshold; "
            "or ask for fewer clusters."
        )

    def controls(self, data: Data) -> list[Control]:
        usual = data.remember("threshold", lambda: first_threshold(data, 1) or data.extent / 10)
        step = float(10.0 ** np.floor(np.log10(usual / 5)))
        given = usual if isinstance(self.threshold, str) else self.threshold
        now = getattr(self, "threshold_", given) or step
        high = step * round(max(4 * usual, data.extent / 5) / step)
        k = getattr(self, "n_clusters_", self._needed)
        return [
            Slider("threshold", "Threshold", now, step, high, step),
            Slider("branching_factor", "Branching", self.branching_factor, 2, 12),
            Slider("n_clusters", "Clusters", k, 1, min(12, len(data))),
        ]

    def adjusted(self, **changes: Any) -> Self:
        if (changes.get("threshold", self.threshold) == "auto") != (self.threshold == "auto"):
            # Moving the threshold's slider must change nothing else.
            changes = {option: self._uses(option) for option in ("weighted", "refine")} | changes
        return super().adjusted(**changes)

    def suited_to(self, data: Data) -> dict[str, Any]:
        return {"threshold": "auto"} | ({"n_clusters": "auto"} if self._needed > len(data) else {})
