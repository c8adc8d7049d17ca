"""The prepared table and its slow statistics, cached because they do not depend on k."""

from contextlib import suppress
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from .. import choosing
from ..core.checks import as_data
from ..core.data import Data
from ..core.mixed import as_mixed
from ..core.numeric import Ints
from ..core.words import count, listed
from .catalogue import blank, eps_for, k_name, takes
from .columns import is_dates, named
from .preparing import prepare, typed
from .recipe import Recipe
from .structure import Structure, structure

SAMPLE, SMALL_SAMPLE = 2000, 1000  # rows: for pictures and scores; for what is fitted many times


def preparation(recipe: Recipe) -> dict[str, Any]:
    """The arguments of `prepare`. A distance matrix needs no preparing."""
    method = blank(recipe.method_name)
    missing = "fill" if recipe.missing == "keep" and not takes(method, True) else recipe.missing
    how = {name: getattr(recipe, name) for name in ("numbers", "categories", "dayfirst")}
    how = {name: value for name, value in how.items() if value not in (None, [])}
    how |= {"scaling": recipe.scaling, "missing": missing}
    how |= {"one_hot": True} if recipe.categories and not takes(method) else {}
    return {} if recipe.is_matrix else how


class Prepared:
    """`data` is what the method takes, and `rows` are its rows' positions in the table.

    `original` holds the same rows, in their own units and with their gaps. Its `dates` count days.
    """

    def __init__(self, table: pd.DataFrame, how: dict[str, Any], earlier: Self | None) -> None:
        self.table, self.how, numbers = table, how, how.get("numbers", [])
        if how:
            cells = typed(table, numbers, how.get("categories", []), how.get("dayfirst"))
            X = prepare(cells, **how)
            self.rows, self.data = X.index.to_numpy(), as_mixed(X.set_axis(table.index[X.index]))
        else:
            cells = named(table)[[]]
            self.rows, self.data = np.arange(len(table)), as_data(table, is_matrix=True)
        self.original = cells.iloc[self.rows]
        self.dates = [name for name, column in named(table)[numbers].items() if is_dates(column)]
        self._shuffled = np.random.default_rng(0).permutation(len(self.rows))
        if earlier and earlier.original.equals(self.original):
            self.structure: Structure = earlier.structure
        else:  # judged in one way for all methods: filled cells and 0-or-1 columns make false gaps
            some = self.original.iloc[rows := self.sample(SMALL_SAMPLE)]
            self.structure = structure(as_mixed(some) if how else self.part(rows))

    def sample(self, size: int = SAMPLE) -> Ints:
        """All rows, or the same random ones each time."""
        return np.sort(self._shuffled[:size])

    def part(self, rows: Ints) -> Data:
        """Some rows of the data, in order."""
        if len(rows) == len(self.rows):
            return self.data
        X = self.data.remember("frame", lambda: pd.DataFrame(self.data.table()))
        return as_data(X.iloc[rows, rows], True) if self.data.is_matrix else as_mixed(X.iloc[rows])

    def suggestion(self, method: Any, by: str) -> choosing.Choice | None:
        """A k, judged from a sample; or an ε, which depends on how crowded all the rows are."""
        others = {n: v for n, v in method.get_params().items() if n not in (k_name(method), "eps")}

        def choose() -> Any:
            way = getattr(choosing, by if self.data.editable else "silhouette")  # it needs no means
            for max_k in (10, 4) if k_name(method) else ():  # a small map may not give ten clusters
                with suppress(ValueError):
                    return way(self.part(self.sample(SMALL_SAMPLE)), max_k=max_k, method=method)
            return eps_for(method, self.data)

        return self.data.remember(repr((type(method), others, by)), choose)

    @cached_property
    def notes(self) -> list[str]:
        """What was done to the rows and cells."""
        notes, out = [], self.table.index.delete(self.rows)
        if len(out):
            why = "a missing cell" if self.how["missing"] == "drop" else "most cells missing"
            notes.append(f"No cluster for {count(len(out), 'row')} with {why}: {listed(out, 4)}.")
        if gaps := int(self.original.isna().to_numpy().sum()):
            filled = "filled with the column's median or commonest category"
            done = filled if self.how["missing"] == "fill" else "skipped"
            notes.append(f"{count(gaps, 'missing cell')} {done}.")
        for name in self.how.get("categories", []):
            words = self.original[name].cat.categories.sort_values(key=lambda w: w.str.lower())
            if alike := listed(map(repr, words[words.str.lower().duplicated(keep=False)]), 4):
                notes.append(f"In {name!r}, {alike} count as different categories.")
        if self.how.get("one_hot"):
            notes.append("This method needs numbers, so each category is a column of 0 and 1.")
        if len(self.rows) > SAMPLE:
            notes.append(
                f"All {len(self.rows):,} rows are clustered. Pictures and scores use a random "
                f"{SAMPLE:,}; the suggested k and the search for structure, {SMALL_SAMPLE:,}."
            )
        return notes
