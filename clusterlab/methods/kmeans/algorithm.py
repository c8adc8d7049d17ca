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
    centers: Floats,  # the k starting centres, as from k-means++
) -> Events:
    """Each `yield` is a step for the player to show."""
    while True:
        # Give each point to its nearest centre.
        labels = clusters.nearest_of(centers)
        n_changed = clusters.assign(labels)  # updates sizes and sums
        yield "assigned", n_changed
        if n_changed == 0:  # no point changed cluster
            return

        # An empty cluster takes the worst-fitted point.
        for empty in np.flatnonzero(clusters.sizes == 0).tolist():
            distances = clusters.distances()  # each to its own centre
            is_alone = ~clusters.movable()  # in its cluster
            distances[is_alone] = -1  # so that it is never chosen
            point = first_highest(distances)  # argmax
            clusters.give(point, empty)
            yield "refilled", {empty: point}

        # Move each centre to the mean of its points.
        centers = clusters.sums / clusters.sizes[:, None]
        yield "moved", centers
