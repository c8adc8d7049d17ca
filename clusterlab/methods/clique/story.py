"""The steps of CLIQUE, and what each one says."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import ROUND_FLOOR, Context
from typing import Self

import numpy as np

from ...core.data import Data
from ...core.numeric import NOISE, Bools, Ints
from ...core.run import Step
from ...core.words import count, number, shorten
from .algorithm import Level, Strips
from .clusters import Cluster

PSEUDOCODE = (
    "cut columns into ξ intervals",
    "count them; keep the dense",
    "for k = 2, 3, … columns",
    "  join dense (k − 1)-units",
    "  prune by their projections",
    "  count; keep the dense",
    "connect neighbouring units",
    "write each cluster's rule",
)


@dataclass(frozen=True, eq=False)
class CliqueStep(Step):
    """A moment when the search has reached the subspaces of k columns."""

    levels: list[Level] = field(repr=False)
    k: int

    @property
    def strips(self) -> Strips:
        return self.levels[0].strips

    @property
    def level(self) -> Level:
        return self.levels[self.k - 1]

    def name(self, subspace: Iterable[int]) -> str:
        names = [shorten(self.strips.grid.names[j], 18) for j in subspace]
        return "{" + ", ".join(names if len(names) <= 3 else [*names[:2], "…", names[-1]]) + "}"


@dataclass(frozen=True, eq=False)
class Divided(CliqueStep):
    share: float

    line = 1
    action = "Cut the columns"

    @property
    def text(self) -> str:
        constant = int(np.sum(self.strips.grid.span == 0))
        left_out = f" Leave out {count(constant, 'constant column')}."
        far = np.flatnonzero(~self.strips.grid.holds(self.data.values).all(axis=1))
        short = (
            f" The intervals stop short of the far values in {self.data.group(far, 3)}."
            if len(far)
            else ""
        )
        return (
            f"Cut each column into ξ = {count(self.strips.n_intervals, 'equal interval')}. A unit "
            f"is dense if it holds more than τ = {number(100 * self.share)}% of the "
            f"{count(len(self.data), 'point')}: that is, at least {self.strips.fewest:,}."
            + (left_out if 0 < constant < self.data.dimensions else "")
            + short
        )


@dataclass(frozen=True, eq=False)
class Joined(CliqueStep):
    action = "Join and prune"

    @property
    def line(self) -> int:
        return 5 if self.level.pruned.any() else 4

    @property
    def text(self) -> str:
        below, level = self.levels[self.k - 2], self.level
        pruned, total = int(level.pruned.sum()), len(level.units)
        text = (
            f"Join the {below.dense.sum():,} dense units of {count(self.k - 1, 'column')} into "
            f"{count(total, 'unit')} of {self.k} columns."
        )
        if not pruned:
            return f"{text} No other can be dense: a unit holds no more points than its projection."
        return (
            f"{text} {count(pruned, 'has', 'have')} a projection that is not dense, and so cannot "
            f"be dense: prune without counting. That leaves {count(total - pruned, 'candidate')}."
        )


@dataclass(frozen=True, eq=False)
class Counted(CliqueStep):
    place: int  # among the level's subspaces

    action = "Count units"

    @classmethod
    def number(cls, data: Data, levels: list[Level], k: int, places: Ints, i: int) -> Self:
        return cls(data, levels, k, int(places[i]))

    @property
    def line(self) -> int:
        return 2 if self.k == 1 else 6

    @property
    def subspace(self) -> tuple[int, ...]:
        return tuple(self.level.subspaces[0][self.place].tolist())

    @property
    def here(self) -> Bools:
        """Which of the level's units are in this subspace."""
        return self.level.subspaces[1] == self.place

    @property
    def text(self) -> str:
        _, counted, dense = self.level.tally[self.place].tolist()
        what = count(counted, "occupied interval" if self.k == 1 else "candidate")
        if self.k > 1:
            what += f" of the {number(self.strips.n_intervals**self.k)} units"
        text = f"In {self.name(self.subspace)}, count {what}."
        fullest, fewest = self.level.counts[self.here].max(), self.strips.fewest
        if not dense:
            return (
                f"{text} The fullest holds {fullest:,}, fewer than {fewest:,}, so no subspace that "
                "contains this one need be searched."
            )
        return (
            f"{text} {count(dense, 'is', 'are')} dense, with at least {count(fewest, 'point')}; "
            f"the fullest holds {fullest:,}."
        )


@dataclass(frozen=True, eq=False)
class Connected(CliqueStep):
    clusters: list[Cluster] = field(repr=False)
    complete: bool

    line = 7
    action = "Connect units"

    @property
    def text(self) -> str:
        if not self.clusters:
            return "No unit is dense, so there is nothing to connect."
        end = "No more units can be joined."
        if not self.complete:
            end = f"The search has reached its limit, at {count(self.k, 'column')}."
        subspaces = len({cluster.subspace for cluster in self.clusters})
        return (
            f"{end} Dense units that share a face make {count(len(self.clusters), 'cluster')} in "
            f"{count(subspaces, 'subspace')}." + " A point can be in several." * (subspaces > 1)
        )


@dataclass(frozen=True, eq=False)
class Described(CliqueStep):
    chosen: list[Cluster] = field(repr=False)
    summary: Ints = field(repr=False)
    complete: bool

    line = 8
    action = "Write rules"

    @property
    def labels(self) -> Ints:
        return self.summary.copy()

    @property
    def text(self) -> str:
        if not self.chosen:
            fullest = self.levels[0].counts.max()
            share = Context(2, ROUND_FLOOR).divide(2 * int(fullest) - 1, 2 * len(self.data))
            return (
                f"There are no clusters, because the fullest interval holds only {fullest:,} of "
                f"the {count(len(self.data), 'point')}. "
                f"Lower the density τ to {share:f} or less."
            )
        first, noise = self.chosen[0], int(np.sum(self.summary == NOISE))
        opening = (
            f"The labels show {count(len(self.chosen), 'cluster')}, leaving out "
            f"{count(noise, 'point')}. Cluster 0 has {count(first.size, 'point')}"
        )
        if len(first.description) <= 120:
            return f"{opening}: {first.description}."
        boxes = count(len(first.boxes), "box", "boxes")
        return f"{opening} in {self.name(first.subspace)}, and its rule needs {boxes}."
