"""Link all the points by the minimum spanning tree, and remove its
k − 1 longest edges. The pieces left are single link's clusters.
"""

from collections.abc import Iterator

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Bools, Floats, Ints
from ...search.outgoing import EdgeSearch


def span(n: int, search: EdgeSearch) -> Iterator[tuple[Ints, Floats]]:
    """Borůvka's method. The shortest edge that leaves a piece is in
    the tree. Kruskal's method adds such edges one by one, shortest
    first. Here every piece adds its own at once: the tree is the same.
    """
    piece_of = np.arange(n)  # no edges yet: each point is a piece
    while piece_of.min() != piece_of.max():  # two or more pieces
        edges, lengths = search.shortest_edge_from_each(piece_of)
        added = join(piece_of, edges)
        yield edges[added], lengths[added]


def cut(edges: Ints, k: int) -> Ints:
    """Each point's cluster, given the tree's edges, shortest first."""
    n = len(edges) + 1
    kept = edges[: n - k]  # remove the k − 1 longest
    clusters = np.arange(n)
    join(clusters, kept)  # each piece is a cluster
    return clusters


@kernel
def join(piece_of: Ints, edges: Ints) -> Bools:
    """Add each edge that joins two pieces, and say which did."""
    added = np.zeros(len(edges), dtype=np.bool_)
    for e in range(len(edges)):
        a, b = root(piece_of, edges[e, 0]), root(piece_of, edges[e, 1])
        if a != b:  # otherwise the edge would close a cycle
            piece_of[b], added[e] = a, True
    for point in range(len(piece_of)):
        piece_of[point] = root(piece_of, point)
    return added


@kernel
def root(piece_of: Ints, point: int) -> int:
    """Each point refers to another in its piece; the root, to itself."""
    while piece_of[point] != point:
        piece_of[point] = piece_of[piece_of[point]]  # shorten the way
        point = piece_of[point]
    return point
