"""The links as a graph, and the questions that COP-k-means and PCK-means ask about it."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components
from scipy.spatial.distance import cdist

from ...core.data import Data
from ...core.guidance import Guidance
from ...core.numeric import TIE, Bools, Floats, Ints, first_highest
from ...core.threads import in_parallel, pieces
from ...search.nearest import NearestCenter
from .lists import Batch, Lists, lists_by

UNPLACED, STUCK = -1, -2  # labels for a group not yet placed, and one with no cluster left

# From the linked points' costs, all the labels and the round: a cluster for each linked point.
Place = Callable[[Floats, Ints, int], Ints]


class Links:
    """The links, as pairs of indices into `rows`, which lists the rows that have a link.

    A group is a connected component of the must-links.
    """

    def __init__(self, guidance: Guidance) -> None:
        self.guidance = guidance
        self.rows = np.unique(np.vstack([guidance.must_link, guidance.cannot_link]))
        self.must = np.searchsorted(self.rows, guidance.must_link)
        self.cannot = np.searchsorted(self.rows, guidance.cannot_link)
        self.n_groups, self.group = _components(self.must, len(self.rows))

    def broken(self, labels: Ints) -> int:
        return count_broken(self.guidance, labels)

    def squared_distances(self, X: Floats, centers: Floats) -> Floats:
        """From each linked row to each centre."""
        costs = np.empty((len(self.rows), len(centers)))
        in_parallel(
            lambda part: cdist(X[self.rows[part]], centers, "sqeuclidean", out=costs[part]),
            pieces(len(costs), 2 * centers.size),
        )
        return costs

    def worst_fitted(self, clusters: NearestCenter) -> tuple[int, Bools]:
        """The point furthest from its centre, and those of its group that share its cluster.

        They must leave some point behind. If no group does, the point comes alone.
        """
        labels, n = clusters.labels, len(clusters.labels)
        party = np.arange(n)
        together = self.group * len(clusters.sizes) + labels[self.rows]
        party[self.rows] = n + np.unique(together, return_inverse=True)[1]
        movable = np.bincount(party)[party] < clusters.sizes[labels]
        if not movable.any():
            party, movable = np.arange(n), clusters.movable()
        point = first_highest(np.where(movable, clusters.distances(), -1))
        return point, party == party[point]

    @cached_property
    def first_rows(self) -> Ints:
        """The first row of each group."""
        return self.rows[np.unique(self.group, return_index=True)[1]]

    @cached_property
    def rivals(self) -> Lists:
        """For each group, those that it has a cannot-link to."""
        pairs = self.group[self.cannot]
        return lists_by(pairs.ravel(), pairs[:, ::-1].ravel(), self.n_groups)

    def sum_by_group(self, costs: Floats) -> Floats:
        return self._members @ costs

    @cached_property
    def _members(self) -> csr_array:
        n = len(self.rows)
        return csr_array((np.ones(n), (self.group, np.arange(n))), (self.n_groups, n))

    def cost_of_connected(self, costs: Floats, chosen: Ints) -> Floats:
        """For each group, the cost of all the groups that cannot-links connect it with."""
        each = np.where(chosen == STUCK, np.inf, costs[np.arange(len(costs)), chosen.clip(0)])
        return np.bincount(self._component, each).astype(float)[self._component]

    @cached_property
    def _component(self) -> Ints:
        return _components(self.group[self.cannot], self.n_groups)[1]

    def batches_of_blocks(self, k: int) -> list[Batch]:
        """A block for each group, and then one for each linked row."""
        points, links = self._blocks
        count = len(points.starts) - 1
        cost = 10 * k * (len(points.items) + len(links.items)) // max(count, 1)
        return [Batch(points, links, part.start, part.stop) for part in pieces(count, cost)]

    @cached_property
    def _blocks(self) -> tuple[Lists, Lists]:
        """Each block's points, and the links that touch it."""
        points, ends = np.arange(len(self.rows)), np.vstack([self.must, self.cannot])
        links = np.column_stack([ends, np.arange(len(ends)) < len(self.must)])
        groups, count = self.group[ends], self.n_groups + len(points)
        across = groups[:, 0] != groups[:, 1]
        blocks = np.concatenate([*(self.n_groups + ends.T), groups[:, 0], groups[across, 1]])
        return (
            lists_by(np.append(self.group, self.n_groups + points), np.tile(points, 2), count),
            lists_by(blocks, np.vstack([links, links, links, links[across]]), count),
        )

    @property
    def impossible(self) -> Ints:
        """The cannot-links inside a group."""
        return self.cannot[self.group[self.cannot[:, 0]] == self.group[self.cannot[:, 1]]]

    def contradiction(self, data: Data) -> str:
        """A sentence on the first impossible link, if there is one."""
        if not len(self.impossible):
            return ""
        a, b = self.impossible[0]
        _, previous = breadth_first_order(_graph(self.must, len(self.rows)), b, directed=False)
        path = [a]
        while path[-1] != b:
            path.append(previous[path[-1]])
        chain = [data.name(row) for row in self.rows[path]]
        chain = chain if len(chain) <= 8 else [*chain[:4], "…", *chain[-3:]]
        return (
            f"The cannot-link between {chain[0]} and {chain[-1]} contradicts the must-links, "
            f"which join {' – '.join(chain)}."
        )


class Restart:
    """A try of COP-k-means, after `number` dead ends. From the second on, its order is random."""

    def __init__(self, links: Links, number: int, rng: np.random.Generator) -> None:
        self.links, self.number = links, number
        self._random_factors = rng.exponential(size=links.n_groups) if number > 1 else 1

    def order(self, costs: Floats) -> Ints:
        """After a dead end, sort the groups by regret: second-lowest cost minus lowest cost."""
        if self.number == 0 or costs.shape[1] == 1:
            return np.arange(len(costs))
        best, second = np.partition(costs, 1, axis=1).T[:2]
        regret = (second - best) / (second.max(initial=0) or 1)
        return np.argsort(-np.round(regret / TIE) * self._random_factors, kind="stable")


def count_broken(guidance: Guidance, labels: Ints) -> int:
    return sum(int(broken.sum()) for broken in guidance.broken(labels))


def _components(pairs: Ints, n: int) -> tuple[int, Ints]:
    """The number of connected components in a graph of n nodes, and each node's component."""
    count, component = connected_components(_graph(pairs, n), directed=False)
    return count, component.astype(np.int64)


def _graph(pairs: Ints, n: int) -> csr_array:
    return csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(n, n))
