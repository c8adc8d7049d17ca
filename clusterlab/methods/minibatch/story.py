"""The steps of mini-batch k-means, and what each one says. It starts as k-means does."""

import numpy as np

from ...core.numeric import NOISE, Floats, Ints
from ...core.run import record
from ...core.words import count, number, sizes_listed
from ...search.nearest import nearest_center
from ..narration import Assignment, CentersStep, Update, tie_sentence

PSEUDOCODE = (
    "choose k starting centres",
    "repeat",
    "  assign a random batch of points",
    "  update the running means",
    "until SSE stops falling",
    "assign all the points",
)
CODE = {
    1: ["def mini_batch_k_means … ) -> Events"],
    3: ["for batch in … yield"],
    4: ["# Move each … yield"],
    6: ['yield "finished"'],
}
REFILL_CODE = ["# An addition … yield from refill"]
CONVERGED_CODE = ["if has_settled … break", "sse_is_steady = … return"]


@record
class BatchStep(CentersStep):
    """A step in which only the points of one batch have labels."""

    rows: Ints

    def labels_at(self, local_centers: Floats) -> Ints:
        labels = np.full(len(self.data), NOISE)
        labels[self.rows] = nearest_center(self.data.local[self.rows], local_centers)
        return labels


@record
class Drawn(BatchStep):
    sse: float  # of the batch

    line = 3
    action = "Draw a batch"

    @property
    def labels(self) -> Ints:
        return self.labels_at(self.local_centers)

    @property
    def text(self) -> str:
        sizes = np.bincount(self.labels[self.rows], minlength=len(self.centers))
        tie = tie_sentence(self.data, self.local_centers, self.rows, most=3)
        return (
            f"Batch {self.round:,} is {self.data.group(self.rows)}. Each point goes to its nearest "
            f"centre: the centres get {sizes_listed(sizes)}.{tie} The batch's SSE per point is "
            f"{number(self.sse / len(self.rows))}."
        )


@record
class Moved(BatchStep, Update):
    sizes: Ints  # the draws given to each centre, in this batch and earlier ones

    @property
    def text(self) -> str:
        moves = np.sqrt(self.squared_moves)
        old, new = self.old_and_new(c := next(iter(self.refills), int(moves.argmax())))
        if not moves.any():
            return "The batch changes no centre's mean, so no centre moves."
        if self.refills:
            return (
                f"Cluster {c} is empty, so its centre jumps to the batch's worst-fitted point, "
                f"{new}. The others go to the means of their points so far."
            )
        how = f"by {number(moves[c])}, near {new}" if old == new else f"from {old} to {new}"
        return (
            f"Centre {c} moves furthest, {how}: the mean of the {count(self.sizes[c], 'point')} "
            "given to it so far. The more it has been given, the less a batch can move it."
        )


@record
class Finished(Assignment):
    sse: float
    seen: int  # how many different points were drawn

    line = 6
    action = "Assign all points"

    @property
    def text(self) -> str:
        n, tie = len(self.data), tie_sentence(self.data, self.local_centers, most=3)
        why = "Progress has stopped" if self.stop == "tol" else "The max_iter passes are used up"
        seen = "every point" if self.seen == n else f"{self.seen:,} of the {n:,} points"
        return (
            f"{why} after {count(self.round, 'batch', 'batches')}, which drew {seen}. Now each "
            f"point joins its nearest centre.{tie} SSE is {number(self.sse)}."
        )
