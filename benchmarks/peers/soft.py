"""EM, fuzzy c-means and mini-batch k-means, beside scikit-learn and scikit-fuzzy."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import MiniBatchKMeans
from sklearn.mixture import GaussianMixture

import clusterlab as cl
from benchmarks.inputs import blobs, usual
from benchmarks.peers import Case, Match


def skfuzzy_cmeans(X: np.ndarray, k: int, seed: int = 0) -> np.ndarray:
    from skfuzzy import cmeans

    return cmeans(X.T, k, 2.0, error=0.005, maxiter=300, seed=seed)[1].argmax(axis=0)


def skfuzzy_rounds(X: np.ndarray, centers: np.ndarray, rounds: int) -> np.ndarray:
    from skfuzzy import cmeans

    closeness = 1 / np.maximum(cdist(centers, X, "sqeuclidean"), 1e-30)
    start = closeness / closeness.sum(axis=0)
    return cmeans(X.T, len(centers), 2.0, error=0, maxiter=rounds, init=start)[1].argmax(axis=0)


def speed() -> Iterator[Case]:
    for data in usual(100_000, 30_000, 3):
        peer = GaussianMixture(10, random_state=0)
        yield Case("EM, scikit-learn", data, cl.GaussianMixture(10), peer.fit_predict)
    for shape in "tied", "diag", "spherical":
        ours = cl.GaussianMixture(10, covariance_type=shape)
        peer = GaussianMixture(10, covariance_type=shape, random_state=0)
        for data in blobs(100_000, 2, 3), blobs(30_000, 30):
            yield Case(f"EM, {shape}, scikit-learn", data, ours, peer.fit_predict)
    for data in usual(100_000, 50_000, 3):
        start = data.X[:10]  # the same start and the same number of rounds make it the same work
        ours = cl.FuzzyCMeans(10, m=2, init=start, max_iter=30, tol=0)
        peer = partial(skfuzzy_rounds, centers=start, rounds=30)
        yield Case("fuzzy c-means, scikit-fuzzy", data, ours, peer)
    for data in usual(500_000, 100_000, 1):
        peer = MiniBatchKMeans(10, random_state=0).fit_predict
        yield Case("mini-batch k-means, scikit-learn", data, cl.MiniBatchKMeans(10), peer)


def quality(X: np.ndarray, truth: np.ndarray, k: int, seed: int) -> Iterator[Match]:
    ours, theirs = (kind(k, random_state=seed) for kind in (cl.GaussianMixture, GaussianMixture))
    yield "GaussianMixture", "scikit-learn", ours.fit_predict(X), theirs.fit_predict(X)
    fuzzy = cl.FuzzyCMeans(k, random_state=seed).fit_predict(X)
    yield "FuzzyCMeans", "scikit-fuzzy", fuzzy, skfuzzy_cmeans(X, k, seed)
    ours, theirs = (kind(k, random_state=seed) for kind in (cl.MiniBatchKMeans, MiniBatchKMeans))
    yield "MiniBatchKMeans", "scikit-learn", ours.fit_predict(X), theirs.fit_predict(X)
