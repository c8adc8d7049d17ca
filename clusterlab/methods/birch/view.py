"""BIRCH: the subclusters among the points, and beside them the CF tree that holds them."""

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import Floats, Ints
from ...core.words import count, shorten
from ...views import marks
from ...views.grids import in_pixels
from ...views.panel import Panel
from ...views.style import ACCENT, COLORS, GREY, HIGHLIGHT, INK, MUTED, color, marker
from ...views.view import View, shows
from .algorithm import NONE
from .history import Summary
from .story import BirchStep, Inserted, Merged, Planted, Split

MOST_DISCS = 400  # subclusters; with more, the discs would hide the points
CIRCLE = np.exp(2j * np.pi * np.arange(24) / 24).view(float).reshape(-1, 2)
FOOT = 34  # pixels under the tree, for its caption


@shows(BirchStep)
class BirchView(View):
    def layout(self) -> list[Panel]:
        self.history = self.run[0].history
        main, cell = self.split(380)
        return [main, in_pixels(cell, "The CF tree, from root to subclusters")]

    def draw(self, step: BirchStep, axes: list[Axes]) -> None:
        main, side = axes
        labels, read = step.labels, step.rows
        marks.points(main, self.places[read:], labels[read:], 0.6 * self.size)
        marks.points(main, self.places[:read], labels[:read], self.size)
        self.annotate(main)
        if isinstance(step, Planted):
            marks.text(side, np.divide(self.panels[1].box[2:], 2), "empty so far", color=MUTED)
            return
        summary, tree = self.history.summary(read), TreeDrawing(step, *self.panels[1].box[2:])
        self._subclusters(main, step, summary, tree.active)
        tree.draw(side, summary)

    def _subclusters(self, ax: Axes, step: BirchStep, summary: Summary, active: Ints) -> None:
        centers, radii = self.plane.project(summary.centers), np.sqrt(summary.sse / summary.sizes)
        looks = step.groups % len(COLORS)
        discs = self._discs(centers, radii)
        if len(centers) <= MOST_DISCS and self.plane.kind != "projection":
            for look in np.unique(looks):
                marks.polygons(ax, discs[looks == look], face=color(look), alpha=0.15)
                marks.polygons(ax, discs[looks == look], color=color(look), width=0.8)
        if self.plane.kind == "line":
            centers[:, 1] = 1.2
        if len(centers) <= MOST_DISCS:
            marks.dots(ax, centers, "+", 7 if len(centers) < 30 else 4, color=INK, width=0.8)
        if len(self.data) <= 12:
            for s, place in enumerate(centers):
                marks.text(ax, place, f"S{s}", (0, 12), weight="bold")
        if isinstance(step, Inserted):
            here = self.places[step.row]
            marks.segments(ax, here, centers[step.nearest], color=ACCENT, width=1.5, zorder=5)
            marks.ring(ax, here, self.size, ACCENT)
        elif isinstance(step, Merged):
            ends = [np.average(centers[side], 0, summary.sizes[side]) for side in step.sides]
            marks.segments(ax, *ends, color=ACCENT, width=2, zorder=5)
            marks.ring(ax, ends, self.size, ACCENT)
        elif isinstance(step, Split):
            moved = step.history.parents(step.made)[self.history.subclusters[active]]
            for shape, half in zip("os", step.halves):
                mine = centers[active[moved == half]]
                marks.dots(ax, mine, shape, self.size + 5, color=ACCENT, width=1.2, zorder=5)

    def _discs(self, centers: Floats, radii: Floats) -> Floats:
        discs = centers[:, None] + radii[:, None, None] * CIRCLE
        if self.plane.kind == "line":
            discs[..., 1] = 1.2 + 0.2 * CIRCLE[:, 1]
        return discs


