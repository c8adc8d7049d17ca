"""The records that mini-batch k-means keeps: the draws, the clusters' totals and the SSE."""

from collections.abc import Iterator

import numpy as np

from ...core.numeric import NOISE, Bools, Floats, Ints, is_lower, kernel
from ...core.threads import by_rows, pieces

TOO_FEW_TO_SAMPLE = 50


class Batch:
    """Some points, and the cluster that each has been given to."""

    sse: float

    def __init__(self, points: Floats) -> None:
        self.points, self.labels = points, np.full(len(points), NOISE)

    def copies_of(self, point: int) -> Bools:
        target = self.points[point]
        return np.concatenate(by_rows(lambda part: (part == target).all(axis=1), self.points))


class Batches:
    """Random batches, drawn with replacement. `rows` are those of the latest.

    A few points that fit in one batch are not sampled: that same batch is used each time.
    """

    def __init__(self, points: Floats, size: int, count: int, rng: np.random.Generator) -> None:
        self.all_points, self._size, self._count, self._rng = points, size, count, rng
        self.rows, self.seen = np.arange(size), np.zeros(len(points), dtype=bool)
        self.draws = 0

    @property
    def drew_all(self) -> bool:
        return bool(self.seen.all())

    def __iter__(self) -> Iterator[Batch]:
        n, batch = len(self.all_points), Batch(self.all_points[: self._size])
        for _ in range(self._count):
            if self._size < n or n > TOO_FEW_TO_SAMPLE:
                self.rows = np.sort(self._rng.random(self._size) * n).astype(np.int64)
                batch = Batch(self.all_points.take(self.rows, axis=0))
            self.seen[self.rows] = True
            self.draws += self._size
            yield batch


class Clusters:
    """Each cluster's centre, and the number and sum of the points given to it. It stores none."""

    def __init__(self, centers: Floats) -> None:
        self.centers = centers.copy()
        self.sums, self.sizes = np.zeros(centers.shape), np.zeros(len(centers), dtype=np.int64)

    def add(self, batch: Batch, labels: Ints) -> None:
        """Give each point to a cluster, taking it from its old one, if it had one."""
        for rows in pieces(len(labels), batch.points.shape[1]):
            _transfer(batch.points[rows], batch.labels[rows], labels[rows], self.sums, self.sizes)

    def forget(self, clusters: Bools) -> None:
        self.sums[clusters], self.sizes[clusters] = 0, 0


class Progress:
    """Follows the batches' SSE, smoothed over about one pass through the n points."""

    def __init__(self, n: int, batch_size: int, tolerance: float) -> None:
        self._smoothing, self._tolerance = min(2 * batch_size / (n + 1), 1), tolerance
        self._batches, self._smoothed, self._lowest = 0, 0.0, np.inf
        self._centers = np.empty(0)
        self.stalled = 0  # the batches since the smoothed SSE last reached a new low
        self.at_rest = False  # whether the centres last moved by no more than the tolerance

    def record(self, sse: float, centers: Floats) -> None:
        self._batches += 1
        previous, self._centers = self._centers, centers.copy()
        if self._batches == 1:  # its SSE only tells how good the start was
            return
        self._smoothed += (sse - self._smoothed) * (self._smoothing if self._batches > 2 else 1)
        self.stalled = 0 if is_lower(self._smoothed, self._lowest) else self.stalled + 1
        self._lowest = min(self._lowest, self._smoothed)
        self.at_rest = bool(np.sum((centers - previous) ** 2) <= self._tolerance)


@kernel
def _transfer(points: Floats, labels: Ints, new_labels: Ints, sums: Floats, sizes: Ints) -> None:
    for p in range(len(points)):
        if labels[p] == new_labels[p]:
            continue
        for c, sign in (new_labels[p], 1), (labels[p], -1):
            if c != NOISE:
                sizes[c] += sign
                for j in range(points.shape[1]):
                    sums[c, j] += sign * points[p, j]
        labels[p] = new_labels[p]
