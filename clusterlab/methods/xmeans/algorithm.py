"""X-means: k-means that finds k. It splits clusters, and then merges
them, as long as the Bayesian information criterion (BIC) rises.
"""

from math import ceil, inf, log, pi

from ..centers import Events
from .moves import Model, Search, Trial, best_pair, highest


def x_means(search: Search, model: Model, max_k: int) -> Events:
    """`model` is the result of k-means with the least k."""
    min_k, best = model.k, model
    far = search.distinct_points**0.5  # the k up to which to look ahead
    while model.k < max_k and model.k < max(2 * best.k + 6, far):
        trials = search.try_splits(model)  # 2-means in each cluster
        yield "tried", trials

        # Split the clusters whose BIC rises, as far as max_k allows.
        scores = [gain(trial) for trial in trials]
        wanted = sum(score > 0 for score in scores)
        if wanted == 0 and model.k < far:
            # None does, but later splits might: force a third of them.
            scores = [trial.sse_saved for trial in trials]
            wanted = ceil(model.k / 3)
        chosen = highest(scores, min(wanted, max_k - model.k))
        if not chosen:
            break
        model = search.split(model, trials, chosen)  # and run k-means
        yield "split", (model, best, chosen)
        if bic(model) > bic(best):
            best = model
    yield "returned", best

    while best.k > min_k:
        pair = best_pair(best)  # whose merger harms the fit least
        merged = search.merge(best, pair)  # and run k-means
        if bic(merged) <= bic(best):
            yield "rejected", (merged, pair)
            return
        best = merged
        yield "merged", (best, pair)


def gain(trial: Trial) -> float:
    """How much a split raises the BIC of one cluster's points."""
    return bic(trial.halves) - bic(trial.whole) if trial.halves else -inf


def bic(model: Model) -> float:
    return log_likelihood(model) - penalty(model)  # higher is better


def log_likelihood(model: Model) -> float:
    """Of R points in M dimensions, under K equally wide round Gaussians."""
    R, M, K = model.n_points, model.dimensions, model.k
    if R == K:  # each point is alone, so there is no variance to estimate
        return -inf
    if model.sse == 0:  # a perfect fit
        return inf
    variance = model.sse / (M * (R - K))
    mixing = sum(n * log(n / R) for n in model.sizes.tolist() if n > 0)
    return mixing - R * M / 2 * log(2 * pi * variance) - M * (R - K) / 2


def penalty(model: Model) -> float:
    """Each cluster has M + 1 parameters: its centre and its weight."""
    return model.k * (model.dimensions + 1) / 2 * log(model.n_points)
