"""What the tree methods share: they build a tree, and cut it into a number of clusters."""

from dataclasses import KW_ONLY

from ..core.checks import count_distinct_rows, require_distinct_rows
from ..core.data import Data
from ..core.method import Method
from ..core.parameters import Rule, parameter, up_to, with_parameters
from ..core.tree import Tree, TreeStep
from ..measures.pairwise import METRIC


@with_parameters
class TreeMethod(Method):
    """A method that builds `tree_`, and cuts it into `n_clusters`."""

    n_clusters: int | None = parameter(
        None, Rule(at_least=1, whole=True, options=[None]), "Clusters", up_to(12), otherwise=2
    )
    _: KW_ONLY
    metric: str = parameter("euclidean", METRIC)

    def _number_of_clusters(self, data: Data, tree: Tree) -> int:
        """`n_clusters`, or 2 by default. Identical points are never put in different clusters."""
        if self.n_clusters is None:
            return min(count_distinct_rows(data, 2), tree.n_distinct)
        require_distinct_rows(data, self.n_clusters)
        tree.require_distinct(self.n_clusters)
        return self.n_clusters

    def _store_results(self, cut: TreeStep) -> TreeStep:
        """Set the results from the last step, and return that step."""
        self.tree_, self.labels_, self.n_clusters_ = cut.tree, cut.labels, cut.n_clusters
        return cut
