"""CLIQUE: the lattice of subspaces, the units of the one in hand, and at last the rules."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import Ints
from ...core.words import count, decimals, number, shorten
from ...views import marks
from ...views.grids import GridOnData, corners_of, fill, in_pixels, shadows, zoomed
from ...views.panel import Box, Panel
from ...views.style import ACCENT, GREY, INK, MUTED, color, marker
from ...views.view import View, shows
from .clusters import Cluster
from .lattice_view import KINDS, draw_lattice
from .story import CliqueStep, Connected, Counted, Described, Divided, Joined

LEFT, FOOT = 38, 30  # pixels beside and under the subspace's plot, for its axes
MOST_DOTS = 2000
Units = list[tuple[Ints, str]]  # some units, and their colour


@shows(CliqueStep)
class CliqueView(View):
    def layout(self) -> list[Panel]:
        self.strips, self.clusters = self.run[0].strips, self.run[-1].chosen
        self.plane = zoomed(self.plane, self.data, self.strips.grid)
        self.places = self.plane.places(self.data)
        self.grid = GridOnData(self.strips.grid, self.plane)
        main, (x, y, width, height) = self.split(350)
        upper: Box = x, 195, width, height - 195
        lower: Box = x, y, width, 195
        if self.plane.kind == "line":
            upper, lower = (x, y, 320, height), (320, y, width - 320, height)
        numbered = ", by column number" if 3 < self.data.dimensions <= 5 else ""
        return [main, in_pixels(upper, f"Subspaces and units{numbered}"), in_pixels(lower, "")]

    def draw(self, step: CliqueStep, axes: list[Axes]) -> None:
        main, lattice, detail = axes
        subspace, units = self._in_hand(step)
        self._data(main, step, subspace, units)
        draw_lattice(lattice, step, *self.panels[1].box[2:])
        if isinstance(step, Described):
            self._rules(detail)
        elif len(subspace) == 1:
            self._histogram(detail, subspace[0], units)
        else:
            self._plane(detail, subspace, units)

    def _in_hand(self, step: CliqueStep) -> tuple[tuple[int, ...], Units]:
        """The subspace that a step is about, and its units."""
        if isinstance(step, Connected | Described) and self.clusters:
            first = self.clusters[0].subspace
            inside = [
                (c.units, color(i)) for i, c in enumerate(self.clusters) if c.subspace == first
            ]
            return first, inside
        if not isinstance(step, Counted | Joined):
            return (int(self.strips.columns[0]),), []
        level = step.level
        place = step.place if isinstance(step, Counted) else int(level.tally[:, 0].argmax())
        kinds = {"pruned": level.pruned, "candidate": ~level.pruned}
        if isinstance(step, Counted):
            kinds = {"pruned": level.pruned, "sparse": ~level.pruned & ~level.dense}
            kinds["dense"] = level.dense
        here = level.subspaces[1] == place
        units = [(level.units[here & mine], KINDS[kind]) for kind, mine in kinds.items()]
        return tuple(level.subspaces[0][place].tolist()), units

    def _data(self, ax: Axes, step: CliqueStep, subspace: tuple[int, ...], units: Units) -> None:
        strips, is_last = self.strips, isinstance(step, Connected | Described)
        divided = np.unique(strips.columns).tolist() if isinstance(step, Divided) else subspace
        self.grid.lines(ax, divided, strips.n_intervals)
        for some, ink in units:
            look = {"face": ink, "alpha": 0.22 if is_last else 0.5}
            self.grid.cells(ax, subspace, strips.intervals[some], strips.n_intervals, **look)
        if isinstance(step, Described):
            self.scatter(ax, step.labels)
            self._outline_rules(ax)
            return
        lit = np.zeros(len(self.data), dtype=bool)
        if isinstance(step, Counted):
            lit[strips.rows(strips.covered(units[-1][0]))] = True
        marks.points(ax, self.places[~lit], step.labels[~lit], 0.7 * self.size)
        marks.dots(ax, self.places[lit], "o", 0.7 * self.size, face=INK)
        self.annotate(ax)

    def _outline_rules(self, ax: Axes) -> None:
        for i, cluster in enumerate(self.clusters[:12] if self.grid.shown else []):
            if len(cluster.units) > 150:
                continue
            boxes = np.tile([0.0, 0, 1, 1], (len(cluster.boxes), 1))
            for j, sides in zip(cluster.subspace, zip(*cluster.boxes)):
                boxes[:, [j, j + 2]] = [(side.start, len(side)) for side in sides]
                boxes[:, [j, j + 2]] /= self.strips.n_intervals
            self.grid.boxes(ax, boxes, color=color(i), width=0.9, zorder=2)

    def _histogram(self, ax: Axes, column: int, units: Units) -> None:
        strips, mine = self.strips, np.flatnonzero(self.strips.columns == column)
        top = max(strips.counts[mine].max(), strips.fewest) * 1.08
        for some, ink in units or [(mine, KINDS["candidate"])]:
            some, n = some.ravel(), strips.n_intervals
            sides = strips.intervals[some] / n, 0, 1 / n, strips.counts[some] / top
            boxes = np.column_stack(np.broadcast_arrays(*sides))
            self._boxes(ax, boxes, face=ink, color="white", width=0.6 * (n <= 60))
        self._boxes(ax, [0, strips.fewest / top, 1, 0], color=ACCENT, zorder=2)
        self._title(ax, f"Points per interval; dense from {strips.fewest:,} (the line)")
        self._axes(ax, column, "points", "0", number(top, 0))

    def _plane(self, ax: Axes, subspace: tuple[int, ...], units: Units) -> None:
        strips, (a, b) = self.strips, subspace[:2]
        for some, ink in units:
            boxes = shadows(strips.intervals[some], strips.n_intervals)
            self._boxes(ax, boxes, face=ink, color="white", width=0.6 * (strips.n_intervals <= 30))
            if ink == KINDS["pruned"]:  # in the shadow of other units, these would be hidden
                middles = (boxes[:, :2] + boxes[:, 2:] / 2) * self._room + (LEFT, FOOT)
                marks.dots(ax, middles, "x", 7, color=ACCENT, width=1.4, zorder=4)
        sample = strips.grid.shares(self.data.values[:: len(self.data) // MOST_DOTS + 1])
        shares = sample[:, [a, b]]
        places = shares[((shares >= 0) & (shares <= 1)).all(axis=1)] * self._room + (LEFT, FOOT)
        marks.dots(ax, places, "o", min(self.size / 3, 2), face=INK)
        self._title(ax, f"Units of {len(subspace)} columns" + ", seen in 2" * (len(subspace) > 2))
        self._axes(ax, a, strips.grid.names[b], *self._ends(b))

    def _rules(self, ax: Axes) -> None:
        width, top = self.panels[2].box[2:]
        lines, shown = (
            int(top // 14),
            self.clusters[:3] if len(self.clusters) > 1 else self.clusters,
        )
        more = f" (the first 3 of {len(self.clusters)})" if len(self.clusters) > 3 else ""
        self._title(ax, f"The rules{more}" if shown else "No clusters, so no rules")
        y = top - 7
        for i, cluster in enumerate(shown):
            marks.dots(ax, (5, y), marker(i), 7, face=color(i))
            for words in _rule_lines(cluster, int((width - 16) / 6.1), lines // len(shown)):
                ink = MUTED if words.startswith("…") else INK
                marks.text(ax, (16, y), words, ha="left", size=8, color=ink)
                y -= 14
            y -= 4

    @property
    def _room(self) -> Any:
        return np.subtract(self.panels[2].box[2:], (LEFT, FOOT))

    def _boxes(self, ax: Axes, boxes: Any, **look: Any) -> None:
        if len(boxes):
            fill(ax, corners_of(boxes * np.tile(self._room, 2) + (LEFT, FOOT, 0, 0)), **look)

    def _title(self, ax: Axes, words: str) -> None:
        marks.text(ax, (0, self.panels[2].box[3]), words, (0, 6), ha="left", va="baseline", size=10)

    def _ends(self, column: int) -> list[str]:
        low, span = self.strips.grid.low[column], self.strips.grid.span[column]
        return [number(x, max(decimals(span) - 1, 0)) for x in (low, low + span)]

    def _axes(self, ax: Axes, column: int, up: str, bottom: str, top: str) -> None:
        width, height = self.panels[2].box[2:]
        self._boxes(ax, [0, 0, 1, 1], color=GREY, width=0.8, clip=False, zorder=2)
        for x, words, side in zip((LEFT, width), self._ends(column), ("left", "right")):
            marks.text(ax, (x, FOOT - 10), words, ha=side, size=8)
        for y, words in [(FOOT + 5, bottom), (height - 5, top)]:
            marks.text(ax, (LEFT - 4, y), shorten(words, 6), ha="right", size=8)
        across = shorten(self.strips.grid.names[column], 24)
        marks.text(ax, ((LEFT + width) / 2, FOOT - 14), across)
        marks.text(ax, (LEFT - 14, (FOOT + height) / 2), shorten(up, 12), rotation=90)


def _rule_lines(cluster: Cluster, letters: int, most: int) -> list[str]:
    """A rule in at most so many lines, broken only between conditions."""
    lines: list[str] = []
    for i, term in enumerate(cluster.terms):
        more = [("or " if i else "") + term[0]]
        for condition in term[1:]:
            fits = len(more[-1]) + 5 + len(condition) <= letters
            more[-1:] = (
                [f"{more[-1]} and {condition}"] if fits else [more[-1], f"  and {condition}"]
            )
        left = len(cluster.boxes) - i
        if len(lines) + len(more) + (left > 1) > most:
            rest = f"… or {count(left, 'more box', 'more boxes')}"
            lines += [rest] if i else [*more[: most - 1], "… and so on"]
            break
        lines += more
    return [shorten(line, letters) for line in lines]
