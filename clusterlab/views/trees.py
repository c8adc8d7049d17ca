"""What the views of trees share: room for two side panels, edges, and a cut to drag."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..core.numeric import Ints
from ..core.tree import TreeStep
from . import marks
from .dendrogram import Dendrogram
from .panel import Box, Panel
from .style import COLORS, color
from .view import Handle, View

ARC = np.linspace(0, np.pi, 17)


class LinkedView(View):
    """A view that joins points with lines, and has two panels besides the data's."""

    def split_in_three(self, lower: float) -> tuple[Panel, Box, Box]:
        """The data's panel, a large cell, and one that is `lower` pixels high if beneath it."""
        main, (x, y, width, height) = self.split(390)
        if self.plane.kind == "line":
            return main, (x, y, 390, height), (390, y, width - 390, height)
        return main, (x, lower, width, height - lower), (x, y, width, lower)

    def join(self, ax: Axes, rows: Ints | int, others: Ints | int, **look: Any) -> None:
        """Lines between points. On a number line they arch, or they would hide each other."""
        a, b = (np.atleast_2d(self.places[np.asarray(ends)]) for ends in (rows, others))
        a, b = np.broadcast_arrays(a, b)
        if len(a) > 1000:  # leave out those that their own ends would cover
            panel = self.panels[0]
            pixel = np.ptp([panel.xlim, panel.ylim], axis=1) / panel.box[2:]
            seen = np.abs((a - b) / pixel).sum(axis=1) > 3
            a, b = a[seen], b[seen]
        corners = [a, b]
        if self.plane.kind == "line" and len(self.data) <= marks.FEW:
            rise = 1.3 * np.sqrt(np.abs(a - b)[:, :1] / np.ptp(self.panels[0].xlim)) * [0, 1]
            corners = [a + (b - a) * (1 - np.cos(t)) / 2 + rise * np.sin(t) for t in ARC]
        if self.plane.kind == "graph" or "zorder" not in look:
            look["zorder"] = 2.5  # under the points, and under a graph's numbers
        if len(a):
            marks.segments(ax, *corners, **look)

    def join_in_color(self, ax: Axes, edges: Ints, clusters: Ints, **look: Any) -> None:
        looks = np.where(clusters < 0, -1, clusters % len(COLORS))
        for ink in (np.flatnonzero(np.bincount(looks + 1)) - 1).tolist():
            rows, others = edges[looks == ink].T
            self.join(ax, rows, others, color=color(ink), **look)

    @property
    def pen(self) -> float:
        """A width for lines that suits the size of the points."""
        return max(self.size / 4.5, 0.7)


class TreeView(LinkedView):
    """The data, and a dendrogram whose cut sets the number of clusters."""

    hint = "Drag the dashed cut."

    def tree_layout(self, lower: float, ylabel: str) -> tuple[Panel, Panel, Box]:
        last: TreeStep = self.run[-1]
        self.tree, self.dendrogram = last.tree, Dendrogram(last.tree)
        self.dendrogram.match(last.n_clusters)
        heights, kept = self.tree.heights, last.kept
        above = heights[~kept].min(initial=1.1 * heights.max(initial=0))
        self.cut_height = float(heights[kept].max(initial=0) + above) / 2
        main, cell, spare = self.split_in_three(lower)
        return main, self.dendrogram.panel(cell, ylabel), spare

    def handles(self, step: TreeStep) -> list[Handle]:
        panel = self.panels[1]
        (left, _, width, _), (_, y) = panel.box, panel.pixels(0, self.cut_height)
        return [Handle(panel, (left, y - 9, width + 10, 18), self._cut_at, -1)]

    def _cut_at(self, place: tuple[float, float]) -> dict[str, int]:
        return {"n_clusters": 1 + int(np.sum(self.tree.heights > place[1]))}
