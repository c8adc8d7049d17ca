"""Link all the points by the minimum spanning tree, and remove its
k − 1 longest edges. A piece is a group of points that edges connect.
The k pieces that are left are the clusters of single link.
"""

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Bools, Floats, Ints
from ...search.outgoing import EdgeSearch, shortest_first


def span(n: int, search: EdgeSearch) -> tuple[Ints, Floats]:
    """The shortest edge from a piece to any other is in the tree. Here
    all pieces add theirs at once; the player shows them shortest first.
    """
    piece_of = np.arange(n)  # no edges yet: point p is in piece p
    tree = []
    while piece_of.min() != piece_of.max():  # two or more pieces
        # Each round at least halves the number of pieces.
        edges, lengths = search.shortest_edge_from_each(piece_of)
        piece_of, added = join(piece_of, edges)
        tree.append((edges[added], lengths[added]))
    return shortest_first(tree)  # all its edges, and their lengths


def cut(edges: Ints, k: int) -> Ints:
    """Each point's cluster, given the sorted edges from `span`."""
    n = len(edges) + 1
    kept = edges[: n - k]  # remove the k − 1 longest
    clusters, _ = join(np.arange(n), kept)  # each piece is a cluster
    return clusters


@kernel  # compiled, for speed
def join(piece_of: Ints, edges: Ints) -> tuple[Ints, Bools]:
    """Each point's new piece, and which edges joined two pieces."""
    merged_into = np.arange(len(piece_of))  # at first, each into itself
    added = np.zeros(len(edges), dtype=np.bool_)
    for e in range(len(edges)):  # an edge is a pair of points
        a = follow(merged_into, piece_of[edges[e, 0]])
        b = follow(merged_into, piece_of[edges[e, 1]])
        if a != b:  # otherwise the edge would close a cycle
            merged_into[b] = a
            added[e] = True
    new_piece_of = piece_of.copy()
    for point in range(len(piece_of)):
        new_piece_of[point] = follow(merged_into, piece_of[point])
    return new_piece_of, added


@kernel
def follow(merged_into: Ints, piece: int) -> int:
    """Follow the merges, to the piece that now contains this one."""
    while merged_into[piece] != piece:
        # For speed, store a short cut that skips one merge.
        merged_into[piece] = merged_into[merged_into[piece]]
        piece = merged_into[piece]
    return piece
