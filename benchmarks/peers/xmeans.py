"""X-means. The usual libraries have none, so its speed is set against k-means for every k."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.cluster import KMeans

import clusterlab as cl
from benchmarks.inputs import usual
from benchmarks.peers import Case, Match
from clusterlab.methods.xmeans.algorithm import bic
from clusterlab.methods.xmeans.moves import Model


def best_of_every_k(X: np.ndarray, most: int) -> np.ndarray:
    """What a student would otherwise do: k-means for each k, keeping the highest BIC."""

    fits = [KMeans(k, random_state=0).fit(X) for k in range(1, most + 1)]
    bics = [bic(Model(f.cluster_centers_, np.bincount(f.labels_), f.inertia_)) for f in fits]
    return fits[int(np.argmax(bics))].labels_


def speed() -> Iterator[Case]:
    ours, peer = cl.XMeans(max_clusters=20), partial(best_of_every_k, most=20)
    for data in usual(100_000, 20_000, 1):
        yield Case("X-means, scikit-learn's k-means for each k", data, ours, peer, _both_k)


def _both_k(X: np.ndarray, ours: cl.XMeans, labels: np.ndarray) -> str:
    return f"k = {ours.n_clusters_} / {labels.max() + 1}"


def quality(X: np.ndarray, truth: np.ndarray, k: int, seed: int) -> Iterator[Match]:
    yield "XMeans", None, cl.XMeans(random_state=seed).fit_predict(X), None
