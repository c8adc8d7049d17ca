"""Comparing utilities. Each is a small difference of two scores, and has their rounding error."""

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import TIE, Floats
from .tree import NONE


@kernel
def rounding_error(score: float) -> float:
    return TIE * score


@kernel
def first_best(values: tuple[float, ...], tolerance: float) -> int:
    """The index of the highest value. A tie goes to the first."""
    best = 0
    for i in range(1, len(values)):
        if values[i] > values[best] + tolerance:
            best = i
    return best


@kernel
def two_best(nodes: list[int], gains: Floats, tolerance: float) -> tuple[int, int, float]:
    """The two nodes of highest gain, and the first one's gain. A tie goes to the older."""
    best, next_best, first, second = -np.inf, -np.inf, NONE, NONE
    for node, gain in zip(nodes, gains):
        if gain > best + tolerance or (gain >= best - tolerance and node < first):
            best, next_best, first, second = gain, best, node, first
        elif gain > next_best + tolerance or (gain >= next_best - tolerance and node < second):
            next_best, second = gain, node
    return first, second, best
