import io

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import clusterlab as cl

X, NAMES = [1, 2, 5, 6, 7, 30], ["$a_$", "$a_$", r"$\b$", r"$\b$", r"$\b$", -1]
PLOTS = {
    "bars": lambda **ax: cl.plots.silhouette(X, NAMES, **ax),
    "contingency": lambda **ax: cl.plots.contingency(NAMES, NAMES, **ax),
    "large table": lambda **ax: cl.plots.contingency(range(90), range(90), **ax),
    **{
        way: lambda way=way, **ax: cl.plots.choice(getattr(cl.choosing, way)(X), **ax)
        for way in ("elbow", "silhouette", "gap", "pca", "k_distance")
    },
}


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_shows_once_or_draws_where_it_is_told(name):
    before = pyplot.get_fignums(), dict(mpl.rcParams.copy())
    shown, _ = DisplayFormatter().format(PLOTS[name]())
    assert "image/png" in shown
    assert (pyplot.get_fignums(), dict(mpl.rcParams.copy())) == before
    ax = Figure().add_subplot()
    assert PLOTS[name](ax=ax) is ax and ax.get_xlabel() and ax.get_ylabel()
    ax.figure.savefig(io.BytesIO())  # a name that was read as a formula would fail here


def test_the_bars_are_the_silhouettes():
    ax = cl.plots.silhouette(X, NAMES).axes[0]
    tips = {x for bars in ax.collections for x in bars.get_paths()[0].vertices[:, 0]}
    assert tips == {0, *cl.measures.silhouette_samples(X, NAMES)[:5]}
    assert "1 noise point (17%)" in ax.get_title("left")


def test_the_cells_are_the_counts():
    ax = cl.plots.contingency(list("aab"), [0, -1, -1]).axes[0]
    assert [text.get_text() for text in ax.texts] == ["1", "1", "0", "1"]
    assert [text.get_text() for text in ax.get_xticklabels()] == ["0", "noise"]


def test_choice_says_what_it_takes():
    with pytest.raises(ValueError, match=r"cl\.choosing\.elbow\(X\)"):
        cl.plots.choice(X)


@pytest.mark.parametrize("costs", [[0.001, 5000], [2, 5]])
def test_growth_labels_its_ticks_in_plain_text(costs):
    figure = cl.plots.growth(pd.DataFrame({"cost": costs}, index=[10, 20]))
    figure.draw_without_rendering()
    labels = [label.get_text() for label in figure.axes[0].get_yticklabels(which="both")]
    assert any(labels) and "$" not in "".join(labels)


def colours(X, labels, **options):
    """The colour of each value in a scatter plot."""
    ax = cl.scatter(X, labels, ax=Figure().add_subplot(), **options)
    return {x: line.get_color() for line in ax.lines for x in line.get_xdata()}


@pytest.mark.parametrize("names", [[0, 1, 2], [1, 2, 4], [0, 12, 24], [1.0, 3.0, 5.0], list("abc")])
def test_a_cluster_has_one_colour_of_its_own_in_a_scatter_plot_and_its_silhouette(names):
    labels = np.repeat(names, 2)
    dots, bars = colours(X, labels), cl.plots.silhouette(X, labels).axes[0].collections
    assert [to_hex(bar.get_facecolor()[0]) for bar in bars] == [dots[1], dots[5], dots[7]]
    assert len(set(dots.values())) == 3


def test_like_gives_clusters_the_colours_of_the_classes_that_they_overlap():
    classes = list("ccaabb")
    key = colours(X, classes)
    assert colours(X, [0, 0, 1, 1, 2, 2], like=classes) == key
    fewer = colours(X, [0, 0, -1, -1, 1, 1], like=classes)
    assert (fewer[1], fewer[7]) == (key[1], key[7]) and fewer[5] not in key.values()
    with pytest.raises(ValueError, match="6 points, but like has the shape"):
        colours(X, classes, like=[0])


def test_labels_follow_their_rows_when_the_table_is_sorted():
    table, labels = pd.DataFrame({"x": X}), pd.Series([0, 0, 1, 1, 1, 2])
    turned = table.sort_values("x", ascending=False)
    assert colours(turned, labels, like=labels) == colours(table, labels)
    bars = [cl.plots.silhouette(rows, labels).axes[0].collections[0] for rows in (table, turned)]
    assert bars[0].get_paths()[0].vertices == pytest.approx(bars[1].get_paths()[0].vertices)
    assert cl.compare([cl.KMeans(3)], turned, truth=labels).table["adjusted_rand"][0] == 1
