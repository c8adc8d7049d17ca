"""The steps of k-means, and what each one says."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from ...core.numeric import Floats, Ints
from ...core.run import Step
from ...core.words import FEW, count, listed, number, sentence, sizes_listed
from ...search.nearest import nearest_center
from ..narration import first_tie, refilled, went

PSEUDOCODE = (
    "choose k starting centres",
    "repeat",
    "  give each point to its nearest centre",
    "  move each centre to the mean of its points",
    "until no point changes cluster",
)

Stop = Literal["unchanged", "tol", "max_iter"]


@dataclass(frozen=True, eq=False)
class KMeansStep(Step):
    """A moment of k-means. It stores only the centres: the labels follow from them."""

    local_centers: Floats = field(repr=False)  # as seen from data.origin
    round: int

    @property
    def centers(self) -> Floats:
        return self.local_centers + self.data.origin

    @property
    @abstractmethod
    def sse(self) -> float:
        """The sum of squared distances from the points to their centres; NaN at the start."""


@dataclass(frozen=True, eq=False)
class Started(KMeansStep):
    seeding: str
    tries: int

    line = 1
    action = "Choose centres"
    sse = float("nan")

    @property
    def text(self) -> str:
        centres = count(len(self.centers), "centre")
        how = {
            "given": f"Start with {centres}, at",
            "random": f"Pick {centres} at random among the points:",
            "k-means++": f"k-means++ picks {centres} among the points, favouring distant ones:",
        }[self.seeding]
        best = f" This start turned out best of {self.tries}." if self.tries > 1 else ""
        return f"{how} {listed(map(self.data.place, self.centers), most=4)}.{best}"


@dataclass(frozen=True, eq=False)
class Assigned(KMeansStep):
    total: float
    changed: int
    stop: Stop | None = None
    settled: bool = False  # whether the last move was within the tolerance

    action = "Assign points"

    @property
    def line(self) -> int:
        return 5 if self.stop else 3

    @property
    def sse(self) -> float:
        return self.total

    @property
    def labels(self) -> Ints:
        return nearest_center(self.data.local, self.local_centers)

    @property
    def text(self) -> str:
        news = "each point joins its nearest centre"
        if self.round > 1:
            movers = count(self.changed, "point changes", "points change")
            news = f"{movers if self.changed else 'no point changes'} cluster"
        ending = {
            None: "",
            "unchanged": " k-means has converged.",
            "tol": " The centres last moved by less than the tolerance, tol, so k-means stops.",
            "max_iter": " k-means has used up its max_iter rounds, and stops before converging.",
        }[self.stop]
        state = f"{self._clusters()}{self._tie()} SSE is {number(self.sse)}."
        return f"Round {self.round}: {news}. {state}{ending}"

    def _clusters(self) -> str:
        labels, k = self.labels, len(self.centers)
        if len(labels) > FEW:
            return f"Cluster sizes: {sizes_listed(np.bincount(labels, minlength=k))}."
        groups = (np.flatnonzero(labels == c) for c in range(k))
        names = (self.data.group(rows, FEW) if len(rows) else "an empty one" for rows in groups)
        return f"Clusters: {listed(names)}."

    def _tie(self) -> str:
        if not (tie := first_tie(cdist(self.local_centers, self.data.local))):
            return ""
        row, tied = tie
        name = sentence(self.data.name(row))
        return f" {name} is equally near centres {listed(tied)}; the tie goes to {tied[0]}."


@dataclass(frozen=True, eq=False)
class Moved(KMeansStep):
    local_previous: Floats = field(repr=False)
    sse_before: float
    sizes: Ints
    refills: dict[int, int]  # each cluster that was empty, and the row that it took

    line = 4
    action = "Move centres"

    @property
    def previous(self) -> Floats:
        """Where the centres were before this step."""
        return self.local_previous + self.data.origin

    @property
    def labels(self) -> Ints:
        labels = nearest_center(self.data.local, self.local_previous)
        labels[list(self.refills.values())] = list(self.refills)
        return labels

    @property
    def sse(self) -> float:
        # Moving a centre a distance d to its mean saves d² for each of its points.
        sse = self.sse_before - float(np.sum(self.sizes * self._squared_moves))
        if self.refills or sse < 1e-6 * self.sse_before:  # too few digits would be left
            return float(np.sum((self.data.local - self.local_centers[self.labels]) ** 2))
        return sse

    @property
    def _squared_moves(self) -> Floats:
        return np.sum((self.local_centers - self.local_previous) ** 2, axis=1)

    @property
    def text(self) -> str:
        labels, k = self.labels, len(self.centers)
        if k <= 3 and len(labels) <= FEW:
            moves = " ".join(self._move(c, labels) for c in range(k))
        else:
            star = next(iter(self.refills), int(self._squared_moves.argmax()))
            moves = f"Each centre goes to the mean of its points. {self._move(star, labels)}"
        return f"{moves} SSE {went(self.sse_before, self.sse)}."

    def _move(self, c: int, labels: Ints) -> str:
        old, new = self.data.place(self.previous[c]), self.data.place(self.centers[c])
        if c in self.refills:
            return refilled(c, new)
        how = f"stays at {new}" if old == new else f"moves from {old} to {new}"
        return f"Centre {c} {how}, the mean of {self.data.group(np.flatnonzero(labels == c))}."
