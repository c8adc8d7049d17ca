"""What a run of HDBSCAN found. All its steps read this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.numeric import NOISE, Bools, Floats, Ints
from .algorithm import CondensedTree

FEW = 12  # up to this many points, each one's core distance gets a step


@dataclass(frozen=True, eq=False)
class Choice:
    """Which branches of the condensed tree became clusters, and why."""

    tips_only: bool
    eligible: Bools  # for each branch
    below: Floats  # the best total stability to be had below it
    wins: Bools  # whether it beats that
    kept: Ints  # for each cluster: its branch
    labels: Ints


@dataclass(frozen=True, eq=False)
class Record:
    metric: str
    min_samples: int
    min_cluster_size: int
    cores: Floats
    edges: Ints
    condensed: CondensedTree
    choice: Choice

    @cached_property
    def examples(self) -> Ints:
        """The rows whose core distance is shown: all of a few, or the least, middle and most."""
        if len(self.cores) <= FEW:
            return np.arange(len(self.cores))
        return np.argsort(self.cores, kind="stable")[[0, len(self.cores) // 2, -1]]

    @cached_property
    def levels(self) -> Floats:
        """Each λ at which a point falls out or a branch splits."""
        levels = np.union1d(self.condensed.exits, self.condensed.births)
        return levels[levels > 0]

    @cached_property
    def contests(self) -> Ints:
        """The branches that are weighed against those below them, from the bottom up."""
        forks = np.unique(self.condensed.parents[1:])[::-1]
        return forks[self.choice.eligible[forks]]

    @cached_property
    def numbers(self) -> Ints:
        """A number for each branch: its label if kept. A branch shares it with its largest child,
        so that a cluster keeps its colour from the root to its tip. The last entry is for noise."""
        tree, kept = self.condensed, self.choice.kept
        heirs = np.full(len(tree), -1)
        for branch in np.argsort(tree.sizes[1:], kind="stable") + 1:
            heirs[tree.parents[branch]] = branch
        tips = np.arange(len(tree))
        for branch in np.flatnonzero(heirs >= 0)[::-1]:
            tips[branch] = tips[heirs[branch]]
        others = np.setdiff1d(tips, tips[kept])
        numbers = np.empty(len(tree), dtype=np.int64)
        numbers[np.concatenate([tips[kept], others])] = np.arange(len(kept) + len(others))
        return np.append(numbers[tips], NOISE)
