"""The inputs on which each function is tried, easiest first, and what our own run does on them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import norm

from ... import datasets
from ...core.numeric import NOISE, Floats, Ints
from ...methods.agglomerative.estimator import AgglomerativeClustering
from ...methods.dbscan.estimator import DBSCAN
from ...methods.kmeans.estimator import KMeans
from ...methods.mixture.estimator import GaussianMixture
from ..misconceptions import COMBINE, STRICT
from ..question import Mistake
from .stages import Centres, Cores, Gaussians, Labels, Shares, SomeClusters, Stage

ROUNDS = 5  # of EM

FURTHEST = Mistake("the furthest centre", "Use argmin, not argmax.")
MANHATTAN = Mistake("Manhattan distance", "Square the differences before you add them.")
MEDIAN = Mistake("the median for the mean", "A centre is the mean of its points.")
STALE = Mistake("the old centres, used again", "Keep the new centres for the next round.")
NO_SELF = Mistake("a point left out of its own neighbourhood", "It counts too: at least MinPts.")
SQUARED = Mistake("squared distances held against ε", "Take the root, or square ε too.")
NO_BORDER = Mistake("border points left out", "They join the cluster, but do not extend it.")
OVERGROWN = Mistake("growing from a border point", "Only a core point brings in its neighbours.")
ONE_RING = Mistake("only the first neighbourhood", "Go on from each core point that you add.")
NO_WEIGHTS = Mistake("the weights left out", "Multiply each density by its Gaussian's weight.")
NOT_SHARED = Mistake("densities for shares", "Divide each row by its sum.")
NO_ROOT = Mistake("a variance used as a standard deviation", "Take its square root.")
OLD_MEANS = Mistake("variances about the old means", "Work out the new means first.")
DEVIATIONS = Mistake("standard deviations for variances", "Do not take the square root here.")
COUNTS = Mistake("totals for weights", "Divide by the number of points, so that they sum to 1.")


@dataclass(frozen=True, eq=False)
class Trial:
    name: str
    arguments: tuple[Any, ...]  # the points come first
    stages: list[Stage]
    spare: int | None = 0  # how many more steps the function may take; None for any number


def k_means() -> Iterator[Trial]:
    for name, table, rows in [
        ("the five numbers", datasets.five_numbers(), [2, 3]),
        ("three blobs", datasets.blobs(60), [0, 3, 6]),
        ("uniform points", datasets.uniform(80), [0, 1, 2, 3]),
    ]:
        X, stages = table.to_numpy(float), list[Stage]()
        run = KMeans(len(rows), init=X[rows], tol=0).steps(X)
        for assigned, moved in zip(run[1::2], run[2::2]):
            labels, centers, when = assigned.labels, assigned.centers, f"round {assigned.round}"
            slips = {STALE: run[1].labels, FURTHEST: cdist(X, centers).argmax(axis=1)}
            slips[MANHATTAN] = cdist(X, centers, "cityblock").argmin(axis=1)
            medians = np.array([np.median(X[labels == c], axis=0) for c in range(len(rows))])
            stages.append(Labels(f"the assignment of {when}", labels, slips))
            stages.append(Centres(f"the move of {when}", moved.centers, {MEDIAN: medians}, labels))
        yield Trial(name, (X, X[rows]), stages, spare=4)


def agglomerative() -> Iterator[Trial]:
    for n in (7, 24):
        X = datasets.uniform(n, seed=5).to_numpy()
        for linkage in COMBINE:
            tree, stages = AgglomerativeClustering(linkage=linkage).fit(X).tree_, list[Stage]()
            for k in range(n - 1, 0, -1):
                slips = {
                    Mistake(f"{other} link for {linkage}", "Check how you measure two clusters."): (
                        _merged(X, tree.cut(k + 1), COMBINE[other])
                    )
                    for other in COMBINE
                    if other != linkage
                }
                stages.append(Labels(f"merge {n - k}", tree.cut(k), slips))
            yield Trial(f"{n} points with {linkage} link", (X, linkage), stages)


def dbscan() -> Iterator[Trial]:
    for name, X, eps, least in [
        ("ten numbers", np.c_[[0, 2, 4, 10, 11.5, 13, 20, 21, 22, 28]], 2.0, 3),
        ("a cluster with a tail", np.c_[[0, 0.5, 1, 1.5, 3.4, 5.3, 9, 9.5, 10, 10.5]], 2.0, 4),
        ("two moons", datasets.moons(120).to_numpy(), 0.8, 5),
    ]:
        model, distances = DBSCAN(eps, least).fit(X), cdist(X, X)
        final, is_core = model.labels_, np.isin(range(len(X)), model.core_sample_indices_)
        counts = {
            NO_SELF: np.sum(distances <= eps, axis=1) - 1,
            STRICT: np.sum(distances < eps, axis=1),
            SQUARED: np.sum(distances**2 <= eps, axis=1),
        }
        stages: list[Stage] = [
            Cores("the core points", is_core, {slip: n >= least for slip, n in counts.items()})
        ]
        for c in range(final.max() + 1):
            labels, seed = np.where(final <= c, final, NOISE), np.argmax(is_core & (final == c))
            slips = {
                NO_BORDER: np.where(is_core, labels, NOISE),
                OVERGROWN: np.where(distances[labels == c].min(axis=0) <= eps, c, labels),
                ONE_RING: np.where((final < c) | (distances[seed] <= eps), labels, NOISE),
            }
            stages.append(SomeClusters(f"cluster {c}", labels, slips, final))
        yield Trial(name, (X, eps, least), stages)


def em() -> Iterator[Trial]:
    for name, x, start in [
        ("the five numbers", np.array([1.0, 2, 5, 6, 7]), [[0.4, 0.6], [3, 5], [4, 4]]),
        (
            "penguins' flippers",
            datasets.penguins().iloc[:, 2].to_numpy(float),
            [[0.2, 0.3, 0.5], [180, 200, 210], [100, 64, 81]],
        ),
    ]:
        first, stages = np.array(start, dtype=float), list[Stage]()
        given = {"weights_init": first[0], "means_init": first[1], "precisions_init": 1 / first[2]}
        model = GaussianMixture(len(first.T), covariance_type="spherical", tol=0, max_iter=ROUNDS)
        run = model.set_params(**given).steps(x)
        for expected, maximised in zip(run[1::2], run[2::2]):
            old, new, shares = _gaussians(expected), _gaussians(maximised), expected.memberships
            when = f"of round {expected.round}"
            stages.append(Shares(f"the E-step {when}", shares, _e_slips(x, *old)))
            about_old = np.sum(shares * (x[:, None] - old[1]) ** 2, axis=0) / shares.sum(axis=0)
            slips = {
                OLD_MEANS: [*new[:2], about_old],
                DEVIATIONS: [*new[:2], new[2] ** 0.5],
                COUNTS: [new[0] * len(x), *new[1:]],
            }
            stages.append(Gaussians(f"the M-step {when}", new, slips))
        yield Trial(name, (x, *first), stages, spare=None)


TRIALS = {"k-means": k_means, "agglomerative": agglomerative, "dbscan": dbscan, "em": em}


def _merged(X: Floats, labels: Ints, link: Callable[[Floats], Any]) -> Ints:
    """The clustering after one more merge."""
    pairs = [(a, b) for b in range(labels.max() + 1) for a in range(b)]
    a, b = min(pairs, key=lambda pair: link(cdist(X[labels == pair[0]], X[labels == pair[1]])))
    return np.where(labels == b, a, labels)


def _gaussians(step: Any) -> Floats:
    return np.array([step.weights, step.centers.ravel(), step.covariances.ravel()])


def _e_slips(x: Floats, weights: Floats, means: Floats, variances: Floats) -> dict[Mistake, Floats]:
    densities = norm.pdf(x[:, None], means, variances**0.5)
    odds = {NO_WEIGHTS: densities, NO_ROOT: weights * norm.pdf(x[:, None], means, variances)}
    slips = {slip: table / table.sum(axis=1, keepdims=True) for slip, table in odds.items()}
    return slips | {NOT_SHARED: weights * densities}
