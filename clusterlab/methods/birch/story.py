"""The steps of BIRCH, and what each one says."""

from dataclasses import dataclass, field

import numpy as np

from ...core.numeric import NOISE, Ints
from ...core.run import Step
from ...core.tree import Tree
from ...core.words import count, decimals, number, sentence, sizes_listed
from .feature import ClusteringFeature
from .history import History

PSEUDOCODE = (
    "for each point, once",
    "  descend to nearest subcluster",
    "  radius stays ≤ T: absorb",
    "  else add a new subcluster",
    "  split nodes over B entries",
    "merge subclusters to k groups",
    "label by nearest centre",
)


@dataclass(frozen=True, eq=False)
class BirchStep(Step):
    """The moment when `rows` points have been read, and `made` entries made."""

    history: History = field(repr=False)
    rows: int
    made: int

    @property
    def groups(self) -> Ints:
        """The cluster of each subcluster. Until they merge, each is its own."""
        return np.arange(np.searchsorted(self.history.subclusters, self.made))

    @property
    def labels(self) -> Ints:
        labels = np.full(len(self.data), NOISE)
        labels[: self.rows] = self.groups[self.history.homes[: self.rows]]
        return labels


@dataclass(frozen=True, eq=False)
class Planted(BirchStep):
    line = 1
    action = "Start"

    @property
    def text(self) -> str:
        return (
            f"{count(len(self.data), 'point')} to read, once each. A subcluster keeps only its "
            "CF = (N, LS, SS): count, sum and sum of squares. Its radius may reach "
            f"T = {number(self.history.threshold)}, and a node holds at most "
            f"B = {self.history.branching_factor} entries."
        )


@dataclass(frozen=True, eq=False)
class Inserted(BirchStep):
    @property
    def row(self) -> int:
        return self.rows - 1

    @property
    def home(self) -> int:
        """The subcluster that the point ends in."""
        return int(self.history.homes[self.row])

    @property
    def nearest(self) -> int:
        """The subcluster that it tried."""
        return int(np.searchsorted(self.history.subclusters, self.history.log.nearest[self.row]))

    @property
    def line(self) -> int:
        return 3 if self.row and self.home == self.nearest else 4

    @property
    def action(self) -> str:
        return f"Insert {self.data.name(self.row)}"

    @property
    def text(self) -> str:
        name, history = sentence(self.data.name(self.row)), self.history
        point = ClusteringFeature.of(self.data.values[[self.row]])
        if not self.row:
            return f"{name} finds the tree empty, and starts subcluster S0, with CF = {point}."
        before = history.feature(self.nearest, self.row)
        both = before + point
        tie = " (in a tie, the older entry wins)" if history.log.tied[self.row] else ""
        way = f"{name} descends to subcluster S{self.nearest}{tie}."
        if self.line == 3:
            return (
                f"{way} With it the radius is {number(both.radius)}, within "
                f"T = {number(history.threshold)}, so it is absorbed: CF goes from {before} to "
                f"{both}."
            )
        radius, limit = _told_apart(both.radius, history.threshold)
        return (
            f"{way} With it the radius would be {radius}, over T = {limit}, so it starts "
            f"S{self.home}, with CF = {point}."
        )


@dataclass(frozen=True, eq=False)
class Split(BirchStep):
    line = 5
    action = "Split a node"

    @property
    def halves(self) -> tuple[int, int]:
        """The two nodes that the full one became."""
        return int(self.history.source[self.made - 1]), self.made - 1

    @property
    def text(self) -> str:
        history, parents = self.history, self.history.parents(self.made)
        a, b = (np.flatnonzero(parents == half) for half in self.halves)
        is_leaf, was_root = a[0] in history.subclusters, parents[self.made - 1] == self.made - 2
        sides = f"{len(a)} on one side and {len(b)} on the other"
        if is_leaf and len(a) + len(b) <= 8:
            numbers = (np.searchsorted(history.subclusters, side) for side in (a, b))
            sides = " and ".join("{" + ", ".join(f"S{s}" for s in side) + "}" for side in numbers)
        return (
            f"{'The root' if was_root else 'A leaf' if is_leaf else 'An inner node'} has "
            f"{len(a) + len(b)} entries, more than B = {history.branching_factor}, so it splits. "
            f"The two farthest apart are the seeds, and the rest follow the nearer: {sides}."
            + (" A new root goes on top." if was_root else "")
        )


def pass_step(history: History, i: int) -> BirchStep:
    """Step i of the pass over the points."""
    splits = int(np.searchsorted(history.split_steps, i))
    if splits < len(history.twins) and history.split_steps[splits] == i:
        return Split(history.data, history, i - splits, int(history.twins[splits]) + 1)
    return Inserted(history.data, history, i - splits + 1, int(history.log.made[i - splits]))


@dataclass(frozen=True, eq=False)
class Merged(BirchStep):
    tree: Tree = field(repr=False)
    ties: Ints = field(repr=False)
    weighted: bool
    merge: int

    line = 6
    action = "Merge subclusters"

    @property
    def sides(self) -> list[Ints]:
        """The subclusters of the two groups that merge."""
        return [self.tree.members(node) for node in self.tree.children[self.merge]]

    @property
    def groups(self) -> Ints:
        """A group goes by the number of its oldest subcluster."""
        owners = self.tree.owners(np.arange(self.tree.n_leaves - 1) <= self.merge)
        _, oldest, group = np.unique(owners, return_index=True, return_inverse=True)
        return oldest[group]

    @property
    def text(self) -> str:
        sizes = np.bincount(self.history.homes)
        a, b = (
            f"{'the group of ' * (len(side) > 1)}S{side[0]} (N = {sizes[side].sum():,})"
            for side in self.sides
        )
        opening = "" if self.merge else "The pass is over; from here the CFs are enough. "
        tie = " Another pair ties, but this one is older." if self.merge in self.ties else ""
        left = count(len(sizes) - self.merge - 1, "group is", "groups are")
        rise = number(self.tree.heights[self.merge] ** 2 / 2)
        sse = "SSE" if self.weighted else "the centres' SSE"
        return f"{opening}Merging {a} with {b} raises {sse} least, by {rise}.{tie} {left} left."


@dataclass(frozen=True, eq=False)
class Labelled(BirchStep):
    subcluster_labels: Ints = field(repr=False)
    final: Ints = field(repr=False)
    refined: bool

    line = 7
    action = "Label points"

    @property
    def groups(self) -> Ints:
        return self.subcluster_labels.copy()

    @property
    def labels(self) -> Ints:
        return self.final.copy()

    @property
    def text(self) -> str:
        sizes = sizes_listed(np.bincount(self.final), most=6)
        moved = int(np.sum(self.final != self.groups[self.history.homes]))
        change = f" That moves {count(moved, 'point')} to another cluster." if moved else ""
        rule = "with the nearest centroid" if self.refined else "of the nearest one"
        return (
            f"The tree sums up {count(self.rows, 'point')} in "
            f"{count(len(self.groups), 'subcluster')}. Each point takes the cluster "
            f"{rule}.{change} Cluster sizes: {sizes}."
        )


def _told_apart(a: float, b: float) -> tuple[str, str]:
    """Two different numbers, with enough digits to show it."""
    places = decimals(b)
    while number(a, places) == number(b, places) and places < 8:
        places += 1
    return number(a, places), number(b, places)
