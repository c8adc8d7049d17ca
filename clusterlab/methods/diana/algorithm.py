"""DIANA: all the points start in one cluster. Split the widest cluster,
again and again. To split it, its most remote point starts a splinter
group, and others follow while they are nearer to it than to the rest.
"""

from collections.abc import Iterator

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Floats
from .clusters import Clusters, highest, is_positive, split, widest, without

SPLIT = -1  # yielded in place of a point, when a split is complete


@kernel
def diana(D: Floats, clusters: Clusters) -> Iterator[tuple[int, int]]:
    """D is the distance matrix. The "rest" have not joined the group."""
    to_rest = clusters.totals  # each point's total distance to its cluster
    to_splinter, gains = np.empty(len(D)), np.empty(len(D))
    for _ in range(len(D) - 1):  # until every point is alone
        rest, diameter = widest(D, clusters)  # the one of largest diameter
        n_splinter = 0
        for i, q in enumerate(rest):  # how remote each point is, on average
            to_splinter[q] = 0
            gains[i] = to_rest[q] / (len(rest) - 1)  # q itself is left out
        while len(rest) > 1:
            p, gain, tied_point = highest(rest, gains, diameter)
            if n_splinter > 0 and not is_positive(gain, diameter):
                break  # no point is nearer to the splinter group
            rest = without(rest, p)  # p joins the splinter group
            n_splinter += 1
            for i, q in enumerate(rest):
                to_rest[q] -= D[p, q]
                to_splinter[q] += D[p, q]
                average_to_rest = to_rest[q] / max(len(rest) - 1, 1)
                gains[i] = average_to_rest - to_splinter[q] / n_splinter
            yield p, tied_point
        split(clusters, rest)  # into the rest and the splinter group
        yield SPLIT, rest[0]
