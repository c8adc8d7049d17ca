"""What a method says about its parameters: the values allowed, and the controls to offer."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Rule:
    """Allows numbers from `at_least` or `above` up to `at_most`, and the values in `options`.

    >>> Rule(at_least=1, whole=True).check("n_clusters", 0)
    Traceback (most recent call last):
    ValueError: n_clusters must be a whole number, at least 1, but it is 0.
    """

    at_least: float | None = None
    above: float | None = None
    at_most: float = math.inf
    whole: bool = False
    options: Sequence[str | bool | None] = ()

    def check(self, name: str, value: Any) -> None:
        if not self._allows(value):
            raise ValueError(f"{name} must be {self}, but it is {value!r}.")

    def _allows(self, value: Any) -> bool:
        if value is None or isinstance(value, str | bool):
            return value in self.options
        if not isinstance(value, Integral if self.whole else Real) or not math.isfinite(value):
            return False
        if self.above is not None:
            return self.above < float(value) <= self.at_most
        return self.at_least is not None and self.at_least <= float(value) <= self.at_most

    def __str__(self) -> str:
        allowed = [repr(option) for option in self.options]
        if self.above is not None or self.at_least is not None:
            low = f"at least {self.at_least}" if self.above is None else f"above {self.above}"
            high = f" and at most {self.at_most}" if self.at_most < math.inf else ""
            allowed.insert(0, f"a {'whole ' if self.whole else ''}number, {low}{high}")
        return " or ".join(allowed)


COUNT = Rule(at_least=1, whole=True)
K_NAMES = ("n_clusters", "n_components")


def k_name(method: Any) -> str | None:
    """What the method calls its number of clusters, if it has to be told."""
    return next((name for name in K_NAMES if hasattr(method, name)), None)


def generator(random_state: Any) -> np.random.Generator:
    """The random numbers for a `random_state`: a seed, a NumPy generator, or None for fresh."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31 - 1)
    if not isinstance(random_state, np.random.Generator):
        Rule(at_least=0, whole=True, options=[None]).check("random_state", random_state)
    return np.random.default_rng(random_state)


@dataclass(frozen=True)
class Slider:
    """A slider for a parameter. It moves in whole numbers if `step` is an int."""

    parameter: str
    label: str
    value: float
    low: float
    high: float
    step: float = 1


@dataclass(frozen=True)
class Menu:
    """A menu for a parameter. A `value` that is no option is shown, but cannot be chosen."""

    parameter: str
    label: str
    value: str
    options: Sequence[str]


Control = Slider | Menu


def on_screen(refusal: str, controls: Sequence[Control]) -> str:
    """A refusal for a reader who has only these controls. Advice from "In Python," on is left out.

    >>> k = Slider("n_clusters", "k", 9, 1, 12)
    >>> on_screen("n_clusters is 9. Lower n_clusters. In Python, use XMeans.", [k])
    'k is 9. Lower k.'
    """
    refusal = refusal.partition(" In Python, ")[0]
    for control in controls:
        # A parameter such as `weight` is also a word, and may be the name of a row or a column.
        name = control.parameter
        pattern = rf"\b{name}\b" if "_" in name else rf"^{name}\b"
        refusal = control.label.join(re.split(pattern, refusal))
    return refusal
