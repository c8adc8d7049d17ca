"""k-means: give each point to its nearest centre, move each centre to
the mean of its points, and repeat. Neither step can raise the SSE, the
sum of squared distances from points to centres, so the loop ends.
"""

import numpy as np

from ...core.numeric import Floats, first_lowest
from ...search.nearest import NearestCenter
from ..centers import Events


def k_means(clusters: NearestCenter, centers: Floats) -> Events:
    """`clusters` holds the points, and each cluster's size and sum."""
    while True:
        changed = clusters(centers)  # each point joins its nearest centre
        yield "assigned", changed
        if changed == 0:  # no point changed cluster
            return

        for empty in np.flatnonzero(clusters.sizes == 0):
            point = worst_fitted(clusters)  # an empty cluster has no mean
            clusters.give(point, empty)
            yield "refilled", {empty: point}

        centers = clusters.sums / clusters.sizes[:, None]  # the means
        yield "moved", centers


def worst_fitted(clusters: NearestCenter) -> int:
    """The point furthest from its centre, of those that are not alone."""
    distances = np.sqrt(clusters.errors())
    return first_lowest(np.where(clusters.movable(), -distances, 1))
