"""The mathematics of fuzzy c-means. Every array of points here is dimensions × points."""

from functools import partial
from typing import NamedTuple, Self

import numpy as np

from ...core.numeric import TIE, ZERO, Floats, kernel
from ...core.threads import in_parallel, pieces
from ...measures.columns import measure
from ..soft import blocks


class _Block(NamedTuple):
    points: Floats
    shares: Floats  # as they were in the last round

    @classmethod
    def of(cls, points: Floats, k: int) -> Self:
        return cls(np.ascontiguousarray(points), np.zeros((k, points.shape[1])))


class Memberships:
    """Shares the points among centres round after round, a cacheful of points at a time."""

    def __init__(self, columns: Floats, k: int, m: float) -> None:
        self.columns, self.m = columns, m
        d, n = columns.shape
        self._pieces = [
            [_Block.of(piece[:, b], k) for b in blocks(piece.shape[1], k)]
            for piece in (columns[:, rows] for rows in pieces(n, k * (20 + 2 * d)))
        ]

    def __call__(self, centers: Floats) -> float:
        """Update `objective` and each centre's `mass` and `sums`. Return the largest change."""
        found = in_parallel(partial(self._update, centers), self._pieces)
        mass, sums, objective, change = zip(*found)
        self.mass, self.sums, self.objective = np.sum(mass, 0), np.sum(sums, 0), sum(objective)
        return max(change)

    def _update(self, centers: Floats, piece: list[_Block]) -> tuple[Floats, Floats, float, float]:
        mass, sums, objective, change = np.zeros(len(centers)), np.zeros(centers.shape), 0.0, 0.0
        for points, old in piece:
            squared = _squared_distances(points, centers)
            shares, pulls = _share_out(squared, self.m)
            cost, most = _add_up(points, squared, pulls, shares, old, mass, sums)
            objective, change = objective + cost, max(change, most)
        return mass, sums, objective, change

    def means(self, centers: Floats) -> tuple[Floats, dict[int, int]]:
        """The weighted means, and the worst-fitted row given to each centre that nothing pulls."""
        empty = self.mass < 1e-250
        means = self.sums / np.where(empty, 1, self.mass)[:, None]
        refills: dict[int, int] = {}
        for c in np.flatnonzero(empty).tolist():
            others = np.concatenate([centers, means[list(refills)]])
            misfit = _squared_distances(self.columns, others).min(axis=0)
            refills[c] = row = int(np.argmax(misfit >= misfit.max() * (1 - 2 * TIE)))
            means[c] = self.columns[:, row]
        return means, refills


def memberships(columns: Floats, centers: Floats, m: float) -> Floats:
    """Each point's membership of each cluster, as points × clusters."""
    return _share_out(_squared_distances(columns, centers), m)[0].T


def _share_out(squared: Floats, m: float) -> tuple[Floats, Floats]:
    """Memberships u, which go as 1 / distance^(2 / (m − 1)) and add up to 1; and pulls, uᵐ."""
    closeness = _closeness(squared)
    shares = closeness ** (1 / (m - 1))
    scale = 1 / shares.sum(axis=0)
    shares *= scale
    # Powers are slow, and u^(m − 1) is already known: closeness × scale^(m − 1).
    closeness *= scale ** (m - 1)
    return shares, np.multiply(shares, closeness, out=closeness)


@kernel
def _add_up(
    points: Floats,
    squared: Floats,
    pulls: Floats,
    shares: Floats,
    old: Floats,
    mass: Floats,
    sums: Floats,
) -> tuple[float, float]:
    """Add a block to `mass` and `sums`, and keep its shares. Return its J and largest change."""
    objective = change = 0.0
    for c in range(len(pulls)):
        total = 0.0
        for p in range(points.shape[1]):
            total += pulls[c, p]
            objective += pulls[c, p] * squared[c, p]
            change, old[c, p] = max(change, abs(shares[c, p] - old[c, p])), shares[c, p]
        mass[c] += total
        for j in range(len(points)):
            total = 0.0
            for p in range(points.shape[1]):
                total += pulls[c, p] * points[j, p]
            sums[c, j] += total
    return objective, change


@kernel
def _closeness(squared: Floats) -> Floats:
    """The nearest centre's squared distance over each centre's: at most 1, even at distance 0."""
    k, n = squared.shape
    nearest, ratios = np.full(n, np.inf), np.empty((k, n))
    for c in range(k):
        for p in range(n):
            nearest[p] = min(nearest[p], squared[c, p])
    for c in range(k):
        for p in range(n):
            ratios[c, p] = nearest[p] / squared[c, p] if squared[c, p] > nearest[p] else 1.0
    return ratios


@kernel
def _squared_distances(columns: Floats, centers: Floats) -> Floats:
    squared, sources = np.empty((len(centers), columns.shape[1])), centers.T.copy()
    for c in range(len(centers)):
        measure(sources, c, columns, ZERO, squared[c])
    return squared
