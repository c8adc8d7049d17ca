import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist

from clusterlab.core.checks import as_data
from clusterlab.search.neighbors import k_distances, kd_tree

from .helpers import cloud


@pytest.mark.parametrize("X", [cloud(1, 2), cloud(65, 2), cloud(999, 3).round(), np.ones((99, 1))])
def test_each_box_fits_its_points_and_is_halved_by_its_children(X):
    table, rows, columns, starts, ends, corners = kd_tree(as_data(X))
    assert np.array_equal(table.T, X[rows]) and np.array_equal(table.T[columns], X)
    assert (starts[0], ends[0]) == (0, len(X))
    for box, (start, end) in enumerate(zip(starts, ends)):
        points = table.T[start:end]
        assert np.array_equal(corners[:, box], [points.min(axis=0), points.max(axis=0)])
    for box in range(len(starts) // 2):
        left, right, middle = 2 * box + 1, 2 * box + 2, (starts[box] + ends[box]) // 2
        assert (starts[left], ends[left]) == (starts[box], middle)
        assert (starts[right], ends[right]) == (middle, ends[box])
        assert np.any(corners[1, left] <= corners[0, right])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("d", [2, 12])
def test_k_distances_follow_the_definition_even_with_duplicates(metric, d):
    X, rows = cloud(600, d).round() + 0.5, np.arange(0, 600, 7)
    expected = np.sort(cdist(X, X, metric.replace("manhattan", "cityblock")))[:, 4]
    assert k_distances(as_data(X), 5, metric) == approx(expected)
    assert k_distances(as_data(X), 5, metric, rows) == approx(expected[rows])
