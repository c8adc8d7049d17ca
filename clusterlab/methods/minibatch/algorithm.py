"""Mini-batch k-means: learn from one small random batch at a time.
Each centre is a running mean: the mean of all the points that it has
been given, in this batch and in the earlier ones.
"""

from collections.abc import Iterable

import numpy as np

from ...core.numeric import Floats, first_highest
from ...search.nearest import assigned
from ..centers import Events
from .running import Batch, Clusters, Progress


def mini_batch_k_means(
    X: Floats,  # all the points
    batches: Iterable[Batch],  # each is a random sample of X
    clusters: Clusters,  # each one's centre, and size and sum so far
    progress: Progress,  # remembers the SSE and centres of past batches
) -> Events:
    for batch in batches:
        # Give each point of the batch to its nearest centre.
        nearest = assigned(batch.points, clusters.centers)
        clusters.add(batch, nearest.labels)  # updates sizes and sums
        yield "assigned", nearest.sse
        if 0 in clusters.sizes:
            yield from refill(clusters, batch, nearest.distances())

        # Move each centre to its running mean, if it has any points.
        used = clusters.sizes > 0
        means = clusters.sums[used] / clusters.sizes[used, None]
        clusters.centers[used] = means
        yield "moved", clusters.centers.copy()

        progress.record(nearest.sse, clusters.centers)
        if should_stop(X, clusters, progress):
            yield "converged", None
            break
    yield "finished", assigned(X, clusters.centers)  # label all points


def should_stop(X: Floats, clusters: Clusters, progress: Progress) -> bool:
    """Stop when the batches no longer improve the centres."""
    sse_is_falling = progress.batches_since_lowest_sse < 10
    if sse_is_falling and progress.centers_are_moving:
        return False
    # An addition to the textbook: never end with an empty cluster.
    if 0 in clusters.sizes:
        return False
    unused = assigned(X, clusters.centers).sizes == 0  # nearest to none
    if unused.any():
        clusters.make_empty(unused)  # so that later batches refill them
        progress.batches_since_lowest_sse = 0
    return not unused.any()


def refill(clusters: Clusters, batch: Batch, distances: Floats) -> Events:
    """An addition: each empty cluster takes one point of the batch.

    `distances` has each point's distance to its own centre.
    """
    k = len(clusters.centers)
    if batch.n_sampled_so_far < 100 * k and not batch.all_were_sampled:
        return  # too early: a later batch may still fill the cluster
    for empty in np.flatnonzero(clusters.sizes == 0).tolist():
        is_alone = clusters.sizes[batch.labels] == 1  # in its cluster
        distances[is_alone] = 0  # a point at distance 0 is never taken
        if distances.max() > 0:
            point = first_highest(distances)  # argmax
            clusters.move(batch, point, empty)  # out of its old cluster
            # Points equal to this one would give two equal centres.
            distances[batch.equal_to(point)] = 0
            yield "refilled", {empty: point}
