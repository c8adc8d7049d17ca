"""k-means with links between points: COP-k-means obeys them, PCK-means pays to break them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from ...core.checks import require_distinct_rows
from ...core.data import Data
from ...core.guidance import LINKS, Guidance, as_typed
from ...core.numeric import Ints
from ...core.parameters import Control, Rule, Slider, generator
from ...core.words import count
from ...search.seeding import plus_plus
from ..guided import GuidedKMeans, objective
from ..kmeans.estimator import KMeans
from ..kmeans.story import KMeansStep
from .assigning import NoClusterLeft, ObeyLinks, PayForLinks
from .links import Links
from .story import COP_PSEUDOCODE, PCK_PSEUDOCODE, DeadEnd, LinkedStart, Obeyed, Priced

MOST_RESTARTS = 100
SAME_CENTERS = 4  # dead ends before the centres are drawn afresh


class LinkedKMeans(GuidedKMeans):
    guided_by = LINKS

    def fit(self, X: Any, y: Any = None, *, must_link: Any = None, cannot_link: Any = None) -> Self:
        """Cluster X. Each kind of link is a list of pairs of row numbers. `y` is ignored."""
        self._fit(X, must_link=must_link, cannot_link=cannot_link)
        return self

    def fit_predict(
        self, X: Any, y: Any = None, *, must_link: Any = None, cannot_link: Any = None
    ) -> Ints:
        return self.fit(X, must_link=must_link, cannot_link=cannot_link).labels_

    def _linked_starts(self, data: Data, links: Links) -> Iterator[LinkedStart]:
        require_distinct_rows(data, self.n_clusters)
        return (LinkedStart(**vars(start), links=links) for start in self._starts(data))

    def controls(self, data: Data) -> list[Control]:
        return [control for control in super().controls(data) if control.parameter != "init"]


class COPKMeans(LinkedKMeans):
    """k-means that never breaks a link.

    Must-linked points move as one group. Each group goes to the nearest centre that none of its
    cannot-links rules out. If none is left, the method restarts with the groups in another order.

    Parameters
    ----------
    n_clusters, init, n_init, max_iter, tol, random_state : as for `KMeans`.

    Attributes
    ----------
    labels_, cluster_centers_, inertia_, n_iter_
    n_restarts_ : how many dead ends the winning start met.

    Examples
    --------
    >>> model = COPKMeans(2, init=[0, 10]).fit([0, 10, 4], cannot_link=[(0, 2), (1, 2)])
    >>> model.labels_.tolist(), model.n_restarts_
    ([0, 0, 1], 1)

    References
    ----------
    K. Wagstaff, C. Cardie, S. Rogers and S. Schroedl, Constrained k-means clustering with
    background knowledge, ICML 2001.
    """

    pseudocode = COP_PSEUDOCODE

    def _run(self, data: Data, guidance: Guidance | None = None) -> Iterator[KMeansStep]:
        links, rng = Links(guidance or Guidance()), generator(self.random_state)
        starts = self._linked_starts(data, links)
        self._check(data, links)
        best = self._best(data, self._tries(starts, rng))
        self.n_restarts_ = best[-1].restarts
        yield from best

    def _tries(
        self, starts: Iterator[LinkedStart], rng: np.random.Generator
    ) -> Iterator[list[Any]]:
        solved = False
        for start in starts:
            steps = self._try(start, rng)
            if not isinstance(steps[-1], DeadEnd):
                solved = True
                yield steps
        if not solved:
            raise ValueError(steps[-1].verdict)

    def _try(self, start: LinkedStart, rng: np.random.Generator) -> list[Any]:
        """The start, its last dead end if it met any, and the rounds if it got through."""
        data = start.data
        dead_end: list[DeadEnd] = []
        # Looking ahead places two clusters without fail, if they can be placed at all.
        for restarts in range(MOST_RESTARTS + 1 if self.n_clusters > 2 else 2):
            if restarts and restarts % SAME_CENTERS == 0:
                centers = plus_plus(data.local, self.n_clusters, rng)
                start = replace(
                    start, local_centers=centers, seeding="k-means++", restarts=restarts
                )
                dead_end = []
            centers, assign = start.local_centers, ObeyLinks(data.local, start.links, rng, restarts)
            try:
                rounds = self._guided_rounds(data, centers, assign, Obeyed, restarts=restarts)
                return [start, *dead_end, *rounds]
            except NoClusterLeft as end:
                dead_end = [DeadEnd(data, centers, 0, start.links, end.row, end.labels, restarts)]
        return [start, *dead_end]

    def _check(self, data: Data, links: Links) -> None:
        if contradiction := links.contradiction(data):
            raise ValueError(
                f"{contradiction} Remove one of these links. In Python, that cannot-link is "
                f"{as_typed(data, links.rows[links.impossible[:1]])}, and PCKMeans may break it."
            )
        groups = len(data) - len(links.rows) + links.n_groups
        if groups < self.n_clusters:
            raise ValueError(
                f"n_clusters is {self.n_clusters}, but the must-links join the points into only "
                f"{count(groups, 'group')}. Ask for fewer clusters, or remove some must-links."
            )


class PCKMeans(LinkedKMeans):
    """k-means that lowers SSE + weight × the number of broken links.

    Links are advice, so they may be wrong, and may even contradict each other.

    Parameters
    ----------
    weight : the price of a broken link, in the units of SSE. "auto" is twice the mean
        squared distance between two points, whatever the data's unit.
    n_clusters, init, n_init, max_iter, tol, random_state : as for `KMeans`.

    Attributes
    ----------
    labels_, cluster_centers_, inertia_ (the SSE alone), n_iter_
    weight_, objective_ : the price used, and SSE with the price of the broken links.
    broken_must_link_, broken_cannot_link_ : the pairs whose links were broken.

    Examples
    --------
    >>> points, links = [1, 2, 5, 6, 7], [(1, 2)]
    >>> PCKMeans(2, weight=1, init=[1, 7]).fit(points, must_link=links).broken_must_link_
    [(1, 2)]
    >>> PCKMeans(2, weight=20, init=[1, 7]).fit_predict(points, must_link=links).tolist()
    [0, 0, 0, 1, 1]

    References
    ----------
    S. Basu, A. Banerjee and R. Mooney, Active semi-supervision for pairwise constrained
    clustering, SIAM Conference on Data Mining, 2004.
    """

    pseudocode = PCK_PSEUDOCODE
    rules: ClassVar = KMeans.rules | {"weight": Rule(at_least=0, at_most=1e290, options=["auto"])}

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        weight: float | str = "auto",
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: Any = 0,
    ) -> None:
        super().__init__(
            n_clusters,
            init=init,
            n_init=n_init,
            max_iter=max_iter,
            tol=tol,
            random_state=random_state,
        )
        self.weight = weight

    def _run(self, data: Data, guidance: Guidance | None = None) -> Iterator[KMeansStep]:
        guidance = guidance or Guidance()
        self.weight_ = self._price(data)
        best = self._best(data, map(self._try, self._linked_starts(data, Links(guidance))))
        yield from best
        must, cannot = guidance.broken(self.labels_)
        self.broken_must_link_ = list(map(tuple, guidance.must_link[must].tolist()))
        self.broken_cannot_link_ = list(map(tuple, guidance.cannot_link[cannot].tolist()))
        self.objective_ = objective(best[-1])

    def _try(self, start: LinkedStart) -> list[KMeansStep]:
        data, price = start.data, self.weight_
        assign = PayForLinks(data.local, start.links, price)
        return [start, *self._guided_rounds(data, start.local_centers, assign, Priced, price=price)]

    def _price(self, data: Data) -> float:
        return _usual_price(data) if isinstance(self.weight, str) else float(self.weight)

    def controls(self, data: Data) -> list[Control]:
        k, seed = super().controls(data)
        usual = _usual_price(data) or 1
        step = 10.0 ** np.floor(np.log10(usual / 10))
        top = step * round(2 * usual / step)
        return [k, Slider("weight", "Price", self._price(data), 0, top, step), seed]

    def suited_to(self, data: Data) -> dict[str, Any]:
        return super().suited_to(data) | {"weight": "auto"}


def _usual_price(data: Data) -> float:
    """Twice the mean squared distance between points: about the cost of a wrong cluster."""
    X = data.local
    mean = np.einsum("ij->j", X) / len(X)
    return 4 * max(float(np.einsum("ij,ij->", X, X) / len(X) - mean @ mean), 0)
