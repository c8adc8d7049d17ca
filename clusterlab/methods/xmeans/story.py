"""The steps of X-means, and what each one says."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ...core.numeric import Floats, Ints
from ...core.run import Step
from ...core.words import count, listed, number, sizes_listed
from ...search.nearest import nearest_center
from .algorithm import Trial
from .model import Model
from .units import Units

PSEUDOCODE = (
    "run k-means with the least k",
    "repeat",
    "  try each cluster as two halves",
    "  split if BIC rises; run k-means",
    "  if none does, force a few splits",
    "until k is well past the best k",
    "go back to the k with the best BIC",
    "merge two clusters while BIC rises",
)

Stop = Literal["max_clusters", "far enough", "no split"]


def score(model: Model) -> str:
    """A BIC in a sentence."""
    if math.isfinite(model.bic):
        return number(model.bic, 2 if abs(model.bic) < 1000 else 1)
    return "infinite (SSE is 0)" if model.bic > 0 else "undefined (each point is alone)"


@dataclass(frozen=True, eq=False)
class XMeansStep(Step):
    """A moment of X-means. It stores only the model: the labels follow from its centres."""

    units: Units = field(repr=False)
    model: Model  # in those units

    @property
    def rival(self) -> Model | None:
        """The other model of all the data that this step weighs its own against."""
        return None

    @property
    def centers(self) -> Floats:
        return self.units.undo(self.model.centers)

    @property
    def labels(self) -> Ints:
        return nearest_center(self.units.apply(self.data.values), self.model.centers)


@dataclass(frozen=True, eq=False)
class Started(XMeansStep):
    unscaled_k: int = 0  # if the columns were standardised, the k found without that

    line = 1
    action = "Start"

    @property
    def text(self) -> str:
        first = ""
        if constant := self.data.dimensions - len(self.units.columns):
            first = f"Leave out {count(constant, 'constant column')}. "
        if self.unscaled_k:
            first += (
                f"Columns of such unequal spread give k = {self.unscaled_k}, "
                "so standardise them first. "
            )
        return (
            f"{first}Start with {count(self.model.k, 'cluster')}. BIC, the fit to the data less a "
            f"penalty for each centre, is {score(self.model)}. Higher is better."
        )


@dataclass(frozen=True, eq=False)
class Tried(XMeansStep):
    cluster: int
    trial: Trial

    line = 3
    action = "Try a split"

    def parts(self, labels: Ints) -> list[Ints]:
        """The cluster's rows: in two halves, if it could be split."""
        rows = np.flatnonzero(labels == self.cluster)
        if not self.trial.halves:
            return [rows]
        side = nearest_center(self.units.apply(self.data.values[rows]), self.trial.halves.centers)
        return sorted([rows[side == 0], rows[side == 1]], key=lambda half: half[:1].tolist())

    @property
    def text(self) -> str:
        whole, halves, parts = self.trial.whole, self.trial.halves, self.parts(self.labels)
        groups = " and ".join(self.data.group(rows, 4) for rows in parts)
        if not halves:
            why = "BIC needs at least 3 points to judge a split"
            why = why if len(parts[0]) < 3 else "its points are all in one place"
            return f"Cluster {self.cluster}, {groups}, stays whole: {why}."
        verdict = "the split is worth its penalty" if self.trial.gain > 0 else "one is better"
        return (
            f"Split cluster {self.cluster} on trial, into {groups}. Its BIC is {score(whole)} with "
            f"one centre and {score(halves)} with two: {verdict}."
        )


@dataclass(frozen=True, eq=False)
class Split(XMeansStep):
    best_before: Model
    chosen: list[int]
    winners: int  # how many trial splits raised BIC

    rival = property(lambda self: self.best_before)

    @property
    def line(self) -> int:
        return 4 if self.winners else 5

    @property
    def action(self) -> str:
        return "Keep the splits" if self.winners else "Look ahead"

    @property
    def text(self) -> str:
        clusters = f"cluster{'s' * (len(self.chosen) > 1)} {listed(self.chosen, 5)}"
        news = f"Split {clusters}"
        if not self.winners:
            news = f"No split raises BIC, but later ones might. To look ahead, split {clusters}"
        elif self.winners > len(self.chosen):
            news = f"The limit on k leaves room only for the best of the splits. {news}"
        best = self.best_before
        rank = f"k = {best.k} is still best, with {score(best)}"
        rank = "the best so far" if self.model.bic > best.bic else rank
        return (
            f"{news}, and run k-means. With k = {self.model.k}, the BIC of all the data is "
            f"{score(self.model)}: {rank}."
        )


@dataclass(frozen=True, eq=False)
class Returned(XMeansStep):
    last: Model
    stop: Stop

    line = 7
    action = "Take the best k"
    rival = property(lambda self: self.last)

    @property
    def text(self) -> str:
        why = {
            "max_clusters": f"k has reached its upper limit, {self.last.k}",
            "far enough": f"k = {self.last.k} is well past the best k",
            "no split": "No split raises BIC, and the clusters are too small to look further",
        }[self.stop]
        move = "Stay at" if self.last is self.model else "Go back to"
        return f"{why}. {move} k = {self.model.k}, whose BIC is the highest: {score(self.model)}."


@dataclass(frozen=True, eq=False)
class Merged(XMeansStep):
    before: Model
    pair: tuple[int, int]

    line = 8
    action = "Merge a pair"
    rival = property(lambda self: self.before)

    @property
    def text(self) -> str:
        (a, b), k = self.pair, self.model.k
        renamed = f" Cluster {k} takes the free number, {b}." if b < k else ""
        return (
            f"Merge clusters {a} and {b}, the most promising pair, and run k-means. BIC "
            f"rises from {score(self.before)} to {score(self.model)}, so k falls to {k}.{renamed}"
        )


@dataclass(frozen=True, eq=False)
class Finished(XMeansStep):
    pair: tuple[int, int] | None = None  # the merger that was turned down, and its result
    merged: Model | None = None

    line = 8
    action = "Finish"
    rival = property(lambda self: self.merged)

    @property
    def text(self) -> str:
        why = "k has reached its lower limit."
        if self.pair and self.merged:
            why = f"Merging clusters {listed(self.pair)} would make BIC {score(self.merged)}."
        sizes = sizes_listed(self.model.sizes, most=5)
        units = ", on standardised columns" if (self.units.scale != 1).any() else ""
        return (
            f"{why} X-means ends with k = {self.model.k} and BIC {score(self.model)}{units}. "
            f"Cluster size{'s' * (self.model.k > 1)}: {sizes}."
        )
