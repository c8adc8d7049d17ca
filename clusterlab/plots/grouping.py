"""A grouping made by hand, and the methods' answers to set beside it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..core.data import Data
from ..core.numeric import NOISE, Floats, Ints
from ..views import marks
from ..views.style import GREY
from .scatter import scatter

SIZE = 4.8, 4.2  # inches; two fit side by side on a laptop


def draw_groups(data: Data, places: Floats, labels: Ints) -> Figure:
    figure = Figure(SIZE, layout="constrained")
    ax = figure.add_subplot()
    _draw(ax, data, places, labels, "Your groups", marks.point_size(len(data)))
    for row in range(len(data)) if len(data) <= marks.FEW else ():
        marks.text(ax, places[row], data.label(row), (0, 11))
    return figure


def draw_answers(data: Data, places: Floats, answers: dict[str, Ints]) -> Figure:
    """A small panel for each title."""
    figure, across = Figure(SIZE, layout="constrained"), int(np.ceil(len(answers) ** 0.5))
    for i, (title, labels) in enumerate(answers.items(), 1):
        ax = figure.add_subplot(-(-len(answers) // across), across, i)
        _draw(ax, data, places, labels, title, marks.point_size(len(data)) / across**0.7)
        ax.set(xticks=[], yticks=[])
    return figure


def _draw(ax: Axes, data: Data, places: Floats, labels: Ints, title: str, size: float) -> None:
    # `scatter` only sets up the axes: here a point in no group is a ring, not a cross.
    scatter(data, ax=ax).lines[0].set_visible(False)
    ax.set_title(title, loc="left", size=10, parse_math=False)
    ax.margins(0.1)  # room to get a lasso round the outermost points
    loose = labels == NOISE
    marks.dots(ax, places[loose], "o", 0.8 * size, color=GREY, face="white", width=1.2)
    marks.points(ax, places[~loose], labels[~loose], size)
