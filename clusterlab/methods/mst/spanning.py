"""The minimum spanning tree of some data, for all that need it."""

from typing import Any

import numpy as np

from ...core.data import Data
from ...core.numeric import Floats, Ints
from ...measures.pairwise import require_comparable
from ...search.neighbors import MAX_DIMENSIONS
from .algorithm import boruvka, prim
from .edges import shortest_first
from .outgoing import EdgeSearch
from .outside import all_outside

EDGE: Any = np.dtype((float, 3))  # two rows, and their distance


def spanning_tree(data: Data, metric: str, cores: Floats | None = None) -> tuple[Ints, Floats]:
    """The edges as pairs of rows, and their lengths: shortest first, and then lowest pair first.

    With `cores`, HDBSCAN's core distances, an edge is at least as long as both its ends' cores.
    """
    if metric == "euclidean":
        require_spannable(data)
    cores = np.zeros(len(data)) if cores is None else cores
    if has_index(data, metric):
        rounds = boruvka(len(data), EdgeSearch(data, cores))
        return shortest_first(*map(np.concatenate, zip(*rounds)))
    added: Floats = np.fromiter(prim(all_outside(data, metric, cores)), EDGE)
    return shortest_first(added[:, :2].astype(np.int64), added[:, 2])


def has_index(data: Data, metric: str) -> bool:
    """Whether a k-d tree finds the edges sooner than Prim's method."""
    d = data.dimensions
    return metric == "euclidean" and d <= MAX_DIMENSIONS and len(data) > max(500, 3**d)


def require_spannable(data: Data) -> None:
    if data.dimensions > MAX_DIMENSIONS:
        require_comparable(data, f"In more than {MAX_DIMENSIONS} dimensions a spanning tree")
