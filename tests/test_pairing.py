"""Whatever has names is paired by them, or refused."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.base import clone

import clusterlab as cl
from clusterlab import measures

from .helpers import METHODS, cloud

X = pd.DataFrame(cloud(40, 3) * [1, 3, 9], columns=list("abc"))
LABELS = pd.Series(cl.KMeans(3).fit_predict(X))
SORTED = X.sort_values("a")
PREDICTING = [method for method in METHODS if hasattr(method, "predict")]


def in_polars(table):
    return pl.DataFrame(table.to_dict("list"))


def numbered(table):
    return table.rename(columns={"a": 1, "b": 2, "c": 3})


@pytest.mark.parametrize("method", PREDICTING, ids=repr)
@pytest.mark.parametrize("frame", [pd.DataFrame, in_polars, numbered])
def test_predict_takes_columns_in_any_order(method, frame):
    expected = clone(method).fit(X.to_numpy()).predict(X.to_numpy())
    model = clone(method).fit(frame(X))
    assert np.array_equal(model.predict(frame(X[list("cab")])), expected)
    with pytest.raises(ValueError, match=r"fitted data has a column ('c'|3), and X does not"):
        model.predict(frame(X.rename(columns={"c": "d"})))


def test_a_polars_frame_keeps_its_names_categories_and_gaps():
    table = pd.DataFrame({"n": [1, 2, 8, 9], "kind": list("xxyy"), "side": list("lrlr")})
    model = cl.KPrototypes(2).fit(in_polars(table))
    assert np.array_equal(model.predict(in_polars(table.iloc[:, ::-1])), model.labels_)
    gappy = pl.DataFrame({"n": [0, None, 10], "kind": ["x", "y", None]})
    assert measures.gower(gappy[:2]).loc[0, 1] == 1
    with pytest.raises(ValueError, match="row 1, column 'n'"):
        cl.KMeans(2).fit(gappy[["n"]])
    assert cl.standardize(in_polars(X)).equals(cl.standardize(X))


@pytest.mark.parametrize(
    "score",
    [
        *(measures.silhouette, measures.sse, measures.dunn, measures.davies_bouldin),
        *(measures.calinski_harabasz, measures.inside_and_between, measures.category_utility),
    ],
)
def test_a_score_pairs_labels_with_rows(score):
    expected = pytest.approx(score(X.to_numpy(), LABELS.to_numpy()))
    assert score(SORTED, LABELS) == expected
    assert score(X, LABELS[::-1].to_frame()) == expected


def test_silhouettes_come_in_the_order_of_the_rows():
    expected = metrics.silhouette_samples(X, LABELS)[SORTED.index]
    assert measures.silhouette_samples(SORTED, LABELS) == pytest.approx(expected)
    by_matrix = measures.silhouette_samples(measures.euclidean(SORTED), LABELS, "precomputed")
    assert by_matrix == pytest.approx(expected)


@pytest.mark.parametrize(
    "name", ["purity", "entropy", "rand", "adjusted_rand", "nmi", "contingency"]
)
def test_two_labellings_are_paired(name):
    score, truth = getattr(measures, name), X["a"] > X["a"].median()
    expected = score(truth.to_numpy(), LABELS.to_numpy())
    assert np.allclose(score(truth[SORTED.index], LABELS), expected)


def test_pictures_pair_labels_with_rows():
    def outlines(figure):
        return [
            bars.get_paths()[0].vertices.round(9).tolist() for bars in figure.axes[0].collections
        ]

    assert outlines(cl.plots.silhouette(SORTED, LABELS)) == outlines(cl.plots.silhouette(X, LABELS))
    assert cl.compare([cl.KMeans(3)], X, LABELS[::-1]).table["adjusted_rand"][0] == 1
    ax = cl.scatter(SORTED[["a", "b"]], LABELS, ax=Figure().add_subplot())
    assert sorted(ax.lines[0].get_xdata()) == pytest.approx(sorted(X["a"][LABELS == 0]))


def test_the_workbench_pairs_the_rows_of_a_shuffled_table():
    table = cl.datasets.blobs(30, labelled=True).sample(frac=1, random_state=0)
    bench = cl.explore(table, classes="group", n_clusters=3)
    expected = metrics.adjusted_rand_score(table["group"], bench.analysis.model.labels_)
    assert bench.compare().table["adjusted_rand"][0] == pytest.approx(expected) and expected > 0.8
    prepared = cl.analysis.prepare(table, ["x", "y"])
    with pytest.raises(ValueError, match="one index holds positions"):
        measures.sse(prepared, table["group"])
    numbers = pd.Series(range(30), table.index)
    for labels in numbers[::-1], numbers.set_axis(prepared.index)[::-1]:
        assert cl.analysis.labelled(table, labels)["cluster"].tolist() == list(range(30))


def test_labels_with_no_names_go_by_position():
    named = X.set_axis(X.index * 2)
    assert measures.sse(named, LABELS) == measures.sse(X, LABELS.set_axis(named.index))
    assert measures.sse(named, LABELS) == pytest.approx(cl.KMeans(3).fit(X).inertia_)


@pytest.mark.parametrize(
    "rows, labelled, told",
    [("abcd", "dcbz", "X has a row 'a', and labels does not"), ("aabb", "abab", "named 'a'")],
)
def test_names_that_do_not_say_how_to_pair_are_refused(rows, labelled, told):
    points = pd.Series([1, 2, 8, 9], list(rows))
    assert measures.sse(points, pd.Series([0, 0, 1, 1], list(rows))) == 1
    with pytest.raises(ValueError, match=told):
        measures.sse(points, pd.Series([0, 0, 1, 1], list(labelled)))


def test_seeds_masks_and_single_points_are_paired():
    seeded = cl.SeededKMeans(3, keep_seeds=True).fit_predict(SORTED, LABELS)
    assert np.array_equal(seeded, LABELS[SORTED.index])
    gap = measures.cluster_distance(SORTED, LABELS == 0, LABELS == 1)
    assert gap == pytest.approx(cdist(X[LABELS == 0], X[LABELS == 1]).min())
    assert measures.euclidean(pd.Series({"x": 0, "y": 1}), pd.Series({"y": 5, "x": 3})) == 5


@pytest.mark.parametrize(
    "kind", [cl.KMeans, cl.MiniBatchKMeans, cl.FuzzyCMeans, cl.KPrototypes, cl.COPKMeans]
)
@pytest.mark.parametrize("frame", [pd.DataFrame, in_polars])
def test_starting_centres_are_paired(kind, frame):
    expected = kind(3, init=X[:3].to_numpy()).steps(X)[1].labels
    assert np.array_equal(kind(3, init=frame(X[list("cab")][:3])).steps(X)[1].labels, expected)
    rows = [X[list("cab")].iloc[row] for row in range(3)]
    assert np.array_equal(kind(3, init=rows).steps(X)[1].labels, expected)


@pytest.mark.parametrize("shape", ["diag", "tied", "spherical"])
def test_the_parts_of_a_mixtures_start_are_paired(shape):
    groups = X.groupby(LABELS)
    precisions = {
        "diag": 1 / groups.var(),
        "tied": pd.DataFrame(np.linalg.inv(X.cov()), X.columns, X.columns),
        "spherical": 1 / groups["a"].var(),
    }[shape]
    weights = pd.Series([0.1, 0.3, 0.6])

    def fit(means, weights, precisions):
        start = {"means_init": means, "weights_init": weights, "precisions_init": precisions}
        return cl.GaussianMixture(3, covariance_type=shape, max_iter=1, **start).fit(X).means_

    expected = fit(*map(np.asarray, (groups.mean(), weights, precisions)))
    backwards = precisions[::-1] if shape == "spherical" else precisions.iloc[::-1, ::-1]
    assert fit(groups.mean()[list("cab")], weights[::-1], backwards) == pytest.approx(expected)


def test_a_matrix_may_have_its_columns_in_another_order():
    D = cl.datasets.five_objects()
    mixed_up = D[list("CEABD")]
    model = cl.KMedoids(2, metric="precomputed").fit(mixed_up)
    assert np.array_equal(model.labels_, clone(model).fit_predict(D.to_numpy()))
    assert np.array_equal(model.predict(D[list("EDCBA")]), model.labels_)
    with pytest.raises(ValueError, match="looks like a distance matrix"):
        cl.KMeans(2).fit(mixed_up)
    rows_named_only = pd.DataFrame(D.to_numpy(), index=[4, 2, 0, 1, 3])
    assert np.array_equal(clone(model).fit_predict(rows_named_only), model.labels_)
