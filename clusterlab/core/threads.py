"""Running a large job in pieces: on several threads, and so that it can be interrupted.

How a job is split depends only on its size, so the result is the same on any number of threads.
"""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any, TypeVar

from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Piece = TypeVar("Piece")
Result = TypeVar("Result")

WORTH_A_THREAD = 4_000_000  # the fewest operations for one thread: about a millisecond
MAX_OPERATIONS = 100 * WORTH_A_THREAD  # for one piece, which an interrupt has to wait for
ENOUGH_PIECES = 16  # to keep the threads busy


def pieces(n: int, operations_each: int) -> list[slice]:
    """Cut n rows into 1, 2, 4, … equal slices, each worth a thread and quickly done.

    >>> pieces(300, 20), pieces(1000, 10_000)
    ([slice(0, 300, None)], [slice(0, 500, None), slice(500, 1000, None)])
    """
    operations = n * operations_each
    wanted = max(min(operations // WORTH_A_THREAD, ENOUGH_PIECES), 2 * operations // MAX_OPERATIONS)
    count = 2 ** int(math.log2(max(min(wanted, n), 1)))
    return [slice(n * i // count, n * (i + 1) // count) for i in range(count)]


def in_parallel(work: Callable[[Piece], Result], parts: Sequence[Piece]) -> list[Result]:
    """`[work(part) for part in parts]`, on as many threads as NumPy and scikit-learn may use."""
    if len(parts) == 1 or (threads := thread_limit()) == 1:
        return [work(part) for part in parts]
    return list(_pool(threads, os.getpid()).map(work, parts))


def by_rows(work: Callable[..., Result], *arrays: NDArray[Any]) -> list[Result]:
    """Call a quick NumPy function on each piece of some arrays that have the same shape."""
    parts = pieces(len(arrays[0]), 4 * math.prod(arrays[0].shape[1:]))
    return in_parallel(lambda rows: work(*(array[rows] for array in arrays)), parts)


def interruptible(call: Callable[[], Result], operations: int) -> Result:
    """Make a library call that cannot be cut up. If interrupted, it finishes in the background."""
    return call() if operations <= MAX_OPERATIONS else on_another_thread(call)


def on_another_thread(call: Callable[[], Result]) -> Result:
    """Return `call()`. Meanwhile this thread only waits, so it can act on an interrupt."""
    thread = ThreadPoolExecutor(1)
    job = thread.submit(call)
    thread.shutdown(wait=False)
    while not wait([job], timeout=0.1).done:  # on Windows, a wait cannot be interrupted
        pass
    return job.result()


def thread_limit() -> int:
    """`OMP_NUM_THREADS` and `threadpoolctl.threadpool_limits` both lower this."""
    return min((library.num_threads for library in _libraries().lib_controllers), default=1)


_libraries = cache(ThreadpoolController)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads, so each process gets its own pool."""
    return ThreadPoolExecutor(threads, thread_name_prefix="clusterlab")
