"""BIRCH reads each point once, into a tree of small subclusters, and
then clusters the subclusters in place of the points.

Each entry of the tree keeps only a clustering feature (CF). In the
textbook that is (N, LS, SS). Here it is (N, centre, SSE), which says
the same with less rounding error: centre = LS/N, SSE = SS − LS²/N.
A leaf's entries are subclusters; a higher entry sums up a whole node.
"""

from collections.abc import Iterator

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Floats, Ints
from ...core.tree import Tree as Dendrogram
from ..agglomerative.merging import merge_means
from . import nodes, search
from .nodes import CF, NONE, Tree, children, feature, parent
from .search import distance, is_lower, nearest_child, squared_distance


@kernel
def birch(tree: Tree, points: tuple, T: float, B: int) -> Iterator[tuple]:
    """T is the threshold, and B the branching factor."""
    n, center, sse = points  # the CF of one point is (1, its position, 0)
    for i in range(len(n)):
        point = n[i], center[i], sse[i]
        node = nodes.root(tree)  # descend to the nearest subcluster
        while not nodes.is_leaf(tree, node):
            node = nearest_child(tree, node, point)
        nearest = nearest_child(tree, node, point)  # NONE in an empty tree

        if nearest != NONE and fits(feature(tree, nearest), point, T):
            subcluster = nearest
            absorb(tree, subcluster, point)
        else:
            subcluster = nodes.new_subcluster(tree, node)
            absorb(tree, subcluster, point)
            while len(children(tree, node)) > B:
                split(tree, node)
                node = parent(tree, node)  # which has one more entry now
        yield nearest, subcluster
        if nodes.is_full(tree):  # the caller adds memory, or raises T
            return


@kernel
def fits(subcluster: CF, point: CF, T: float) -> bool:
    """Whether the radius, with the point added, would be at most T."""
    n, _, sse = add(subcluster, point)
    radius = np.sqrt(sse / n)  # the same as √(SS/N − (LS/N)²)
    return not is_lower(T, radius)


@kernel
def absorb(tree: Tree, entry: int, point: CF) -> None:
    """Add the point to a subcluster, and to every node above it."""
    while entry != NONE:
        nodes.store(tree, entry, add(feature(tree, entry), point))
        entry = parent(tree, entry)


@kernel
def add(a: CF, b: CF) -> CF:
    """CFs are additive: the points themselves are not needed."""
    (n_a, center_a, sse_a), (n_b, center_b, sse_b) = a, b
    share = n_b / (n_a + n_b)
    center = center_a + share * (center_b - center_a)
    rise = n_a * share * squared_distance(center_a, center_b)
    return n_a + n_b, center, sse_a + sse_b + rise


@kernel
def split(tree: Tree, node: int) -> None:
    """The two entries farthest apart are the seeds of two halves."""
    if node == nodes.root(tree):
        nodes.new_root(tree)  # the tree grows one level taller
    entries = children(tree, node)
    a, b = search.farthest_pair(tree, entries)
    half_a, half_b = nodes.empty_halves(tree, node)
    for entry in entries:  # each follows the nearer seed
        to_a, to_b = distance(tree, entry, a), distance(tree, entry, b)
        half = half_b if is_lower(to_b, to_a) or entry == b else half_a
        nodes.attach(tree, half, entry)
        nodes.store(tree, half, add(feature(tree, half), feature(tree, entry)))


def global_phase(centers: Floats, weights: Floats, k: int) -> tuple:
    """Merge the subclusters into k clusters, by Ward's linkage."""
    pairs, heights, ties = merge_means(centers, weights, "ward")
    dendrogram = Dendrogram(pairs, heights)
    return dendrogram.cut(k), dendrogram, ties


def centroids(centers: Floats, sizes: Floats, clusters: Ints) -> Floats:
    """Each cluster's Σ LS / Σ N, over its subclusters."""
    linear_sums = [np.bincount(clusters, sizes * x) for x in centers.T]
    return np.column_stack(linear_sums) / np.bincount(clusters, sizes)[:, None]


def label(points: Floats, centers: Floats, clusters: Ints) -> Ints:
    """Each point takes the cluster of the nearest centre."""
    return clusters[search.nearest_subcluster(points, centers)]
