"""k-prototypes: k-means for a table with categories, where a mode stands in for a mean."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np

from ...core.checks import require_distinct_rows
from ...core.data import Data
from ...core.mixed import as_mixed, recoded
from ...core.mixed_method import MixedMethod
from ...core.numeric import TIE, Floats, Ints, first_lowest
from ...core.pairing import paired_columns
from ...core.parameters import COUNT, Control, Rule, Slider, generator
from .algorithm import Costs
from .story import PSEUDOCODE, Assigned, PrototypesStep, Started, Updated


class KPrototypes(MixedMethod):
    """Find k typical rows of a table of numbers and categories. With no numbers, it is k-modes.

    A row's cost at a prototype is the squared distance between their numbers, plus γ for each
    category in which they differ. Text, category and boolean columns are categories.

    Parameters
    ----------
    n_clusters : k.
    gamma : γ. By default, half the numeric columns' mean variance. In k-modes it is always 1.
    init : "k-means++", or a table of the starting prototypes.
    n_init : how many starts to try; the lowest cost wins.
    max_iter : the most rounds to run.
    random_state : the seed for choosing starts.

    Attributes
    ----------
    labels_, prototypes_ (a DataFrame, with a row for each cluster), cost_, gamma_, n_iter_

    Examples
    --------
    >>> table = [[1, "red"], [2, "red"], [3, "blue"], [8, "blue"], [9, "blue"]]
    >>> model = KPrototypes(2, gamma=1, init=table[2:4]).fit(table)
    >>> model.prototypes_.to_numpy().tolist(), model.cost_
    ([[2.0, 'red'], [8.5, 'blue']], 3.5)

    References
    ----------
    Z. Huang, Extensions to the k-means algorithm for clustering large data sets with categorical
    values, Data Mining and Knowledge Discovery 2(3), 1998.
    """

    pseudocode = PSEUDOCODE
    rules: ClassVar = {
        "n_clusters": COUNT,
        "gamma": Rule(at_least=0, options=[None]),
        "n_init": COUNT,
        "max_iter": COUNT,
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        gamma: float | None = None,
        init: Any = "k-means++",
        n_init: int = 10,
        max_iter: int = 100,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.gamma = gamma
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def _run(self, data: Data) -> Iterator[PrototypesStep]:
        costs = Costs.of(data, self.gamma)
        what_counts = data if costs.gamma else Data(data.values[:, data.is_numeric])
        require_distinct_rows(what_counts, self.n_clusters)
        best: list[Any] = []
        for start in self._starts(data, costs):
            steps = [start, *self._rounds(data, costs, start.local_prototypes)]
            if not best or steps[-1].cost < best[-1].cost * (1 - TIE):
                best = steps
        yield from best
        last = best[-1]
        self.labels_, self.prototypes_, self.cost_ = last.labels, last.prototypes, last.cost
        self.gamma_, self.n_iter_ = costs.gamma, last.round - 1
        self._origin, self._local_prototypes = data.origin, last.local_prototypes
        self._categories, self._is_numeric = data.categories, data.is_numeric

    def _rounds(self, data: Data, costs: Costs, prototypes: Floats) -> Iterator[PrototypesStep]:
        labels, misfit = costs.nearest(prototypes)
        yield Assigned(data, costs, prototypes, 1, float(misfit.sum()), len(data))
        for round in range(1, self.max_iter + 1):
            previous, before, cost = prototypes, labels, float(misfit.sum())
            refills = _refill_empty_clusters(labels, misfit, self.n_clusters)
            prototypes = costs.prototypes(labels, self.n_clusters)
            yield Updated(data, costs, prototypes, round, previous, cost, refills)
            labels, misfit = costs.nearest(prototypes)
            changed = int(np.count_nonzero(labels != before))
            last = not changed or round == self.max_iter
            yield Assigned(data, costs, prototypes, round + 1, float(misfit.sum()), changed, last)
            if last:
                return

    def _starts(self, data: Data, costs: Costs) -> Iterator[Started]:
        if not isinstance(self.init, str):
            yield Started(data, costs, self._given(data), 0, (), 1)
            return
        Rule(options=["k-means++"]).check("init", self.init)
        rng = generator(self.random_state)
        for _ in range(self.n_init):
            rows = _distant_rows(costs, self.n_clusters, rng)
            yield Started(data, costs, costs.rows(rows), 0, tuple(rows), self.n_init)

    def _given(self, data: Data) -> Floats:
        try:
            init = as_mixed(paired_columns(self.init, data.columns, "init"), missing=False)
            if init.values.shape != (self.n_clusters, data.dimensions):
                raise ValueError(
                    f"It must have a row for each cluster and the data's columns, {self.n_clusters}"
                    f" × {data.dimensions}, but it is {len(init)} × {init.dimensions}."
                )
            prototypes = recoded(init, data.categories)
            if (unknown := np.argwhere((prototypes < 0) & ~data.is_numeric)).size:
                row, column = unknown[0]
                value = init.cell(column, init.values[row, column])
                raise ValueError(f"The data has no {value!r} in {data.heading(column)}.")
        except ValueError as error:
            raise ValueError(f"init does not hold usable prototypes. {error}") from None
        return prototypes - data.origin

    def predict(self, X: Any) -> Ints:
        """The cheapest prototype of each row in X. A category that is new matches none."""
        rows = recoded(self._read_new(X), self._categories) - self._origin
        return Costs(rows, self._is_numeric, self.gamma_).nearest(self._local_prototypes)[0]

    def controls(self, data: Data) -> list[Control]:
        seed = self.random_state if isinstance(self.random_state, int) else 0
        controls: list[Control] = [Slider("n_clusters", "k", self.n_clusters, 1, min(8, len(data)))]
        if data.categories and data.is_numeric.any():
            usual = Costs.of(data, None).gamma
            step = 10.0 ** np.floor(np.log10(usual / 4))
            gamma = usual if self.gamma is None else self.gamma
            controls.append(Slider("gamma", "γ", gamma, 0, step * round(10 * usual / step), step))
        return [*controls, Slider("random_state", "Seed", seed, 0, 20)]

    def adjusted(self, **changes: Any) -> Self:
        if changes.keys() & {"n_clusters", "random_state"}:
            changes.setdefault("init", "k-means++")
        return super().adjusted(**changes)

    def suited_to(self, data: Data) -> dict[str, Any]:
        return {"init": "k-means++", "gamma": None}


def _distant_rows(costs: Costs, k: int, rng: np.random.Generator) -> list[int]:
    """k-means++: draw rows with odds that grow with their cost; of a few, keep the most useful."""
    rows = [int(rng.integers(costs.columns.shape[1]))]
    (misfit,) = costs.at(costs.rows(rows))
    for shares in rng.random((k - 1, 2 + int(np.log(k)))):
        odds = misfit.cumsum()
        candidates = odds.searchsorted(shares * odds[-1], side="right")
        outcomes = np.minimum(misfit, costs.at(costs.rows(candidates)))
        best = first_lowest(outcomes.sum(axis=1))
        rows.append(int(candidates[best]))
        misfit = outcomes[best]
    return rows


def _refill_empty_clusters(labels: Ints, misfit: Floats, k: int) -> dict[int, int]:
    """Give each empty cluster the worst-fitted row that its own cluster can spare."""
    refills = {}
    for cluster in (np.bincount(labels, minlength=k) == 0).nonzero()[0].tolist():
        spare = np.where(np.bincount(labels)[labels] > 1, misfit, -1)
        refills[cluster] = row = int(np.argmax(spare >= spare.max() * (1 - 2 * TIE)))
        labels[row] = cluster
    return refills
