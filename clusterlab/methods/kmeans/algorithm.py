"""k-means: give each point to its nearest centre, move each centre
to the mean of its points, and repeat. Neither step can raise the sum
of squared distances from points to centres (SSE), so the loop ends.
"""

import numpy as np

from ...core.numeric import Floats, first_highest
from ...search.nearest import NearestCenter
from ..centers import Events


def k_means(clusters: NearestCenter, centers: Floats) -> Events:
    """`clusters` holds the points, and each cluster's size and sum."""
    while True:
        changed = clusters(centers)  # each point joins its nearest centre
        yield "assigned", changed
        if changed == 0:  # no point changed cluster
            return

        # An empty cluster has no mean, so it takes a point.
        for empty in np.flatnonzero(clusters.sizes == 0).tolist():
            point = worst_fitted(clusters)
            clusters.give(point, empty)
            yield "refilled", {empty: point}

        centers = clusters.sums / clusters.sizes[:, None]  # the means
        yield "moved", centers


def worst_fitted(clusters: NearestCenter) -> int:
    """The point that is furthest from its own centre."""
    distances = clusters.distances()
    distances[~clusters.movable()] = -1  # alone in its cluster
    return first_highest(distances)
