"""EM, fuzzy c-means and mini-batch k-means, beside scikit-learn and scikit-fuzzy."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import clusterlab as cl
from benchmarks.inputs import blobs, usual
from benchmarks.peers import Case, Match


def sklearn_em(X: np.ndarray, k: int, seed: int = 0, shape: str = "full") -> np.ndarray:
    from sklearn.mixture import GaussianMixture

    return GaussianMixture(k, covariance_type=shape, random_state=seed).fit_predict(X)


def sklearn_minibatch(X: np.ndarray, k: int, seed: int = 0) -> np.ndarray:
    from sklearn.cluster import MiniBatchKMeans

    return MiniBatchKMeans(k, random_state=seed).fit_predict(X)


def skfuzzy_cmeans(X: np.ndarray, k: int, seed: int = 0) -> np.ndarray:
    from skfuzzy import cmeans

    return cmeans(X.T, k, 2.0, error=0.005, maxiter=300, seed=seed)[1].argmax(axis=0)


def skfuzzy_rounds(X: np.ndarray, centers: np.ndarray, rounds: int) -> np.ndarray:
    from scipy.spatial.distance import cdist
    from skfuzzy import cmeans

    closeness = 1 / np.maximum(cdist(centers, X, "sqeuclidean"), 1e-30)
    start = closeness / closeness.sum(axis=0)
    return cmeans(X.T, len(centers), 2.0, error=0, maxiter=rounds, init=start)[1].argmax(axis=0)


def speed() -> Iterator[Case]:
    for data in usual(100_000, 30_000, 5):
        yield Case("EM, scikit-learn", data, cl.GaussianMixture(10), partial(sklearn_em, k=10))
    for shape in "tied", "diag":
        ours, peer = (
            cl.GaussianMixture(10, covariance_type=shape),
            partial(sklearn_em, k=10, shape=shape),
        )
        yield Case(f"EM, {shape}, scikit-learn", blobs(100_000, 2, 5), ours, peer)
    for data in usual(100_000, 50_000, 5):
        start = data.X[:10]  # the same start and the same number of rounds make it the same work
        ours = cl.FuzzyCMeans(10, m=2, init=start, max_iter=30, tol=0)
        peer = partial(skfuzzy_rounds, centers=start, rounds=30)
        yield Case("fuzzy c-means, scikit-fuzzy", data, ours, peer)
    for data in usual(500_000, 100_000, 1):
        peer = partial(sklearn_minibatch, k=10)
        yield Case("mini-batch k-means, scikit-learn", data, cl.MiniBatchKMeans(10), peer)


def quality(X: np.ndarray, truth: np.ndarray, seed: int) -> Iterator[Match]:
    k = len(np.unique(truth))
    ours = cl.GaussianMixture(k, random_state=seed).fit_predict(X)
    yield "GaussianMixture", "scikit-learn", ours, sklearn_em(X, k, seed)
    ours = cl.FuzzyCMeans(k, random_state=seed).fit_predict(X)
    yield "FuzzyCMeans", "scikit-fuzzy", ours, skfuzzy_cmeans(X, k, seed)
    ours = cl.MiniBatchKMeans(k, random_state=seed).fit_predict(X)
    yield "MiniBatchKMeans", "scikit-learn", ours, sklearn_minibatch(X, k, seed)
