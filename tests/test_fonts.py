import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import clusterlab as cl
from clusterlab.views.lettering import stamp
from clusterlab.views.style import write

pytestmark = pytest.mark.filterwarnings("error:Glyph")


def table(name):
    return pd.DataFrame({name: [1, 2, 6, 7], "y": [1, 2, 2, 1]}, [name + x for x in "abcd"])


def saved(figure):
    figure.savefig(file := io.BytesIO(), format="png")
    return file.getvalue()


PICTURES = {
    "player": lambda name: cl.play(cl.KMeans(2), table(name))._repr_mimebundle_()["image/png"],
    "scatter": lambda name: saved(cl.scatter(table(name), ax=Figure().add_subplot()).figure),
    "plots": lambda name: saved(cl.plots.contingency([name, "b"], [0, 1])),
    "compare": lambda name: write(cl.compare(cl.KMeans(2), {name: [1, 5]}).figure(), io.BytesIO()),
    "live": lambda name: cl.live(lambda ax: ax.set_title(name) and None)._picture.frame["data"],
}


@pytest.mark.parametrize("kind", PICTURES)
def test_no_letter_is_missing(kind, caplog):
    PICTURES[kind]("体重 长度 몸무게 вес")
    assert not caplog.records


def test_different_letters_look_different():
    assert PICTURES["player"]("体重") != PICTURES["player"]("身長")


@pytest.mark.parametrize("ending", ["svg", "pdf"])
def test_vector_files(ending, tmp_path):
    cl.play(cl.KMeans(2), table("体重")).save(path := tmp_path / f"a.{ending}")
    assert (b"NotoSansCJK" if ending == "pdf" else "体重".encode()) in path.read_bytes()


def ink(stamp):
    """The left, bottom, right and top of the dark pixels, from the anchor."""
    rows, columns = np.nonzero((stamp.pixels[..., 3] > 80) & (stamp.pixels[..., 0] < 160))
    corners = [[columns.min(), rows.min()], [columns.max(), rows.max()]]
    return np.add(corners, (stamp.left, stamp.bottom)).ravel()


@pytest.mark.parametrize("va", ["top", "center", "baseline", "bottom"])
@pytest.mark.parametrize("ha", ["left", "center", "right"])
@pytest.mark.parametrize("words", ["−12.5", "Help me", "Help\nlp 10"])
def test_quick_lettering_stands_where_matplotlib_puts_it(words, ha, va):
    look = (("ha", ha), ("va", va), ("size", 10), ("plate", ha == "left"))
    quick, slow = stamp(words, 150, look), stamp(words, 150, (*look, ("rotation", 0)))
    assert quick.pixels.shape != slow.pixels.shape
    assert ink(quick) == pytest.approx(ink(slow), abs=3)
