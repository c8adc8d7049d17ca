"""Compiling loops with Numba, so that they can be interrupted and never run outdated code.

Python acts on an interrupt only between calls of compiled code. So each call must be short: a long
loop yields after each step, and a large job is cut up by `threads.pieces`.
"""

import hashlib
import inspect
import re
from collections.abc import Callable, Iterator
from functools import cache, partial, update_wrapper
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import typeof_impl

from .threads import on_another_thread

Function = TypeVar("Function", bound=Callable[..., Any])

FAST_MATH = {"nnan", "nsz", "reassoc", "contract"}
RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function or a generator when it is first called.

    FAST_MATH lets the compiler vectorise loops, but a kernel must then never receive a NaN.
    Return only numbers, arrays and plain tuples to Python: if an interrupt arrives while Numba
    builds a named tuple, the process crashes.
    """
    return cast(Function, Kernel(function))


class Kernel:
    """A compiled function. Only the package's own are cached on disk."""

    def __init__(self, function: Any) -> None:
        update_wrapper(self, function)
        if is_ours := function.__module__.startswith("clusterlab."):
            # Numba names the cache's files after the function, and checks only the function's file.
            function.__qualname__ += "_" + fingerprint(Path(inspect.getfile(function)))
        options: Any = {"error_model": "numpy", "no_cfunc_wrapper": True, "fastmath": FAST_MATH}
        is_generator = inspect.isgeneratorfunction(function)  # too brief to release the GIL
        jit: Any = partial(numba.njit, function, nogil=not is_generator, **options)
        try:
            self.compiled = jit(cache=is_ours)
        except RuntimeError:  # there is no folder in which a cache can be written
            self.compiled = jit(cache=False)
        self._lends_arrays, self._has_run = is_generator and is_ours, False

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return (self._steps if self._lends_arrays else self.call)(*arguments, **keywords)

    def call(self, *arguments: Any, **keywords: Any) -> Any:
        """The compiler can lose an interrupt, so the first call is made on another thread."""
        if not self._has_run:
            result = on_another_thread(partial(self.compiled, *arguments, **keywords))
            self._has_run = True
            return result
        try:
            return self.compiled(*arguments, **keywords)
        except SystemError as error:  # Numba's report of an interrupt, as it returns arrays
            cause: BaseException = error
            while cause.__cause__:
                cause = cause.__cause__
            raise cause from None

    def _steps(self, *arguments: Any) -> Iterator[Any]:
        """Numba never frees what an unfinished generator holds, so this frame owns the arrays.

        The generator must yield only numbers: a view of an argument could outlive its memory.
        """
        for step in self.call(*_borrowed(arguments)):  # noqa: UP028
            yield step  # `yield from` would not notice an interrupt


def _borrowed(value: Any) -> Any:
    """The same value, with each array replaced by a view that does not keep its memory alive."""
    if isinstance(value, np.ndarray):
        # As plain bytes: NumPy loses an interrupt that comes while it describes named fields.
        memory = value.view(f"V{value.itemsize}").__array_interface__
        return np.asarray(SimpleNamespace(__array_interface__=memory)).view(value.dtype)
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_borrowed, value))
    return value


@typeof_impl.register(Kernel)
def _typeof_kernel(kernel: Kernel, context: Any) -> Any:
    """Lets one kernel call another."""
    return numba.typeof(kernel.compiled)


@cache
def fingerprint(file: Path) -> str:
    """A hash of a file, and of all the package's files that it imports, directly or not."""
    source = file.read_text(encoding="utf-8")
    imported = [
        fingerprint(_file_with(name, Path(file.parents[len(dots) - 1], *module.split("."))))
        for dots, module, names in RELATIVE_IMPORT.findall(source)
        for name in re.findall(r"\w+", names)
    ]
    return hashlib.sha256("".join([source, *imported]).encode()).hexdigest()[:10]


def _file_with(name: str, module: Path) -> Path:
    """The file that `from module import name` reads."""
    files = module.with_suffix(".py"), module / f"{name}.py", module / "__init__.py"
    return next(file for file in files if file.is_file())
