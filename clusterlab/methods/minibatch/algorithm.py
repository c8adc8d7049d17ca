"""Mini-batch k-means: learn from one small random batch at a time.
Each centre is the running mean of all the points given to it so far.
"""

import numpy as np

from ...core.numeric import first_highest
from ...search.nearest import assigned
from ..centers import Events
from .running import Batch, Batches, Clusters, Progress

PATIENCE = 10  # so many batches without a new lowest SSE end the run
ENOUGH = 100  # draws per cluster: with fewer, one may be empty by chance


def mini_batch_k_means(
    batches: Batches,
    clusters: Clusters,  # each one's centre, size and sum
    progress: Progress,  # follows the SSE, and the centres' moves
) -> Events:
    k = len(clusters.centers)
    for batch in batches:  # each is drawn at random
        may_refill = batches.draws >= ENOUGH * k or batches.drew_all
        yield from learn(batch, clusters, may_refill)
        progress.record(batch.sse, clusters.centers)
        settled = progress.stalled >= PATIENCE or progress.at_rest
        if settled and 0 not in clusters.sizes:
            final = assigned(batches.all_points, clusters.centers)
            if 0 not in final.sizes:
                yield "finished", final
                return
            clusters.forget(final.sizes == 0)  # refill these, and go on
            progress.stalled = 0


def learn(batch: Batch, clusters: Clusters, may_refill: bool) -> Events:
    sums, sizes = clusters.sums, clusters.sizes  # of all batches so far
    nearest = assigned(batch.points, clusters.centers)
    labels, batch.sse = nearest.labels, nearest.sse
    clusters.add(batch, labels)
    yield "assigned", batch.sse

    # An empty cluster takes the point furthest from its centre.
    if may_refill and 0 in sizes:
        distances = nearest.distances()
        for empty in np.flatnonzero(sizes == 0).tolist():
            distances[sizes[labels] <= 1] = 0  # alone in its cluster
            if distances.any():
                point = first_highest(distances)
                distances[batch.copies_of(point)] = 0  # take only one
                labels[point] = empty
                clusters.add(batch, labels)
                yield "refilled", {empty: point}

    used = sizes > 0
    clusters.centers[used] = sums[used] / sizes[used, None]  # the means
    yield "moved", clusters.centers.copy()
