"""Drawing a grid and its cells over the data, for STING and CLIQUE."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.path import Path

from ..core.data import Data
from ..core.numeric import Floats, Ints
from ..core.words import count
from ..search.grid import Grid, distinct
from . import marks
from .artists import Shape
from .panel import Box, Panel
from .plane import Plane
from .style import FAINT

FINEST = 128  # intervals; cells smaller than that are drawn larger, so that they can be seen
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])

# The kinds of cell differ in their stripes too, for readers who cannot tell the colours apart.
KEPT, DROPPED, CANDIDATE, PRUNED = "#f6c453", "#a7b0ba", "#8fbbdd", "#e9a3bd"
STRIPES = {DROPPED: "////", CANDIDATE: "||||", PRUNED: "xxxx"}


class Striped(Shape):
    def __init__(self, path: Path, face: str, **look: Any) -> None:
        super().__init__(path, face=face, **look)
        self.stripes = STRIPES.get(face)

    def _paint(self, renderer: RendererBase, pen: GraphicsContextBase, face: Any) -> None:
        pen.set_hatch(self.stripes)
        pen.set_hatch_color((1, 1, 1, 1))
        pen.set_hatch_linewidth(0.9)
        super()._paint(renderer, pen, face)


def fill(ax: Axes, corners: Floats, face: str = "none", **look: Any) -> None:
    """As `marks.polygons`, with the stripes that go with the colour `face`."""
    ax.add_artist(
        Striped(Path.make_compound_path_from_polys(corners), face, **{"zorder": 1} | look)
    )


def corners_of(boxes: Any) -> Floats:
    """Of one rectangle or many, each given as (left, bottom, width, height)."""
    boxes = np.reshape(boxes, (-1, 1, 4))
    return boxes[..., :2] + boxes[..., 2:] * CORNERS


def key(ax: Axes, x: float, words: str, face: str) -> None:
    """One entry of a key, at the foot of a panel that is measured in pixels."""
    fill(ax, corners_of((x, 0, 12, 12)), face)
    marks.text(ax, (x + 15, 6), words, ha="left", size=8)


def in_pixels(cell: Box, title: str) -> Panel:
    """A panel with no axes, in which a unit is a pixel."""
    panel = Panel(cell, title)
    return replace(panel, xlim=(0, panel.box[2]), ylim=(0, panel.box[3]))


def shadows(cells: Ints, n_intervals: int) -> Floats:
    """Cells as boxes in the unit square of their first two columns."""
    shrink = -(-n_intervals // FINEST)
    corners = distinct(cells[:, :2] // shrink)[0] * shrink / n_intervals
    boxes, k = np.tile([0.0, 0, 1, 1], (len(corners), 1)), corners.shape[1]
    boxes[:, :k], boxes[:, 2 : 2 + k] = corners, shrink / n_intervals
    return boxes


def zoomed(plane: Plane, data: Data, grid: Grid) -> Plane:
    """Leave the points that are off the grid out of view, if they would make the rest a speck."""
    inside = grid.holds(data.values).all(axis=1)
    if inside.all() or not inside.any():
        return plane
    places = plane.places(data)
    if (5 * np.ptp(places[inside], axis=0) >= np.ptp(places, axis=0)).all():
        return plane
    near = Plane.of(Data(data.values[inside], columns=data.columns))
    return replace(near, title=f"{count(int(np.sum(~inside)), 'point')} off the grid")


class GridOnData:
    """The cells in the data's own panel. In a projection they are no boxes, and are left out."""

    def __init__(self, grid: Grid, plane: Plane) -> None:
        self.shown = plane.kind != "projection"
        self.low, self.span = np.append(grid.low, -0.9)[:2], np.append(grid.span, 1.9)[:2]
        thickness = np.where(self.span > 0, 0, (plane.high - plane.low) / 4)
        self.low, self.span = self.low - thickness / 2, self.span + thickness

    def lines(self, ax: Axes, columns: Sequence[int], n_intervals: int) -> None:
        if not self.shown:
            return
        marks.boxes(ax, [*self.low, *self.span], color=FAINT, width=0.8)
        for j in columns if n_intervals <= 64 else []:
            ends = np.zeros((2, n_intervals, 2))
            ends[:, :, j], ends[1, :, 1 - j] = np.arange(n_intervals) / n_intervals, 1
            marks.segments(ax, *self.low + self.span * ends, color=FAINT, width=0.6, zorder=1.5)

    def cells(self, ax: Axes, columns: Sequence[int], cells: Ints, n: int, **look: Any) -> None:
        if self.shown and len(cells):
            sides = [1, 0, 3, 2] if columns[0] else [0, 1, 2, 3]
            self.boxes(ax, shadows(cells, n)[:, sides], **look)

    def boxes(self, ax: Axes, boxes: Floats, **look: Any) -> None:
        """Boxes that are given as shares of the grid's sides."""
        fill(ax, corners_of(boxes * np.tile(self.span, 2) + [*self.low, 0, 0]), **look)
