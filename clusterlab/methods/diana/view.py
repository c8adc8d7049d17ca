"""DIANA: the splinter group gathering, and the tree growing downward."""

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import Ints
from ...core.words import number
from ...views import marks
from ...views.panel import Panel
from ...views.style import ACCENT, FAINT, INK, MUTED, color
from ...views.trees import TreeView
from ...views.view import shows
from .story import Cut, DianaStep, Moved, Splitting

MOST_LINES = 40  # from the moving point to the others of its cluster
MOST_TIPS = 30


@shows(DianaStep)
class DianaView(TreeView):
    def layout(self) -> list[Panel]:
        main, tree, cell = self.tree_layout(125, "diameter")
        return [main, tree, Panel(cell, "The mover's average distance", ylim=(2, 0))]

    def draw(self, step: DianaStep, axes: list[Axes]) -> None:
        main, tree, averages = axes
        looks = self.dendrogram.looks[self.tree.owners(step.kept)]
        self._tree(tree, step)
        if isinstance(step, Splitting):
            self._cluster(main, step, looks)
        else:
            self.scatter(main, looks)
        if isinstance(step, Moved):
            self._move(main, averages, step, color(looks[step.row]))
        else:
            marks.text(averages, (0.5, 0.9), "no point is moving", color=MUTED)

    def _tree(self, ax: Axes, step: DianaStep) -> None:
        dendrogram, kept = self.dendrogram, step.kept
        dendrogram.draw(ax, ~kept | isinstance(step, Cut), kept)
        dendrogram.cut(ax, self.cut_height)
        tips = self.tree.clusters(kept)
        tips = tips[tips >= len(self.data)]
        if isinstance(step, Cut):
            return
        if len(tips) <= MOST_TIPS:
            places = np.column_stack([dendrogram.x[tips], dendrogram.y[tips]])
            marks.points(ax, places, dendrogram.looks[tips], 8)
        if isinstance(step, Moved):
            node = len(self.data) + step.merge
            marks.ring(ax, (dendrogram.x[node], dendrogram.y[node]), 8, ACCENT)
        elif isinstance(step, Splitting):
            dendrogram.links(ax, np.array([step.merge]), INK, 2.2)

    def _cluster(self, ax: Axes, step: Splitting, looks: Ints) -> None:
        """The cluster being split is drawn full size, and all the others small."""
        places, splinter, rest = self.places, step.splinter, step.rest
        others = np.ones(len(places), dtype=bool)
        others[splinter] = others[rest] = False
        marks.points(ax, places[others], looks[others], 0.55 * self.size)
        marks.points(ax, places[rest], looks[rest], self.size)
        if isinstance(step, Moved):
            marks.dots(ax, places[splinter], "d", self.size, face=ACCENT)
        else:
            marks.points(ax, places[splinter], looks[splinter], self.size)
        if len(splinter) + len(rest) <= 6 and len(places) > marks.FEW:  # or it would be lost
            marks.ring(ax, places[~others], self.size, MUTED)
        self.annotate(ax)

    def _move(self, main: Axes, ax: Axes, step: Moved, ink: str) -> None:
        marks.ring(main, self.places[step.row], self.size)
        sides = [("the rest", step.rest, ink), ("the splinter group", step.splinter[:-1], ACCENT)]
        lines = len(step.rest) + step.moved <= MOST_LINES
        for i, ((name, rows, ink), average) in enumerate(zip(sides, step.averages)):
            marks.boxes(ax, (0, i + 0.55, 1, 0.2), face=FAINT)
            if not len(rows):
                marks.text(ax, (0, i + 0.3), f"to {name}: it is the first", ha="left", color=MUTED)
                continue
            if lines:
                self.join(main, step.row, rows, color=ink, width=1.1, alpha=0.7)
            marks.text(ax, (0, i + 0.3), f"to {name}: {number(average)}", ha="left")
            marks.boxes(ax, (0, i + 0.55, average / (step.diameter or 1), 0.2), face=ink)
