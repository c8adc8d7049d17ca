"""k-medoids by PAM: choose k of the points, the medoids, so that
the others are near them. BUILD makes a start, and SWAP improves it.

D[i, j] is the distance between points i and j.
"""

from collections.abc import Iterator

import numpy as np

from ...core.numeric import Floats, Ints, first_lowest, is_lower
from .what_if import Candidate, WhatIf, best_candidate


def build(D: Floats, k: int) -> Iterator[tuple[Ints, Candidate]]:
    medoids, what_if = np.array([], dtype=int), WhatIf(D)
    for _ in range(k):
        # costs[p] is the total cost if point p were a medoid too.
        costs = what_if.added(medoids)
        best = best_candidate(costs)
        medoids = np.append(medoids, best.point)
        yield medoids, best


def swap(D: Floats, medoids: Ints) -> Iterator[list[Candidate] | Ints]:
    what_if = WhatIf(D)
    while True:
        swaps = []  # the best swap of each medoid
        for costs in what_if.each_replaced(medoids):
            # costs[p] is the total cost if p replaced this medoid.
            swaps.append(best_candidate(costs))
        yield swaps

        m = first_lowest(np.array([each.cost for each in swaps]))
        if not is_lower(swaps[m].cost, total_cost(D, medoids)):
            return  # no swap lowers the cost
        medoids = medoids.copy()
        medoids[m] = swaps[m].point
        yield medoids


def total_cost(D: Floats, medoids: Ints) -> float:
    """The sum of each point's distance to its nearest medoid."""
    to_nearest = D[medoids[0]]
    for medoid in medoids[1:]:
        to_nearest = np.minimum(to_nearest, D[medoid])
    return float(to_nearest.sum())
