"""The steps of DIANA, and what each one says."""

from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np

from ...core.data import Data
from ...core.numeric import Ints
from ...core.tree import Tree, TreeStep
from ...core.words import count, number, sentence
from ...measures.pairwise import between
from .algorithm import Log

PSEUDOCODE = (
    "put all the points in one cluster",
    "until every point is alone",
    "  the widest starts a splinter group",
    "  while a point is nearer that group",
    "    move the one that gains most",
    "  split the cluster",
    "cut the tree",
)


@dataclass(frozen=True, eq=False)
class History:
    log: Log
    metric: str


@dataclass(frozen=True, eq=False)
class DianaStep(TreeStep):
    history: History = field(repr=False)


@dataclass(frozen=True, eq=False)
class Together(DianaStep):
    line = 1
    action = "Start"

    @property
    def text(self) -> str:
        return (
            f"Start with one cluster of {count(len(self.data), 'point')}. Its diameter, the "
            f"greatest distance within it, is {number(self.tree.heights.max(initial=0))}."
        )


@dataclass(frozen=True, eq=False)
class Splitting(DianaStep):
    """A moment in split number `split`, when `moved` points are in the splinter group."""

    split: int
    moved: int

    @property
    def merge(self) -> int:
        """The split's number in the tree, which counts from the bottom."""
        return len(self.data) - 2 - self.split

    @property
    def diameter(self) -> float:
        return float(self.tree.heights[self.merge])

    @property
    def splinter(self) -> Ints:
        """The rows of the splinter group, in the order in which they joined it."""
        log = self.history.log
        return log.movers[log.first_moves[self.split] :][: self.moved].copy()

    @property
    def rest(self) -> Ints:
        """The other rows of the cluster."""
        rows = self.tree.members(len(self.data) + self.merge)
        return rows[~np.isin(rows, self.splinter)]


@dataclass(frozen=True, eq=False)
class Moved(Splitting):
    @property
    def line(self) -> int:
        return 3 if self.moved == 1 else 5

    @property
    def action(self) -> str:
        return "Start a splinter" if self.moved == 1 else "Move a point"

    @property
    def row(self) -> int:
        """The point that has just joined the splinter group."""
        return int(self.splinter[-1])

    @property
    def averages(self) -> tuple[float, float]:
        """Its average distance to the rest, and to the splinter group (NaN if it is the first)."""
        distances = between(self.data, self.splinter[-1:], slice(None), self.history.metric)[0]
        earlier = distances[self.splinter[:-1]]
        return distances[self.rest].mean(), earlier.mean() if len(earlier) else np.nan

    @property
    def text(self) -> str:
        name, (to_rest, to_splinter) = sentence(self.data.name(self.row)), self.averages
        if self.moved > 1:
            return (
                f"{name} is on average {number(to_rest)} from the rest, but {number(to_splinter)} "
                f"from the splinter group. No point gains more{self._tie()}, so it moves over."
            )
        tied = self.history.log.rival_clusters[self.split] >= 0
        return (
            f"The widest cluster{' (the first of a tie)' * bool(tied)} is "
            f"{self._describe(len(self.data) + self.merge)}, of diameter {number(self.diameter)}. "
            f"{name} is farthest from the others{self._tie()}, {number(to_rest)} on average, "
            "and starts a splinter group."
        )

    @property
    def rival(self) -> int:
        """A point that had just as good a claim to move, or −1."""
        log = self.history.log
        return int(log.rival_movers[log.first_moves[self.split] + self.moved - 1])

    def _tie(self) -> str:
        rival = self.rival
        return "" if rival < 0 else f" (it ties with {self.data.name(rival)}, but comes first)"


@dataclass(frozen=True, eq=False)
class Split(Splitting):
    line = 6
    action = "Split"

    @property
    def text(self) -> str:
        why = "No other point is nearer to the splinter group than to the rest"
        if len(self.rest) == 1:
            why = "Only one point is left outside the splinter group"
        left, right = map(self._describe, self.tree.children[self.merge])
        return (
            f"{why}. Split {left} from {right} at height {number(self.diameter)}, their diameter "
            f"together. That makes {self.n_clusters:,} clusters."
        )


@dataclass(frozen=True, eq=False)
class Cut(DianaStep):
    line = 7
    action = "Cut the tree"

    @property
    def text(self) -> str:
        few = {1: "no split", 2: "only the first split"}
        splits = few.get(self.n_clusters, f"only the first {self.n_clusters - 1:,} splits")
        return f"Keeping {splits} leaves {self._clusters()}."


def replay(data: Data, tree: Tree, history: History, i: int) -> Splitting:
    """Step i of the log, in which each split has a step for each move and one to end it."""
    firsts = history.log.first_moves
    split = bisect_right(range(len(firsts)), i, key=lambda s: firsts[s] + s) - 1
    moved, size = int(i - split - firsts[split] + 1), int(firsts[split + 1] - firsts[split])
    if moved <= size:
        return Moved(data, tree, split + 1, history, split, moved)
    return Split(data, tree, split + 2, history, split, size)
