"""One recipe carried out on one table."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..core.data import Data
from ..core.method import Method
from ..core.numeric import NOISE, Ints
from ..core.words import count
from . import catalogue
from .columns import as_categories, named
from .ground import Ground, preparation
from .preparing import guidance, labelled
from .recipe import Recipe
from .suggesting import as_parameters, eps_for, suggestion

Progress = Callable[[str, float], None]  # what is being done, and the share that is finished


def silent(doing: str, done: float) -> None:
    """Progress that nobody watches."""


class Analysis:
    """It never changes. Pass an `earlier` one of the same table to reuse what still holds.

    Attributes
    ----------
    method, model : the method with all its parameters settled, before and after fitting.
    choice : the suggested k or ε, with its curve; or None.
    structure : whether the data has any, in words.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        recipe: Recipe,
        progress: Progress = silent,
        earlier: "Analysis | None" = None,
    ) -> None:
        self.table, self.recipe, how = table, recipe, preparation(recipe)
        progress("Preparing the columns", 0)
        same = earlier and earlier.table is table and earlier.ground.how == how
        self.ground: Ground = earlier.ground if earlier and same else Ground(table, how)
        data = self.ground.data
        method = catalogue.starting(recipe.method_name, data).adjusted(**recipe.parameters)
        method.read(data)
        catalogue.require_room(method, data)
        progress("Looking for structure", 0.2)
        self.structure = self.ground.structure
        progress("Trying settings", 0.4)
        self.choice = suggestion(method, self.ground, recipe.suggest_by)
        settled = recipe.parameters.keys() & {"distance_threshold", "means_init"}
        suggested = {} if settled else as_parameters(method, self.choice)
        if self.is_guided and (k := catalogue.k_name(method)):
            suggested[k] = max(int(self.classes.nunique()), 1)
        self.method = method.adjusted(**suggested | dict(recipe.parameters))
        progress(f"Clustering {count(len(data), 'row')}", 0.7)
        self.model = self.fitted(self.method, np.arange(len(data)), data)

    @property
    def is_guided(self) -> bool:
        return bool(self.recipe.classes and catalogue.blank(self.recipe.method_name).guided_by)

    @property
    def metric(self) -> str:
        """The distance by which to judge the result."""
        return getattr(self.method, "metric", "gower" if self.ground.data.is_mixed else "euclidean")

    @cached_property
    def classes(self) -> pd.Series:
        """The known class of each clustered row; all missing if no column holds them."""
        rows, index = self.ground.rows, self.table.index[self.ground.rows]
        if self.recipe.classes is None:
            return pd.Series(None, index, dtype="category")
        return as_categories(named(self.table)[self.recipe.classes]).iloc[rows].set_axis(index)

    @property
    def labelled(self) -> pd.DataFrame:
        """The whole table with a last column of clusters: −1 for noise, empty if left out."""
        return labelled(self.table, self.model.labels_, self.ground.rows)

    @property
    def labels(self) -> pd.Series:
        return self.labelled.iloc[:, -1]

    def known(self, rows: Ints) -> dict[str, Any]:
        """The seeds or links among some rows, if the method takes any."""
        if not (self.is_guided and self.recipe.classes):
            return {}
        return guidance(self.method, self.table, self.recipe.classes, self.ground.rows[rows])

    def fitted(self, method: Method, rows: Ints, data: Data) -> Any:
        return method.adjusted().fit(data, **self.known(rows))

    def on_sample(self, data: Data, name: str | None = None) -> Method:
        """This method for a sample of the rows; or another, with the same k if it takes one."""
        own = name in (None, self.recipe.method_name)
        if own and (len(data) == len(self.ground.data) or catalogue.k_name(self.method)):
            return self.method
        method = catalogue.starting(name or self.recipe.method_name, data)
        k = catalogue.k_name(method)
        settings = {k: min(max(self.n_clusters, 2), 12)} if k else {}
        return method.adjusted(**as_parameters(method, eps_for(method, data)) | settings)

    @property
    def rivals(self) -> list[str]:
        """The other methods that take the same data, the most telling first."""
        data = self.ground.data
        fits = catalogue.takes_gaps if np.isnan(data.values).any() else catalogue.takes_categories
        fits = catalogue.takes_matrix if data.is_matrix else fits
        first = ("AgglomerativeClustering", "HDBSCAN", "GaussianMixture", "KMedoids")
        methods = {name: catalogue.blank(name) for name in (*first, *catalogue.NAMES)}
        del methods[self.recipe.method_name]
        return [n for n, m in methods.items() if not m.guided_by and (data.editable or fits(m))]

    @cached_property
    def n_clusters(self) -> int:
        return len(set(self.model.labels_.tolist()) - {NOISE})

    @property
    def notes(self) -> list[str]:
        """All that was done to the data on the way, and what to beware of."""
        notes = list(self.ground.notes)
        if self.recipe.missing == "keep" and self.ground.how.get("missing") == "fill":
            notes.append(f"{self.recipe.method_name} cannot skip missing cells.")
        if self.metric == "gower" and hasattr(self.method, "metric"):
            notes.append("Gower's distance is used, which scales each column by its range.")
        if self.is_guided:
            notes.append("The known classes guide this method, so agreeing with them is no test.")
        elif self.method.guided_by:
            notes.append("Mark a column as the known classes: without it, this is plain k-means.")
        return notes

    @property
    def headline(self) -> str:
        noise = int(np.sum(self.model.labels_ == NOISE))
        rows = count(len(self.ground.rows) - noise, "row")
        clusters = count(self.n_clusters, "cluster")
        rest = f", and calls {noise:,} noise" if noise else ""
        return f"{self.recipe.method_name} puts {rows} in {clusters}{rest}."

    def __repr__(self) -> str:
        return f"<{self.headline} {self.structure}>"
