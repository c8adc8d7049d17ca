"""Choosing a grid's fineness and density from the data: where its peaks stand clearest."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np

from ..core.numeric import Bools, Ints
from .grid import OUTSIDE, connected, distinct, touching

T = TypeVar("T")
NOISE_SHARES = np.geomspace(0.005, 0.5, 12)
CLEAR = 1.25  # chance moves the root of a count by about 0.5


def clearest(grids: Iterable[tuple[T, Ints]], diagonals: bool) -> tuple[T, int]:
    """The settings of the best grid, and the least count for a dense cell there.

    Each of `grids` is some settings, and the cell that they give each point.
    """
    trials = ((merit, n, least) for n, cells in grids for merit, least in _trials(cells, diagonals))
    return max(trials, key=lambda trial: trial[0])[1:]


def _trials(places: Ints, diagonals: bool) -> Iterator[tuple[float, int]]:
    """Some least counts, each after its merit: peaks count for it, and crumbs and noise against.

    A peak is a group of dense cells that touches no other, even at a corner, and whose greatest
    count is clearly above the least. Every further cluster is a crumb.
    """
    places = places[(places != OUTSIDE).all(axis=1)]
    cells, owners = distinct(places)
    counts = np.bincount(owners)
    near = touching(cells, diagonals=True)
    joined = near if diagonals else touching(cells, diagonals=False)
    ordered = np.sort(counts)
    tried = ordered[np.searchsorted(ordered.cumsum(), NOISE_SHARES * len(places), side="right")]
    for least in np.unique(tried).tolist():
        dense, high = counts >= least, np.sqrt(counts) > np.sqrt(least) + CLEAR
        islands = _groups(dense, near)
        if least == 1:  # with nothing at all round it, a low island stands clear if it is large
            high |= np.bincount(islands, counts)[islands] >= max(10, len(places) / 10)
        peaks = len(np.unique(islands[high]))
        crumbs = len(np.unique(_groups(dense, joined)[dense])) - peaks
        noise = counts[~dense].sum() / len(places)
        yield peaks - 0.2 * crumbs / max(peaks, 1) - 2 * noise, least


def _groups(dense: Bools, pairs: Ints) -> Ints:
    return connected(len(dense), pairs[dense[pairs[:, 0]] & dense[pairs[:, 1]]])
