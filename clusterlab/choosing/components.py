"""How many clusters? From the number of directions in which the data spreads."""

from typing import Any

import numpy as np

from ..core.numeric import first_lowest
from ..core.words import count
from .curves import as_curve, centred, read_points
from .results import KChoice

SHARP = 2  # a fall is sharp if one variance is this many times the next


def pca(X: Any) -> KChoice:
    """One more than the number of dominant principal components: k means span k − 1 directions.

    The dominant ones come before the sharpest fall in variance. If no component has twice the
    variance of the next, all count. So this can never find more than dimensions + 1 clusters.

    >>> corners = np.repeat(10 * np.eye(4, 10), 50, axis=0)
    >>> pca(np.random.default_rng(0).normal(corners)).k
    4
    """
    data = read_points(X, "PCA")
    variances = np.linalg.svd(centred(data) / data.extent, compute_uv=False) ** 2
    if not variances.any():
        raise ValueError("PCA needs at least 2 distinct points, but X has only 1.")
    shares = variances[variances > 1e-20 * variances[0]] / variances.sum()
    # With few points, the smallest variances fall steeply by chance.
    falls = (shares[:-1] / shares[1:])[: len(data) // 2]
    if falls.max(initial=0) >= SHARP:
        dominant = first_lowest(-falls) + 1
        text = (
            f"PCA suggests k = {dominant + 1}: the variance falls most sharply after "
            f"{count(dominant, 'component')}, with {shares[:dominant].sum():.0%} of it."
        )
    else:
        dominant = len(shares)
        text = (
            f"PCA suggests k = {dominant + 1}, the most that it can find in data that spans "
            f"{count(dominant, 'dimension')}. No component stands out, so there may be more "
            "clusters, or none."
        )
    curve = as_curve(shares, range(1, len(shares) + 1), "share of the variance", "component")
    return KChoice(text, curve, dominant + 1, "PCA")
