"""k-means: assign each point to its nearest centre, move each centre to its mean, repeat."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np

from ...core.checks import require_distinct_rows
from ...core.data import Data
from ...core.method import Method
from ...core.numeric import TIE, Floats, Ints
from ...core.parameters import COUNT, Control, Menu, Rule, Slider
from ...core.threads import by_rows
from ...search.nearest import NearestCenter, nearest_center
from ...search.seeding import SEEDINGS, familiar_generator, given_centers
from .story import PSEUDOCODE, Assigned, KMeansStep, Moved, Started, Stop


class KMeans(Method):
    """Find k centres with a small SSE: the sum of squared distances from points to centres.

    Parameters
    ----------
    n_clusters : k.
    init : "k-means++", "random", or the starting centres themselves.
    n_init : how many starts to try; the lowest SSE wins. "auto" is 10 for "random", else 1.
    max_iter : the most rounds to run.
    tol : stop when the centres' squared moves add up to at most this share of a column's
        variance, on average. With 0, stop only when no point changes cluster.
    random_state : the seed for choosing starts. A seed gives scikit-learn's k-means++ start.

    Attributes
    ----------
    labels_, cluster_centers_, inertia_ (the SSE), n_iter_

    Examples
    --------
    >>> model = KMeans(n_clusters=2, init=[5, 6])
    >>> model.fit([1, 2, 5, 6, 7]).cluster_centers_.tolist()
    [[1.5], [6.0]]
    >>> model.steps([1, 2, 5, 6, 7])[2].text
    'Centre 0 moves from 5 to 2.67, the mean of {1, 2, 5}. ... SSE falls from 26 to 9.17.'

    References
    ----------
    S. Lloyd, Least squares quantization in PCM, IEEE Trans. Information Theory 28(2), 1982.
    """

    pseudocode: ClassVar[tuple[str, ...]] = PSEUDOCODE
    safe_parameters: ClassVar = {"n_init": 10}
    rules: ClassVar = {
        "n_clusters": COUNT,
        "n_init": Rule(at_least=1, whole=True, options=["auto"]),
        "max_iter": COUNT,
        "tol": Rule(at_least=0),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _run(self, data: Data) -> Iterator[KMeansStep]:
        require_distinct_rows(data, self.n_clusters)
        best: list[Any] = []
        for start in self._starts(data):
            assign = NearestCenter(data.local)
            steps = [start, *self._rounds(data, start.local_centers, assign)]
            if not best or assign.sse < best[-1].sse * (1 - TIE):
                best, self.labels_ = steps, assign.labels
        yield from best
        self._keep(data, best[-1])

    def _keep(self, data: Data, last: Assigned) -> None:
        self.cluster_centers_, self.inertia_ = last.centers, last.sse
        self.n_iter_ = min(last.round - last.settled, self.max_iter)  # as scikit-learn counts
        self._origin, self._local_centers = data.origin, last.local_centers

    def _rounds(self, data: Data, centers: Floats, assign: NearestCenter) -> Iterator[KMeansStep]:
        assign(centers)
        yield Assigned(data, centers, 1, assign.sse, changed=len(data))
        tolerance = self.tol * data.remember("mean variance", lambda: _mean_variance(assign))
        for round in range(1, self.max_iter + 1):
            previous, sse = centers, assign.sse
            refills = _refill_empty_clusters(assign, centers)
            centers = assign.means()
            yield Moved(data, centers, round, previous, sse, assign.sizes, refills)
            changed = assign(centers)
            moves = centers - previous
            settled = bool(np.vdot(moves, moves) <= tolerance and assign.sizes.all())
            stop = _reason_to_stop(changed, settled, round == self.max_iter)
            yield Assigned(data, centers, round + 1, assign.sse, changed, stop, settled)
            if stop:
                return

    def _starts(self, data: Data) -> Iterator[Started]:
        if not isinstance(self.init, str):
            yield Started(data, given_centers(self.init, self.n_clusters, data), 0, "given", 1)
            return
        Rule(options=list(SEEDINGS)).check("init", self.init)
        rng = familiar_generator(self.random_state)
        usual = 10 if self.init == "random" else 1
        tries = usual if isinstance(self.n_init, str) else self.n_init
        for _ in range(tries):
            centers = SEEDINGS[self.init](data.local, self.n_clusters, rng)
            yield Started(data, centers, 0, self.init, tries)

    def predict(self, X: Any) -> Ints:
        """The nearest centre of each point in X."""
        return nearest_center(self._read_new(X).values - self._origin, self._local_centers)

    def controls(self, data: Data) -> list[Control]:
        seed = self.random_state if isinstance(self.random_state, int) else 0
        start = self.init if isinstance(self.init, str) else "your centres"
        return [
            Slider("n_clusters", "k", self.n_clusters, 1, min(12, len(data))),
            Menu("init", "Start", start, list(SEEDINGS)),
            Slider("random_state", "Seed", seed, 0, 20),
        ]

    def adjusted(self, **changes: Any) -> Self:
        if not isinstance(self.init, str) and changes.keys() & {"n_clusters", "random_state"}:
            changes.setdefault("init", "k-means++")
        return super().adjusted(**changes)

    def suited_to(self, data: Data) -> dict[str, Any]:
        return {"init": self.init if isinstance(self.init, str) else "k-means++"}


def _reason_to_stop(changed: int, settled: bool, out_of_rounds: bool) -> Stop | None:
    if not changed:
        return "unchanged"
    return "tol" if settled else "max_iter" if out_of_rounds else None


def _mean_variance(assign: NearestCenter) -> float:
    X = assign.X
    mean = assign.sums.sum(axis=0) / len(X)
    squares = sum(by_rows(lambda part: np.einsum("ij,ij->", part, part), X))
    return float(squares / X.size - mean @ mean / len(mean))


def _refill_empty_clusters(assign: NearestCenter, centers: Floats) -> dict[int, int]:
    """Give each empty cluster the worst-fitted point that its own cluster can spare."""
    refills = {}
    for cluster in (assign.sizes == 0).nonzero()[0].tolist():
        misfit = np.sum((assign.X - centers[assign.labels]) ** 2, axis=1)
        misfit[~assign.spare()] = -1
        refills[cluster] = row = int(np.argmax(misfit >= misfit.max() * (1 - 2 * TIE)))
        assign.give(row, cluster)
    return refills
