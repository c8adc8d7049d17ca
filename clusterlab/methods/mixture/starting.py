"""The mixture that EM starts from."""

from typing import Any

import numpy as np

from ...core.data import Data
from ...core.numeric import TIE, Floats
from ...search.nearest import NearestCenter
from ...search.seeding import plus_plus, random_rows
from ..kmeans.estimator import KMeans
from ..soft import columns_of
from .family import Family
from .gaussians import Mixture, as_matrices

SEEDINGS = {"k-means++": plus_plus, "random_from_data": random_rows}
STARTS = ("kmeans", *SEEDINGS)


def from_kmeans(data: Data, family: Family, seeds: Floats) -> Mixture:
    """A Gaussian fitted to each cluster that k-means finds."""
    run = KMeans(len(seeds), init=seeds + data.origin).steps(data)
    means, labels = run[-1].local_centers, run.model.labels_
    rough = _equal(family, means, family.floor)
    sums = rough.sums_of(columns_of(data), labels)
    sums.mass[sums.mass == 0] = 1e-100  # k-means can run out of rounds with a cluster empty
    return family.maximise(means, sums)


def around(data: Data, family: Family, means: Floats) -> Mixture:
    """Equal, round Gaussians on some means, as wide as the groups of points nearest to them."""
    assign = NearestCenter(data.local)
    assign(means)
    middles = assign.sums / np.maximum(assign.sizes, 1)[:, None]
    variance = np.mean((data.local - middles[assign.labels]) ** 2)
    return _equal(family, means, np.full(data.dimensions, variance))


def overridden(start: Mixture, family: Family, weights: Any, precisions: Any) -> Mixture:
    """The start, with the user's own weights and precisions where they gave them."""
    if weights is None and precisions is None:
        return start
    k, d = start.means.shape
    return family.mixture(
        start.weights if weights is None else _given_weights(weights, k),
        start.means,
        start.covariances if precisions is None else _given_spreads(precisions, family, k, d),
    )


def revived(
    data: Data, family: Family, start: Mixture, first: Mixture
) -> tuple[Mixture, dict[int, int]]:
    """Put each component that started too far away to get a share on a worst-fitted point."""
    empty = np.flatnonzero(first.weights * len(data) < 1e-6).tolist()
    if not empty:
        return first, {}
    fits, refills = start.judge(columns_of(data))[0], {}
    weights, means, spreads = first.weights.copy(), first.means.copy(), first.covariances.copy()
    for c in empty:
        refills[c] = row = int(np.argmax(fits <= fits.min() + TIE))
        fits[(data.local == data.local[row]).all(axis=1)] = np.inf
        weights[c], means[c], spreads[c] = 1 / len(data), data.local[row], spreads[weights.argmax()]
    return family.mixture(weights / weights.sum(), means, spreads), refills


def _equal(family: Family, means: Floats, variances: Floats) -> Mixture:
    k = len(means)
    spreads = np.tile(variances, (k, 1))
    return family.mixture(
        np.full(k, 1 / k), means, as_matrices(spreads) if family.can_tilt else spreads
    )


def _given_weights(given: Any, k: int) -> Floats:
    weights = _numbers(given, "weights_init", (k,))
    if weights.min() <= 0 or abs(weights.sum() - 1) > 1e-6:
        raise ValueError(f"weights_init must be above 0 and add up to 1, but it is {given!r}.")
    return weights / weights.sum()


def _given_spreads(given: Any, family: Family, k: int, d: int) -> Floats:
    shapes = {"full": (k, d, d), "tied": (d, d), "diag": (k, d), "spherical": (k,)}
    precisions = _numbers(given, "precisions_init", shapes[family.shape])
    if not family.can_tilt:
        if precisions.min() <= 0:
            raise ValueError("precisions_init must be above 0: each is 1 over a variance.")
        return np.broadcast_to(1 / precisions.reshape(k, -1), (k, d))
    symmetric = np.abs(precisions - precisions.mT).max() <= 1e-6 * np.abs(precisions).max()
    if not symmetric or np.linalg.eigvalsh(precisions).min() <= 0:
        raise ValueError(
            "precisions_init must be symmetric and positive definite: each matrix is the inverse "
            "of a covariance matrix."
        )
    return np.broadcast_to(np.linalg.inv(precisions), (k, d, d))


def _numbers(given: Any, name: str, shape: tuple[int, ...]) -> Floats:
    wanted = f"{name} must be an array of finite numbers, of shape {shape}"
    try:
        values = np.array(given, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"{wanted}, but it is {given!r}.") from None
    if values.shape != shape:
        raise ValueError(f"{wanted}, but its shape is {values.shape}.")
    if not np.isfinite(values).all():
        raise ValueError(f"{wanted}, but it holds NaN or inf.")
    return values
