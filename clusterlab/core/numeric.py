"""The array types, and the rule for ties."""

from decimal import ROUND_CEILING, Context
from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from .compiling import kernel

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

NOISE = -1
ZERO: Any = np.int64(0)  # to pass to a kernel: for a plain 0, Numba would compile it once more

# The relative tolerance for ties. By hand, 0.8 − 0.7 equals 0.1; in floating point, it does not.
TIE = 1e-9


@kernel
def first_lowest(values: Floats) -> int:
    """The index of the lowest value, or of the first that ties with it."""
    lowest = min(values)
    for i in range(len(values)):
        if values[i] <= lowest + TIE * abs(lowest):
            return i
    return 0  # reached only if the lowest value is infinite


@register_jitable  # so that kernels can call it too
def is_lower(a: Any, b: Any) -> Any:
    """Whether a is below b, and does not tie with it. They are numbers or arrays.

    >>> is_lower(0.1, 0.2), is_lower(0.1, 0.8 - 0.7)
    (True, False)
    """
    return (a < b * (1 - TIE)) & (a < b * (1 + TIE))


def first_highest(values: Floats) -> int:
    """The index of the highest value, or of the first that ties with it."""
    return first_lowest(-values)


def visible_moves(old: Floats, new: Floats, extent: float) -> Floats:
    """|new − old|, or 0 where that is only rounding error for data of this extent.

    >>> visible_moves(np.array([0.3, 1]), np.array([0.1 + 0.2, 3]), 5).tolist()
    [0.0, 2.0]
    """
    moves = abs(new - old)
    return np.where(moves > 1e-13 * extent, moves, 0)


def cheapest(costs: Floats, within: float = TIE) -> Ints:
    """The indices that tie for the lowest cost. A cost below 0 counts as 0."""
    return np.flatnonzero(costs <= max(costs.min(), 0) * (1 + within))


def rounded_up(value: float) -> float:
    """Round up to three significant digits, ignoring rounding error.

    >>> rounded_up(1.231), rounded_up(0.1 + 0.2)
    (1.24, 0.3)
    """
    return float(Context(3, ROUND_CEILING).create_decimal(value * (1 - TIE / 2)))


def number_by_first_row(groups: Ints) -> Ints:
    """Number groups 0, 1, 2, … in the order of their first rows.

    >>> number_by_first_row(np.array([7, 7, 2, 9, 2])).tolist()
    [0, 0, 1, 2, 1]
    """
    _, first_rows, labels = np.unique(groups, return_index=True, return_inverse=True)
    return first_rows.argsort().argsort()[labels]


def hard_labels(memberships: Floats) -> Ints:
    """The cluster of each point's largest membership. A tie goes to the lowest number."""
    return np.argmax(memberships >= memberships.max(axis=1, keepdims=True) * (1 - TIE), axis=1)
