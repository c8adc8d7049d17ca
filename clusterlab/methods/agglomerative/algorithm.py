"""Each point starts as a cluster. Merge the closest two until one is left."""

from collections.abc import Iterator
from typing import Any

from ...core.compiling import kernel
from ...search.closest import Clusters, closest_pair, distances, merge, store
from ..mst.spanning import spanning_tree

SINGLE, COMPLETE, AVERAGE, CENTROID, WARD = range(5)


@kernel
def agglomerate(clusters: Clusters, linkage: int) -> Iterator[Any]:
    size, mean, weight = clusters.sizes, clusters.means, clusters.weights
    for _ in range(len(size) - 1):
        a, b, ab = closest_pair(clusters)  # ab is their distance
        na, nb = size[a], size[b]
        others = merge(clusters, a, b)  # from now on, a stands for a ∪ b
        if len(clusters.table) > 0:  # update the table of distances
            ac = distances(clusters, a, others)  # to each other cluster c
            bc = distances(clusters, b, others)
            for i, c in enumerate(others):
                nc = size[c]
                ac[i] = lance_williams(linkage, ab, ac[i], bc[i], na, nb, nc)
        else:  # centroid and Ward linkage on points need only the means
            for j in range(len(mean[a])):
                mean[a, j] += (mean[b, j] - mean[a, j]) * nb / (na + nb)
            weight[a] = na + nb if linkage == WARD else 1
            # With weights w, ac = |mean[a] − mean[c]|² × 2 wa wc / (wa + wc).
            ac = distances(clusters, a, others)
        store(clusters, a, others, ac)
        yield a, b, ab


@kernel
def lance_williams(
    linkage: int, ab: float, ac: float, bc: float, na: int, nb: int, nc: int
) -> float:
    """The distance from a ∪ b to c, from the distances before the merge."""
    if linkage == SINGLE:  # `fit` gets these merges from single_linkage, below
        return min(ac, bc)
    if linkage == COMPLETE:
        return max(ac, bc)
    if linkage == AVERAGE:
        return (na * ac + nb * bc) / (na + nb)
    if linkage == CENTROID:  # here and for Ward, all distances are squared
        return (na * ac + nb * bc) / (na + nb) - na * nb * ab / (na + nb) ** 2
    return ((na + nc) * ac + (nb + nc) * bc - nc * ab) / (na + nb + nc)  # Ward


def single_linkage(points: Any, metric: str) -> Any:
    """With `min`, the closest clusters are those joined by the shortest edge
    between two points. So the merges are a minimum spanning tree's edges."""
    edges, lengths = spanning_tree(points, metric)  # shortest first
    return edges, lengths  # each merge's closest points, and its height
