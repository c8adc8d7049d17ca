"""The methods on offer: what each can take, how it starts, and how many rows it may have."""

from contextlib import suppress
from typing import Any

import numpy as np

import clusterlab

from .. import choosing
from ..core.data import Data
from ..core.method import Method
from ..core.mixed_method import MixedMethod
from ..core.parameters import Rule, k_name
from ..core.words import count
from ..methods.dbscan.radius import rounded_up

NAMES = (
    *("KMeans", "MiniBatchKMeans", "KMedoids", "XMeans", "GaussianMixture", "FuzzyCMeans"),
    *("AgglomerativeClustering", "Diana", "MSTClustering", "Birch", "DBSCAN", "HDBSCAN"),
    *("Sting", "Clique", "KPrototypes", "Cobweb", "SOM", "SeededKMeans", "COPKMeans", "PCKMeans"),
)
RESTARTS = {"KMeans": 10, "MiniBatchKMeans": 3, "GaussianMixture": 3}


def blank(name: str) -> Any:
    Rule(options=NAMES).check("method", name)
    return getattr(clusterlab, name)()


def takes(method: Method, gaps: bool = False) -> bool:
    """Whether it can take categories as they are, or even gaps."""
    is_mixed = getattr(method, "skips_missing", False) if gaps else isinstance(method, MixedMethod)
    return is_mixed or hasattr(method, "metric")


def rivals(name: str, data: Data) -> list[str]:
    """The other methods that take the same data, the most telling first."""
    first = ("AgglomerativeClustering", "HDBSCAN", "GaussianMixture", "KMedoids")
    others, gaps = {n: blank(n) for n in (*first, *NAMES) if n != name}, np.isnan(data.values).any()
    fits = (lambda m: hasattr(m, "metric")) if data.is_matrix else (lambda m: takes(m, bool(gaps)))
    return [n for n, m in others.items() if not m.guided_by and (data.editable or fits(m))]


def starting(name: str, data: Data, **parameters: Any) -> Method:
    """The method with these parameters, and others that are safe on this data."""
    method = blank(name).adjusted(**{"n_init": RESTARTS[name]} if name in RESTARTS else {})
    if hasattr(method, "metric") and not data.editable:
        method.metric = "precomputed" if data.is_matrix else "gower"
        method = method.adjusted(**{"linkage": "average"} if hasattr(method, "linkage") else {})
    elif data.is_matrix:
        advice = "Use AgglomerativeClustering, KMedoids or DBSCAN."
        raise ValueError(f"{name} needs points, but this table holds their distances. {advice}")
    (given := method.adjusted(**parameters)).read(data)
    if len(data) > (most := _most_rows(given, data)):
        instead = "AgglomerativeClustering" if data.is_matrix else "KMeans or Birch"
        raise ValueError(
            f"{len(data):,} rows are too many for {name} here: with "
            f"{count(data.dimensions, 'column')} of this kind, the workbench allows it {most:,}. "
            f"Use {'KPrototypes' if data.is_mixed else instead}, or explore `table.sample({most})`."
        )
    return method.adjusted(**method.suited_to(data)).adjusted(**parameters)


def eps_for(method: Any, data: Data) -> choosing.EpsChoice | None:
    with suppress(ValueError):
        if hasattr(method, "eps"):
            return choosing.k_distance(data, method.min_samples, method.metric)
    return None


def settings(method: Method, k: int, choice: Any) -> dict[str, Any]:
    """The chosen ε, or else k, by the method's name for it; nothing if it takes neither."""
    if isinstance(choice, choosing.EpsChoice):  # rounded down, it would lose the knee's points
        return {"eps": rounded_up(choice.eps)}
    return {name: k} if (name := k_name(method)) else {}


def _most_rows(method: Any, data: Data) -> float:
    """A compiled loop cannot be interrupted. These keep each to seconds, and memory under 1 GB."""
    name, metric = type(method).__name__, getattr(method, "metric", None)
    if name == "Cobweb":
        return 250_000 // data.dimensions
    if name not in ("KMedoids", "Diana") and metric in (None, "precomputed"):
        return np.inf
    stores_pairs = getattr(method, "linkage", name) in ("average", "complete", "KMedoids", "Diana")
    if stores_pairs or metric != "euclidean":
        return 5000
    is_indexed = name != "AgglomerativeClustering" and data.dimensions <= 5
    return 200_000 if is_indexed else int(round(np.sqrt(4e9 / max(data.dimensions, 10)), -2))