class TreeDrawing:
    """The tree on its side: the root at the left, and a row for each subcluster at the right."""

    def __init__(self, step: BirchStep, width: float, height: float) -> None:
        width = min(width, 480)
        self.step, self.width, self.parents = step, width, step.history.parents(step.made)
        self.levels = _levels(self.parents)
        last = self.levels[-1]
        self.numbers = np.searchsorted(step.history.subclusters, last)
        slots = np.arange(len(last)) + 0.5 * np.cumsum(np.diff(self.parents[last], prepend=-1) != 0)
        self.row = min(22, (height - FOOT) / (slots[-1] + 1))
        self.y, self.x = np.zeros(step.made), np.zeros(step.made)
        self.y[last] = (height + FOOT) / 2 - (slots - (slots[0] + slots[-1]) / 2) * self.row
        self.left = width - (175 if self.row >= 12 else 110)  # where the leaves' boxes begin
        self.gap = min(110, (self.left - 18) / max(len(self.levels) - 2, 1))
        for up, level in enumerate(self.levels[-2::-1]):
            children = self.levels[-1 - up]
            sums = (np.bincount(self.parents[children], w)[level] for w in (self.y[children], None))
            self.y[level], self.x[level] = np.divide(*sums), self.left - up * self.gap
        self.active = self._active()

    def _active(self) -> Ints:
        """The subclusters that the step is about."""
        step = self.step
        if isinstance(step, Split):
            return self.numbers[np.isin(self.parents[self.levels[-1]], step.halves)]
        if isinstance(step, Merged):
            return np.concatenate(step.sides)
        return np.array([step.home] if isinstance(step, Inserted) else [], dtype=np.int64)

    def draw(self, ax: Axes, summary: Summary) -> None:
        marked = self._marked()
        self._leaves(ax, marked)
        self._nodes(ax, marked, summary)
        self._rows(ax, summary)
        key = count(len(self.numbers), "subcluster") + ("; bars show N" if self.row < 12 else "")
        marks.text(ax, (self.width, 20), key, color=MUTED, ha="right")
        if isinstance(self.step, Inserted):
            cf = summary[self.step.home]
            words = shorten(f"S{self.step.home}: (N, LS, SS) = {cf}", 46)
            marks.text(ax, (self.width, 4), words, color=ACCENT, ha="right")

    def _marked(self) -> list[int]:
        """The nodes on the point's way down, or the halves of a split."""
        if not isinstance(self.step, Inserted):
            return list(self.step.halves) if isinstance(self.step, Split) else []
        way = [self.parents[self.step.history.log.home[self.step.row]]]
        while self.parents[way[-1]] != NONE:
            way.append(self.parents[way[-1]])
        return way

    def _leaves(self, ax: Axes, marked: list[int]) -> None:
        leaves = self.levels[-2]
        tall = np.bincount(self.parents[self.levels[-1]])[leaves] * self.row
        sides = self.left, self.y[leaves] - tall / 2, self.width - self.left, tall
        boxes = np.column_stack(np.broadcast_arrays(*sides))
        marks.boxes(ax, boxes, color=GREY, width=0.8 if len(leaves) < 60 else 0.2, clip=False)
        if (mine := np.isin(leaves, marked)).any():
            marks.boxes(ax, boxes[mine], color=ACCENT, width=1.6, clip=False, zorder=4)

    def _nodes(self, ax: Axes, marked: list[int], summary: Summary) -> None:
        places, sizes = np.column_stack([self.x, self.y]), np.zeros(len(self.x))
        sizes[self.levels[-1]] = summary.sizes[self.numbers]
        for level in self.levels[:0:-1]:
            np.add.at(sizes, self.parents[level], sizes[level])
        nodes = np.concatenate(self.levels[:-1])[1:]
        for some, ink, width in [(nodes, GREY, 0.8), (nodes[np.isin(nodes, marked)], ACCENT, 1.8)]:
            marks.segments(ax, places[some], places[self.parents[some]], color=ink, width=width)
        for level in self.levels[:-2]:
            room = np.abs(np.diff(self.y[level])).min(initial=99)
            if room < 18 or self.gap < 34:
                marks.dots(ax, places[level], "o", 3, face=INK)
                continue
            for node in level.tolist():
                words, ink = f"{sizes[node]:.0f}", ACCENT if node in marked else INK
                words = f"N={words}" if self.gap > 60 and len(words) < 4 else words
                half = 4 + 3.8 * len(words)
                box = self.x[node] - half, self.y[node] - 8, 2 * half, 16
                marks.boxes(ax, box, face="white", color=ink, zorder=3, clip=False)
                marks.text(ax, places[node], words, size=8)

    def _rows(self, ax: Axes, summary: Summary) -> None:
        y, groups = self.y[self.levels[-1]], self.step.groups[self.numbers]

        def bars(mine: Ints, length: Floats | float, thick: float) -> Floats:
            sides = self.left, y[mine] - thick / 2, length, thick
            return np.column_stack(np.broadcast_arrays(*sides))

        if len(self.active) and not isinstance(self.step, Split):
            mine = np.flatnonzero(np.isin(self.numbers, self.active))
            marks.boxes(ax, bars(mine, self.width, max(self.row, 1.5)), face=HIGHLIGHT, zorder=0.5)
        if self.row >= 12:
            rows = [f"S{s}  {summary[s]}" for s in self.numbers]
            if max(map(len, rows)) > 26:
                rows = [
                    f"S{s}  N={summary[s].n}, radius {summary[s].radius:.2g}" for s in self.numbers
                ]
            for words, group, height in zip(rows, groups.tolist(), y):
                marks.dots(ax, (self.left + 9, height), marker(group), 6, face=color(group))
                marks.text(ax, (self.left + 18, height), words, ha="left", size=8)
            return
        lengths = summary.sizes[self.numbers] / summary.sizes.max() * (self.width - self.left - 3)
        for look in np.unique(groups % len(COLORS)):
            mine = np.flatnonzero(groups % len(COLORS) == look)
            marks.boxes(ax, bars(mine, lengths[mine], max(0.8 * self.row, 1)), face=color(look))


def _levels(parents: Ints) -> list[Ints]:
    """The entries of each level from the root down, siblings side by side."""
    levels = [np.flatnonzero(parents == NONE)]
    while True:
        rank = np.full(len(parents) + 1, -1)  # the extra place is for the root's parent, NONE
        rank[levels[-1]] = np.arange(len(levels[-1]))
        children = np.flatnonzero(rank[parents] >= 0)
        if not len(children):
            return levels
        levels.append(children[np.argsort(rank[parents[children]], kind="stable")])
