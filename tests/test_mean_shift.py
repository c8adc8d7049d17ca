"""The method in docs/examples, which is added from outside the package, gets all that ours get."""

import numpy as np
import pytest
from PIL import Image
from sklearn import cluster

import clusterlab as cl
from clusterlab.problems.predicting import next_question
from clusterlab.views.view import view_of
from clusterlab.widgets.export import KINDS
from clusterlab.widgets.session import Session
from docs.examples.mean_shift import EVERY_POINT, MeanShift, MeanShiftView

from .helpers import cloud

FIVE = [1, 2, 5, 6, 7]


@pytest.mark.parametrize("columns, bandwidth", [(1, 0.4), (2, 0.8), (2, 2.0), (4, 2.5)])
def test_it_finds_scikit_learns_modes(columns, bandwidth):
    X = cloud(60, columns)
    ours, theirs = MeanShift(bandwidth).fit(X), cluster.MeanShift(bandwidth=bandwidth).fit(X)
    assert len(theirs.cluster_centers_) > 1
    assert ours.cluster_centers_ == pytest.approx(theirs.cluster_centers_)
    assert np.array_equal(ours.labels_, theirs.labels_)


def test_it_is_played_saved_and_compared(tmp_path):
    player = cl.play(MeanShift(2), FIVE)
    assert type(view_of(player.run)) is MeanShiftView
    for kind in KINDS:
        player.save(tmp_path / f"run.{kind}", step=1)
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames == len(player.run) == 3
    assert "The windows fill up" in (tmp_path / "run.svg").read_text("utf-8")
    assert "gathered at 2 modes" in (tmp_path / "run.html").read_text("utf-8")

    (slider,) = player._controls.children
    slider.value = 0.5
    assert player.model.labels_.tolist() == [4, 3, 2, 1, 0]
    table = cl.compare([MeanShift(2), MeanShift(0)], FIVE, truth=list("aabbb")).table
    assert table.adjusted_rand[0] == 1 and "bandwidth must be" in table.error[1]


def test_another_data_set_gets_a_bandwidth_that_suits_it():
    blobs = Session(MeanShift(1e-3), FIVE).on_dataset("Blobs")
    assert len(blobs.method.fit(blobs.data).cluster_centers_) == 3


def test_it_asks_its_questions():
    run = MeanShift(2).steps(FIVE)
    (first, where), (second, how_many) = next_question(run, 0), next_question(run, 1)
    assert (first, second) == (1, 2)
    assert "from 5" in where.prompt and where.judge("6").right
    assert where.judge("21/5").mistake == EVERY_POINT
    assert how_many.judge("2").right and not how_many.judge("3").right
