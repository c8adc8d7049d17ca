"""Making a curve over k, and reading it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from .. import measures
from ..core.checks import as_data, count_distinct_rows, refuse_disguised_matrix
from ..core.data import Data
from ..core.method import Method
from ..core.numeric import Floats, Ints
from ..core.parameters import Rule, k_name
from ..core.words import count
from ..methods.kmeans.estimator import KMeans


def read_points(X: Any, way: str) -> Data:
    data = as_data(X)
    refuse_disguised_matrix(
        data,
        f'{way} needs coordinates: use `silhouette`, with a method that has metric="precomputed".',
    )
    return data


def ks_to_try(data: Data, least: int, max_k: int, fewest: int, needs_sse: bool = True) -> range:
    """The k to try: at least `fewest` of them, and none so high that the score is undefined."""
    Rule(at_least=least + fewest - 1, whole=True).check("max_k", max_k)
    distinct = count_distinct_rows(data, int(max_k) + 1)
    ks = range(least, min(int(max_k), distinct - needs_sse, len(data) - 1) + 1)
    if len(ks) < fewest:
        raise ValueError(
            f"X has only {count(distinct, 'distinct row')}, too few to compare values of k in "
            "this way. Add points, or choose k by eye."
        )
    return ks


def tries(data: Data, ks: range, method: Any) -> Iterator[Ints]:
    """The labels for each k."""
    method = KMeans(n_init=10) if method is None else method
    if not (name := k_name(method)) or not hasattr(method, "get_params"):
        raise ValueError(
            "method must be a clusterer with n_clusters or n_components, such as KMeans(), "
            f"but it is {method!r}."
        )
    wants_matrix = getattr(method, "metric", None) == "precomputed"
    for k in ks:
        if k == 1:
            yield np.zeros(len(data), dtype=np.int64)
        elif isinstance(method, Method) and wants_matrix == data.is_matrix:
            yield method.adjusted(**{name: k}).fit_predict(data)  # which remembers a tree
        else:
            X = data.table() if data.is_mixed else data.values
            yield clone(method).set_params(**{name: k}).fit_predict(X)


def sse_curve(data: Data, ks: range, method: Any) -> Floats:
    return np.array([measures.sse(data, labels) for labels in tries(data, ks, method)])


def centred(data: Data) -> Floats:
    return data.local - data.local.mean(axis=0)


def as_curve(values: Any, places: range, name: str, across: str = "k") -> pd.Series:
    return pd.Series(values, pd.Index(places, name=across), name=name)
