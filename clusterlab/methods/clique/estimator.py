"""CLIQUE: find the dense units of every subspace, climbing only where they can exist."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar

import numpy as np
from scipy.special import pdtrc

from ...core.data import Data
from ...core.method import Method
from ...core.numeric import TIE
from ...core.parameters import COUNT, Control, Rule, Slider
from ...core.run import Replay, Step
from ...core.words import count
from ...search.grid import REACH_IF_CHOSEN, REACH_IF_GIVEN, Grid
from ...search.resolution import clearest
from .algorithm import Level, Strips, first_level, next_level
from .clusters import clusters_of, summarise
from .story import PSEUDOCODE, Connected, Counted, Described, Divided, Joined

JOINS_PER_UNIT = 20  # a level may consider this many times `max_units`


class Clique(Method):
    """Find clusters that show in only some of the columns, each with a rule that describes it.

    Parameters
    ----------
    n_intervals : ξ. Cut each column's range into this many equal intervals.
    density_threshold : τ. A unit is dense if it holds more than this share of the points.
        Both are chosen from the data if they are "auto".
    max_dimensions : the most columns in a subspace; None for no limit.
    max_units : stop with an error past this many dense units, for they can double with every
        column. If τ is "auto", keep the levels that fit in a fifth of this, with no error.

    Attributes
    ----------
    clusters_ : every cluster of every subspace, each with `subspace` (column numbers),
        `members` (row numbers) and `description`. They overlap.
    labels_ : only a summary: label i stands for `clusters_[i]`, for i below `n_clusters_`.
    complete_ : whether the search climbed as far as there were dense units.
    n_intervals_, density_threshold_ : the values used.

    Examples
    --------
    >>> Clique(n_intervals=3, density_threshold=0.2).fit([1, 2, 5, 6, 7]).clusters_
    [<3 points: 5 ≤ value ≤ 7>, <2 points: 1 ≤ value < 3>]

    References
    ----------
    R. Agrawal, J. Gehrke, D. Gunopulos and P. Raghavan, Automatic subspace clustering of high
    dimensional data for data mining applications, SIGMOD 1998.
    """

    pseudocode = PSEUDOCODE
    rules: ClassVar = {
        "n_intervals": Rule(at_least=1, at_most=1000, whole=True, options=["auto"]),
        "density_threshold": Rule(at_least=0, at_most=1, options=["auto"]),
        "max_dimensions": Rule(at_least=1, whole=True, options=[None]),
        "max_units": COUNT,
    }

    def __init__(
        self,
        n_intervals: int | str = "auto",
        density_threshold: float | str = "auto",
        *,
        max_dimensions: int | None = None,
        max_units: int = 100_000,
    ) -> None:
        self.n_intervals = n_intervals
        self.density_threshold = density_threshold
        self.max_dimensions = max_dimensions
        self.max_units = max_units

    def _run(self, data: Data) -> Iterator[Step | Replay]:
        grid = self._grid(data)
        n_intervals, share = self._settings(data, grid)
        while True:
            fewest = int(share * len(data) * (1 + TIE)) + 1
            strips = Strips.of(data.values, grid, n_intervals, fewest)
            climb, complete = self._climb(strips)
            if self.density_threshold != "auto" or not self._is_too_low(climb, complete):
                break
            share *= 2
        yield Divided(data, climb, 0, share)
        for k, level in enumerate(climb, 1):
            if k > 1:
                yield Joined(data, climb, k)
            counted = np.unique(level.subspaces[1][~level.pruned])
            yield Replay(len(counted), partial(Counted.number, data, climb, k, counted))
        clusters = [cluster for level in climb[::-1] for cluster in clusters_of(level)]
        yield Connected(data, climb, len(climb), clusters, complete)
        labels, chosen = summarise(clusters, strips)
        yield Described(data, climb, len(climb), chosen, labels, complete)
        self.clusters_, self.complete_ = list(dict.fromkeys(chosen + clusters)), complete
        self.labels_, self.n_clusters_ = labels.copy(), len(chosen)
        self.n_intervals_, self.density_threshold_ = n_intervals, share

    def _climb(self, strips: Strips) -> tuple[list[Level], bool]:
        """The levels of the search, and whether it ran to its natural end."""
        automatic = isinstance(self.density_threshold, str)
        most = self.max_units // 5 + 1 if automatic else self.max_units
        levels: list[Level] = []
        level: Level | None = first_level(strips)
        while level is None or len(level.units):
            if len(levels) == self.max_dimensions:
                return levels, False
            if level is None or sum(each.dense.sum() for each in [*levels, level]) > most:
                if automatic and levels:
                    return levels, False
                raise ValueError(self._too_many(len(levels) + 1, joining=level is None))
            levels.append(level)
            is_last = len(levels) == self.max_dimensions
            level = next_level(level, 0 if is_last else JOINS_PER_UNIT * most)
        return levels, True

    def _is_too_low(self, climb: list[Level], complete: bool) -> bool:
        """Whether τ leaves too many pairs to search, or only pairs that are dense by chance."""
        strips = climb[0].strips
        if 3 * strips.fewest > strips.n_points / strips.n_intervals:
            return False  # twice τ would break even a uniform column into pieces
        if len(climb) == 1:
            return not complete and self.max_dimensions != 1
        pairs, average = climb[1], strips.n_points / strips.n_intervals**2
        if len(pairs.tally) == 1 or average < 3 or not pairs.dense.any():
            return False
        return bool(len(pairs.units) * pdtrc(pairs.counts.max() - 1, average) > 0.05)

    def _too_many(self, k: int, joining: bool) -> str:
        what = f"{JOINS_PER_UNIT} candidates for each of " if joining else ""
        return (
            f"CLIQUE stopped at subspaces of {count(k, 'column')}: there are more than {what}the "
            f"{self.max_units:,} dense units that are allowed. Raise density_threshold. In Python, "
            "you can also set max_dimensions, use fewer columns, or raise max_units."
        )

    def _grid(self, data: Data) -> Grid:
        return Grid.over(data, REACH_IF_CHOSEN if self.n_intervals == "auto" else REACH_IF_GIVEN)

    def _settings(self, data: Data, grid: Grid) -> tuple[int, float]:
        """ξ and τ, as given or as chosen."""
        xi, tau, n = self.n_intervals, self.density_threshold, len(data)
        is_flat = np.count_nonzero(grid.span) <= 2
        guesses = [c * n**0.4 for c in (1.2, 0.85, 1.7)] if is_flat else [1.3 * n**0.3]
        if isinstance(xi, str):
            most = data.remember("CLIQUE's most intervals", lambda: _resolution(data, grid))
            sizes = [max(4, round(min(guess, most))) for guess in guesses]
        else:
            sizes = [int(xi)]
        size, share = sizes[0], min(1.5 / sizes[0] ** 2, 0.5)  # a plane's average, and half again
        if is_flat and (isinstance(xi, str) or isinstance(tau, str)):
            grids = ((size, grid.locate(data.values, size)) for size in sizes)
            size, fewest = data.remember(("clique", *sizes), lambda: clearest(grids, False))
            share = (fewest - 0.5) / n
        return size, share if isinstance(tau, str) else float(tau)

    def controls(self, data: Data) -> list[Control]:
        n_intervals, share = self._settings(data, self._grid(data))
        share = getattr(self, "density_threshold_", share)
        usual = max(1 / n_intervals ** min(data.dimensions, 2), 1 / len(data))
        step = float(10.0 ** np.floor(np.log10(usual / 4)))
        high = min(step * round(10 * usual / step), 1.0)
        return [
            Slider("n_intervals", "Intervals", n_intervals, 1, 30),
            Slider("density_threshold", "Density", share, 0.0, high, step),
        ]

    def suited_to(self, data: Data) -> dict[str, Any]:
        return {"n_intervals": "auto", "density_threshold": "auto"}


def _resolution(data: Data, grid: Grid) -> float:
    """With more intervals than this, values that come in steps, such as ratings, leave gaps."""
    steps = [np.diff(np.unique(x)).min(initial=np.inf) for x in data.values.T]
    return float(np.max(grid.span / np.maximum(steps, TIE * grid.span))) + 1
