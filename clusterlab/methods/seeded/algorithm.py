"""Seeded k-means: a few points of known class, the seeds, say where
the centres start. If the seeds are kept, they also stay in their own
clusters, whichever centre is nearest. The rest is k-means.
"""

from itertools import count

import numpy as np

from ...core.numeric import Floats, Ints, first_highest, is_lower
from ...search.nearest import NearestCenter
from ..centers import Events


def seeded_k_means(
    clusters: NearestCenter,  # the points; each cluster's size and sum
    centers: Floats,  # from seed_means, below
    seeds: Ints,
    classes: Ints,  # one for each seed
    keep_seeds: bool,
) -> Events:
    for round in count(1):
        previous = clusters.labels.copy()
        labels = clusters.nearest_of(centers).copy()
        if keep_seeds:
            labels[seeds] = classes
        changed = clusters.assign(labels)
        # Empty a cluster only if that lowers SSE, or this may not end.
        emptied = round > 1 and 0 in clusters.sizes
        if emptied and not is_lower(clusters.sse, clusters.sse_of(previous)):
            clusters.assign(previous)
            changed = 0
        yield "assigned", changed
        if changed == 0:  # no point changed cluster
            return

        # An empty cluster takes the point furthest from its centre.
        for empty in np.flatnonzero(clusters.sizes == 0).tolist():
            movable = clusters.movable()  # not alone in its cluster
            if keep_seeds:
                movable[seeds] = False
            point = first_highest(np.where(movable, clusters.distances(), -1))
            clusters.give(point, empty)
            yield "refilled", {empty: point}

        centers = clusters.sums / clusters.sizes[:, None]  # the means
        yield "moved", centers


def seed_means(points: Floats, seeds: Ints, classes: Ints) -> list[Floats]:
    """The centre of each class starts at the mean of its seeds."""
    groups = [seeds[classes == c] for c in np.unique(classes)]
    return [points[group].mean(axis=0) for group in groups]
