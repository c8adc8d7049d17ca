"""HDBSCAN: core distances, the spanning tree breaking up, and the condensed tree it leaves."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import NOISE, Ints
from ...views import marks
from ...views.panel import Panel, round_up
from ...views.style import ACCENT, GREY, INK, MUTED
from ...views.trees import LinkedView
from ...views.view import shows
from ..dbscan.view import OUTLINES
from .algorithm import densities
from .record import FEW
from .story import Finished, HDBSCANStep, Measured, Thinned, Weighed
from .tree_view import Icicles

MOST_DISCS = 1000  # points; with more, only the measured point's disc is drawn
MOST_BADGES = 12


@shows(HDBSCANStep)
class HDBSCANView(LinkedView):
    def layout(self) -> list[Panel]:
        self.record = record = self.run[0].record
        self.icicles = Icicles(record.condensed, record.choice.kept)
        self.breaks = densities(record.condensed.tree.heights)  # the λ at which each edge does
        self.by_core = np.argsort(record.cores, kind="stable")
        main, upper, lower = self.split_in_three(150)
        n = len(self.data)
        ticks = tuple((i, f"{i:,}") for i in sorted({1, (n + 1) // 2, n}))
        limits = (0.5 - 0.02 * n, 1.06 * n + 0.5), (0, round_up(1.1 * record.cores.max()))
        cores = Panel(lower, "Core distances", "point, densest first", "distance", *limits, ticks)
        return [main, self.icicles.panel(upper), cores]

    def draw(self, step: HDBSCANStep, axes: list[Axes]) -> None:
        main, tree, cores = axes
        self._cores(cores)
        if isinstance(step, Measured):
            self._measure(main, cores, step)
        elif isinstance(step, Weighed | Finished):
            self._points(main, step.labels)
            self._choice(main, tree, step)
            return
        else:
            self._descend(main, step)
        if isinstance(step, Thinned):
            self._thin(main, tree, cores, step)
        else:
            middle = len(self.data) / 2, self.icicles.depth / 2
            marks.text(tree, middle, "it grows as edges break", color=MUTED)

    def _points(self, ax: Axes, labels: Ints) -> None:
        noise, size = labels == NOISE, self.size
        marks.dots(ax, self.places[noise], "x", 0.7 * size, color=MUTED, width=size / 7)
        marks.points(ax, self.places[~noise], labels[~noise], size)
        self.annotate(ax)

    def _cores(self, ax: Axes) -> None:
        n = len(self.data)
        ranks = np.linspace(0, n - 1, min(n, 200)).round().astype(int)
        curve = np.column_stack([ranks + 1, self.record.cores[self.by_core[ranks]]])
        marks.line(ax, curve, INK, width=1.3)
        if n <= marks.FEW:
            marks.dots(ax, curve, "o", 4, face=INK, clip=False)

    def _measure(self, ax: Axes, cores: Axes, step: Measured) -> None:
        row, near, n = step.row, step.neighbours, len(self.data)
        if n <= MOST_DISCS and self.plane.kind == "plane":
            self._discs(ax, np.arange(n if n > FEW else row), color=GREY, width=0.6, alpha=0.4)
        self._discs(ax, np.array([row]), face=ACCENT, alpha=0.12)
        self._discs(ax, np.array([row]), color=ACCENT, width=1.6, zorder=5)
        self.join(ax, row, near[:100], color=ACCENT, width=0.9)
        self.scatter(ax, step.labels)
        marks.ring(ax, self.places[row], self.size, ACCENT)
        marks.ring(cores, (np.argmax(self.by_core == row) + 1, self.record.cores[row]), 3, ACCENT)

    def _discs(self, ax: Axes, rows: Ints, **look: Any) -> None:
        metric, radii = self.record.metric, self.record.cores[rows, None, None]
        distorted = self.plane.kind == "projection" and metric != "euclidean"
        if not len(rows) or metric not in OUTLINES or distorted:
            return
        shapes = self.places[rows, None] + OUTLINES[metric][:-1] * radii
        if self.plane.kind == "line":  # here a neighbourhood is an interval
            shapes = self.places[rows, None] * [1, 0] + OUTLINES["chebyshev"][:-1] * (
                radii * [1, 0] + [0, 0.9]
            )
        marks.polygons(ax, shapes, **look)

    def _descend(self, ax: Axes, step: HDBSCANStep) -> None:
        edges, labels = self.record.edges, step.labels
        if isinstance(step, Thinned):
            edges = edges[step.outlasted_by(self.breaks)]
        self.join_in_color(ax, edges, labels[edges[:, 0]], width=self.pen)
        self._points(ax, labels)

    def _thin(self, main: Axes, tree: Axes, cores: Axes, step: Thinned) -> None:
        broken = self.record.edges[(self.breaks == step.level) & np.isfinite(self.breaks)]
        self.join(main, *broken.T, color=ACCENT, width=self.pen + 0.8, dashed=True, zorder=4)
        marks.ring(main, self.places[step.fallen[:100]], self.size, ACCENT)
        self.icicles.fill(tree, step.level, self.record.numbers)
        for ax, y in [(tree, min(step.level, self.icicles.depth)), (cores, 1 / step.level)]:
            marks.line(
                ax, [(x, y) for x in ax.get_xlim()], ACCENT, dashed=True, width=1.4, zorder=4
            )
        if 1 / step.level < self.panels[2].ylim[1]:
            marks.text(cores, (cores.get_xlim()[0], 1 / step.level), "ε", (8, 6), color=ACCENT)

    def _choice(self, main: Axes, ax: Axes, step: Weighed | Finished) -> None:
        """The branches kept so far are in colour."""
        tree, kept = self.record.condensed, step.kept
        looks = np.full(len(tree), NOISE)
        looks[kept] = self.record.numbers[kept]
        self.icicles.fill(ax, np.inf, looks)
        if isinstance(step, Weighed):
            self.icicles.outline(ax, np.array([step.branch]), ACCENT, 1.8)
            self._frame(main, tree.members(step.branch))
        elif len(kept) <= MOST_BADGES:
            middles = (tree.births[kept] + np.minimum(tree.deaths[kept], self.icicles.depth)) / 2
            self.icicles.outline(ax, kept, INK, 0.8)
            for c, place in enumerate(zip(self.icicles.x[kept], middles)):
                marks.text(ax, place, str(c), weight="bold", plate=True)

    def _frame(self, ax: Axes, rows: Ints) -> None:
        panel, places = self.panels[0], self.places[rows]
        margin = np.subtract(panel.place(self.size + 1, self.size + 1), panel.place(0, 0))
        box = [*places.min(axis=0) - margin, *np.ptp(places, axis=0) + 2 * margin]
        marks.boxes(ax, box, color=ACCENT, width=1.4, zorder=4)
