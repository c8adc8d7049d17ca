"""Each cluster's size, sum and SSE, kept up to date without reading the points that stay put."""

import math
from typing import NamedTuple

import numpy as np

from ..core.numeric import NOISE, Floats, Ints, kernel

FEW = 1000  # so few points are always added up afresh, which gives the digits found by hand
WORN = 1e4  # an SSE this much smaller than the numbers that made it has too few digits left


class Totals(NamedTuple):
    sizes: Ints
    sums: Floats
    sse: Floats
    wear: Floats  # the size of all that has been added to an SSE or taken from it


def no_totals(k: int, dimensions: int) -> Totals:
    return Totals(np.zeros(k, dtype=np.int64), np.zeros((k, dimensions)), np.zeros(k), np.zeros(k))


def combined(parts: list[Totals]) -> tuple[Ints, Floats, float]:
    """The sizes, sums and whole SSE of several pieces of the data, in new arrays."""
    sizes, sums, sse = parts[0].sizes.copy(), parts[0].sums.copy(), parts[0].sse
    for part in parts[1:]:
        sizes, sums, sse = sizes + part.sizes, sums + part.sums, sse + part.sse
    return sizes, sums, math.fsum(sse.tolist())


def update(
    totals: Totals, X: Floats, labels: Ints, counted: Ints, centers: Floats, previous: Floats
) -> None:
    """Follow a move of the centres, and then the points that are not where they were `counted`."""
    if len(X) > FEW:
        sizes, sums, sse, wear = totals
        moves, n = centers - previous, sizes[:, None]
        sse += np.vecdot(moves, n * (centers + previous) - 2 * sums)
        wear += np.vecdot(abs(moves), n * abs(moves) + abs(sums))
        _transfer(*totals, X, labels, counted, centers)
        if (wear <= WORN * sse).all():
            return
    for total in totals:
        total.fill(0)
    counted.fill(NOISE)
    _transfer(*totals, X, labels, counted, centers)


@kernel
def _transfer(
    sizes: Ints,
    sums: Floats,
    sse: Floats,
    wear: Floats,
    X: Floats,
    labels: Ints,
    counted: Ints,
    centers: Floats,
) -> None:
    """Add each point whose label changed to its new cluster, and take it from its old one."""
    for i in range(len(X)):
        if labels[i] == counted[i]:
            continue
        for c, sign in (labels[i], 1), (counted[i], -1):
            if c != NOISE:
                squared = 0.0
                for j in range(X.shape[1]):
                    sums[c, j] += sign * X[i, j]
                    squared += (X[i, j] - centers[c, j]) ** 2
                sizes[c] += sign
                sse[c] += sign * squared
                wear[c] += squared
        counted[i] = labels[i]
