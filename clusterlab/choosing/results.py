"""A suggestion, the curve that it was read from, and the reason in words."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from ..core.words import Finding


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Finding):
    """`curve` is a Series whose name and index's name say what it plots."""

    curve: pd.Series


@dataclass(frozen=True, eq=False, repr=False)
class KChoice(Choice):
    """A number of clusters, `k`. For the gap, `errors` holds each value's standard error."""

    k: int
    by: Literal["elbow", "silhouette", "gap", "PCA"]
    errors: pd.Series | None = None


@dataclass(frozen=True, eq=False, repr=False)
class EpsChoice(Choice):
    """A radius, `eps`, for DBSCAN with this `min_samples`."""

    eps: float
    min_samples: int
