"""The base of every method: a scikit-learn estimator whose `fit` runs a generator of steps."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from types import ModuleType
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from .checks import as_data, refuse_disguised_matrix
from .data import Data
from .guidance import Guidance
from .mixed import as_measured
from .numeric import Ints
from .pairing import paired_columns
from .parameters import Control, Parameter, Rule
from .run import Replay, Run, Step

MAX_MATRIX_ROWS = 5000  # rows, for a method that stores every distance


def most_for_all_pairs(data: Data) -> int:
    """The most rows for a method that measures every pair, but stores no distance."""
    return int(round(np.sqrt(4e9 / max(data.dimensions, 10)), -2))


class Method(ClusterMixin, BaseEstimator, ABC):
    """A clustering method. Write `_run` and `pseudocode`; the rest is optional."""

    pseudocode: ClassVar[tuple[str, ...]]
    textbook: ModuleType  # its algorithm.py, for `cl.source`; without it, `_run` is shown
    code: ClassVar[dict[int, list[str]]] = {}  # for each line of the pseudocode: see `code_of`
    rules: ClassVar[dict[str, Rule]] = {}
    declared: ClassVar[dict[str, Parameter]] = {}  # set by `@with_parameters`, as are the rules
    guided_by: ClassVar[tuple[str, ...]] = ()  # which of y, must_link and cannot_link it uses
    takes_other_data = True  # whether the player offers its own data sets
    safe_parameters: ClassVar[dict[str, Any]] = {}  # what the workbench sets for a user's table
    labels_: Ints

    def __setattr__(self, name: str, value: Any) -> None:
        """Keep parameters as Python's numbers: a k from `codes.max() + 1` may overflow at 127."""
        is_numpy_scalar = name in self.rules and isinstance(value, np.generic)
        super().__setattr__(name, value.item() if is_numpy_scalar else value)

    @abstractmethod
    def _run(self, data: Data) -> Iterator[Step | Replay]:
        """Do the work, yield each step, and end by setting `labels_` and the other results."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster X: a table with a point in each row, or a flat list of numbers."""
        for _ in self._start(self.read(X)):
            pass
        return self

    def steps(self, X: Any, y: Any = None, **links: Any) -> Run:
        """Cluster X with a copy of this method, and return every step that it took.

        `y`, `must_link` and `cannot_link` are as for this method's `fit`.
        """
        model, data = clone(self), self.read(X)
        guidance = self.read_guidance(data, y if "y" in self.guided_by else None, **links)
        parts = model._start(data, guidance) if self.guided_by else model._start(data)
        return Run(model, data, parts, guidance)

    def read_guidance(
        self, data: Data, y: Any = None, must_link: Any = None, cannot_link: Any = None
    ) -> Guidance:
        """Check the seeds and links, and that this method has a use for them."""
        given = {"y": y, "must_link": must_link, "cannot_link": cannot_link}
        for name, value in given.items():
            if value is not None and name not in self.guided_by:
                others = "SeededKMeans" if name == "y" else "COPKMeans or PCKMeans"
                raise ValueError(
                    f"{type(self).__name__} does not use {name}. Leave it out, or use {others}."
                )
        return Guidance.read(data, getattr(self, "n_clusters", 0), **given)

    def read(self, X: Any) -> Data:
        """Check the parameters and X."""
        for name, rule in self.rules.items():
            rule.check(name, getattr(self, name))
        data = self._as_data(X)
        advice = (
            f"{type(self).__name__} needs the points themselves: choose a method that takes "
            'metric="precomputed", such as AgglomerativeClustering.'
        )
        has_metric = hasattr(self, "metric")
        refuse_disguised_matrix(data, 'Pass metric="precomputed".' if has_metric else advice)
        return data

    def _as_data(self, X: Any) -> Data:
        return as_measured(X, getattr(self, "metric", None))

    def code_of(self, step: Step) -> list[str]:
        """The source lines that a step runs: a piece of a line's text, or "first … last"."""
        return self.code.get(step.line, [])

    def controls(self, data: Data) -> list[Control]:
        """The sliders and menus that the player offers."""
        controls = (p.control(name, self, data) for name, p in self.declared.items() if p.label)
        return [control for control in controls if control]

    def adjusted(self, **changes: Any) -> Self:
        """An unfitted copy with some parameters changed, and dependent ones updated."""
        return clone(self).set_params(**changes)

    def adjusted_on(self, data: Data, /, **changes: Any) -> Self:
        """As `adjusted`, when a control is moved while this data is displayed."""
        return self.adjusted(**changes)

    def suited_to(self, data: Data) -> dict[str, Any]:
        """New values for the parameters that make no sense on another data set."""
        return {}

    def without_row(self, row: int) -> Self:
        """The method for data that has lost a row. Only parameters that count rows change."""
        return self

    def most_rows(self, data: Data) -> float:
        """The most rows of this kind that the workbench allows: seconds of work, and under 1 GB."""
        metric = getattr(self, "metric", None)
        if metric in (None, "precomputed"):
            return np.inf
        if metric != "euclidean":
            return MAX_MATRIX_ROWS
        return 200_000 if data.dimensions <= 5 else most_for_all_pairs(data)

    def _start(self, data: Data, *guidance: Guidance) -> Iterator[Step | Replay]:
        yield from self._run(data, *guidance)
        self._match_columns(data, reset=True)

    def _read_new(self, X: Any) -> Data:
        """Check points for `predict`: they must have the columns that `fit` saw, in any order."""
        check_is_fitted(self)
        X = paired_columns(X, self._column_names, "X", "the fitted data")
        data = as_data(X) if self._takes_matrix else self._as_data(X)
        if data.dimensions == 1 < len(data) == self.n_features_in_:
            raise ValueError(
                f"X has 1 features, but {type(self).__name__} is expecting {len(data)} features "
                "as input. A flat list is one column: to give one point, put it in another list."
            )
        self._match_columns(data, reset=False)
        return data

    def _match_columns(self, data: Data, reset: bool) -> None:
        header, names = data.values[:0], data.columns
        if reset:
            self._column_names = names
        # scikit-learn refuses names that repeat, or are partly numbers.
        named = names is not None and names.is_unique and all(type(n) is str for n in names)
        table = pd.DataFrame(header, columns=names) if named else header
        validate_data(self, table, reset=reset, skip_check_array=True)

    @property
    def _takes_matrix(self) -> bool:
        return getattr(self, "metric", None) == "precomputed"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self._takes_matrix
        tags.input_tags.allow_nan = getattr(self, "metric", None) == "gower"
        return tags
