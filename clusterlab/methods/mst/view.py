"""MST clustering: the spanning tree built and then cut, beside single link's dendrogram."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import Ints
from ...views import marks
from ...views.panel import Panel
from ...views.style import ACCENT, GREY, INK
from ...views.trees import TreeView
from ...views.view import shows
from .story import Added, Apart, MSTStep, Removed

BARS = 100  # at most; of the edges that share a bar, it shows the longest


@shows(MSTStep)
class MSTView(TreeView):
    def layout(self) -> list[Panel]:
        main, tree, cell = self.tree_layout(175, "length")
        edges = len(self.data) - 1
        ticks = tuple((e, f"{e:,}") for e in sorted({1, (edges + 1) // 2, edges}) if 0 < e <= edges)
        limits = (0.4, max(edges, 1) * 1.05 + 0.6), tree.ylim
        bars = Panel(cell, "The edges' lengths", "edge, shortest first", "length", *limits, ticks)
        return [main, replace(tree, title="Single link's dendrogram"), bars]

    def draw(self, step: MSTStep, axes: list[Axes]) -> None:
        main, tree, bars = axes
        n, edges, building = len(self.data), step.edges, isinstance(step, Apart | Added)
        owners = self.tree.owners(step.kept)
        looks = np.where(building & (owners < n), -1, self.dendrogram.looks[owners])
        present = edges[: step.n_edges]
        self.join_in_color(main, present, looks[present[:, 0]], width=self.pen)
        self.scatter(main, looks)
        made = step.n_edges if building else n - 1
        self.dendrogram.draw(tree, np.arange(n - 1) < made, step.kept)
        self.dendrogram.cut(tree, self.cut_height)
        self._bars(bars, np.arange(step.n_edges), GREY)
        if not building:
            self.join(main, *edges[step.n_edges :].T, color=ACCENT, dashed=True, width=1.3)
            self._bars(bars, np.arange(step.n_edges, n - 1), ACCENT)
        if isinstance(step, Added | Removed):
            ink, now = INK if building else ACCENT, np.array([step.edge])
            self.join(main, *edges[now].T, color=ink, width=self.pen + 0.8, dashed=not building)
            marks.ring(main, self.places[edges[step.edge]], self.size, ink)
            self.dendrogram.links(tree, now, ink, 2.2)
            self._bars(bars, now, ink)

    def _bars(self, ax: Axes, edges: Ints, ink: str) -> None:
        stride = len(self.data) // BARS + 1
        if len(edges := edges[::-stride]):
            width = np.full(len(edges), 0.8 if stride == 1 else stride)
            bars = edges + 1.4 - width, 0 * width, width, self.tree.heights[edges]
            marks.boxes(ax, np.column_stack(bars), face=ink)
