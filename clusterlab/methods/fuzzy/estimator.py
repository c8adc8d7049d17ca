"""Fuzzy c-means: share each point among the centres, move each to its weighted mean, repeat."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np
from scipy.spatial.distance import cdist, pdist

from ...core.checks import require_distinct_rows
from ...core.data import Data
from ...core.method import Method
from ...core.numeric import Floats, Ints, first_lowest
from ...core.parameters import COUNT, Control, Rule, Slider, generator
from ...search.nearest import nearest_center
from ...search.seeding import SEEDINGS
from ..soft import columns_of, different_centers
from .algorithm import Memberships, memberships
from .story import PSEUDOCODE, FuzzyStep, Moved, Shared, Started, Stop

TRIAL_ROUNDS = 3
FUZZIFIERS = (2.0, 1.5, 1.3, 1.2, 1.1, 1.05, 1.02, 1.01, 1.001)  # what m="auto" tries, in turn


class FuzzyCMeans(Method):
    """Give each point a membership u of every cluster, so that J = Σ uᵐ × distance² is small.

    Parameters
    ----------
    n_clusters : the number of clusters, c.
    m : the fuzzifier, above 1. Near 1 this is k-means; the larger, the more evenly points divide.
        "auto" is 2, or less if centres run together at 2, as they do in many dimensions.
    init : "k-means++", "random", or the starting centres themselves.
    n_init : how many starts to run; the lowest J wins. "auto" tries 4, or fewer on large data,
        for three rounds each, and runs only the best to the end.
    max_iter : the most rounds to run.
    tol : stop when no membership changes by more than this.
    random_state : the seed for choosing starts.

    Attributes
    ----------
    labels_ (each point's largest membership), cluster_centers_, objective_ (J), n_iter_
    m_ : the fuzzifier that was used.
    memberships_ : points × clusters. Each row adds up to 1.
    partition_coefficient_ : Σ u² per point, from 1 / c (wholly fuzzy) to 1 (crisp).

    Examples
    --------
    >>> model = FuzzyCMeans(2, init=[0, 4])
    >>> model.steps([0, 1, 4])[1].memberships.round(2).tolist()
    [[1.0, 0.0], [0.9, 0.1], [0.0, 1.0]]
    >>> model.fit([0, 1, 4]).cluster_centers_.round(2).tolist()
    [[0.49], [4.0]]

    References
    ----------
    J. Bezdek, R. Ehrlich and W. Full, FCM: the fuzzy c-means clustering algorithm, Computers &
    Geosciences 10(2–3), 1984.
    """

    pseudocode = PSEUDOCODE
    rules: ClassVar = {
        "n_clusters": COUNT,
        "m": Rule(above=1, options=["auto"]),
        "n_init": Rule(at_least=1, whole=True, options=["auto"]),
        "max_iter": COUNT,
        "tol": Rule(at_least=0),
    }

    def __init__(
        self,
        n_clusters: int = 3,
        *,
        m: float | str = "auto",
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _run(self, data: Data) -> Iterator[FuzzyStep]:
        require_distinct_rows(data, self.n_clusters)
        starts = list(self._starts(data))
        for m in FUZZIFIERS if isinstance(self.m, str) else [float(self.m)]:
            start = self._most_promising([replace(s, m=m, lowered=m < s.m) for s in starts])
            *steps, last = start, *self._rounds(data, start.local_centers, m)
            if not (self.m == "auto" and self._ran_together(last)):
                break
        yield from (*steps, last)
        self.labels_, self.memberships_ = last.labels, last.memberships
        self.cluster_centers_, self.objective_ = last.centers, last.objective
        self.partition_coefficient_ = float(np.sum(self.memberships_**2) / len(data))
        self.n_iter_ = last.round - 1
        self._origin, self._local_centers, self.m_ = data.origin, last.local_centers, last.m

    def _ran_together(self, last: FuzzyStep) -> bool:
        """Whether two centres ended far nearer to each other than points are to their centre."""
        if self.n_clusters == 1 or self.max_iter < 10:  # close centres need some rounds to part
            return False
        sample = last.data.local[:: len(last.data) // 1000 + 1]
        radius = np.median(cdist(sample, last.local_centers).min(axis=1))
        return bool(pdist(last.local_centers).min() < radius / 5)

    def _most_promising(self, starts: list[Started]) -> Started:
        if len(starts) == 1:
            return starts[0]
        trial = 1 + 2 * TRIAL_ROUNDS if self.n_init == "auto" else None
        runs = (self._rounds(start.data, start.local_centers, start.m) for start in starts)
        ends = np.array([list(islice(run, trial))[-1].objective for run in runs])
        return starts[first_lowest(ends)]

    def _rounds(self, data: Data, centers: Floats, m: float) -> Iterator[FuzzyStep]:
        share = Memberships(columns_of(data), len(centers), m)
        share(centers)
        yield Shared(data, centers, m, 1, share.objective)
        for round in range(1, self.max_iter + 1):
            previous, (centers, refills) = centers, share.means(centers)
            yield Moved(data, centers, m, round, previous, share.objective, share.mass, refills)
            change = share(centers)
            stop: Stop | None = "tol" if change <= self.tol else None
            stop = stop or ("max_iter" if round == self.max_iter else None)
            yield Shared(data, centers, m, round + 1, share.objective, change, stop)
            if stop:
                return

    @property
    def _first_m(self) -> float:
        return FUZZIFIERS[0] if isinstance(self.m, str) else float(self.m)

    def _starts(self, data: Data) -> Iterator[Started]:
        k, m = self.n_clusters, self._first_m
        if not isinstance(self.init, str):
            yield Started(data, different_centers(self.init, k, data, "init"), m, 0, "given", 1)
            return
        Rule(options=list(SEEDINGS)).check("init", self.init)
        rng = generator(self.random_state)
        usual = min(max(30_000 // data.values.size, 1), 4)  # these keep nobody waiting
        tries = usual if isinstance(self.n_init, str) else self.n_init
        for _ in range(tries):
            yield Started(data, SEEDINGS[self.init](data.local, k, rng), m, 0, self.init, tries)

    def predict(self, X: Any) -> Ints:
        """The cluster in which each point of X has its largest membership: the nearest."""
        return nearest_center(self._read_new(X).values - self._origin, self._local_centers)

    def predict_proba(self, X: Any) -> Floats:
        """The memberships of the points in X, as points × clusters."""
        points = self._read_new(X).values - self._origin
        return memberships(np.ascontiguousarray(points.T), self._local_centers, self.m_)

    def controls(self, data: Data) -> list[Control]:
        seed = self.random_state if isinstance(self.random_state, int) else 0
        return [
            Slider("n_clusters", "c", self.n_clusters, 1, min(12, len(data))),
            Slider("m", "Fuzzifier m", getattr(self, "m_", self._first_m), 1.1, 5.0, 0.1),
            Slider("random_state", "Seed", seed, 0, 20),
        ]

    def adjusted(self, **changes: Any) -> Self:
        if not isinstance(self.init, str) and changes.keys() & {"n_clusters", "random_state"}:
            changes.setdefault("init", "k-means++")
        return super().adjusted(**changes)

    def suited_to(self, data: Data) -> dict[str, Any]:
        return {"init": self.init if isinstance(self.init, str) else "k-means++"}
