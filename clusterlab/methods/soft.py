"""Helpers for the soft methods, in which every point is partly a member of every cluster."""

from typing import Any

import numpy as np

from ..core.data import Data
from ..core.numeric import TIE, Floats, first_lowest
from ..core.words import listed, sentence
from ..search.seeding import given_centers


def distinct_centers(init: Any, k: int, data: Data, parameter: str) -> Floats:
    """The user's starting centres, relative to `data.origin`. No two may be equal."""
    centers = given_centers(init, k, data, parameter)
    first: dict[bytes, int] = {}
    for c, center in enumerate(centers):
        if (earlier := first.setdefault((center + 0.0).tobytes(), c)) != c:
            raise ValueError(
                f"Rows {earlier} and {c} of {parameter} are the same. Two centres that start "
                "together share every point equally and never part: move one of them."
            )
    return centers


def least_certain(data: Data, memberships: Floats) -> str:
    """A sentence on the point whose largest membership is the smallest."""
    certainty = memberships.max(axis=1)
    row = first_lowest(certainty)
    of_row, name = memberships[row], data.name(row)
    if certainty[row] >= 0.995:
        return "Every point has over 99% in one cluster."
    tied = np.flatnonzero(of_row >= certainty[row] * (1 - TIE))
    if len(tied) > 1:
        return (
            f"{sentence(name)} has {certainty[row]:.0%} in each of clusters {listed(tied, 3)}; "
            f"the tie for its label goes to {tied[0]}."
        )
    first, second = np.argsort(-of_row, kind="stable")[:2]
    return (
        f"The most divided point is {name}: {of_row[first]:.0%} in cluster {first} and "
        f"{of_row[second]:.0%} in cluster {second}."
    )
