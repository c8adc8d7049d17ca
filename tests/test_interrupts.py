"""An interrupt ends a fit or a score with KeyboardInterrupt, and everything still works."""

import gc
import signal
import threading
import tracemalloc
from contextlib import contextmanager, suppress
from itertools import count

import numpy as np
import pytest
from numba.extending import overload
from sklearn.base import clone

import clusterlab as cl
from clusterlab.core import threads
from clusterlab.core.compiling import kernel

from .helpers import METHODS, cloud

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a signal timer")


@contextmanager
def interrupt(chance, every):
    """Interrupt at Python's n-th chance to handle a signal. A long compiled call gives only one."""
    chances = count(1)

    def handler(*_):
        if next(chances) % 200 == chance:  # and again, as pandas loses about one in 500
            raise KeyboardInterrupt

    gc.disable()  # Python discards an exception in a callback of the collector
    usual = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, every, every)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)
        gc.enable()


@kernel
def two_arrays(n):
    total = 0.0
    for i in range(n):
        total += np.sin(i)
    return np.full(3, total), np.zeros(3)


def test_numbas_system_error_becomes_the_interrupt():
    two_arrays(1)
    with pytest.raises(KeyboardInterrupt), interrupt(1, every=0.005):
        two_arrays(20_000_000)


def test_an_interrupt_while_compiling_is_not_lost():
    finish = threading.Event()

    def three():
        pass

    @overload(three)
    def compile_three():
        with suppress(KeyboardInterrupt):  # as a callback from LLVM does
            finish.wait(10)
        return lambda: 3

    fresh = kernel(lambda: three())
    with pytest.raises(KeyboardInterrupt), interrupt(1, every=0.5):
        fresh()
    finish.set()
    assert fresh() == 3


@pytest.mark.parametrize("method", METHODS, ids=repr)
def test_a_method_works_after_an_interrupt_at_any_moment(method):
    X, method = cloud(1500, 3), clone(method)
    expected = method.fit_predict(X)
    for moment in np.geomspace(0.001, 0.03, 12):
        with pytest.raises(KeyboardInterrupt), interrupt(1, every=moment):
            while True:
                method.fit(X)
    assert np.array_equal(method.fit_predict(X), expected)


LONG = {
    "Ward": (cl.AgglomerativeClustering().fit, 40_000, 100),
    "DBSCAN": (cl.DBSCAN(12).fit, 40_000, 100),
    "HDBSCAN": (cl.HDBSCAN().fit, 40_000, 100),
    "spanning tree": (cl.MSTClustering().fit, 40_000, 100),
    "COBWEB": (cl.Cobweb().fit, 40_000, 100),
    "EM": (cl.GaussianMixture(2).fit, 200, 2500),
    "Manhattan": (cl.Diana(metric="manhattan").fit, 10_000, 100),
    "silhouette": (lambda X: cl.measures.silhouette(X, X[:, 0] > 0), 40_000, 100),
}


@pytest.mark.parametrize("name", LONG)
def test_long_work_is_many_short_calls(name):
    work, n, d = LONG[name]
    X = cloud(n, d)
    work(X[:700, :20])  # compile
    with pytest.raises(KeyboardInterrupt), interrupt(10, every=0.1):
        work(X)


def test_cobweb_frees_its_unfinished_tree():
    X = cloud(100_000, 2)
    cl.Cobweb().fit(X[:50])  # compile
    tracemalloc.start()
    try:
        with pytest.raises(KeyboardInterrupt), interrupt(10, every=0.1):
            cl.Cobweb().fit(X)
        kept, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < peak / 10


def test_no_piece_is_long():
    for n, each in (10**4, 10**7), (10**6, 10**5), (123_457, 54_321):
        sizes = [part.stop - part.start for part in threads.pieces(n, each)]
        assert sum(sizes) == n and (max(sizes) - 1) * each <= threads.MAX_OPERATIONS


def test_a_library_call_is_left_to_finish_and_delays_nothing():
    finish, long = threading.Event(), 2 * threads.MAX_OPERATIONS
    with pytest.raises(KeyboardInterrupt), interrupt(1, every=0.05):
        threads.interruptible(lambda: finish.wait(60), long)
    assert threads.interruptible(threading.current_thread, long) != threading.current_thread()
    finish.set()


@pytest.mark.parametrize(
    "method", [cl.AgglomerativeClustering(), cl.DBSCAN(), cl.HDBSCAN(), cl.KMedoids()], ids=repr
)
def test_limits_count_columns(method):
    X = np.random.default_rng(0).random((15_900, 1000), dtype=np.float32)
    with pytest.raises(ValueError, match="limit for 1,000 columns is 15,800"):
        method.fit(X)
