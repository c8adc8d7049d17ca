import gc
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl


def groups(n, d, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=n)
    return rng.normal(size=(n, d)) + 8 * np.eye(3, d)[truth], truth


@pytest.mark.parametrize(
    "method",
    [
        *(cl.AgglomerativeClustering(linkage=how) for how in ("ward", "single", "average")),
        *(cl.KMedoids(), cl.Diana(), cl.MSTClustering(), cl.HDBSCAN(), cl.DBSCAN()),
    ],
    ids=repr,
)
def test_quadratic_work_is_refused(method):
    with pytest.raises(ValueError, match=r"100,000 .*limit is [25]0,000.*KMeans"):
        method.fit(groups(100_000, 12)[0])


def test_the_workbench_clusters_every_row_and_draws_a_sample():
    X, truth = groups(100_000, 2)
    bench = cl.explore(pd.DataFrame(X).assign(kind=np.array(list("abc"))[truth]))
    assert isinstance(bench.analysis.model, cl.KPrototypes)
    assert cl.measures.adjusted_rand(truth, bench.labels.to_numpy(int)) > 0.99
    assert "2,000 of 100,000 rows" in bench.content(".svg").decode()
    with pytest.raises(ValueError, match=r"100,000 rows are too many.*KPrototypes"):
        bench.choose(method="KMedoids")
    assert bench.recipe.method is None


@pytest.mark.parametrize("model", [cl.MiniBatchKMeans(3), cl.Birch(n_clusters=3)], ids=repr)
def test_chunks_take_memory_that_does_not_grow(model):
    def peak(seeds):
        tracemalloc.reset_peak()
        for seed in seeds:
            model.partial_fit(pd.DataFrame(groups(5000, 3, seed)[0], columns=list("xyz")))
            gc.collect(1)
        return tracemalloc.get_traced_memory()[1], len(pickle.dumps(model))

    peak([0, 1])  # compiles
    tracemalloc.start()
    early, late = peak(range(2, 10)), peak(range(10, 50))
    tracemalloc.stop()
    assert np.all(np.array(late) < 1.5 * np.array(early))
    X, truth = groups(1000, 3, 99)
    found = model.predict(pd.DataFrame(X, columns=list("xyz")))
    assert cl.measures.adjusted_rand(truth, found) > 0.98
