"""Where fuzzy c-means would divide by 0: a point on a centre, and a centre with no weight."""

import numpy as np
from scipy.spatial.distance import cdist

from ...core.numeric import Floats
from ..centers import refill
from ..narration import Refills

NO_WEIGHT = 1e-250


def inverse(squared: Floats) -> Floats:
    """1 / squared, with each column scaled so that its largest is 1, even at distance 0.

    >>> inverse(np.array([[2.0, 0], [8, 5]])).tolist()
    [[1.0, 1.0], [0.25, 0.0]]
    """
    nearest = squared.min(axis=0)
    if nearest.min() > 0:
        return nearest / squared
    return np.divide(nearest, squared, out=np.ones_like(squared), where=squared > 0)


def refill_empty(
    points: Floats, means: Floats, totals: Floats, squared: Floats
) -> tuple[Floats, Refills]:
    """Move each mean whose total weight is 0 to the point that is furthest from every centre."""
    if totals.min() > NO_WEIGHT:
        return means, {}
    errors = squared.min(axis=0)

    def give(row: int, cluster: int) -> None:
        means[cluster] = points[row]
        np.minimum(errors, cdist(points[[row]], points, "sqeuclidean")[0], out=errors)

    return means, refill(totals <= NO_WEIGHT, lambda: errors, give)
