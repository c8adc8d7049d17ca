"""The steps of a self-organising map, and what each one says."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ...core.data import Data
from ...core.numeric import TIE, Floats, Ints
from ...core.run import Step
from ...core.words import count, number, sizes_listed
from ...measures.maps import Matches, u_matrix
from .algorithm import Log

PSEUDOCODE = (
    "give each unit of the map a weight",
    "repeat, as rate and radius shrink",
    "  take a point; the nearest unit wins",
    "  pull the winner and its neighbours on the map towards the point",
    "measure the gaps between neighbours",
    "group the units into k clusters",
)
SLOWLY = 5  # in this many updates, finding the winner is a step of its own


@dataclass(frozen=True, eq=False)
class SOMStep(Step):
    """The map after some `updates`."""

    log: Log = field(repr=False)
    updates: int

    @property
    def weights(self) -> Floats:
        return self._local(self.updates) + self.data.origin

    @property
    def u_matrix(self) -> Floats:
        return u_matrix(self._local(self.updates))

    def _local(self, updates: int) -> Floats:
        return self.log.weights(self.data.local, updates)


@dataclass(frozen=True, eq=False)
class Placed(SOMStep):
    given: bool

    line = 1
    action = "Place units"

    @property
    def text(self) -> str:
        rows, columns = self.log.shape
        start = "where you put them" if self.given else "in a random knot round the data's mean"
        return (
            f"The map is a grid of {rows} × {columns} units. Each has a weight, which is a place "
            f"among the data, and they start {start}. Lines join neighbours on the grid."
        )


@dataclass(frozen=True, eq=False)
class Updating(SOMStep):
    @property
    def update(self) -> int:
        """The number of the update that is under way, from 0."""
        return self.updates

    @property
    def row(self) -> int:
        """The point that is shown to the map."""
        return int(self.log.rows[self.update])

    @property
    def winner(self) -> tuple[int, int]:
        """The winning unit's row and column."""
        return divmod(int(self.log.winners[self.update]), self.log.shape[1])

    @property
    def rate(self) -> float:
        return float(self.log.rates[self.update])

    @property
    def radius(self) -> float:
        return float(self.log.radii[self.update])

    @property
    def pulls(self) -> Floats:
        """The share of the way to the point that each unit moves."""
        return self.log.pulls(self.update)

    @property
    def previous(self) -> Floats:
        """The weights before this update."""
        return self._local(self.update) + self.data.origin

    def _contest(self) -> str:
        distances = np.linalg.norm(self._local(self.update) - self.data.local[self.row], axis=2)
        tied = np.count_nonzero(distances <= distances[self.winner] * (1 + TIE))
        tie = f" {tied} units tie, and the first wins." if tied > 1 else ""
        return (
            f"Update {self.update + 1:,}: unit {self.winner} is nearest to "
            f"{self.data.name(self.row)}, {number(distances[self.winner])} away.{tie}"
        )


@dataclass(frozen=True, eq=False)
class Won(Updating):
    line = 3
    action = "Find the winner"

    @property
    def text(self) -> str:
        place = self.data.place(self.weights[self.winner])
        return f"{self._contest()} It is the winner, or best-matching unit. Its weight is {place}."


@dataclass(frozen=True, eq=False)
class Pulled(Updating):
    line = 4

    @classmethod
    def number(cls, data: Data, log: Log, first: int, i: int) -> Self:
        return cls(data, log, first + i + 1)

    @property
    def update(self) -> int:
        return self.updates - 1

    @property
    def action(self) -> str:
        return "Pull the map" if self.update < SLOWLY else "Next point"

    @property
    def text(self) -> str:
        share = f"{number(100 * self.rate, 1)}% of the way"
        if self.update < SLOWLY:
            old, new = (self.data.place(w[self.winner]) for w in (self.previous, self.weights))
            text = f"The winner moves {share} to {self.data.name(self.row)}, from {old} to {new}."
        else:
            text = f"{self._contest()} It moves {share} there."
        if (pulls := self.pulls).size == 1:
            return text
        return (
            f"{text} With radius {number(self.radius)}, the units next to it move "
            f"{number(100 * np.sort(pulls, axis=None)[-2], 1)}%, and those farther off less."
        )


@dataclass(frozen=True, eq=False)
class Measured(SOMStep):
    matches: Matches = field(repr=False)

    line = 5
    action = "Measure the map"

    @property
    def hits(self) -> Ints:
        """How many points each unit wins."""
        rows, columns = self.log.shape
        return np.bincount(self.matches.first, minlength=rows * columns).reshape(rows, columns)

    @property
    def text(self) -> str:
        return (
            f"In the U-matrix, dark ridges are gaps in the data. On average a point is "
            f"{number(self.matches.quantization_error)} from its winner (quantisation error). For "
            f"{self.matches.topographic_error:.1%}, the runner-up does not touch the winner on "
            "the map (topographic error)."
        )


@dataclass(frozen=True, eq=False)
class Grouped(Measured):
    unit_labels: Ints = field(repr=False)

    line = 6
    action = "Group the units"

    @property
    def labels(self) -> Ints:
        return self.unit_labels.ravel()[self.matches.first]

    @property
    def text(self) -> str:
        sizes = np.bincount(self.labels)
        return (
            f"k-means groups the {count(len(np.flatnonzero(self.hits)), 'unit')} that won points "
            f"into {count(len(sizes), 'cluster')}, and each point takes its winner's cluster. "
            f"Cluster sizes: {sizes_listed(sizes)}."
        )
