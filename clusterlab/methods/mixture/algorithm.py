"""EM fits a mixture of Gaussians, by two steps that take turns.

X has a column for each point. The responsibility r[c, i] is the
probability that point i came from Gaussian c.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from ...core.numeric import Floats
from .gaussians import Family, Mixture, in_blocks, refill_empty, scaled_exp
from .sums import dot, summed_in_blocks, weighted_squares


def em(X: Floats, mixture: Mixture) -> Iterator[tuple[Mixture, Floats, float]]:
    for round in itertools.count(1):  # until the likelihood stops rising
        r, log_likelihoods = e_step(X, mixture)
        yield mixture, r, float(log_likelihoods.sum())
        mixture = m_step(X, r, mixture.family)
        if round == 1:  # an unused Gaussian goes to the worst-fitted point
            mixture = refill_empty(X, mixture, log_likelihoods)


@in_blocks  # a block of points at a time, for speed
def e_step(X: Floats, mixture: Mixture) -> tuple[Floats, Floats]:
    """Bayes' rule: r is weight × density, divided by the point's total."""
    squared = mixture.mahalanobis(X)  # (x − mean)ᵀ covariance⁻¹ (x − mean)
    constant = len(X) * np.log(2 * np.pi) + mixture.log_determinants
    log_densities = -0.5 * (constant[:, None] + squared)
    log_weighted = np.log(mixture.weights[:, None]) + log_densities
    weighted, log_scale = scaled_exp(log_weighted)  # exp, without underflow
    total = weighted.sum(axis=0)
    return weighted / total, np.log(total) + log_scale


def m_step(X: Floats, r: Floats, family: Family) -> Mixture:
    """Fit each Gaussian to all the points, weighted by its row of r."""
    counts = r.sum(axis=1)
    weights = counts / counts.sum()
    means = dot(r, X.T) / counts[:, None]
    if family.full_covariance:  # a matrix, so that the Gaussian can tilt
        covariances = scatter(X, means, r)
        covariances /= counts[:, None, None]
    else:  # only its diagonal, the variances: Σ r (x − mean)² / Σ r
        covariances = weighted_squares(X, means, r) / counts[:, None]
    if family.covariance_type == "tied":  # the same for every Gaussian
        covariances[:] = sum(w * c for w, c in zip(weights, covariances))
    if family.covariance_type == "spherical":  # the same in each direction
        covariances[:] = covariances.mean(axis=1, keepdims=True)
    return family.mixture(weights, means, covariances)  # with a variance floor


@summed_in_blocks
def scatter(X: Floats, means: Floats, r: Floats) -> Floats:
    offsets = np.sqrt(r[:, None]) * (X - means[:, :, None])
    return offsets @ offsets.mT  # Σ r (x − mean)(x − mean)ᵀ, for each mean
