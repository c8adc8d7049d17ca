"""Centres kept as running means, so that a batch can update them without the other points."""

import numpy as np

from ...core.numeric import NOISE, TIE, Floats, Ints, kernel
from ...search.nearest import NearestCenter

PATIENCE = 10  # this many batches in a row without progress end a run


class RunningMeans:
    """Each centre is the mean of the points that it has been given. It stores none of them."""

    def __init__(self, centers: Floats) -> None:
        self.centers = centers
        self.sums, self.sizes = np.zeros(centers.shape), np.zeros(len(centers), dtype=np.int64)

    def learn(self, batch: Floats, owners: Ints, refill: bool) -> tuple[float, dict[int, int]]:
        """Give each point to its nearest centre, taking it from its old owner, if it had one.

        Update `owners`. Return the batch's SSE before the centres moved, and the place in the batch
        of the point that each empty cluster took.
        """
        assign = NearestCenter(batch)
        assign(self.centers)
        _hand_over(batch, owners, assign.labels, self.sums, self.sizes)
        refills = self._refill(batch, owners) if refill and not self.sizes.all() else {}
        sizes = self.sizes[:, None]
        self.centers = np.divide(self.sums, sizes, out=self.centers.copy(), where=sizes > 0)
        return assign.sse, refills

    def forget_all_but(self, clusters: Ints) -> None:
        """Make the other clusters empty, so that later batches refill them."""
        others = ~np.isin(np.arange(len(self.sizes)), clusters)
        self.sums[others], self.sizes[others] = 0, 0

    def _refill(self, batch: Floats, owners: Ints) -> dict[int, int]:
        """Give each empty cluster the batch's worst-fitted point that its owner can spare."""
        misfit, refills = np.sum((batch - self.centers[owners]) ** 2, axis=1), {}
        for cluster in np.flatnonzero(self.sizes == 0).tolist():
            misfit[self.sizes[owners] < 2] = 0
            if not misfit.any():
                break
            refills[cluster] = p = int(np.argmax(misfit >= misfit.max() * (1 - 2 * TIE)))
            misfit[(batch == batch[p]).all(axis=1)] = 0
            chosen = slice(p, p + 1)
            _hand_over(batch[chosen], owners[chosen], np.array([cluster]), self.sums, self.sizes)
        return refills


class Progress:
    """Follows the batches' SSE, smoothed over about one pass through the n points."""

    def __init__(self, n: int, batch_size: int, tolerance: float) -> None:
        self.share, self.tolerance = min(2 * batch_size / (n + 1), 1), tolerance
        self.smoothed, self.lowest = 0.0, np.inf
        self.batches = self.waited = 0

    def has_stalled(self, sse: float, moves: Floats) -> bool:
        """Take in one more batch: its SSE, and how it moved the centres."""
        self.batches += 1
        if self.batches == 1:  # its SSE only tells how good the start was
            return False
        self.smoothed += (sse - self.smoothed) * (self.share if self.batches > 2 else 1)
        self.waited = 0 if self.smoothed < self.lowest * (1 - TIE) else self.waited + 1
        self.lowest = min(self.lowest, self.smoothed)
        return self.waited >= PATIENCE or bool(np.sum(moves**2) <= self.tolerance)


@kernel
def _hand_over(batch: Floats, owners: Ints, winners: Ints, sums: Floats, sizes: Ints) -> None:
    for p in range(len(batch)):
        old, new = owners[p], winners[p]
        if old == new:
            continue
        owners[p] = new
        sizes[new] += 1
        for j in range(batch.shape[1]):
            sums[new, j] += batch[p, j]
        if old != NOISE:
            sizes[old] -= 1
            for j in range(batch.shape[1]):
                sums[old, j] -= batch[p, j]
