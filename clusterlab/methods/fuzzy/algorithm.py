"""Fuzzy c-means: k-means, but each point is partly in every cluster.

The membership u[c, i] says how much of point i is in cluster c. The
fuzzifier m is above 1: the larger it is, the more equal the shares.
Neither step can raise J = Σ uᵐ × distance².
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ...core.numeric import Floats
from .zeros import NO_WEIGHT, inverse, refill_empty


def fuzzy_c_means(points: Floats, centers: Floats, m: float) -> Iterator[Any]:
    while True:  # until the memberships stop changing
        # Share each point among the centres.
        squared = cdist(centers, points, "sqeuclidean")
        u = memberships(squared, m)
        weights = u**m
        yield u, (weights * squared).sum()  # the memberships, and J

        # Move each centre to the weighted mean of all the points.
        totals = np.maximum(weights.sum(axis=1), NO_WEIGHT)  # never 0
        means = weights @ points / totals[:, None]
        # A centre with no weight goes to the worst-fitted point.
        centers, refills = refill_empty(points, means, totals, squared)
        yield centers, totals, refills


def memberships(squared: Floats, m: float) -> Floats:
    """u is proportional to (1 / distance²) to the power 1 / (m − 1)."""
    closeness = inverse(squared) ** (1 / (m - 1))
    return closeness / closeness.sum(axis=0)  # a point's shares add up to 1
