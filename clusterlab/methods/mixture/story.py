"""The steps of EM, and what each one says."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ...core.numeric import NOISE, Floats, Ints, largest
from ...core.run import Step
from ...core.words import count, listed, number
from ..narration import refilled, went
from ..soft import columns_of, least_certain
from .gaussians import Mixture

PSEUDOCODE = (
    "choose k starting Gaussians",
    "repeat",
    "  E: share the points among them",
    "  M: fit each one to its shares",
    "until the likelihood stops rising",
)

Stop = Literal["tol", "max_iter"]


@dataclass(frozen=True, eq=False)
class MixtureStep(Step):
    """A moment of EM. It stores only the Gaussians: the points' shares follow from them."""

    mixture: Mixture = field(repr=False)  # as seen from data.origin
    round: int
    log_likelihood: float  # of all the points together; NaN at the start

    @property
    def centers(self) -> Floats:
        """The components' means."""
        return self.mixture.means + self.data.origin

    @property
    def weights(self) -> Floats:
        return self.mixture.weights.copy()

    @property
    def covariances(self) -> Floats:
        """A whole matrix for each component, whatever the covariance type."""
        return self.mixture.matrices.copy()

    @property
    def memberships(self) -> Floats:
        """The responsibilities, as points × components, that the latest E-step found."""
        return self.mixture.judge(columns_of(self.data))[1]

    @property
    def labels(self) -> Ints:
        return largest(self.memberships)


@dataclass(frozen=True, eq=False)
class Started(MixtureStep):
    how: str
    tries: int

    line = 1
    action = "Choose Gaussians"

    @property
    def memberships(self) -> Floats:
        return np.zeros((len(self.data), len(self.weights)))

    @property
    def labels(self) -> Ints:
        return np.full(len(self.data), NOISE)

    @property
    def text(self) -> str:
        gaussians = count(len(self.weights), "Gaussian")
        how = {
            "given": f"Start with {gaussians}, centred on",
            "kmeans": f"Start with {gaussians} fitted to what k-means finds, centred on",
            "k-means++": f"Start with {gaussians} where k-means++ picks its centres:",
            "random_from_data": f"Start with {gaussians} on points picked at random:",
        }[self.how]
        best = f" This start turned out best of {self.tries}." if self.tries > 1 else ""
        return f"{how} {listed(map(self.data.place, self.centers), most=3)}.{best}"


@dataclass(frozen=True, eq=False)
class Expected(MixtureStep):
    stop: Stop | None = None

    action = "E-step"

    @property
    def line(self) -> int:
        return 5 if self.stop else 3

    @property
    def text(self) -> str:
        news = {
            None: f"Round {self.round}: share each point by the chance that each Gaussian made it.",
            "tol": "Two rounds have each gained less than tol per point, so EM has converged.",
            "max_iter": "EM has used up its max_iter rounds, and stops before converging.",
        }[self.stop]
        divided = least_certain(self.data, self.memberships)
        return f"{news} {divided} The log-likelihood is {number(self.log_likelihood)}."


@dataclass(frozen=True, eq=False)
class Maximised(MixtureStep):
    previous: Mixture = field(repr=False)
    log_likelihood_before: float
    refills: dict[int, int]  # each component that had no share, and the row that it went to

    line = 4
    action = "M-step"

    @property
    def memberships(self) -> Floats:
        return self.previous.judge(columns_of(self.data))[1]

    @property
    def text(self) -> str:
        change = went(self.log_likelihood_before, self.log_likelihood)
        return f"{self._opening()} {self._move()} The log-likelihood {change}."

    def _opening(self) -> str:
        if self.mixture.floored.any():
            return f"Gaussian {self.mixture.floored.argmax()} has the least variance allowed."
        return "Fit each Gaussian to its shares."

    def _move(self) -> str:
        moves = np.sum((self.mixture.means - self.previous.means) ** 2, axis=1)
        c = next(iter(self.refills), int(moves.argmax()))
        old = self.data.place(self.previous.means[c] + self.data.origin)
        new = self.data.place(self.centers[c])
        if c in self.refills:
            return refilled(c, new, "mean")
        how = f"stays at {new}" if old == new else f"moves from {old} to {new}"
        state = f"its weight is {number(self.weights[c])}"
        if self.data.dimensions == 1:
            state += f" and its variance {number(self.covariances[c].item())}"
        return f"Mean {c} {how}; {state}."
