"""CLIQUE's clusters: their members, their rules, and one set of labels as a summary."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.numeric import NOISE, Ints
from ...core.words import count, shorten
from ...search.grid import distinct
from .algorithm import connect, cover
from .units import Level, Strips

NEARLY_ALL = 0.8  # of the points; a single cluster with more than this is not informative
MIN_DEPENDENCE = 20  # independent columns seldom give a greater `dependence`


@dataclass(frozen=True, eq=False)
class Cluster:
    """Connected dense units of one subspace."""

    strips: Strips
    units: Ints
    subspace: tuple[int, ...]  # column numbers
    size: int

    @property
    def members(self) -> Ints:
        """Row numbers."""
        return self.strips.rows(self.strips.covered(self.units))

    @property
    def cells(self) -> Ints:
        """Each unit's interval on each column of the subspace."""
        return self.strips.intervals[self.units]

    @cached_property
    def boxes(self) -> list[tuple[range, ...]]:
        """The rule's boxes, the largest first. Each is a range of intervals on each column."""
        boxes = sorted(cover(set(map(tuple, self.cells.tolist()))), key=len, reverse=True)
        return [tuple(range(a, b + 1) for a, b in zip(box[0], box[-1])) for box in boxes]

    @property
    def terms(self) -> list[list[str]]:
        """For each box, its condition on each column."""
        grid, n = self.strips.grid, self.strips.n_intervals
        return [
            [grid.condition(j, side[0], side[-1], n) for j, side in zip(self.subspace, box)]
            for box in self.boxes
        ]

    @property
    def description(self) -> str:
        """The rule that the members meet, and no other point does."""
        terms = [" and ".join(term) for term in self.terms]
        return terms[0] if len(terms) == 1 else " or ".join(f"({term})" for term in terms)

    @property
    def density_score(self) -> float:
        """size × log(size / the size expected if the points were uniformly distributed)."""
        n, intervals = self.strips.n_points, self.strips.n_intervals
        log_ratio = np.log(self.size / n / len(self.units)) + len(self.subspace) * np.log(intervals)
        return float(self.size * log_ratio)

    @property
    def dependence(self) -> float:
        """A log-likelihood ratio: its size against the size expected from independent columns."""
        n = self.strips.n_points
        expected = n * (self.strips.counts[self.units] / n).prod(axis=1).sum()
        return float(max(self.size * np.log(self.size / expected) - abs(self.size - expected), 0))

    @property
    def has_irrelevant_column(self) -> bool:
        """Whether it covers, on average, 70% or more of the intervals of one of its columns."""
        k, most = len(self.subspace), len(self.units) / (0.7 * self.strips.n_intervals)
        projections = (distinct(np.delete(self.units, j, axis=1))[0] for j in range(k))
        return k > 1 and most >= 1 and any(len(each) <= most for each in projections)

    def __repr__(self) -> str:
        return f"<{count(self.size, 'point')}: {shorten(self.description, 200)}>"


def clusters_of(level: Level) -> list[Cluster]:
    """The clusters of a level, by subspace, the largest first."""
    strips, units = level.strips, level.units[level.dense]
    groups = connect(units, strips)
    sizes = np.bincount(groups, level.counts[level.dense]).astype(int).tolist()
    parts = np.split(units[np.argsort(groups, kind="stable")], np.bincount(groups).cumsum()[:-1])
    clusters = [
        Cluster(strips, part, tuple(strips.dimension[part[0]].tolist()), size)
        for part, size in zip(parts, sizes)
    ]
    return sorted(clusters, key=lambda cluster: (cluster.subspace, -cluster.size))


def summarize(clusters: list[Cluster], strips: Strips) -> tuple[Ints, list[Cluster]]:
    """One label for each point, and the clusters that the labels stand for.

    Take the clusters of the subspace with the highest total `density_score`. From each other
    subspace in turn, take those that are mostly new points, and score over a tenth of the best.

    Skewed columns put nearly all the points in one cluster with a high score. If that is all that
    is found, try again with `dependence` as the score.
    """
    clusters = [cluster for cluster in clusters if not cluster.has_irrelevant_column]
    labels, chosen = _choose({cluster: cluster.density_score for cluster in clusters}, strips)
    if len(chosen) == 1 and chosen[0].size > NEARLY_ALL * strips.n_points:
        scores = {c: c.dependence for c in clusters if c.dependence > MIN_DEPENDENCE}
        retry = _choose(scores, strips)
        if len(retry[1]) > 1 and 2 * np.sum(retry[0] != NOISE) > strips.n_points:
            return retry
    return labels, chosen


def _choose(scores: dict[Cluster, float], strips: Strips) -> tuple[Ints, list[Cluster]]:
    totals: dict[tuple[int, ...], float] = defaultdict(float)
    for cluster, score in scores.items():
        totals[cluster.subspace] += score
    ranked = sorted(scores, key=lambda cluster: -round(totals[cluster.subspace], 6))
    labels, chosen = np.full(strips.n_points, NOISE), list[Cluster]()
    taken, min_score = np.uint64(0), max(scores.values(), default=0) / 10
    for cluster in ranked:
        if cluster.subspace == ranked[0].subspace or scores[cluster] > min_score:
            new = strips.covered(cluster.units) & ~taken
            if 2 * np.bitwise_count(new).sum() > cluster.size:
                labels[strips.rows(new)], taken = len(chosen), taken | new
                chosen.append(cluster)
    return labels, chosen
