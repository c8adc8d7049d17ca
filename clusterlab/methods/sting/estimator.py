"""STING: keep statistics in a pyramid of cells, and answer questions from the top down."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ...core.data import Data
from ...core.method import Method
from ...core.parameters import Control, Rule, Slider
from ...search.grid import REACH_IF_CHOSEN, REACH_IF_GIVEN, Grid
from ...search.resolution import clearest
from .algorithm import Answer, Box, Ranges, answer
from .defaults import FINEST, MOST_LEVELS, clearest_columns, grid_on, usual_sizes
from .pyramid import bottom_level, level_above
from .story import PSEUDOCODE, Descended, Joined, Pooled, Search, StingStep


class Sting(Method):
    """Find regions of dense cells, in a grid whose statistics can answer other queries too.

    Parameters
    ----------
    n_levels : the pyramid's height. The top is one cell, and each level halves every interval,
        so the bottom has 2 ** (n_levels − 1) on each column. "auto" chooses from the data.
    min_density : the fewest points in a dense bottom cell. "auto" chooses from the data.
    columns : the names or numbers of the columns that say where a point is. The cells keep
        statistics of the other columns too. None means all; but if `n_levels` is "auto" and
        there are more than four, it means those that show the clearest peaks.

    Attributes
    ----------
    labels_, n_clusters_, min_density_ (the one used), levels_ (from the top down; each has
    `cells`, `count`, `mean`, `std`, `minimum`, `maximum`, `distribution` and `table()`)

    Examples
    --------
    >>> model = Sting(n_levels=3, min_density=2).fit([1, 2, 5, 6, 7])
    >>> model.labels_.tolist(), model.levels_[1].mean.ravel().tolist()
    ([0, 0, -1, 1, 1], [1.5, 6.0])
    >>> model.query({0: (4.5, 6)}).rows.tolist()
    [2, 3]

    References
    ----------
    W. Wang, J. Yang and R. Muntz, STING: a statistical information grid approach to spatial
    data mining, VLDB 1997.
    """

    pseudocode = PSEUDOCODE
    rules: ClassVar = {
        "n_levels": Rule(at_least=1, at_most=MOST_LEVELS, whole=True, options=["auto"]),
        "min_density": Rule(above=0, options=["auto"]),
    }

    def __init__(
        self,
        n_levels: int | str = "auto",
        min_density: float | str = "auto",
        *,
        columns: Any = None,
    ) -> None:
        self.n_levels = n_levels
        self.min_density = min_density
        self.columns = columns

    def _run(self, data: Data) -> Iterator[StingStep]:
        columns = self._columns(data)
        reach = REACH_IF_CHOSEN if self.n_levels == "auto" else REACH_IF_GIVEN
        grid = grid_on(data, reach, columns)
        n_intervals, least = self._settings(data, grid, columns)
        levels = [bottom_level(data.values, grid, columns, n_intervals)]
        while levels[0].n_intervals > 1:
            levels.insert(0, level_above(levels[0]))
        self.levels_, self.min_density_, self._points = levels, least, data.values
        search = Search(levels, least, self.query(min_density=least))
        for depth in reversed(range(len(levels))):
            yield Pooled(data, search, depth)
        for depth in range(len(levels)):
            yield Descended(data, search, depth)
        yield Joined(data, search, len(levels) - 1)
        self.labels_ = search.answer.labels.copy()
        self.n_clusters_ = int(self.labels_.max()) + 1

    def query(
        self, where: Ranges | None = None, *, mean: Ranges | None = None, min_density: float = 1
    ) -> Answer:
        """Find the points and regions that meet all of some conditions.

        `where` gives ranges for the points' values, and `mean` for a bottom cell's means, as in
        `{"price": (100, None)}`; both ends count. `min_density` is the fewest points in a cell.
        The answer has `rows`, `labels`, `cells`, and the cells `examined` on each level.
        """
        check_is_fitted(self)
        Rule(above=0).check("min_density", min_density)
        grid = self.levels_[0].grid
        boxes = Box.of(where, grid, "where"), Box.of(mean, grid, "mean")
        return answer(self.levels_, self._points, min_density, *boxes)

    def _columns(self, data: Data) -> list[int]:
        if self.columns is None and self.n_levels == "auto":
            return list(data.remember("STING's columns", lambda: clearest_columns(data)))
        if self.columns is None:
            return list(range(data.dimensions))
        keys = [self.columns] if np.isscalar(self.columns) else self.columns
        if not len(keys):
            raise ValueError("columns must be None, or name at least one column, but it is empty.")
        try:
            return sorted(set(map(Grid.over(data, 0, []).column, keys)))
        except ValueError as error:
            raise ValueError(f"columns must name columns of X. {error}") from None

    def _settings(self, data: Data, grid: Grid, columns: list[int]) -> tuple[int, float]:
        """The bottom level's intervals and the least density, as given or as chosen."""
        given = [] if self.n_levels == "auto" else [2 ** (int(self.n_levels) - 1)]
        if given and not isinstance(self.min_density, str):
            return given[0], self.min_density
        finest = grid.locate(data.values, FINEST)[:, columns]
        sizes = given or usual_sizes(finest)
        n, least = clearest(((n, finest // (FINEST // n)) for n in sizes), diagonals=True)
        return n, least if isinstance(self.min_density, str) else self.min_density

    def adjusted_on(self, data: Data, /, **changes: Any) -> Self:
        """Moving the Levels slider must not bring back the columns that "auto" left out."""
        is_chosen = self.columns is None and len(self._columns(data)) < data.dimensions
        return self.adjusted(**({"columns": self._columns(data)} if is_chosen else {}) | changes)

    def controls(self, data: Data) -> list[Control]:
        fitted = self if hasattr(self, "levels_") else Sting().fit(data)
        fullest = int(fitted.levels_[-1].count.max())
        least = int(np.ceil(fitted.min_density_))
        return [
            Slider("n_levels", "Levels", len(fitted.levels_), 1, 8),
            Slider("min_density", "Min. density", least, 1, min(fullest + 1, max(30, 5 * least))),
        ]

    def suited_to(self, data: Data) -> dict[str, Any]:
        columns = Sting().adjusted_on(data).columns
        return {"n_levels": "auto", "min_density": "auto", "columns": columns}
