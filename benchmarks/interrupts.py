"""How long an interrupt could have to wait: python -m benchmarks.interrupts [WORD].

A timer signals every 20 ms. The longest gap between two runs of its handler is the longest time
in which Python could not act on an interrupt.
"""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

import clusterlab as cl
from benchmarks.inputs import blobs
from benchmarks.markdown import row, table
from clusterlab.analysis.catalog import METHODS

SHAPES = [(500_000, 2), (15_000, 30), (40_000, 100), (200, 5000)]
SECONDS = 8  # after which the work is interrupted


def jobs() -> Iterator[tuple[str, Callable[[Any], Any]]]:
    yield from ((name, method().fit) for name, method in METHODS.items())
    yield "average linkage", cl.AgglomerativeClustering(linkage="average").fit
    yield "silhouette", lambda X: cl.measures.silhouette(X, np.arange(len(X)) % 5)


def longest_wait(work: Callable[[Any], Any], X: Any) -> str:
    moments = [time.perf_counter()]

    def note(*_: Any) -> None:
        moments.append(time.perf_counter())
        if moments[-1] > moments[0] + SECONDS:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    signal.signal(signal.SIGALRM, note)
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    try:
        with suppress(KeyboardInterrupt):
            work(X)
    except ValueError:
        return "refused"
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return f"{np.diff([*moments, time.perf_counter()]).max():.2f}"


def main(word: str = "") -> None:
    inputs = [blobs(n, d, seed=0).X for n, d in SHAPES]
    table("Longest wait, s", *(f"{n:,} × {d:,}" for n, d in SHAPES), left=(0,))
    for name, work in jobs():
        if word.lower() in name.lower():
            for X in inputs[:2]:
                work(X[:1000])  # compile
            row(name, *(longest_wait(work, X) for X in inputs))


if __name__ == "__main__":
    main(*sys.argv[1:])
