"""Ordinary inputs on which clustering software tends to fail, tried on every method and score."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.cluster import KMeans as TheirKMeans
from sklearn.metrics.pairwise import cosine_similarity

import clusterlab as cl
from clusterlab import choosing, measures
from clusterlab.measures.linkage import LINKAGES

from .helpers import METHODS, cloud, partition

SIX = np.array([0, 1, 2, 10, 11, 12])
MATRIX = measures.euclidean([0, 1, 5, 12])
MIXED = pd.DataFrame(
    {
        "age": [1, 2, None, 10, 11, 12, 3, 13],
        "kind": list("xxxyyyxz"),
        "size": pd.Categorical(list("SSMLLLSL"), list("SML"), ordered=True),
    },
    index=list("ABCDEFGH"),
)
SIDES = [0, 0, 0, 1, 1, 1, 0, 1]
BY_DISTANCE = [
    cl.AgglomerativeClustering(linkage="average"),
    cl.DBSCAN(0.4, 2),
    cl.Diana(),
    cl.HDBSCAN(3),
    cl.KMedoids(2),
    cl.MSTClustering(),
]


def k_name(method):
    return next((p for p in ("n_clusters", "n_components") if p in method.get_params()), None)


def with_k(method, k):
    return clone(method).set_params(**{k_name(method): k})


WITH_K = list(filter(k_name, METHODS))


@pytest.mark.parametrize("method", METHODS, ids=repr)
@pytest.mark.parametrize("unit, offset", [(1, 1.7e9), (1e-6, 0), (1e6, 0), (0.1, 0.7)])
def test_neither_unit_nor_offset_matters(method, unit, offset):
    X = np.column_stack([SIX, np.ones(6)]) * unit + offset
    method = clone(method).set_params(**{"eps": unit} if hasattr(method, "eps") else {})
    model = pickle.loads(pickle.dumps(method.fit(X)))
    assert partition(model.labels_) == partition(SIX > 5)
    if hasattr(model, "predict"):
        assert np.array_equal(model.predict(X + unit / 2), model.labels_)


@pytest.mark.parametrize("unit", [0.1, 1e-6, 1e6 / 3])
def test_rounding_breaks_no_tie_in_x_means(unit):
    X = np.array([3, 5, 1, 5, 4, 5, 1, 3, 0])
    assert np.array_equal(cl.XMeans().fit_predict(X * unit), cl.XMeans().fit_predict(X))


@pytest.mark.parametrize("method", WITH_K, ids=repr)
@pytest.mark.parametrize("X", [[2, 2, 2, 7, 7], [0.3, 0.1 + 0.2, 99, 99, 99], [0, 1e-200, 1]])
def test_rows_that_only_rounding_parts_are_not_distinct(method, X):
    with pytest.raises(ValueError, match="is 3, but the data has only 2 distinct rows"):
        with_k(method, 3).fit(X)


TREES = [cl.Diana(), cl.MSTClustering()]
TREES += [cl.AgglomerativeClustering(linkage=name) for name in LINKAGES]


@pytest.mark.parametrize("method", TREES, ids=repr)
@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_no_cut_separates_identical_rows(method, metric):
    def given(points):
        return points if metric == "euclidean" else measures.euclidean(points)

    method, X = clone(method).set_params(metric=metric), given([0.1, 0.1, 0.1, 7, 7])
    tree = method.fit(X).tree_
    assert tree.cut(2).tolist() == tree.cut(height=0).tolist() == [0, 0, 0, 1, 1]
    for too_many in (lambda: tree.cut(3)), (lambda: with_k(method, 3).fit(X)):
        with pytest.raises(ValueError, match="is 3, but the data has only 2 distinct rows"):
            too_many()
    assert method.fit_predict(given([4, 4, 4])).tolist() == [0, 0, 0]


@pytest.mark.parametrize("method", TREES[:5], ids=repr)
def test_rows_that_the_metric_cannot_tell_apart_are_not_separated(method):
    with pytest.raises(ValueError, match="only 2 distinct rows: the others are at distance 0"):
        with_k(method, 3).set_params(metric="cosine").fit([[1, 1], [2, 2], [3, 3], [1, 0]])


@pytest.mark.parametrize("method", BY_DISTANCE, ids=repr)
@pytest.mark.parametrize("table", [cl.datasets.iris, cl.datasets.penguins])
@pytest.mark.parametrize("stored_as", ["float32", "float64"])
def test_a_matrix_may_be_computed_in_single_precision(method, table, stored_as):
    X = table().to_numpy("float32")[::5]
    D = (1 - cosine_similarity(X)).astype(stored_as)
    D[0, 1] += 1e-7
    assert D.min() < 0 < D.diagonal().max()
    run = clone(method).set_params(metric="precomputed").steps(D)
    read = run.data.values
    assert read == pytest.approx(cdist(X, X, "cosine"), abs=1e-6)
    assert read.min() == 0 and not read.diagonal().any() and np.array_equal(read, read.T)
    if hasattr(method, "predict"):
        assert np.array_equal(run.model.predict(D), run.model.labels_)
    with pytest.raises(ValueError, match="looks like a distance matrix"):
        method.fit(D)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize(
    "cell, message", [((0, 1), "symmetric"), ((2, 2), "diagonal"), ((3, 3), "negative")]
)
def test_a_fault_in_a_matrix_is_not_taken_for_rounding(unit, cell, message):
    D = MATRIX.astype("float32")
    D[cell] += -0.25 if message == "negative" else 0.25
    with pytest.raises(ValueError, match=message):
        cl.Diana(metric="precomputed").fit(D * unit)


@pytest.mark.parametrize("method", WITH_K, ids=repr)
def test_k_may_be_a_small_numpy_integer(method):
    X = cloud(200, 2)
    labels = with_k(method, np.int8(3)).steps(X)[-1].labels
    assert np.array_equal(labels, with_k(method, 3).fit_predict(X))


def test_small_numpy_integers_do_not_overflow():
    X = cloud(200, 2)
    assert cl.Diana().fit(X).tree_.cut(np.int8(3)).max() == 2
    assert cl.Clique(max_units=np.int8(127)).fit(SIX).complete_


@pytest.mark.parametrize("method", METHODS, ids=repr)
@pytest.mark.parametrize("columns", [["x", "x"], [0, "x"]])
def test_any_names_will_do(method, columns):
    X = np.column_stack([SIX, SIX])
    run = method.steps(pd.DataFrame(X, pd.MultiIndex.from_product([[1, 2], list("abc")]), columns))
    assert np.array_equal(run[-1].labels, method.steps(X)[-1].labels)
    assert not any("np." in step.text for step in run)


@pytest.mark.parametrize(
    "X, message",
    [
        ([[1, 2], [3], [4, 5]], "Row 0 has 2 values, but row 1 has 1"),
        ([[1, 2], [pd.NA, 3], [4, 4]], "NaN.* row 1, column 0"),
        (np.array(["2020", "NaT", "2029"], dtype="datetime64[s]"), "olumn 0 holds"),
        (pd.DataFrame(index=range(3)), "no columns"),
    ],
)
@pytest.mark.parametrize("kind", [cl.KMeans, cl.KPrototypes])
def test_a_malformed_table_is_refused_by_name(kind, X, message):
    with pytest.raises(ValueError, match=message):
        kind(2).fit(X)


def test_text_in_a_list_is_refused_by_column():
    with pytest.raises(ValueError, match="column 1 holds something else"):
        cl.KMeans(2).fit([[1, "a"], [2, "b"]])


def test_a_flat_point_is_explained():
    with pytest.raises(ValueError, match="A flat list is one column"):
        cl.KMeans(2).fit(cloud(9, 2)).predict([1, 2])


@pytest.mark.parametrize("method", BY_DISTANCE, ids=repr)
def test_methods_take_a_mixed_table_through_gower(method):
    direct = clone(method).set_params(metric="gower").steps(MIXED)
    by_matrix = clone(method).set_params(metric="precomputed").steps(measures.gower(MIXED))
    assert [step.text for step in direct] == [step.text for step in by_matrix]
    assert partition(direct[-1].labels) == partition(SIDES)


@pytest.mark.parametrize("score", [measures.silhouette, measures.dunn, measures.inside_and_between])
def test_scores_take_a_mixed_table_through_gower(score):
    expected = score(measures.gower(MIXED), SIDES, "precomputed")
    assert score(MIXED, SIDES, "gower") == pytest.approx(expected)


def test_choosers_take_a_mixed_table_through_gower():
    D = measures.gower(MIXED)
    assert (
        choosing.k_distance(MIXED, 3, "gower").eps == choosing.k_distance(D, 3, "precomputed").eps
    )
    assert choosing.silhouette(MIXED, method=cl.KMedoids(metric="gower")).k == 2
    assert choosing.silhouette(MIXED.dropna(), method=cl.KPrototypes()).k == 2


def test_k_medoids_predicts_mixed_rows_as_it_fitted_them():
    model = cl.KMedoids(2, metric="gower").fit(MIXED)
    assert model.cluster_centers_.equals(MIXED.iloc[model.medoid_indices_])
    assert np.array_equal(model.predict(MIXED[::-1]), model.labels_[::-1])
    new = pd.DataFrame({"age": [500, None, 8], "kind": ["w", "x", "w"], "size": [None, "S", "XL"]})
    assert model.predict(new).tolist() == model.labels_[[3, 0, 3]].tolist()
    with pytest.raises(ValueError, match="no distance between medoid 0 and row 0"):
        model.predict(pd.DataFrame({"age": [None], "kind": [None], "size": [None]}))


def test_a_matrix_is_never_taken_for_points():
    for measure in measures.category_utility, measures.sse, measures.silhouette:
        with pytest.raises(ValueError, match="looks like a distance matrix"):
            measure(MATRIX, [0, 0, 1, 1])
    with pytest.raises(ValueError, match='metric="precomputed"'):
        measures.cluster_distance(MATRIX, [0], [1])
    assert "distance matrix" in cl.compare([TheirKMeans(2)], MATRIX).table.error[0]


def test_cluster_distance_checks_its_rows():
    assert measures.cluster_distance(SIX, SIX < 5, SIX > 5, "ward") == pytest.approx(300**0.5)
    with pytest.raises(ValueError, match="from 0 to 5, but one has 10"):
        measures.cluster_distance(SIX, [0], [10])
    with pytest.raises(ValueError, match="row 0 has none"):
        measures.cluster_distance([[0, 0], [1, 1]], [0], [1], metric="cosine")


def test_category_utility_reads_noise_as_the_other_scores_do():
    assert measures.category_utility(list("aabbc"), ["p", "p", "q", "q", "-1"]) == 0.25
