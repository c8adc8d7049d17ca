"""DBSCAN: grow each cluster outwards from a point with enough neighbours."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar

import numpy as np

from ...core.data import Data
from ...core.method import Method
from ...core.parameters import COUNT, Control, Rule, Slider
from ...core.run import Replay, Step
from ...measures.pairwise import METRIC
from ...search.neighbors import INDEXED, build_index
from .algorithm import search
from .radius import k_distances
from .story import PSEUDOCODE, Finished, Setting, Unvisited, Visited


class DBSCAN(Method):
    """Find dense regions of any shape, and call the points outside them noise (label −1).

    Parameters
    ----------
    eps : ε. Points at most this far apart are neighbours.
    min_samples : MinPts. A core point has at least this many neighbours, itself included.
    metric : "euclidean", "manhattan", "chebyshev", "cosine", "hamming", "jaccard", "gower" (for
        categories and missing cells too), or "precomputed" if X is a distance matrix.
    algorithm : how to find neighbours: "kd_tree" (a spatial index), "brute" (a plain scan) or
        "auto" (whichever is quicker for the metric and dimensions). The steps are the same.

    Attributes
    ----------
    labels_, core_sample_indices_

    Examples
    --------
    >>> model = DBSCAN(eps=1, min_samples=3).fit([0, 1, 2, 9])
    >>> model.labels_.tolist(), model.core_sample_indices_.tolist()
    ([0, 0, 0, -1], [1])

    References
    ----------
    M. Ester, H.-P. Kriegel, J. Sander and X. Xu, A density-based algorithm for discovering
    clusters in large spatial databases with noise, KDD 1996.
    """

    pseudocode = PSEUDOCODE
    rules: ClassVar = {
        "eps": Rule(above=0),
        "min_samples": COUNT,
        "metric": METRIC,
        "algorithm": Rule(options=["auto", "kd_tree", "brute"]),
    }

    def __init__(
        self,
        eps: float = 0.5,
        min_samples: int = 5,
        *,
        metric: str = "euclidean",
        algorithm: str = "auto",
    ) -> None:
        self.eps = eps
        self.min_samples = min_samples
        self.metric = metric
        self.algorithm = algorithm

    def _run(self, data: Data) -> Iterator[Step | Replay]:
        if self.algorithm == "kd_tree" and self.metric not in INDEXED:
            raise ValueError(f'A k-d tree cannot index metric={self.metric!r}: use "brute".')
        how = self.metric, self.algorithm
        build = partial(build_index, data, *how)
        index = data.remember(("index", *how), build) if self.metric in INDEXED else build()
        log = search(index, self.eps, self.min_samples)
        setting = Setting(self.eps, self.min_samples, self.metric, log)
        yield Unvisited(data, setting, -1)
        yield Replay(len(data), partial(Visited, data, setting))
        yield Finished(data, setting, len(data) - 1)
        self.labels_, self.core_sample_indices_ = log.labels.copy(), np.flatnonzero(log.is_core)

    def controls(self, data: Data) -> list[Control]:
        usual = data.remember(("eps", self.metric), lambda: self._usual_eps(data, 5))
        step = 10.0 ** np.floor(np.log10(usual / 10))
        return [
            Slider("eps", "ε", self.eps, step, step * round(3 * usual / step), step),
            Slider("min_samples", "MinPts", self.min_samples, 1, min(20, len(data) + 1)),
        ]

    def suited_to(self, data: Data) -> dict[str, Any]:
        min_samples = min(max(self.min_samples, 5), max(2, round(len(data) / 3)))
        eps = self._usual_eps(data, min_samples)
        index = "auto" if data.is_matrix else self.algorithm
        return {"eps": eps, "min_samples": min_samples, "algorithm": index}

    def _usual_eps(self, data: Data, min_samples: int) -> float:
        """An ε that makes most points core, or half of a handful; judged from a sample."""
        reach = k_distances(data, min(min_samples, len(data)), self.metric, most=100)
        eps = 1.3 * np.quantile(reach, 5 / 6) if len(data) > 30 else np.median(reach)
        return float(f"{eps or data.extent / 10:.2g}")
