"""The CF tree as it stood at any moment of the pass, read back from the log."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.data import Data
from ...core.numeric import Floats, Ints
from .algorithm import NONE, CFTree, Log
from .feature import ClusteringFeature


class History:
    """What all the steps of one run share. Subclusters are numbered from 0, as they are made."""

    def __init__(self, data: Data, tree: CFTree, log: Log) -> None:
        self.data, self.log, self.subclusters = data, log, tree.subclusters
        self.threshold, self.branching_factor = tree.threshold, tree.branching_factor
        self.parent = tree.entries.parent[: tree.made].copy()
        self.source = tree.entries.source[: tree.made].copy()
        self.twins = np.flatnonzero(self.source != NONE)  # the node that each split made
        rows_before = np.searchsorted(log.made, self.twins, side="right")
        self.split_steps = rows_before + np.arange(len(self.twins))

    @cached_property
    def homes(self) -> Ints:
        """The number of each row's subcluster."""
        return np.searchsorted(self.subclusters, self.log.home)

    def parents(self, made: int) -> Ints:
        """Each entry's parent when there were `made` entries: undo the splits that came later."""
        parents = self.parent[:made].copy()
        while (later := parents >= made).any():
            parents[later] = self.source[parents[later]]
        return parents

    def feature(self, subcluster: int, rows: int) -> ClusteringFeature:
        """A subcluster's feature after so many rows."""
        return ClusteringFeature.of(self.data.values[:rows][self.homes[:rows] == subcluster])

    def summary(self, rows: int) -> "Summary":
        """Every subcluster's feature after so many rows."""
        homes, X = self.homes[:rows], self.data.local[:rows]
        sizes = np.bincount(homes)
        centers = np.column_stack([np.bincount(homes, x) / sizes for x in X.T])
        misses = X - centers.take(homes, axis=0)
        sse = np.bincount(homes, np.einsum("ij,ij->i", misses, misses))
        return Summary(sizes, centers + self.data.origin, sse.astype(float))


@dataclass(frozen=True, eq=False)
class Summary:
    sizes: Ints
    centers: Floats
    sse: Floats

    def __getitem__(self, i: int) -> ClusteringFeature:
        return ClusteringFeature(int(self.sizes[i]), self.centers[i], float(self.sse[i]))
