"""A self-organising map is a grid of units, numbered row by row. Each
point pulls its nearest unit, and that unit's neighbours on the map.

After training, `cl.measures.u_matrix` measures the gaps between units,
and k-means groups the units' positions into clusters (see estimator.py).
"""

from collections.abc import Iterator

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Floats, Ints
from .matching import nearest_unit

Shape = tuple[int, int]  # the map's rows and columns


@kernel  # compiled, for speed
def train(
    points: Floats,
    order: Ints,  # for each update t: which point it uses,
    rates: Floats,  # what fraction of the way the winner moves,
    radii: Floats,  # and how far the pull spreads on the map
    weights: Floats,  # weights[:, u]: unit u's position in data space
    shape: Shape,
) -> Iterator[int]:
    for t in range(len(order)):
        x = points[order[t]]
        winner = nearest_unit(x, weights)  # the best-matching unit
        pull = pulls(winner, shape, rates[t], radii[t])
        for j in range(len(x)):  # move each unit u towards x
            for u in range(len(pull)):
                weights[j, u] += pull[u] * (x[j] - weights[j, u])
        yield winner


@kernel
def pulls(winner: int, shape: Shape, rate: float, radius: float) -> Floats:
    """For each unit, rate × exp(−d² / (2 radius²)), where d is its
    distance from the winner on the map. As d² = down² + across², that
    is the product of a factor for its row and one for its column."""
    row, column = divmod(winner, shape[1])
    factor = np.zeros(max(shape))  # for 0, 1, 2, … steps down or across
    for steps in range(len(factor)):
        if steps < 8 * radius:  # farther away, it is almost 0
            factor[steps] = np.exp(-0.5 * (steps / radius) ** 2)
    pull = np.empty(shape)
    for r in range(shape[0]):
        for_row = rate * factor[abs(r - row)]
        for c in range(shape[1]):
            pull[r, c] = for_row * factor[abs(c - column)]
    return pull.ravel()


def decay(rate: float, radius: float, n: int) -> tuple[Floats, Floats]:
    """`rates` and `radii`: they shrink to rate / 20, and to 0.5."""
    done = np.linspace(0, 1, n)  # what fraction of the n updates
    return rate * 20**-done, radius * min(0.5 / radius, 1) ** done
