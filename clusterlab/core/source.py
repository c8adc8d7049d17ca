"""A method's source code, and the lines of it that a step runs."""

import inspect
import textwrap
from collections.abc import Iterable
from functools import cache
from typing import Any

from .method import Method


def source_of(method: Any) -> str:
    """The method's algorithm.py. For a method that has none, its `_run`."""
    cls = method if isinstance(method, type) else type(method)
    if not issubclass(cls, Method) or inspect.isabstract(cls):
        raise TypeError(f"source needs a clusterlab method, such as cl.DBSCAN, not {method!r}.")
    return _text(getattr(cls, "textbook", cls._run))


@cache
def _text(code: Any) -> str:
    return textwrap.dedent(inspect.getsource(code))


def lines_with(source: str, fragments: Iterable[str]) -> list[int]:
    """The numbers, from 1, of the lines that hold each fragment. "a … b" is a range of lines.

    >>> lines_with("a = 1\\nb = 2\\nc = 3\\nd = 4", ["d =", "a = … b ="])
    [4, 1, 2]
    """
    numbers: list[int] = []
    for fragment in fragments:
        first, _, last = fragment.partition(" … ")
        start = source.find(first)
        end = source.find(last, start)
        if min(start, end) >= 0:  # else the reader has edited these lines
            numbers += range(source.count("\n", 0, start) + 1, source.count("\n", 0, end) + 2)
    return numbers
