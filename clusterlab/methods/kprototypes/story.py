"""The steps of k-prototypes, and what each one says."""

from abc import abstractmethod
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...core.numeric import TIE, Floats, Ints
from ...core.run import Step
from ...core.words import count, listed, number, sentence, shorten
from ..narration import first_tie
from .algorithm import Costs, tally

PSEUDOCODE = (
    "choose k starting prototypes",
    "repeat",
    "  give each row to its cheapest prototype",
    "  each prototype takes its rows' means and modes",
    "until no row changes cluster",
)


@dataclass(frozen=True, eq=False)
class PrototypesStep(Step):
    """A moment of k-prototypes. It stores only the prototypes: the labels follow from them."""

    costs: Costs = field(repr=False)
    local_prototypes: Floats = field(repr=False)  # as seen from data.origin
    round: int

    @property
    def values(self) -> Floats:
        """The prototypes, with each category as its number."""
        return self.local_prototypes + self.data.origin

    @property
    def prototypes(self) -> pd.DataFrame:
        """The prototypes as a table, in the data's own words."""
        table = pd.DataFrame(self.values).rename_axis("cluster")
        for column, kind in self.data.categories.items():
            table[column] = kind.categories[self.values[:, column].astype(int)]
        return table if self.data.columns is None else table.set_axis(self.data.columns, axis=1)

    @property
    @abstractmethod
    def cost(self) -> float:
        """The rows' costs at their prototypes, added up; NaN at the start."""


@dataclass(frozen=True, eq=False)
class Started(PrototypesStep):
    rows: tuple[int, ...]  # none, if the prototypes were given
    tries: int

    line = 1
    action = "Choose prototypes"
    cost = float("nan")

    @property
    def text(self) -> str:
        how = f"Start with {count(len(self.values), 'given prototype')}"
        if self.rows:
            how = f"Copy the prototypes from {listed(map(self.data.name, self.rows), most=4)}"
        best = f", the best of {self.tries} starts" if self.tries > 1 else ""
        return f"{how}{best}. {self._rule()}"

    def _rule(self) -> str:
        if not self.data.is_numeric.any():
            return "No column is numeric, so this is k-modes: a row costs 1 for each mismatch."
        if not self.data.categories:
            return "Every column is numeric, so this is k-means: a row costs its squared distance."
        return (
            f"A row costs its squared distance in the numbers, plus γ = {number(self.costs.gamma)} "
            "for each category that differs."
        )


@dataclass(frozen=True, eq=False)
class Assigned(PrototypesStep):
    total: float
    changed: int
    last: bool = False

    action = "Assign rows"

    @property
    def line(self) -> int:
        return 5 if self.last else 3

    @property
    def cost(self) -> float:
        return self.total

    @property
    def labels(self) -> Ints:
        return self.costs.nearest(self.local_prototypes)[0]

    @property
    def text(self) -> str:
        news, ending = "each row joins its cheapest prototype", ""
        if not self.changed:
            news = "no row changes cluster, so the run has converged"
        elif self.round > 1:
            news = f"{count(self.changed, 'row changes', 'rows change')} cluster"
        if self.last and self.changed:
            ending = " That uses up max_iter, so the run stops before converging."
        return f"Round {self.round}: {news}.{self._tie()} The cost is {self._sum()}.{ending}"

    def _sum(self) -> str:
        if not self.data.categories:
            return number(self.cost)
        squares, mismatches = self.costs.parts(self.local_prototypes, self.labels)
        differ = count(mismatches, "mismatch", "mismatches")
        if not self.data.is_numeric.any():
            return differ
        gamma = number(self.costs.gamma)
        return f"{number(squares)} from the numbers + {gamma} × {differ} = {number(self.cost)}"

    def _tie(self) -> str:
        costs = self.costs.at(self.local_prototypes)
        if not (tie := first_tie(costs, within=2 * TIE)):  # a cost is a squared distance
            return ""
        row, tied = tie
        return (
            f" {sentence(self.data.name(row))} costs {number(costs[tied[0], row])} at prototypes "
            f"{listed(tied, most=3)}; the tie goes to {tied[0]}."
        )


@dataclass(frozen=True, eq=False)
class Updated(PrototypesStep):
    local_previous: Floats = field(repr=False)
    cost_before: float
    refills: dict[int, int]  # each cluster that was empty, and the row that it took

    line = 4
    action = "Update prototypes"

    @property
    def labels(self) -> Ints:
        labels = self.costs.nearest(self.local_previous)[0]
        labels[list(self.refills.values())] = list(self.refills)
        return labels

    @property
    def cost(self) -> float:
        squares, mismatches = self.costs.parts(self.local_prototypes, self.labels)
        return squares + self.costs.gamma * mismatches

    @property
    def text(self) -> str:
        before, after = number(self.cost_before), number(self.cost)
        change = f"stays at {after}" if before == after else f"falls from {before} to {after}"
        return f"{self._news()} The cost {change}."

    def _news(self) -> str:
        for cluster, row in self.refills.items():
            return (
                f"Cluster {cluster} is empty, so its prototype jumps to the worst-fitted row: "
                f"{self.data.name(row)}. The others take their rows' means and modes."
            )
        moves = np.abs(self.local_prototypes - self.local_previous)
        if not moves.any():
            return "Each prototype already holds the means and modes of its rows."
        # A category that changes is bigger news than any number.
        moves[(moves > 0) & ~self.data.is_numeric] = np.inf
        cluster, column = divmod(int(moves.argmax()), self.data.dimensions)
        old, new = (
            shorten(self.data.cell(column, table[cluster, column] + self.data.origin[column]), 20)
            for table in (self.local_previous, self.local_prototypes)
        )
        return (
            f"Each prototype is updated. In prototype {cluster}, "
            f"{shorten(self.data.heading(column), 24)} goes from {old} to {new}, "
            f"{self._reason(cluster, column)}."
        )

    def _reason(self, cluster: int, column: int) -> str:
        labels = self.labels
        rows = count(int(np.count_nonzero(labels == cluster)), "row")
        if self.data.is_numeric[column]:
            return f"the mean of its {rows}"
        votes = tally(self.costs.columns[column], labels, len(self.values))[cluster]
        tie = "; the earlier category wins a tie" if np.sum(votes == votes.max()) > 1 else ""
        return f"the mode ({votes.max():,} of its {rows}{tie})"
