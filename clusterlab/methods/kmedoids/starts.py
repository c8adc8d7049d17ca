"""Starting medoids other than those of BUILD: the user's own, or random ones."""

from typing import Any

import numpy as np

from ...core.data import Data
from ...core.numeric import Floats, Ints
from ...core.words import count


def random_rows(k: int, D: Floats, rng: np.random.Generator) -> Ints:
    """k rows, no two of them in the same place."""
    chosen: list[int] = []
    for row in rng.permutation(len(D)):
        if D[row, chosen].all():
            chosen.append(row)
        if len(chosen) == k:
            return np.array(chosen)
    raise too_few_places(k, len(chosen))


def given_rows(init: Any, k: int, data: Data, D: Floats) -> Ints:
    """Check the user's own row numbers."""
    rows = np.asarray(init)
    if (
        rows.shape != (k,)
        or rows.dtype.kind not in "iu"
        or not 0 <= rows.min() <= rows.max() < len(D)
    ):
        raise ValueError(
            f"init must be 'build', 'random' or a list of {count(k, 'row number')}, one for each "
            f"cluster, from 0 to {len(D) - 1}, but it is {init!r}."
        )
    if len(twins := np.argwhere(np.triu(D[np.ix_(rows, rows)] == 0, 1))):
        a, b = map(data.name, rows[twins[0]])
        raise ValueError(
            f"init puts two medoids in the same place, at {a} and {b}. Move one of them."
        )
    return rows.astype(np.int64)


def too_few_places(k: int, found: int) -> ValueError:
    return ValueError(
        f"n_clusters is {k}, but by this metric the data has only {count(found, 'distinct row')}: "
        "the others are at distance 0. Ask for fewer clusters. "
        "In Python, you can also choose another metric."
    )
