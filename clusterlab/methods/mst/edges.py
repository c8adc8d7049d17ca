"""Comparing edges, and the pieces that they connect. An edge is a pair of rows."""

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import TIE, Bools, Floats, Ints


@kernel
def is_shorter(length: float, number: int, other_length: float, other_number: int) -> bool:
    """Whether one edge is shorter than another, or ties with it and has the lower number."""
    is_as_short = length <= other_length * (1 + TIE)
    return (length * (1 + TIE) < other_length) | (is_as_short & (number < other_number))


def shortest_first(edges: Ints, lengths: Floats) -> tuple[Ints, Floats]:
    """Sort the edges. Of equal ones, the lowest pair is first."""
    order = np.argsort(lengths)
    edges, lengths = np.sort(edges[order], axis=1), np.maximum(lengths[order], 0)
    rank = np.cumsum(np.diff(lengths, prepend=0) > lengths * TIE)  # tied edges share a rank
    return edges[np.lexsort((edges[:, 1], edges[:, 0], rank))], lengths


@kernel
def join(piece_of: Ints, edges: Ints) -> tuple[Ints, Bools]:
    """Each point's piece once the edges are added, and which edges joined two pieces."""
    parent, added = np.arange(len(piece_of)), np.zeros(len(edges), dtype=np.bool_)
    for e in range(len(edges)):
        a, b = _root(parent, piece_of[edges[e, 0]]), _root(parent, piece_of[edges[e, 1]])
        parent[b], added[e] = a, a != b
    joined = piece_of.copy()
    for point in range(len(joined)):
        joined[point] = _root(parent, piece_of[point])
    return joined, added


@kernel
def _root(parent: Ints, piece: int) -> int:
    """The find of a union–find structure, with path halving."""
    while parent[piece] != piece:
        parent[piece] = parent[parent[piece]]
        piece = parent[piece]
    return piece
