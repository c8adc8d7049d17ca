"""The steps of mini-batch k-means, and what each one says. It starts as k-means does."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.distance import cdist

from ...core.numeric import NOISE, Floats, Ints
from ...core.run import Step
from ...core.words import count, listed, number, sentence, sizes_listed
from ...search.nearest import nearest_center
from ..narration import first_tie

PSEUDOCODE = (
    "choose k starting centres",
    "repeat",
    "  assign a random batch of points",
    "  update the running means",
    "until SSE stops falling",
    "assign all the points",
)


@dataclass(frozen=True, eq=False)
class MiniBatchStep(Step):
    """A moment of mini-batch k-means. Until the end, only the batch's points have labels."""

    local_centers: Floats = field(repr=False)  # as seen from data.origin
    round: int
    rows: Ints = field(repr=False)  # the batch
    sse: float  # of the points that were last assigned, before any centre moved

    @property
    def centers(self) -> Floats:
        return self.local_centers + self.data.origin

    @property
    def sse_per_point(self) -> float:
        return self.sse / (len(self.rows) or len(self.data))

    def _batch_labels(self, centers: Floats) -> Ints:
        labels = np.full(len(self.data), NOISE)
        labels[self.rows] = nearest_center(self.data.local[self.rows], centers)
        return labels

    def _tie(self, rows: Ints) -> str:
        if not (tie := first_tie(cdist(self.local_centers, self.data.local[rows]))):
            return ""
        place, tied = tie
        name = sentence(self.data.name(rows[place]))
        return f" {name} is equally near centres {listed(tied, 3)}; the tie goes to {tied[0]}."


@dataclass(frozen=True, eq=False)
class Drawn(MiniBatchStep):
    line = 3
    action = "Draw a batch"

    @property
    def labels(self) -> Ints:
        return self._batch_labels(self.local_centers)

    @property
    def text(self) -> str:
        sizes = np.bincount(self.labels[self.rows], minlength=len(self.centers))
        return (
            f"Batch {self.round:,} is {self.data.group(self.rows)}. Each point goes to its nearest "
            f"centre: the centres get {sizes_listed(sizes)}."
            f"{self._tie(self.rows)} The batch's SSE per point is {number(self.sse_per_point)}."
        )


@dataclass(frozen=True, eq=False)
class Nudged(MiniBatchStep):
    local_previous: Floats = field(repr=False)
    sizes: Ints  # the draws given to each centre, in this batch and earlier ones
    refills: dict[int, int]  # each cluster that was empty, and its new point's place in the batch

    line = 4
    action = "Move centres"

    @property
    def labels(self) -> Ints:
        labels = self._batch_labels(self.local_previous)
        labels[self.rows[list(self.refills.values())]] = list(self.refills)
        return labels

    @property
    def text(self) -> str:
        moves = np.linalg.norm(self.local_centers - self.local_previous, axis=1)
        if not moves.any():
            return "The batch changes no centre's mean, so no centre moves."
        c = next(iter(self.refills), int(moves.argmax()))
        old = self.data.place(self.local_previous[c] + self.data.origin)
        new = self.data.place(self.centers[c])
        if c in self.refills:
            return (
                f"Cluster {c} is empty, so its centre jumps to the batch's worst-fitted point, "
                f"{new}. The others go to the means of their points so far."
            )
        how = f"by {number(moves[c])}, near {new}" if old == new else f"from {old} to {new}"
        return (
            f"Centre {c} moves furthest, {how}: the mean of the {count(self.sizes[c], 'point')} "
            "given to it so far. The more it has been given, the less a batch can move it."
        )


@dataclass(frozen=True, eq=False)
class Finished(MiniBatchStep):
    seen: int
    settled: bool

    line = 6
    action = "Assign all points"

    @property
    def labels(self) -> Ints:
        return nearest_center(self.data.local, self.local_centers)

    @property
    def text(self) -> str:
        n, why = len(self.data), "Progress has stopped"
        if not self.settled:
            why = "The max_iter passes are used up"
        seen = "every point" if self.seen == n else f"{self.seen:,} of the {n:,} points"
        return (
            f"{why} after {count(self.round, 'batch', 'batches')}, which drew {seen}. Now each "
            f"point joins its nearest centre.{self._tie(np.arange(n))} SSE is {number(self.sse)}."
        )
