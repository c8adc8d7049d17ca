"""The minimum spanning tree of some data, by Borůvka's method, for all that need it."""

import numpy as np

from ...core.data import Data
from ...core.numeric import Floats, Ints
from ...measures.pairwise import require_comparable
from ...search.neighbors import MAX_DIMENSIONS
from ...search.outgoing import EdgeSearch
from .algorithm import span


def spanning_tree(data: Data, metric: str, cores: Floats | None = None) -> tuple[Ints, Floats]:
    """The edges as pairs of rows, and their lengths: shortest first, and then lowest pair first.

    With `cores`, HDBSCAN's core distances, an edge is at least as long as both its ends' cores.
    """
    if metric == "euclidean":
        require_spannable(data)
    search = EdgeSearch(data, metric, np.zeros(len(data)) if cores is None else cores)
    return span(len(data), search)


def require_spannable(data: Data) -> None:
    if data.dimensions > MAX_DIMENSIONS:
        require_comparable(data, f"In more than {MAX_DIMENSIONS} dimensions a spanning tree")
