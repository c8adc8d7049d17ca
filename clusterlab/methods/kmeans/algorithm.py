"""k-means: give each point to its nearest centre, move each centre
to the mean of its points, and repeat. Neither step can raise the sum
of squared distances from points to centres (SSE), so the loop ends.
"""

import numpy as np

from ...core.numeric import Floats, first_highest
from ...search.nearest import NearestCenter
from ..centers import Events


def k_means(
    clusters: NearestCenter,  # the points; each cluster's size and sum
    centers: Floats,  # the k starting centres
) -> Events:
    while True:
        # Give each point to its nearest centre.
        labels = clusters.nearest_of(centers)
        changed = clusters.assign(labels)
        yield "assigned", changed
        if changed == 0:  # no point changed cluster
            return

        # An empty cluster takes the point furthest from its centre.
        for empty in np.flatnonzero(clusters.sizes == 0).tolist():
            distances = clusters.distances()
            distances[~clusters.movable()] = -1  # alone in a cluster
            point = first_highest(distances)
            clusters.give(point, empty)
            yield "refilled", {empty: point}

        # Move each centre to the mean of its points.
        centers = clusters.sums / clusters.sizes[:, None]
        yield "moved", centers
