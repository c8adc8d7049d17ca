"""A self-organising map: each point pulls the nearest unit towards
itself, and that unit's neighbours on the map less strongly."""

from collections.abc import Iterator

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Floats, Ints
from .matching import nearest_unit


@kernel
def train(
    points: Floats,
    order: Ints,
    weights: Floats,  # a column for each unit: its place among the data
    shape: tuple[int, int],  # the map's rows and columns
    rates: Floats,
    radii: Floats,
) -> Iterator[int]:
    """Show the points one at a time, and yield the winner of each."""
    dimensions, units = weights.shape
    for t in range(len(order)):
        x = points[order[t]]
        winner = nearest_unit(x, weights)  # the best-matching unit
        pull = neighborhood(winner, shape, rates[t], radii[t])
        for j in range(dimensions):
            for u in range(units):
                weights[j, u] += pull[u] * (x[j] - weights[j, u])
        yield winner


@kernel
def neighborhood(
    winner: int,
    shape: tuple[int, int],
    rate: float,
    radius: float,
) -> Floats:
    """Each unit's pull: the rate × a Gaussian round the winner, on the map."""
    gaussian = np.zeros(max(shape))
    for d in range(len(gaussian)):
        if d < 8 * radius:  # farther away, it is as good as 0
            gaussian[d] = np.exp(-0.5 * (d / radius) ** 2)
    row, column = divmod(winner, shape[1])
    pull = np.empty(shape)  # a Gaussian in 2-D is a product of two in 1-D
    for r in range(shape[0]):
        in_row = rate * gaussian[abs(r - row)]
        for c in range(shape[1]):
            pull[r, c] = in_row * gaussian[abs(c - column)]
    return pull.reshape(-1)


def decay(first: float, last: float, updates: int) -> Floats:
    """The rate and the radius each shrink by a constant factor."""
    return first * (last / first) ** np.linspace(0, 1, updates)
