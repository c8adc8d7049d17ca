"""How many clusters? By trial and error: the elbow, the silhouette and the gap."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import measures
from ..core.checks import refuse_disguised_matrix
from ..core.data import Data
from ..core.mixed import as_measured, as_mixed
from ..core.mixed_method import MixedMethod
from ..core.numeric import first_lowest
from ..core.parameters import Rule, generator
from ..core.words import number
from ..methods.kmeans.estimator import KMeans
from .curves import as_curve, centred, ks_to_try, read_points, sse_curve, tries
from .results import KChoice

SHARP = 2  # an elbow is sharp if the fall into it is this many times the fall after it
WEAK = 0.5  # below this mean silhouette, the clusters may well be artificial


def elbow(X: Any, max_k: int = 10, method: Any = None) -> KChoice:
    """The k after which one more cluster stops cutting SSE by much.

    Cuts are compared as shares of the SSE that was left, so the huge first one does not decide.
    `method` is any clusterer with `n_clusters` or `n_components`; by default, k-means from 10
    starts. An elbow needs a curve on both sides, so it lies between 2 and `max_k` − 1.

    >>> elbow([1, 2, 3, 11, 12, 13, 21, 22, 23], max_k=6)
    The elbow is at k = 3: that cluster cuts SSE by 96%, and the next by 25%.
    """
    data = read_points(X, "The elbow")
    ks = ks_to_try(data, 1, max_k, fewest=3)
    sse = sse_curve(data, ks, method)
    falls = -np.diff(np.log(sse))
    at = first_lowest(np.diff(falls))
    k, (this, following) = ks[at + 1], 1 - np.exp(-falls[at : at + 2])
    text = (
        f"The elbow is at k = {k}: that cluster cuts SSE by {this:.0%}, "
        f"and the next by {following:.0%}."
    )
    if falls[at] < SHARP * falls[at + 1]:
        text += " The bend is gentle, so do not rely on it."
    return KChoice(text, as_curve(sse, ks, "SSE"), k, "elbow")


def silhouette(X: Any, max_k: int = 10, method: Any = None) -> KChoice:
    """The k, from 2 to `max_k`, with the highest mean silhouette.

    `method` is as for `elbow`. If it has a `metric`, even "precomputed", the score uses that.
    With KPrototypes on a table that has categories, it uses Gower's distance.

    >>> silhouette([1, 2, 3, 11, 12, 13, 21, 22, 23])
    The mean silhouette is highest at k = 3, where it is 0.862.
    """
    metric = getattr(method, "metric", "euclidean")
    if isinstance(method, MixedMethod) and as_mixed(X).is_mixed:
        metric = "gower"
    data = as_measured(X, metric)
    refuse_disguised_matrix(data, 'Pass a method that has metric="precomputed".')
    ks = ks_to_try(data, 2, max_k, fewest=1, needs_sse=False)
    scores = [measures.silhouette(data, labels, metric) for labels in tries(data, ks, method)]
    at = first_lowest(-np.array(scores))
    text = f"The mean silhouette is highest at k = {ks[at]}, where it is {number(scores[at])}."
    if scores[at] < WEAK:
        text += " That is weak: the clusters overlap, or there are none."
    curve = as_curve(scores, ks, "mean silhouette")
    return KChoice(text + _edge(ks[at], max_k), curve, ks[at], "silhouette")


def gap(
    X: Any, max_k: int = 10, method: Any = None, n_references: int = 10, random_state: Any = 0
) -> KChoice:
    """The k whose SSE is furthest below what data with no clusters would give. It can be 1.

    The gap is the mean log SSE of `n_references` uniform samples, from the data's box along its
    principal components, less the data's log SSE (Tibshirani, Walther and Hastie, 2001). The
    suggestion is the smallest k that no larger k beats by more than two standard errors. The
    paper compares k with k + 1 only, and so stops at any dip; the sentence gives its answer too.

    >>> from clusterlab.datasets import blobs, uniform
    >>> gap(blobs(), max_k=5).k, gap(uniform(), max_k=5).k
    (3, 1)
    """
    data = read_points(X, "The gap")
    Rule(at_least=2, whole=True).check("n_references", n_references)
    ks, method = ks_to_try(data, 1, max_k, fewest=2), KMeans(n_init=4) if method is None else method
    references = _uniform_like(data, n_references, generator(random_state))
    expected = np.log([sse_curve(reference, ks, method) for reference in references])
    gaps = expected.mean(axis=0) - np.log(sse_curve(data, ks, method))
    errors = expected.std(axis=0) * np.sqrt(1 + 1 / n_references)
    k = ks[int(np.argmax(gaps >= np.max(gaps - 2 * errors)))]
    first = ks[int(np.argmax(np.append(gaps[:-1] >= (gaps - errors)[1:], True)))]
    text = (
        f"The gap suggests k = {k}: it is {number(gaps[k - 1])} there, "
        "and no larger k does clearly better."
    )
    if k == 1:
        text += f" There is no sign of clusters, up to k = {ks[-1]}."
    if first != k:
        text += f" Comparing each k only with the next would give k = {first}."
    curve, errors = as_curve(gaps, ks, "gap"), as_curve(errors, ks, "standard error")
    return KChoice(text + _edge(k, max_k), curve, k, "gap", errors)


def _uniform_like(data: Data, n: int, rng: np.random.Generator) -> Iterator[Data]:
    points = centred(data)
    turned = points @ np.linalg.svd(points, full_matrices=False)[2].T
    for _ in range(n):
        yield Data(rng.random(turned.shape) * np.ptp(turned, axis=0))


def _edge(k: int, max_k: int) -> str:
    return " That is the last k tried, so raise max_k." if k == max_k else ""
