"""The two ways in which X-means changes k: splitting a cluster, and merging two."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import xlogy

from ...core.numeric import TIE, Floats, Ints, kernel
from .model import Model, k_means


@dataclass(frozen=True, eq=False)
class Trial:
    """One cluster's points, scored with one centre and, if they can be split, with two."""

    whole: Model
    halves: Model | None

    @property
    def gain(self) -> float:
        """What the split adds to BIC."""
        return self.halves.bic - self.whole.bic if self.halves else -np.inf

    @property
    def saving(self) -> float:
        """What the split takes off SSE."""
        return self.whole.sse - self.halves.sse if self.halves else -np.inf


def try_split(points: Floats) -> Trial:
    """Run 2-means on one cluster, from either side of its mean along its longest direction."""
    offsets, mean, sse = _centered(points)
    whole = Model(mean[None], np.array([len(points)]), sse)
    if len(points) < 3 or sse == 0:
        return Trial(whole, None)
    halves, _ = k_means(offsets, _either_side(offsets, sse))
    return Trial(whole, Model(halves.centers + mean, halves.sizes, halves.sse))


def try_splits(X: Floats, labels: Ints, known: dict[bytes, Trial]) -> dict[bytes, Trial]:
    """Each cluster's trial, filed under its rows. One that is `known` is not run again."""
    trials = {}
    for rows in np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1]):
        key = rows.tobytes()
        trials[key] = known.get(key) or try_split(X[rows])
    return trials


def split(centers: Floats, trials: list[Trial], chosen: list[int]) -> Floats:
    """One half of each chosen cluster keeps its number, and the other gets a new one."""
    result = list(centers)
    for c in chosen:
        if halves := trials[c].halves:
            result[c] = halves.centers[0]
            result.append(halves.centers[1])
    return np.array(result)


def best_pair(model: Model) -> tuple[int, int]:
    """The two clusters whose merger would leave the best fit, before any point moves."""
    first, second = np.triu_indices(model.k, 1)
    a, b = model.sizes[first], model.sizes[second]
    added = pdist(model.centers, "sqeuclidean") * a * b / (a + b)
    growth = (model.sse + added) / (model.sse + added.min())
    shares = xlogy(a + b, a + b) - xlogy(a, a) - xlogy(b, b)
    (pair,) = highest(shares - model.sizes.sum() * model.centers.shape[1] / 2 * np.log(growth), 1)
    return int(first[pair]), int(second[pair])


def merge(model: Model, a: int, b: int) -> Floats:
    """Cluster a absorbs b. The last cluster takes over b's number, so that no other changes."""
    centers = model.centers.copy()
    centers[a] = np.average(centers[[a, b]], axis=0, weights=model.sizes[[a, b]])
    centers[b] = centers[-1]
    return centers[:-1]


def highest(values: list[float] | Floats, most: int) -> list[int]:
    """The places of the highest values, in order of place. A tie goes to the lowest place."""
    left = np.array(values)
    chosen: list[int] = []
    while len(chosen) < most and (top := left.max()) > -np.inf:
        chosen.append(int(np.argmax(left >= top * (1 - np.sign(top) * TIE))))
        left[chosen[-1]] = -np.inf
    return sorted(chosen)


@kernel
def _centered(points: Floats) -> tuple[Floats, Floats, float]:
    """The points as seen from their mean, that mean, and their SSE: exactly 0 for copies."""
    (n, d), sse = points.shape, 0.0
    offsets, mean = np.empty((n, d)), np.zeros(d)
    for i in range(n):
        for j in range(d):
            mean[j] += (points[i, j] - points[0, j]) / n
    for i in range(n):
        for j in range(d):
            offsets[i, j] = points[i, j] - points[0, j]
    for i in range(n):
        for j in range(d):
            offsets[i, j] -= mean[j]
            sse += offsets[i, j] ** 2
    return offsets, points[0] + mean, sse


@kernel
def _either_side(offsets: Floats, sse: float) -> Floats:
    """Two centres along the longest direction. The first is on the first row's side.

    That is roughly the first principal component: the farthest point's direction, refined.
    """
    (n, d), farthest, most = offsets.shape, 0, 0.0
    for i in range(n):
        squared = _dot(offsets[i], offsets[i])
        if squared * (1 - TIE) > most:
            farthest, most = i, squared
    direction, centers = offsets[farthest] / sse**0.5, np.empty((2, d))
    for _ in range(5):
        previous = direction.copy()
        direction[:] = 0
        for i in range(n):
            along = _dot(offsets[i], previous) / sse
            for j in range(d):
                direction[j] += along * offsets[i, j]
    length, reach = _dot(direction, direction) ** 0.5, (sse / n) ** 0.5 / 2
    side = 1 if _dot(offsets[0], direction) / length >= -TIE * reach else -1
    for j in range(d):
        centers[0, j] = side * reach * direction[j] / length
        centers[1, j] = -centers[0, j]
    return centers


@kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total
