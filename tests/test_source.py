"""Each method's algorithm.py: a page that is shown, lit step by step, and run."""

import ast
import statistics
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
import sklearn.cluster
from bs4 import BeautifulSoup

import clusterlab as cl
from clusterlab.analysis.catalog import METHODS as CLASSES
from clusterlab.core.method import Method
from clusterlab.core.source import lines_with, source_of
from clusterlab.course.folder import NOTEBOOKS

from .helpers import METHODS, cloud

MANY_POINTS = cl.MSTClustering(3)
OTHER_SETTINGS = [
    MANY_POINTS,
    *(cl.AgglomerativeClustering(linkage=name) for name in ("complete", "centroid")),
    *(cl.GaussianMixture(2, covariance_type=kind) for kind in ("tied", "diag", "spherical")),
    cl.Birch(threshold=0.3, branching_factor=2),
    cl.HDBSCAN(3, cluster_selection_method="leaf"),
    cl.KMedoids(3, init="random"),
    cl.SeededKMeans(2, keep_seeds=True),
]


def run_of(method):
    known = {"y": [0, 1] + [-1] * 38, "must_link": [(0, 1)], "cannot_link": [(2, 3), (0, 3)]}
    X = cloud(600 if method is MANY_POINTS else 40, 2)
    return method.steps(X, **{name: known[name] for name in method.guided_by})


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
    pages = [source_of(cls) for cls in CLASSES.values()]
    assert statistics.median(page.count("\n") for page in pages) < 60
    lengths = sorted(page.count("\n") for page in set(pages))
    assert lengths[-5] <= 80
    assert lengths[-1] <= 200


def test_source_is_the_file_for_a_class_or_an_instance():
    text = Path(cl.__file__).with_name("methods").joinpath("dbscan/algorithm.py").read_text("utf-8")
    assert str(cl.source(cl.DBSCAN)) == str(cl.source(cl.DBSCAN(2))) == text
    page = BeautifulSoup(cl.source(cl.DBSCAN)._repr_html_(), "html.parser")
    assert page.text == text
    assert len({span["style"] for span in page.select("span[style]")}) >= 3


@pytest.mark.parametrize("other", ["DBSCAN", None, Method, sklearn.cluster.DBSCAN, cl.play])
def test_source_refuses_what_is_not_a_method(other):
    with pytest.raises(TypeError, match="needs a clusterlab method"):
        cl.source(other)


class Together(Method):
    pseudocode = ("finish",)

    def _run(self, data):
        yield from cl.KMeans(1).steps(data)[:1]  # <b>$1 & $2</b>
        self.labels_ = np.zeros(len(data), dtype=int)


def test_a_method_of_your_own_shows_its_run():
    shown = cl.source(Together)
    assert str(shown).startswith("def _run(self, data):\n    yield")
    assert BeautifulSoup(shown._repr_html_(), "html.parser").text == str(shown)
    assert cl.play(Together(), [1, 2])._screen.listing["source"] == []


@pytest.mark.parametrize("name", CLASSES)
def test_a_lesson_shows_it(name):
    notebooks = (nbformat.read(path, 4) for path in (NOTEBOOKS / "lessons").glob("*.ipynb"))
    outputs = [out for each in notebooks for cell in each.cells for out in cell.get("outputs", [])]
    texts = [out.get("data", {}).get("text/plain", "").strip() for out in outputs]
    assert source_of(CLASSES[name]).strip() in texts


def test_dbscans_lit_lines_are_those_that_ran():
    """Trace the page as plain Python, and compare each visit's lines with those that are lit."""
    method, X = cl.DBSCAN(0.8, 4), cloud(60, 2)
    loop, source, ran = cl.DBSCAN.textbook.dbscan.__wrapped__, source_of(method), [set()]

    def trace(frame, event, _):
        if frame.f_code is loop.__code__:
            ran.append(set()) if event == "return" else ran[-1].add(frame.f_lineno)
            return trace

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("clusterlab.methods.dbscan.algorithm.dbscan", loop)
        usual = sys.gettrace()
        sys.settrace(trace)
        try:
            run = method.steps(X)
        finally:
            sys.settrace(usual)
    lines = source.splitlines()
    assert {step.line for step in run[1:-1]} == {2, 3, 5, 6} and len(ran) > len(X)
    for step, numbers in zip(run[1:-1], ran):
        lit = lines_with(source, method.code_of(step))
        assert {n for n in lit if not lines[n - 1].strip().startswith(("#", "else"))} <= numbers
