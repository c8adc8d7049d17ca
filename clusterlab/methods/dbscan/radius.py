"""The ε that points need in order to be core points, for the slider and for advice."""

from decimal import ROUND_CEILING, Context

import numpy as np

from ...core.data import Data
from ...core.numeric import TIE, Floats
from ...measures.pairwise import between


def k_distances(data: Data, k: int, metric: str, most: int) -> Floats:
    """For at most `most` evenly spaced rows, the least ε that holds k points; in order."""
    sample = np.arange(0, len(data), len(data) // most + 1)
    blocks = np.array_split(sample, min(len(sample), len(sample) * len(data) // 1_000_000 + 1))
    distances = (np.nan_to_num(between(data, rows, slice(None), metric)) for rows in blocks)
    return np.sort(np.hstack([np.partition(block, k - 1)[:, k - 1].copy() for block in distances]))


def rounded_up(eps: float) -> float:
    """Three digits that reach at least as far.

    >>> rounded_up(1.231), rounded_up(0.1 + 0.2)
    (1.24, 0.3)
    """
    return float(Context(3, ROUND_CEILING).create_decimal(eps * (1 - TIE / 2)))
