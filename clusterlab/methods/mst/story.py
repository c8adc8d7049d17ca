"""The steps of MST clustering, and what each one says."""

from dataclasses import dataclass, field

from ...core.numeric import TIE, Ints
from ...core.tree import TreeStep
from ...core.words import count, number

PSEUDOCODE = (
    "start with no edges",
    "while there are two or more pieces",
    "  add the shortest edge joining two",
    "remove the k − 1 longest edges",
    "each piece is a cluster",
)


@dataclass(frozen=True, eq=False)
class MSTStep(TreeStep):
    edges: Ints = field(repr=False)  # of the whole spanning tree, shortest first

    @property
    def n_edges(self) -> int:
        """How many edges are in place: always the shortest ones."""
        return len(self.data) - self.n_clusters

    def _edge(self, e: int) -> str:
        a, b = map(self.data.name, self.edges[e])
        return f"from {a} to {b}"

    def tied(self, e: int) -> bool:
        """Whether edge e is as long as the next."""
        lengths = self.tree.heights
        return 0 <= e < len(lengths) - 1 and lengths[e + 1] <= lengths[e] * (1 + TIE)


@dataclass(frozen=True, eq=False)
class Apart(MSTStep):
    line = 1
    action = "Start"

    @property
    def text(self) -> str:
        n = len(self.data)
        return (
            f"{count(n, 'point')} and no edges. A spanning tree links them all with "
            f"{count(n - 1, 'edge')}; the minimum spanning tree is the shortest in total."
        )


@dataclass(frozen=True, eq=False)
class Added(MSTStep):
    line = 3
    action = "Add an edge"

    @property
    def edge(self) -> int:
        return self.n_edges - 1

    @property
    def text(self) -> str:
        e, lengths = self.edge, self.tree.heights
        tie = (
            f" The edge {self._edge(e + 1)} is as short; the lower rows win the tie."
            if self.tied(e)
            else ""
        )
        state = f"{self.n_clusters:,} pieces are left"
        if self.n_clusters == 1:
            state = f"The spanning tree is complete, with total length {number(lengths.sum())}"
        return (
            f"Add the edge {self._edge(e)}, of length {number(lengths[e])}: the shortest that "
            f"joins two pieces.{tie} {state}."
        )


@dataclass(frozen=True, eq=False)
class Removed(MSTStep):
    line = 4
    action = "Cut an edge"

    @property
    def edge(self) -> int:
        return self.n_edges

    @property
    def text(self) -> str:
        e = self.edge
        left, right = map(self._describe, self.tree.children[e])
        tie = (
            " Another is as long; in a tie the lower rows stay joined." if self.tied(e - 1) else ""
        )
        return (
            f"Remove the longest edge, {self._edge(e)}, of length "
            f"{number(self.tree.heights[e])}. That parts {left} from {right}.{tie}"
        )


@dataclass(frozen=True, eq=False)
class Finished(MSTStep):
    line = 5
    action = "Finish"

    @property
    def text(self) -> str:
        return (
            f"The pieces make {self._clusters()}. Single linkage gives the same, as its merges "
            "are these edges, shortest first."
        )
