"""Each method's algorithm.py: a page that is shown, lit step by step, and run."""

import ast
import statistics

import pytest

import clusterlab as cl
from clusterlab.analysis.catalog import METHODS as CLASSES
from clusterlab.core.source import lines_with, source_of

from .helpers import METHODS, cloud

OTHER_SETTINGS = [
    *(cl.AgglomerativeClustering(linkage=name) for name in ("complete", "centroid")),
    *(cl.GaussianMixture(2, covariance_type=kind) for kind in ("tied", "diag", "spherical")),
    cl.Birch(threshold=0.3, branching_factor=2),
    cl.HDBSCAN(3, cluster_selection_method="leaf"),
    cl.KMedoids(3, init="random"),
    cl.SeededKMeans(2, keep_seeds=True),
]


def run_of(method):
    known = {"y": [0, 1] + [-1] * 38, "must_link": [(0, 1)], "cannot_link": [(2, 3), (0, 3)]}
    return method.steps(cloud(40, 2), **{name: known[name] for name in method.guided_by})


@pytest.mark.parametrize("method", METHODS + OTHER_SETTINGS, ids=repr)
def test_every_step_lights_lines_that_exist(method):
    source, run = source_of(method), run_of(method)
    lit = {tuple(run.model.code_of(step)) for step in run}
    assert all(lit) and len(lit) > 1
    for fragment in {each for fragments in (*lit, *method.code.values()) for each in fragments}:
        assert source.count(fragment.partition(" … ")[0]) == 1, fragment
        assert lines_with(source, [fragment]), fragment


@pytest.mark.parametrize("name", CLASSES)
def test_an_algorithm_holds_only_the_method(name):
    cls = CLASSES[name]
    assert cls.textbook.__name__ == cls.__module__.replace("estimator", "algorithm")
    source = source_of(cls)
    assert max(map(len, source.splitlines())) <= 80  # to fit beside the picture
    nodes = list(ast.walk(ast.parse(source)))
    assert not any(isinstance(node, ast.Raise) for node in nodes)
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    assert not names & {"TIE", "ZERO", "in_parallel", "pieces", "Method", "Data", "Slider"}


def test_an_algorithm_is_a_page():
    lengths = sorted(len(text.splitlines()) for text in set(map(source_of, CLASSES.values())))
    assert statistics.median(lengths) < 60
    assert lengths[-5] <= 80
    assert lengths[-1] <= 200
