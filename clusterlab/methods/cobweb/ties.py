"""Comparing scores. A utility is a small difference of two, so ties are relative to a `scale`."""

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import TIE, Floats
from .tree import NONE


@kernel
def difference(a: float, b: float) -> float:
    """a − b, or 0 if they tie."""
    return a - b if abs(a - b) > TIE * b else 0.0


@kernel
def first_best(values: tuple[float, ...], scale: float) -> int:
    """The index of the highest value. A tie goes to the first."""
    best = 0
    for i in range(1, len(values)):
        if values[i] > values[best] + TIE * scale:
            best = i
    return best


@kernel
def two_best(nodes: list[int], gains: Floats, scale: float) -> tuple[int, int, float]:
    """The two nodes of highest gain, and the first one's gain. A tie goes to the older."""
    best, next_best, first, second, margin = -np.inf, -np.inf, NONE, NONE, TIE * scale
    for i in range(len(nodes)):
        node, gain = nodes[i], gains[i]
        if gain > best + margin or (gain >= best - margin and node < first):
            best, next_best, first, second = gain, best, node, first
        elif gain > next_best + margin or (gain >= next_best - margin and node < second):
            next_best, second = gain, node
    return first, second, best
