"""k-prototypes: the prototypes as a table, beside the rows, and the cost falling."""

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import Ints
from ...core.words import number
from ...views import marks
from ...views.panel import HEIGHT, WIDTH, Panel, round_up, step_span
from ...views.sheet import Entry, Group, Sheet
from ...views.style import ACCENT, INK, MUTED
from ...views.view import View, shows
from .story import PrototypesStep, Started, Updated

LEFT, LOW = 290, 125  # where the picture is divided, in pixels
MOST_PROTOTYPES = 5  # that the table has room for


@shows(PrototypesStep)
class PrototypesView(View):
    def layout(self) -> list[Panel]:
        self.steps = list(self.run)
        self.costs = np.array([step.cost for step in self.steps])
        self.plane = self.plane.including(self.plane.project(self.steps[0].values))
        k = len(self.steps[0].values)
        title = "Prototypes" if k <= MOST_PROTOTYPES else f"{MOST_PROTOTYPES} of {k} prototypes"
        cell = LEFT, 0, WIDTH - LEFT, HEIGHT
        self.sheet = Sheet.of(cell, title, self.data, self.steps[-1].labels)
        limits = step_span(len(self.steps)), (0, round_up(self.costs[1] * 1.3))
        title, zero = "The cost never rises", ((0, "0"),)
        curve = Panel((0, 0, LEFT, LOW), title, "step", "cost", *limits, None, zero)
        return [self.plane.panel((0, LOW, LEFT, HEIGHT - LOW)), self.sheet.panel, curve]

    def draw(self, step: PrototypesStep, axes: list[Axes]) -> None:
        main, table, curve = axes
        labels, places = step.labels, self.plane.project(step.values)
        if self.plane.kind == "line":  # above the points, each on a track of its own
            places[:, 1] = np.linspace(1.0, 1.6, len(places))
        self.scatter(main, labels)
        if self.data.editable or len(self.data) > marks.FEW:  # else a badge would hide a row
            marks.centres(main, places)
        elif isinstance(step, Started):
            marks.ring(main, self.places[list(step.rows)], self.size)
        shown = range(min(len(places), MOST_PROTOTYPES))
        self.sheet.draw(table, [self._group(step, c, labels) for c in shown])
        self._curve(curve, self.steps.index(step))

    def _group(self, step: PrototypesStep, c: int, labels: Ints) -> Group:
        rows, entries = np.flatnonzero(labels == c), []
        for column in self.sheet.columns:
            value = step.local_prototypes[c, column]
            entry = Entry(self.data.cell(column, step.values[c, column]))
            if column in self.data.categories and len(rows):
                share = float(np.mean(step.costs.columns[column, rows] == value))
                changed = isinstance(step, Updated) and step.local_previous[c, column] != value
                entry = Entry(entry.words, f"{share:.0%}", share, changed)
            entries.append(entry)
        return Group(str(c), len(rows), c, entries)

    def _curve(self, ax: Axes, now: int) -> None:
        if not now:
            middle = np.mean([ax.get_xlim(), ax.get_ylim()], axis=1)
            marks.text(ax, middle, "none until rows are assigned", color=MUTED)
            return
        so_far = np.column_stack([np.arange(1, now + 1), self.costs[1 : now + 1]])
        marks.line(ax, so_far, color=INK, width=1.3)
        marks.dots(ax, so_far, "o", 4 if len(self.steps) < 30 else 2, face=INK)
        side = "right" if now > 0.55 * self.panels[2].xlim[1] else "left"
        marks.text(
            ax, so_far[-1], number(so_far[-1, 1]), (0, 9), color=ACCENT, weight="bold", ha=side
        )
