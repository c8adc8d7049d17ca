"""What STING chooses from the data: the columns, the box and the fineness of its grid."""

from itertools import combinations

import numpy as np
import pandas as pd

from ...core.data import Data
from ...core.numeric import Ints
from ...search.grid import OUTSIDE, REACH_IF_CHOSEN, Grid, distinct
from ...search.resolution import clearest

MOST_LEVELS = 21
FINEST = 2 ** (MOST_LEVELS - 1)  # intervals on a column
FEW_COLUMNS = 4  # with more, most cells hold one point, or all of them touch
SAMPLE = 2000  # rows, for choosing columns


def grid_on(data: Data, reach: float, columns: list[int]) -> Grid:
    """A row that is far out in any of the columns is left out, unless most rows are."""
    grid = Grid.over(data, reach, columns)
    return grid if grid.holds(data.values).all(axis=1).mean() > 0.5 else Grid.over(data, reach, [])


def usual_sizes(finest: Ints) -> list[int]:
    """The finest grid whose occupied cells hold a few different points each, and the one above."""
    places = distinct(finest[(finest != OUTSIDE).all(axis=1)])[0]
    n, most = 4, len(places) / max(2, 0.3 * len(places) ** 0.25)
    while n < FINEST and len(distinct(places // (FINEST // (2 * n)))[0]) < most:
        n *= 2
    return [n] if n == 4 and finest.shape[1] <= FEW_COLUMNS else [n, n // 2]  # halves all touch


def clearest_columns(data: Data) -> list[int]:
    """Try all the columns together, and five promising ones in fours, threes and twos."""
    everything = list(range(data.dimensions))
    if data.dimensions <= FEW_COLUMNS:
        return everything
    sample = Data(data.values[:: len(data) // SAMPLE + 1])
    best = _by_promise(sample)[:5]
    choices = [everything] + [sorted(some) for k in (4, 3, 2) for some in combinations(best, k)]
    return clearest((grid for c in choices for grid in _grids(sample, c)), diagonals=True)[0]


def _grids(data: Data, columns: list[int]) -> list[tuple[list[int], Ints]]:
    finest = grid_on(data, REACH_IF_CHOSEN, columns).locate(data.values, FINEST)[:, columns]
    return [(columns, finest // (FINEST // n)) for n in usual_sizes(finest)]


def _by_promise(data: Data) -> list[int]:
    """Clusters tend to give a column two humps, and to make it correlate with other columns."""
    shares = np.clip(Grid.over(data, REACH_IF_CHOSEN).shares(data.values), 0, 1)
    varying = np.flatnonzero(np.ptp(np.quantile(shares, [0.1, 0.9], axis=0), axis=0))
    Z = shares[:, varying] - shares[:, varying].mean(axis=0)
    Z /= Z.std(axis=0)
    one_hump = np.mean(Z**4, axis=0) - np.mean(Z**3, axis=0) ** 2  # kurtosis − skewness²
    squared_correlations = np.sum(Z * np.linalg.multi_dot([Z, Z.T, Z]), axis=0) / len(Z) ** 2
    ranks = pd.DataFrame([one_hump, -squared_correlations]).round(6).rank(axis=1).sum()
    return list(map(int, varying[np.argsort(ranks.to_numpy(), kind="stable")]))
