"""The steps of k-means, and what each one says."""

import numpy as np

from ...core.numeric import Ints
from ...core.run import record
from ...core.words import FEW, listed, number, sizes_listed
from ..narration import (
    Assignment,
    Update,
    changes_phrase,
    move_phrase,
    refill_sentence,
    tie_sentence,
    trend,
)

PSEUDOCODE = (
    "choose k starting centres",
    "repeat",
    "  give each point to its nearest centre",
    "  move each centre to the mean of its points",
    "until no point changes cluster",
)
CODE = {
    1: ["def k_means … ) -> Events"],
    3: ["# Give each … yield"],
    4: ["# Move each … yield"],
    5: ["# Give each … return"],
}
REFILL_CODE = ["for empty … yield"]  # the variants of k-means have these lines too


@record
class Assigned(Assignment):
    sse: float  # the sum of squared distances from the points to their centres
    changed: int  # how many points changed cluster
    within_tol: bool  # whether the centres last moved by less than tol

    @property
    def objective(self) -> float:
        """The value that decides which start is best."""
        return self.sse

    @property
    def text(self) -> str:
        first = "each point joins its nearest centre"
        summary = changes_phrase(self.changed) if self.round > 1 else first
        state = f"{self._clusters()}{tie_sentence(self.data, self.local_centers)}"
        ending = self.ending(
            unchanged="k-means has converged.",
            tol="The centres last moved by less than the tolerance, tol, so k-means stops.",
            max_iter="k-means has used up its max_iter rounds, and stops before converging.",
        )
        return f"Round {self.round}: {summary}. {state} SSE is {number(self.sse)}.{ending}"

    def _clusters(self) -> str:
        labels, k = self.labels, len(self.centers)
        if len(labels) > FEW:
            return f"Cluster sizes: {sizes_listed(np.bincount(labels, minlength=k))}."
        groups = (np.flatnonzero(labels == c) for c in range(k))
        names = (self.data.group(rows, FEW) if len(rows) else "an empty one" for rows in groups)
        return f"Clusters: {listed(names)}."


@record
class Moved(Update):
    sse_before: float
    sizes: Ints

    @property
    def sse(self) -> float:
        # Moving a centre a distance d to its mean saves d² for each of its points.
        sse = self.sse_before - float(np.sum(self.sizes * self.squared_moves))
        if self.refills or sse < 1e-6 * self.sse_before:  # the subtraction would be inexact
            return float(np.sum((self.data.local - self.local_centers[self.labels]) ** 2))
        return sse

    @property
    def text(self) -> str:
        labels, k = self.labels, len(self.centers)
        if k <= 3 and len(labels) <= FEW:
            moves = " ".join(self._move(c, labels) for c in range(k))
        else:
            example = self._move(self.cluster_to_describe, labels)
            moves = f"Each centre goes to the mean of its points. {example}"
        return f"{moves} SSE {trend(self.sse_before, self.sse)}."

    def _move(self, c: int, labels: Ints) -> str:
        (old, new), rows = self.old_and_new(c), np.flatnonzero(labels == c)
        group = self.data.group(rows)
        if c in self.refills and len(rows) > 1:  # must-linked points are taken together
            return f"Cluster {c} is empty, so it takes an ill-fitted group, {group}."
        if c in self.refills:
            return refill_sentence(c, new)
        return f"Centre {c} {move_phrase(old, new)}, the mean of {group}."
