"""Clustering features as a user sees them, and the CF tree that the estimator keeps."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.checks import as_data
from ...core.numeric import Floats, Ints
from ...core.words import count, number
from .algorithm import birch
from .nodes import NONE, empty_tree, with_room

MAX_SPLIT_WORK = 1_500_000_000  # entries² × columns; an interrupt has to wait for a split
# For each point: the subcluster that it reached, the one that it was put in, and the ties so far.
LOG = np.dtype([(name, np.int64) for name in ("nearest", "assigned", "n_ties")])
Log = NDArray[Any]


@dataclass(frozen=True, eq=False)
class ClusteringFeature:
    """(N, LS, SS): the number of points, their sum, and the sum of their squared lengths.

    What is stored is N, the centre and the SSE about it, which hold the same information. The
    textbook's radius² = SS/N − (LS/N)² subtracts two huge numbers when the points are far from
    the origin, and no correct digit is left.

    >>> both = ClusteringFeature.of([1, 2]) + ClusteringFeature.of([6])
    >>> print(both, round(both.radius, 2))
    (3, 9, 41) 2.16
    """

    n: int
    center: Floats
    sse: float

    @classmethod
    def of(cls, points: Any) -> "ClusteringFeature":
        """The feature of a table of points, or of a flat list of numbers."""
        data = as_data(points)
        mean = data.local.mean(axis=0)
        return cls(len(data), data.origin + mean, float(np.sum((data.local - mean) ** 2)))

    def __add__(self, other: "ClusteringFeature") -> "ClusteringFeature":
        if len(self.center) != len(other.center):
            raise ValueError(
                "Only features with the same columns add up, but these have "
                f"{len(self.center)} and {len(other.center)}."
            )
        n, gap = self.n + other.n, other.center - self.center
        sse_rise = self.n * other.n / n * float(gap @ gap)
        center = self.center + gap * other.n / n
        return ClusteringFeature(n, center, self.sse + other.sse + sse_rise)

    @property
    def linear_sum(self) -> Floats:
        """LS."""
        return self.n * self.center

    @property
    def square_sum(self) -> float:
        """SS, over all the columns."""
        return self.sse + self.n * float(self.center @ self.center)

    @property
    def radius(self) -> float:
        """The root mean square distance from the points to their centre."""
        return float(np.sqrt(self.sse / self.n))

    @property
    def diameter(self) -> float:
        """The root mean square distance between two of the points."""
        return float(np.sqrt(2 * self.sse / max(self.n - 1, 1)))

    def __str__(self) -> str:
        sums = [number(x) for x in self.linear_sum[:3].tolist()]
        if len(self.center) > 3:
            sums[2] = "…"
        linear = sums[0] if len(sums) == 1 else f"({', '.join(sums)})"
        return f"({self.n}, {linear}, {number(self.square_sum)})"


class Features(NamedTuple):
    """The clustering features of many subclusters."""

    centers: Floats
    sizes: Floats
    sse: Floats

    def at(self, i: int) -> ClusteringFeature:
        return ClusteringFeature(int(self.sizes[i]), self.centers[i], float(self.sse[i]))


class CFTree:
    """Summarises points as they come, in subclusters whose radius is at most `threshold`."""

    def __init__(self, dimensions: int, threshold: float, branching_factor: int) -> None:
        self.threshold, self.branching_factor = float(threshold), int(branching_factor)
        self.stored = empty_tree(dimensions)

    @property
    def entries(self) -> NDArray[Any]:
        return self.stored.entries[: self.stored.state["n_entries"].item()]

    @property
    def n_subclusters(self) -> int:
        return self.stored.state["n_subclusters"].item()

    @property
    def subclusters(self) -> Ints:
        """The entries that are subclusters, oldest first."""
        return 1 + np.flatnonzero(self.entries["first_child"][1:] == NONE)

    def features(self) -> Features:
        at, entries = self.subclusters, self.entries
        return Features(self.stored.centers[at], entries["n"][at], entries["sse"][at])

    def insert(self, centers: Floats, sizes: Floats, sse: Floats, most: float = np.inf) -> Log:
        """Insert features in turn. Stop early once there are more than `most` subclusters."""
        self._require_quick_splits(min(self.n_subclusters + len(sizes), most + 1))
        self.stored.state["max_subclusters"] = most
        return np.fromiter(self._insertions((sizes, np.ascontiguousarray(centers), sse), most), LOG)

    def insert_points(self, X: Floats, most: float = np.inf) -> Log:
        """A point is a feature with N = 1 and no SSE."""
        return self.insert(X, np.ones(len(X)), np.zeros(len(X)), most)

    def rebuilt(self, threshold: float, branching_factor: int) -> "CFTree":
        """A smaller tree, made from this one's subclusters: the points are not needed."""
        tree = CFTree(self.stored.centers.shape[1], threshold, branching_factor)
        tree.insert(*self.features())
        return tree

    def _insertions(self, points: tuple[Floats, ...], most: float) -> Iterator[tuple[int, ...]]:
        done, ties = 0, self.stored.state["n_ties"]
        limits = self.threshold, self.branching_factor
        while done < len(points[0]) and self.n_subclusters <= most:
            self.stored, rest = with_room(self.stored), tuple(part[done:] for part in points)
            for nearest, assigned in birch(self.stored, rest, *limits):
                yield nearest, assigned, ties.item()
                done += 1

    def _require_quick_splits(self, possible_subclusters: float) -> None:
        dimensions = self.stored.centers.shape[1]
        limit = math.isqrt(MAX_SPLIT_WORK // (dimensions + 10))
        if limit < self.branching_factor < possible_subclusters:
            raise ValueError(
                f"branching_factor is {self.branching_factor:,}, but with "
                f"{count(dimensions, 'column')} a node of over {limit:,} entries takes too long "
                "to split. Lower branching_factor."
            )
