"""MST clustering: build the minimum spanning tree of the points, then cut its longest edges."""

from collections.abc import Iterator
from functools import partial

from ...core.data import Data
from ...core.numeric import number_by_first_row
from ...core.run import Replay, Step
from ...core.tree import Tree
from ..trees import TreeMethod
from . import algorithm
from .spanning import has_index, spanning_tree
from .story import BORUVKA_CODE, CODE, PSEUDOCODE, MSTStep


class MSTClustering(TreeMethod):
    """Build the minimum spanning tree, and remove its k − 1 longest edges.

    The clusters, and the whole of `tree_`, are exactly those of single linkage.

    Parameters
    ----------
    n_clusters : k; 2 if not given.
    metric : the distance between points, as for AgglomerativeClustering; "precomputed" if X is
        a distance matrix.

    Attributes
    ----------
    labels_, n_clusters_, tree_
    edges_, lengths_ : the spanning tree's pairs of rows and their distances, shortest first.

    Examples
    --------
    >>> model = MSTClustering(2).fit([1, 2, 5, 6, 7])
    >>> model.labels_.tolist(), model.lengths_.tolist()
    ([0, 0, 1, 1, 1], [1.0, 1.0, 1.0, 3.0])

    References
    ----------
    J. Gower and G. Ross, Minimum spanning trees and single linkage cluster analysis, Applied
    Statistics 18(1), 1969.
    """

    pseudocode = PSEUDOCODE
    textbook = algorithm
    code = CODE

    def _run(self, data: Data) -> Iterator[Step | Replay]:
        edges, lengths = data.remember(
            ("spanning tree", self.metric), lambda: spanning_tree(data, self.metric)
        )
        tree = Tree(edges, lengths, data.label)
        n, k = len(data), self._number_of_clusters(data, tree)
        step = partial(MSTStep, data, tree, edges=edges)
        yield step(n, stage="start")
        yield Replay.map(partial(step, stage="add"), range(n - 1, 0, -1))
        yield Replay.map(partial(step, stage="remove"), range(2, k + 1))
        yield step(k, stage="finish")
        self.labels_ = number_by_first_row(algorithm.cut(edges, k))
        self.tree_, self.n_clusters_ = tree, k
        self.edges_, self.lengths_ = edges.copy(), lengths.copy()

    def code_of(self, step: Step) -> list[str]:
        return (BORUVKA_CODE if has_index(step.data, self.metric) else CODE)[step.line]
