"""Fills Numba's and matplotlib's caches, in the order in which the lessons need them."""

import gc
import os
import signal
import sys
from typing import Any

import clusterlab as cl


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it at once, with no traceback
    gc.set_threshold(100_000)  # importing and compiling make many objects, and little garbage
    points = cl.datasets.blobs(20)
    cl.KMeans(3).fit(points)
    if sys.platform != "win32":
        os.nice(19)  # the first cells can run now, so the student's kernel goes first

    from ..analysis.catalog import METHODS

    single, ward = (cl.AgglomerativeClustering(linkage=name) for name in ("single", "ward"))
    for method in (cl.KMeans(3), single, cl.DBSCAN(), ward):
        cl.play(method, points)
    links: dict[str, Any] = {"must_link": [(0, 1)], "cannot_link": [(0, 19)]}
    for method_class in METHODS.values():
        cl.play(method_class(), points, **(links if "must_link" in method_class.guided_by else {}))
    cl.compare([cl.KMeans(3)], points)
    cl.measures.gower(cl.datasets.animals())
    cl.choosing.optimum(points[:5], 2)
    # Distance matrices, and large or wide data, use other Numba kernels.
    cl.MSTClustering(metric="precomputed").fit(cl.measures.euclidean(points))
    for large in (cl.HDBSCAN(), cl.AgglomerativeClustering(linkage="average")):
        large.fit(cl.datasets.blobs(1000))
    ward.fit(cl.datasets.blobs(7000))
    for wide in (cl.HDBSCAN(), cl.DBSCAN()):
        wide.fit(cl.datasets.digits()[:50])


if __name__ == "__main__":
    main()
