"""What a learner's function should yield at one step, and how to tell whether it did."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from ..comparing import matched
from ..core.numeric import NOISE, Floats, Ints
from .question import Mistake


@dataclass(frozen=True, eq=False)
class Stage:
    """Numbers that should equal ours, give or take rounding."""

    name: str
    ours: Any
    mistakes: Mapping[Mistake, Any] = field(default_factory=dict)

    wanted: ClassVar[str]

    def read(self, value: Any) -> Any:
        try:
            mine = np.array(value, dtype=float)
        except (TypeError, ValueError):
            raise ValueError(f"It should yield {self.wanted}, not {value!r:.60}.") from None
        if mine.shape != np.shape(self.ours):
            shapes = f"of shape {np.shape(self.ours)}, but yours has shape {mine.shape}"
            raise ValueError(f"It should yield {self.wanted}, {shapes}.")
        if not np.isfinite(mine).all():
            raise ValueError("Yours holds NaN or infinity. Did it divide by 0, or average nothing?")
        return mine

    def aligned(self, mine: Any, target: Any) -> Any:
        """The learner's value, numbered as `target` is."""
        return mine

    def same(self, mine: Any, target: Any) -> bool:
        return np.allclose(self.aligned(mine, target), target, rtol=1e-4, atol=1e-5)

    def accepts(self, mine: Any) -> bool:
        return self.same(mine, self.ours)

    def mistakes_in(self, mine: Any) -> list[Mistake]:
        """The known mistakes that lead to this value."""
        return [mistake for mistake, value in self.mistakes.items() if self.same(mine, value)]


class Labels(Stage):
    wanted = "a cluster number for each point"

    def aligned(self, mine: Floats, target: Ints) -> Ints:
        return matched(np.where(mine < 0, NOISE, pd.factorize(mine)[0]), np.asarray(target))


@dataclass(frozen=True, eq=False)
class SomeClusters(Labels):
    """As many of the `final` clusters as we have found by now; any of them will do."""

    final: Any = None

    def accepts(self, mine: Floats) -> bool:
        named = self.aligned(mine, self.final)
        found = np.unique(named[named != NOISE])
        whole = np.where(np.isin(self.final, found), self.final, NOISE)
        return len(found) == self.ours.max() + 1 and np.array_equal(named, whole)


@dataclass(frozen=True, eq=False)
class Centres(Stage):
    labels: Any = None

    wanted = "the centres, one to a row"

    def aligned(self, mine: Floats, target: Floats) -> Floats:
        return mine[linear_sum_assignment(cdist(target, mine))[1]]


class Cores(Stage):
    wanted = "True or False for each point: is it core?"


class Shares(Stage):
    wanted = "the shares, a row for each point and a column for each Gaussian"


class Gaussians(Stage):
    wanted = "three arrays: the weights, the means and the variances"


@dataclass(frozen=True, eq=False)
class Trial:
    name: str
    arguments: tuple[Any, ...]  # the points come first
    stages: list[Stage]
    spare: int | None = 0  # how many more steps the function may take; None for any number
