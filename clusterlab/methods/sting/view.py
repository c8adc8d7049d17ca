"""STING: one level's cells over the data, the whole pyramid, and one cell's statistics."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import Bools, Floats, Ints
from ...core.words import count, decimals, number, shorten
from ...search.grid import OUTSIDE
from ...views import marks
from ...views.grids import (
    DROPPED,
    KEPT,
    GridOnData,
    corners_of,
    fill,
    in_pixels,
    key,
    shadows,
    zoomed,
)
from ...views.panel import Box, Panel
from ...views.style import ACCENT, COLORS, FAINT, GREY, INK, MUTED, color
from ...views.view import View, shows
from .story import Joined, Pooled, StingStep

STORED, RELEVANT, IRRELEVANT = "#d3e4f2", KEPT, DROPPED
Layer = list[tuple[Ints, str]]  # some of a level's cells, and their colour


@shows(StingStep)
class StingView(View):
    def layout(self) -> list[Panel]:
        self.search = self.run[0].search
        self.levels = self.search.levels
        self.plane = zoomed(self.plane, self.data, self.levels[0].grid)
        self.places = self.plane.places(self.data)
        self.grid = GridOnData(self.levels[0].grid, self.plane)
        main, (x, y, width, height) = self.split(390)
        upper: Box = x, 140, width, height - 140
        lower: Box = x, y, width, 140
        if self.plane.kind == "line":
            upper, lower = (x, y, 390, height), (390, y, width - 390, height)
        return [main, in_pixels(upper, "The pyramid"), in_pixels(lower, "")]

    def draw(self, step: StingStep, axes: list[Axes]) -> None:
        main, pyramid, table = axes
        self._data(main, step)
        for depth in range(len(self.levels)):
            self._layer(pyramid, step, depth)
        self._key(pyramid, step)
        self._statistics(table, step)

    def _colours(self, step: StingStep, depth: int) -> Layer:
        answer, everything = self.search.answer, np.arange(len(self.levels[depth]))
        if isinstance(step, Pooled):
            return [(everything, STORED)] if depth >= step.depth else []
        if depth > step.depth:
            return [(everything, STORED)]
        passed = [(answer.relevant[depth], RELEVANT)]
        if isinstance(step, Joined) and depth == step.depth:
            looks = answer.regions % len(COLORS)
            passed = [(answer.cells[looks == look], color(look)) for look in np.unique(looks)]
        return [(np.setdiff1d(answer.examined[depth], answer.relevant[depth]), IRRELEVANT), *passed]

    def _data(self, ax: Axes, step: StingStep) -> None:
        level, focus = step.level, [self.search.focus(step.depth)]
        where, n = level.columns, level.n_intervals
        self.grid.lines(ax, where, n)
        for cells, ink in self._colours(step, step.depth):
            alpha = 0.22 if ink in COLORS else 0.5
            self.grid.cells(ax, where, level.cells[cells], n, face=ink, alpha=alpha)
        if isinstance(step, Pooled) and not step.at_bottom:
            below = self.levels[step.depth + 1]
            children = below.cells[level.owners == focus[0]]
            self.grid.cells(ax, where, children, 2 * n, color=ACCENT, width=0.7, zorder=4)
        self.grid.cells(ax, where, level.cells[focus], n, color=ACCENT, width=1.8, zorder=4)
        if isinstance(step, Joined):
            self.scatter(ax, step.labels)
            return
        built = isinstance(step, Pooled)
        lit = self._inside(step.depth, focus if built else self.search.answer.relevant[step.depth])
        marks.points(ax, self.places[~lit], step.labels[~lit], 0.7 * self.size)
        marks.dots(ax, self.places[lit], "o", 0.7 * self.size, face=INK)
        self.annotate(ax)

    def _inside(self, depth: int, cells: Any) -> Bools:
        """Which points are in some cells of a level."""
        inside = np.isin(np.arange(len(self.levels[depth])), cells)
        for level in self.levels[depth:]:
            inside = inside[level.owners] & (level.owners != OUTSIDE)
        return inside

    def _layer(self, ax: Axes, step: StingStep, depth: int) -> None:
        level, now = self.levels[depth], depth == step.depth
        n, whole = level.n_intervals, np.array([[0.0, 0, 1, 1]])
        for cells, ink in self._colours(step, depth):
            if len(cells):
                shapes = self._tilted(shadows(level.cells[cells], n), depth)
                fill(ax, shapes, face=ink, color="white", width=0.6 * (n <= 16))
        edge = INK if now else FAINT
        marks.polygons(ax, self._tilted(whole, depth), color=edge, clip=False, zorder=2)
        if now:
            focus = shadows(level.cells[[self.search.focus(depth)]], n)
            marks.polygons(ax, self._tilted(focus, depth), color=ACCENT, width=1.4, zorder=3)
        if now or len(self.levels) <= 12:
            y = self._tilted(whole, depth)[0, :, 1].mean()
            is_built = not isinstance(step, Pooled) or depth >= step.depth
            words = f"{depth}: {count(len(level), 'cell')}" if is_built else f"{depth}"
            marks.text(ax, (0, y), words, ha="left", size=8, color=INK if now else MUTED)

    def _tilted(self, boxes: Floats, depth: int) -> Floats:
        """Boxes of the unit square, laid on a level's sheet."""
        width, height = self.panels[1].box[2:]
        pitch = (height - 18) / len(self.levels)
        u, v = np.moveaxis(corners_of(boxes), 2, 0)
        slant = 0 if self.plane.kind == "line" else 28
        x = 82 + u * (width - 82 - slant) + v * slant
        return np.stack([x, height - pitch * (depth + 1 - 0.86 * v)], axis=2)

    def _key(self, ax: Axes, step: StingStep) -> None:
        keys = [("occupied", STORED)]
        if not isinstance(step, Pooled):
            keys = [("relevant", RELEVANT), ("irrelevant", IRRELEVANT)]
            keys += [] if step.at_bottom else [("waiting", STORED)]
        for i, (words, ink) in enumerate(keys):
            key(ax, 86 * i, words, ink)

    def _statistics(self, ax: Axes, step: StingStep) -> None:
        level, cell = step.level, self.search.focus(step.depth)
        width, top = self.panels[2].box[2:]
        title = f"The marked cell holds {count(level.count[cell], 'point')}"
        marks.text(ax, (0, top + 12), title, ha="left", size=10, color=ACCENT)
        rows = ["", "mean", "std", "minimum", "maximum", "distribution"]
        marks.line(ax, [(0, top - 17), (width, top - 17)], GREY, width=0.8)
        for i, name in enumerate(rows[1:], 1):
            marks.text(ax, (0, top - 9 - 18 * i), name, ha="left", color=MUTED)
        shown = list(dict.fromkeys([*level.columns, *range(self.data.dimensions)]))[:2]
        for place, j in enumerate(shown[::-1]):
            digits = decimals(level.grid.span[j] / level.n_intervals)
            values = [number(getattr(level, name)[cell, j], digits) for name in rows[1:-1]]
            for i, words in enumerate([level.grid.names[j], *values, level.distribution[cell, j]]):
                at = width - 98 * place, top - 9 - 18 * i
                marks.text(ax, at, shorten(words, 12 if i else 11), ha="right")
