"""Which ε for DBSCAN? The knee of the k-distance curve."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from ..core.checks import refuse_disguised_matrix
from ..core.data import Data
from ..core.mixed import as_measured
from ..core.numeric import TIE, Floats
from ..core.parameters import Rule
from ..core.threads import thread_limit
from ..core.words import number
from ..measures.labels import Clusters
from ..measures.pairwise import METRIC
from .results import EpsChoice

POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
REACH = 5  # for bell-shaped k-distances, 3.4 standard deviations above the median


def k_distance(X: Any, min_samples: int = 5, metric: str = "euclidean") -> EpsChoice:
    """The ε at the knee of the sorted k-distances, where they turn sharply upwards.

    A point's k-distance is the least ε that makes it a core point: the distance to the
    `min_samples`-th nearest point, counting itself as the first. The curve's flat part is taken
    to end five times as far above the median as the lower quartile is below it. Noise, which
    fills the upper end, then has little say in where the knee is.

    >>> k_distance([0, 1, 2, 3, 4, 20], min_samples=2)
    The knee is at ε = 1. With MinPts = 2, that makes 5 of the 6 points core points.
    """
    METRIC.check("metric", metric)
    data = as_measured(X, metric)
    refuse_disguised_matrix(data, 'Pass metric="precomputed".')
    if len(data) < 2:
        raise ValueError("The k-distance curve needs at least 2 points, but X has only 1.")
    Rule(at_least=2, at_most=len(data), whole=True).check("min_samples", min_samples)
    distances = np.sort(_k_distances(data, min_samples, metric))
    rising = distances[distances > 0]  # ε must be above 0
    if not len(rising):
        raise ValueError(
            f"Every point occurs at least {min_samples} times, so any ε makes all of them core "
            "points. Raise min_samples, or drop the duplicates."
        )
    quartile, median = np.quantile(rising, [0.25, 0.5])
    eps = float(rising[rising <= (median + REACH * (median - quartile)) * (1 + TIE)][-1])
    core = np.count_nonzero(distances <= eps * (1 + TIE))
    where = "The knee is at" if core < len(data) else "The curve has no knee, and ends at"
    text = (
        f"{where} ε = {number(eps)}. With MinPts = {min_samples}, that makes {core:,} of the "
        f"{len(data):,} points core points."
    )
    ranks = pd.RangeIndex(1, len(data) + 1, name="points, in order of k-distance")
    return EpsChoice(text, pd.Series(distances, ranks, name="k-distance"), eps, min_samples)


def _k_distances(data: Data, k: int, metric: str) -> Floats:
    """In no particular order."""
    if metric in POWERS:
        tree = KDTree(data.values, balanced_tree=False)
        in_turn = data.values[tree.indices]  # neighbours look in the same places
        return tree.query(in_turn, [k], p=POWERS[metric], workers=thread_limit())[0][:, 0]
    everyone = Clusters.read(data, np.zeros(len(data)), metric)
    return np.concatenate(
        [np.partition(block, k - 1)[:, k - 1].copy() for _, block in everyone.distances()]
    )
