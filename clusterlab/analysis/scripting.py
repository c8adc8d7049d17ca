"""A result as the Python that makes it again."""

from typing import Any

import numpy as np

from ..core.pairing import paired_columns
from .analysis import Analysis
from .recipe import given_parameters

GIVEN = "# `table` is the DataFrame that was explored: load or build it here."


def script(analysis: Analysis, loading: str = GIVEN) -> str:
    """Python that leaves the labelled table in `result`. `loading` should define `table`."""
    how, recipe = analysis.prepared.how, analysis.recipe
    columns = analysis.prepared.data.columns  # a table of centres is written without its names
    given = {n: paired_columns(v, columns, n) for n, v in given_parameters(analysis.method).items()}
    lines = ["import clusterlab as cl", "", loading]
    lines.append(call("X = cl.analysis.prepare", "table", **how) if how else "X = table")
    lines.append(call(f"method = cl.{recipe.method_name}", **given))
    if analysis.is_guided:
        lines.append(f"known = cl.analysis.guidance(method, table, {recipe.classes!r}, X.index)")
    lines.append(f"labels = method.fit_predict(X{', **known' * analysis.is_guided})")
    lines.append(f"result = cl.analysis.labelled(table, labels{', X.index' * bool(how)})\n")
    return "\n".join(lines)


def call(function: str, *code: str, **values: Any) -> str:
    """A call, on one line if it fits. Values go through `repr`, so a name is never run."""
    arguments = [*code, *(f"{name}={_literal(value)!r}" for name, value in values.items())]
    line = f"{function}({', '.join(arguments)})"
    apart = "".join(f"    {argument},\n" for argument in arguments)
    return line if len(line) <= 88 else f"{function}(\n{apart})"


def _literal(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_literal, value))
    return np.asarray(value).tolist() if hasattr(value, "__array__") else value
