"""EM: share each point among k Gaussians, fit each Gaussian to its share, repeat."""

from collections import deque
from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ...core.checks import require_distinct_rows
from ...core.data import Data
from ...core.method import Method
from ...core.numeric import TIE, Floats, Ints, largest
from ...core.pairing import paired_columns, paired_rows, row_names
from ...core.parameters import COUNT, Control, Menu, Rule, Slider, generator
from ...search.seeding import familiar_generator, given_centers, plus_plus
from ..soft import columns_of, different_centers
from .family import MOST_COVARIANCES, SHAPES, Family, variance_floor
from .gaussians import Mixture
from .starting import SEEDINGS, STARTS, around, from_kmeans, overridden, revived
from .story import PSEUDOCODE, Expected, Maximised, MixtureStep, Started, Stop

GIVEN = ("means_init", "weights_init", "precisions_init")


class GaussianMixture(Method):
    """Model the data as drawn from k Gaussians, and give each point its chance of each.

    Parameters
    ----------
    n_components : k.
    covariance_type : "full" (each component has its own ellipse), "tied" (all have the same),
        "diag" (ellipses along the axes) or "spherical" (circles).
    tol : stop when two rounds in a row each add less than this to the log-likelihood per point,
        unless the gains are growing.
    reg_covar : no variance falls below this share of the data's own, so that a component cannot
        collapse on to a point or a line.
    max_iter : the most rounds to run.
    n_init : how many starts to try; the highest likelihood wins.
    init_params : "kmeans" starts from the clusters of k-means; "k-means++" and
        "random_from_data" start from equal Gaussians on k of the points.
    weights_init, means_init, precisions_init : your own start, or any part of it.
    random_state : the seed for choosing starts.

    Attributes
    ----------
    labels_, weights_, means_, n_iter_, converged_
    covariances_, precisions_ : for the four types, of shape (k, d, d), (d, d), (k, d) and (k,).
    lower_bound_ : the log-likelihood per point.

    Examples
    --------
    >>> model = GaussianMixture(2, means_init=[1, 7]).fit([1, 2, 5, 6, 7])
    >>> model.means_.round(2).tolist(), model.weights_.round(2).tolist()
    ([[1.5], [6.0]], [0.4, 0.6])
    >>> model.predict_proba([3.2]).round(2).tolist()
    [[0.55, 0.45]]

    References
    ----------
    A. Dempster, N. Laird and D. Rubin, Maximum likelihood from incomplete data via the EM
    algorithm, Journal of the Royal Statistical Society B 39(1), 1977.
    """

    pseudocode = PSEUDOCODE
    safe_parameters: ClassVar = {"n_init": 3}
    rules: ClassVar = {
        "n_components": COUNT,
        "covariance_type": Rule(options=SHAPES),
        "tol": Rule(at_least=0),
        "reg_covar": Rule(at_least=0),
        "max_iter": COUNT,
        "n_init": COUNT,
        "init_params": Rule(options=STARTS),
    }

    def __init__(
        self,
        n_components: int = 1,
        *,
        covariance_type: str = "full",
        tol: float = 1e-3,
        reg_covar: float = 1e-6,
        max_iter: int = 100,
        n_init: int = 1,
        init_params: str = "kmeans",
        weights_init: Any = None,
        means_init: Any = None,
        precisions_init: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.n_init = n_init
        self.init_params = init_params
        self.weights_init = weights_init
        self.means_init = means_init
        self.precisions_init = precisions_init
        self.random_state = random_state

    def _run(self, data: Data) -> Iterator[MixtureStep]:
        require_distinct_rows(data, self.n_components, "n_components")
        family = Family(self.covariance_type, variance_floor(columns_of(data), self.reg_covar))
        family.require_room(self.n_components)
        starts = list(self._starts(data, family))
        start = self._likeliest(data, family, starts) if len(starts) > 1 else starts[0]
        how = self.init_params if self.means_init is None else "given"
        yield Started(data, start, 0, np.nan, how, len(starts))
        for step in self._rounds(data, family, start):
            yield step
        self._keep(step, family)

    def _likeliest(self, data: Data, family: Family, starts: list[Mixture]) -> Mixture:
        """Run each start silently. Keeping their steps would keep every round's covariances."""
        ends = (deque(self._rounds(data, family, start), maxlen=1)[0] for start in starts)
        fits = np.array([end.log_likelihood for end in ends]) / len(data)
        return starts[np.argmax(fits >= fits.max() - TIE)]

    def _rounds(self, data: Data, family: Family, mixture: Mixture) -> Iterator[MixtureStep]:
        likelihood, sums = mixture.expect(columns_of(data))
        yield Expected(data, mixture, 1, likelihood)
        last_gain = np.inf
        for round in range(1, self.max_iter + 1):
            previous, before, refills = mixture, likelihood, dict[int, int]()
            mixture = family.maximise(mixture.means, sums)
            if round == 1:
                mixture, refills = revived(data, family, previous, mixture)
            likelihood, sums = mixture.expect(columns_of(data))
            yield Maximised(data, mixture, round, likelihood, previous, before, refills)
            gain = abs(likelihood - before) / len(data)
            stop = self._reason_to_stop(gain, last_gain, round)
            last_gain = gain
            yield Expected(data, mixture, round + 1, likelihood, stop)
            if stop:
                return

    def _reason_to_stop(self, gain: float, last_gain: float, round: int) -> Stop | None:
        growing = gain > last_gain + TIE  # EM is leaving a plateau, not nearing a peak
        if max(gain, last_gain) < self.tol and not growing:
            return "tol"
        return "max_iter" if round == self.max_iter else None

    def _starts(self, data: Data, family: Family) -> Iterator[Mixture]:
        k, rng = self.n_components, generator(self.random_state)
        familiar = familiar_generator(self.random_state)
        for _ in range(self.n_init if self.means_init is None else 1):
            if self.means_init is not None:
                may_repeat = self.precisions_init is not None
                read = given_centers if may_repeat else different_centers
                start = around(data, family, read(self.means_init, k, data, "means_init"))
            elif self.init_params == "kmeans":
                start = from_kmeans(data, family, plus_plus(data.local, k, familiar))
            else:
                start = around(data, family, SEEDINGS[self.init_params](data.local, k, rng))
            yield overridden(start, family, *self._weights_and_precisions(data))

    def _weights_and_precisions(self, data: Data) -> tuple[Any, Any]:
        """The user's own, in the order of their means and of the data's columns."""
        components = row_names(self.means_init)
        weights = paired_rows(self.weights_init, components, "weights_init", "means_init")
        precisions = paired_columns(self.precisions_init, data.columns, "precisions_init")
        if self.covariance_type == "tied":
            return weights, paired_rows(precisions, data.columns, "precisions_init", "X's columns")
        return weights, paired_rows(precisions, components, "precisions_init", "means_init")

    def _keep(self, last: Any, family: Family) -> None:
        mixture = self._mixture = last.mixture
        self._origin, self._family = last.data.origin, family
        self.labels_, self.means_, self.weights_ = last.labels, last.centers, last.weights
        self.covariances_ = family.compact(mixture.covariances)
        self.precisions_ = family.compact(mixture.precisions)
        self.lower_bound_ = last.log_likelihood / len(last.data)
        self.n_iter_, self.converged_ = last.round - 1, last.stop == "tol"

    def predict(self, X: Any) -> Ints:
        """The likeliest component of each point in X."""
        return largest(self.predict_proba(X))

    def predict_proba(self, X: Any) -> Floats:
        """The chance that each point (a row) came from each component (a column)."""
        return self._judge(X)[1]

    def score_samples(self, X: Any) -> Floats:
        """The log of the mixture's density at each point."""
        return self._judge(X)[0]

    def score(self, X: Any, y: Any = None) -> float:
        """The log-likelihood of X, per point."""
        return float(self.score_samples(X).mean())

    def bic(self, X: Any) -> float:
        """The Bayesian information criterion, −2 log L + parameters × log n. Lower is better."""
        logs = self.score_samples(X)
        return float(-2 * logs.sum() + self._parameters * np.log(len(logs)))

    def aic(self, X: Any) -> float:
        """Akaike's information criterion, −2 log L + 2 × parameters. Lower is better."""
        return float(-2 * self.score_samples(X).sum() + 2 * self._parameters)

    def sample(self, n_samples: int = 1) -> tuple[Floats, Ints]:
        """New points drawn from the mixture, and the component that each came from."""
        check_is_fitted(self)
        COUNT.check("n_samples", n_samples)
        points, labels = self._mixture.sample(n_samples, generator(self.random_state))
        return points + self._origin, labels

    @property
    def _parameters(self) -> int:
        return self._family.parameters(len(self.means_))

    def _judge(self, X: Any) -> tuple[Floats, Floats]:
        points = self._read_new(X).values - self._origin
        return self._mixture.judge(np.ascontiguousarray(points.T))

    def controls(self, data: Data) -> list[Control]:
        start = self.init_params if self.means_init is None else "your means"
        has_room = self.n_components * data.dimensions**2 <= MOST_COVARIANCES
        shapes = SHAPES if has_room else ("diag", "spherical")
        return [
            Slider("n_components", "k", self.n_components, 1, min(12, len(data))),
            Menu("covariance_type", "Shape", self.covariance_type, shapes),
            Menu("init_params", "Start", start, STARTS),
        ]

    def adjusted(self, **changes: Any) -> Self:
        if changes.keys() & {"n_components", "init_params", "random_state"}:
            changes = dict.fromkeys(GIVEN) | changes
        if "covariance_type" in changes:
            changes.setdefault("precisions_init", None)
        return super().adjusted(**changes)

    def suited_to(self, data: Data) -> dict[str, Any]:
        return dict.fromkeys(GIVEN)
