"""A result as the Python that makes it again."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.pairing import paired_columns
from .analysis import Analysis
from .recipe import given_parameters

WIDTH = 88
GIVEN = "# `table` is the DataFrame that was explored: load or build it here."


def script(analysis: Analysis, loading: str = GIVEN) -> str:
    """Python that leaves the labelled table in `result`. `loading` should define `table`."""
    how, recipe = analysis.ground.how, analysis.recipe
    columns = analysis.ground.data.columns  # a table of centres is written without its names
    given = {n: paired_columns(v, columns, n) for n, v in given_parameters(analysis.method).items()}
    method = call(f"method = cl.{recipe.method_name}", **given)
    lines = ["import clusterlab as cl", "", loading]
    if not how:
        fit = ["labels = method.fit_predict(table)", "result = cl.analysis.labelled(table, labels)"]
        return "\n".join([*lines, method, *fit, ""])
    lines += [call("X = cl.analysis.prepare", "table", **how), method]
    if analysis.is_guided:
        lines.append(f"known = cl.analysis.guidance(method, table, {recipe.classes!r}, X.index)")
    lines.append(f"labels = method.fit_predict(X{', **known' * analysis.is_guided})")
    return "\n".join([*lines, "result = cl.analysis.labelled(table, labels, X.index)", ""])


def call(function: str, *code: str, **values: Any) -> str:
    """A call, on one line if it fits. Values go through `repr`, so a name is never run."""
    arguments = [*code, *(f"{name}={_literal(value)!r}" for name, value in values.items())]
    line = f"{function}({', '.join(arguments)})"
    return (
        line
        if len(line) <= WIDTH
        else "\n    ".join([f"{function}(", *(f"{a}," for a in arguments)]) + "\n)"
    )


def _literal(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic | pd.DataFrame | pd.Series):
        return np.asarray(value).tolist()
    return type(value)(map(_literal, value)) if type(value) in (list, tuple) else value
