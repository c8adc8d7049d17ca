"""DBSCAN's two questions about neighbours. No neighbourhood is stored, so memory is linear."""

from typing import Any

from numba.extending import overload

from ...core.data import Data
from ...core.numeric import TIE, Ints
from ...measures.pairwise import require_comparable
from . import by_boxes, by_products

MANY_DIMENSIONS = 12  # from here on, a k-d tree can skip too few boxes

Search = by_boxes.Boxes | by_products.Products
STRATEGIES: dict[type, Any] = {by_boxes.Boxes: by_boxes, by_products.Products: by_products}


def prepare_search(data: Data, eps: float, metric: str, algorithm: str) -> Search:
    """The search for DBSCAN's `algorithm`: "kd_tree", "brute" or "auto"."""
    radius, can_index = float(eps) * (1 + TIE), metric in by_boxes.INDEXED
    is_wide = metric == "euclidean" and data.dimensions >= MANY_DIMENSIONS
    if algorithm == "kd_tree" and not can_index:
        raise ValueError(f'A k-d tree cannot index metric={metric!r}: use "brute".')
    use_tree = algorithm == "kd_tree" or (algorithm == "auto" and can_index and not is_wide)
    if can_index and not use_tree:
        require_comparable(data, "With no spatial index, DBSCAN")
    if is_wide and not use_tree:
        return by_products.prepare(data, radius)
    return by_boxes.prepare(data, radius, metric, use_tree)


def count_neighbors(search: Search, up_to: int) -> Ints:
    """How many neighbours each point has. Counting may stop once it reaches `up_to`."""
    return STRATEGIES[type(search)].count_neighbors(search, up_to)


def unclaimed_neighbors(search: Search, p: int) -> Ints:
    """The neighbours of p that no earlier call has returned, in the order of their rows."""
    return STRATEGIES[type(search)].unclaimed_neighbors(search, p)


@overload(unclaimed_neighbors, strict=False, inline="always")
def _unclaimed_neighbors_in_a_kernel(search: Any, p: Any) -> Any:
    """Choose the strategy while compiling, so that the other one need not be compiled."""
    return STRATEGIES[search.instance_class].unclaimed_neighbors
