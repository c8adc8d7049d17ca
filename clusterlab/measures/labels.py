"""Reading labels, which may be numbers or text, and the clusters that they make of some data."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from ..core.checks import refuse_disguised_matrix
from ..core.data import Data
from ..core.mixed import as_measured
from ..core.numeric import NOISE, Floats, Ints
from ..core.pairing import paired_rows
from ..core.words import count
from .pairwise import METRIC, between, require_directions

BLOCK = 250_000  # distances held at a time


class Labels(NamedTuple):
    codes: Ints  # for each row, its place in `names`; −1 for noise
    names: list[Any]


def read_labels(labels: Any, parameter: str = "labels") -> Labels:
    """Number the labels in their sorted order. −1 is noise, even among text labels."""
    if np.ndim(labels) == 2 and np.shape(labels)[1] == 1:
        labels = np.asarray(labels)[:, 0]
    if np.ndim(labels) != 1 or not len(labels):
        raise ValueError(
            f"{parameter} must be a flat list with a label for each point, such as `model.labels_`."
        )
    column = pd.Series(labels)
    codes, names = pd.factorize(column, sort=True)
    if codes.min() < 0:
        raise ValueError(
            f"{parameter} is missing (NaN) in row {column.index[codes.argmin()]}. "
            "Drop such rows, or label them −1 for noise."
        )
    real = np.array([name not in (NOISE, str(NOISE)) for name in names.tolist()])
    return Labels(np.where(real, np.cumsum(real) - 1, NOISE)[codes], names[real].tolist())


def read_clusters(labels: Any, data: Data) -> Labels:
    """Labels for a score: one for each row, and not all of them noise."""
    read = read_labels(paired_rows(labels, data.index, "labels"))
    if len(read.codes) != len(data):
        raise ValueError(
            f"X has {count(len(data), 'row')}, but labels has {len(read.codes):,}. "
            "Give one label for each row."
        )
    if not read.names:
        raise ValueError("Every point is noise (label −1), so there is no cluster to score.")
    return read


@dataclass(frozen=True, eq=False)
class Clusters:
    """The points that are not noise, lined up cluster by cluster."""

    data: Data
    metric: str
    names: list[Any]
    rows: Ints
    sizes: Ints

    @classmethod
    def read(cls, X: Any, labels: Any, metric: str | None = None) -> Self:
        """Check a score's arguments. With no `metric`, the score is one that needs means."""
        METRIC.check("metric", metric or "euclidean")
        data = as_measured(X, metric)
        advice = 'silhouette and dunn take one, with metric="precomputed"; this score needs points.'
        refuse_disguised_matrix(data, 'Pass metric="precomputed".' if metric else f"Only {advice}")
        codes, names = read_clusters(labels, data)
        rows = np.argsort(codes, kind="stable")[np.count_nonzero(codes == NOISE) :]
        if metric == "cosine":
            require_directions(data, rows)
        return cls(data, metric or "euclidean", names, rows, np.bincount(codes[rows]))

    @cached_property
    def starts(self) -> Ints:
        """Where each cluster begins in `rows`."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def owners(self) -> Ints:
        """The cluster of each of `rows`."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def require_two(self, score: str) -> None:
        if len(self.sizes) < 2:
            besides = " besides the noise" if len(self.rows) < len(self.data) else ""
            raise ValueError(f"{score} needs at least 2 clusters, but there is only 1{besides}.")

    def require_company(self, score: str) -> None:
        if self.sizes.max() < 2:
            raise ValueError(
                f"{score} needs a cluster of at least 2 points, but every point is alone in its "
                "cluster. Ask for fewer clusters."
            )

    def centred(self) -> tuple[Floats, Floats]:
        """Each cluster's mean, as seen from the first point; and each point less its mean."""
        points = self.data.values[self.rows]
        firsts = points[self.starts]
        points -= firsts[self.owners]  # small numbers keep their digits, wherever the cluster is
        means = np.add.reduceat(points, self.starts) / self.sizes[:, None]
        return firsts - firsts[0] + means, points - means[self.owners]

    def distances(self) -> Iterator[tuple[Ints, Floats]]:
        """The distances among `rows`, a few at a time: whose they are, and a row for each."""
        n = len(self.rows)
        for block in np.array_split(np.arange(n), min(n * n // BLOCK + 1, n)):
            distances = between(self.data, self.rows[block], self.rows, self.metric)
            distances[np.arange(len(block)), block] = 0
            yield block, distances
