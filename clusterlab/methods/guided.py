"""k-means in which seeds or links can overrule the nearest centre: what its variants share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from scipy.spatial.distance import cdist

from ..core.data import Data
from ..core.guidance import Guidance
from ..core.numeric import TIE, Floats, Ints
from ..core.words import count
from ..search.nearest import NearestCenter, nearest_center
from .kmeans.estimator import KMeans
from .kmeans.story import Assigned, KMeansStep, Moved


@dataclass(frozen=True, eq=False)
class Ruling:
    """The rows that are not with their nearest centre, where they are instead, and why."""

    guidance: Guidance
    rows: Ints
    clusters: Ints
    penalty: float  # what the broken links cost

    def labels(self, data: Data, local_centers: Floats) -> Ints:
        labels = nearest_center(data.local, local_centers)
        labels[self.rows] = self.clusters
        return labels


class Overruling(NearestCenter, ABC):
    """Gives each point to its nearest centre, but lets `choose` place the points in `rows`."""

    def __init__(self, X: Floats, guidance: Guidance, rows: Ints) -> None:
        super().__init__(X)
        self.guidance, self.rows, self.rounds = guidance, rows, 0
        self.nearest, self._points = NearestCenter(X), X[rows]

    @abstractmethod
    def choose(self, squared: Floats) -> Ints:
        """A cluster for each of `rows`, given its squared distance to each centre."""

    def penalty(self, labels: Ints) -> float:
        return 0.0

    def __call__(self, centers: Floats) -> int:
        before = self.labels
        self.nearest(centers)
        squared = cdist(self._points, centers, "sqeuclidean")
        self._overrule(self.choose(squared), squared)
        if self.rounds and not self.sizes.all():
            self._stay_unless_better(before, centers)
        self.rounds += 1
        return int(np.count_nonzero(self.labels != before))

    def ruling(self) -> Ruling:
        rows = np.flatnonzero(self.labels != self.nearest.labels)
        return Ruling(self.guidance, rows, self.labels[rows], self.penalty(self.labels))

    def _overrule(self, chosen: Ints, squared: Floats) -> None:
        nearest = self.nearest
        self.labels, self.sums, self.sizes = nearest.labels.copy(), nearest.sums, nearest.sizes
        moved = np.flatnonzero(chosen != self.labels[self.rows])
        old, new = self.labels[self.rows[moved]], chosen[moved]
        self.labels[self.rows[moved]] = new
        self.sse = nearest.sse + float(np.sum(squared[moved, new] - squared[moved, old]))
        for clusters, sign in (old, -1), (new, 1):
            np.add.at(self.sums, clusters, sign * self._points[moved])
            np.add.at(self.sizes, clusters, sign)

    def _stay_unless_better(self, before: Ints, centers: Floats) -> None:
        """A cluster that is emptied for no gain would be refilled and emptied for ever."""
        sse = float(np.sum((self.X - centers[before]) ** 2))
        if self.sse + self.penalty(self.labels) >= (sse + self.penalty(before)) * (1 - TIE):
            self.labels, self.sse = before, sse
            self._recount()


@dataclass(frozen=True, eq=False)
class GuidedAssigned(Assigned):
    ruling: Ruling = field(kw_only=True, repr=False)

    @property
    def labels(self) -> Ints:
        return self.ruling.labels(self.data, self.local_centers)

    def _report(self, news: str, score: str, name: str) -> str:
        """The round's sentence, with the variant's own `news` in the middle."""
        movers = count(self.changed, "point changes", "points change")
        head = f"{movers if self.changed else 'no point changes'} cluster."
        head = f"Round {self.round}: {head if self.round > 1 else 'each point joins a centre.'}"
        ending = {
            None: "",
            "unchanged": f" {name} has converged.",
            "tol": f" The centres barely moved, so {name} stops.",
            "max_iter": " That was the last of max_iter rounds.",
        }[self.stop]
        plain = "" if len(self.ruling.rows) else self._tie()
        return f"{head}{plain} {news or self._clusters()} {score}{ending}"


@dataclass(frozen=True, eq=False)
class GuidedMoved(Moved):
    ruling: Ruling = field(kw_only=True, repr=False)

    @property
    def labels(self) -> Ints:
        return self.ruling.labels(self.data, self.local_previous)

    def _move(self, c: int, labels: Ints) -> str:
        rows = np.flatnonzero(labels == c)
        if c in self.refills and len(rows) > 1:
            return (
                f"Cluster {c} is empty, so it takes an ill-fitted group, {self.data.group(rows)}."
            )
        return super()._move(c, labels)


class GuidedKMeans(KMeans):
    """The rounds are those of `KMeans`. A variant brings its own `Overruling` and narration."""

    safe_parameters: ClassVar = {}

    def _fit(self, X: Any, **known: Any) -> None:
        data = self.read(X)
        for _ in self._start(data, self.read_guidance(data, **known)):
            pass

    def _guided_rounds(
        self, data: Data, centers: Floats, assign: Overruling, kind: Any, **more: Any
    ) -> Iterator[KMeansStep]:
        """The rounds, with each assignment told as a step of this `kind`."""
        for step in self._rounds(data, centers, assign):
            if isinstance(step, Moved):
                yield GuidedMoved(**vars(step), ruling=assign.ruling())
            else:
                yield kind(**vars(step), ruling=assign.ruling(), **more)

    def _best(self, data: Data, tries: Iterator[list[Any]]) -> list[Any]:
        """The steps of the try that ends lowest. Its results become the model's."""
        best = next(tries)
        for steps in tries:
            best = steps if objective(steps[-1]) < objective(best[-1]) * (1 - TIE) else best
        self._keep(data, best[-1])
        self.labels_ = best[-1].labels
        return best


def objective(step: GuidedAssigned | GuidedMoved) -> float:
    """What the method lowers: SSE, and the price of any broken links."""
    return step.sse + step.ruling.penalty
