"""COBWEB: the concept tree, the probabilities where the row is, and each operator's score."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import Ints
from ...core.words import number
from ...views import marks
from ...views.panel import HEIGHT, WIDTH, Panel
from ...views.sheet import Entry, Group, Sheet, pixel_panel
from ...views.style import ACCENT, GREY, INK, MUTED
from ...views.view import View, shows
from .concepts import Concept
from .story import OPERATORS, CobwebStep, Decided, Finished
from .tree_view import draw_tree

LEFT, LOW, MIDDLE = 280, 115, 210  # where the picture is divided, in pixels
MOST_CHILDREN = 4  # that the table has room for


@shows(CobwebStep)
class CobwebView(View):
    def layout(self) -> list[Panel]:
        cell = LEFT, 0, WIDTH - LEFT, MIDDLE
        self.sheet = Sheet.of(cell, self._title(), self.data, self.run[-1].labels)
        return [
            self.plane.panel((0, LOW, LEFT, HEIGHT - LOW)),
            pixel_panel(
                (LEFT, MIDDLE, WIDTH - LEFT, HEIGHT - MIDDLE), "The concept tree, with row counts"
            ),
            self.sheet.panel,
            pixel_panel((0, 0, LEFT, LOW), "Category utility"),
        ]

    def draw(self, step: CobwebStep, axes: list[Axes]) -> None:
        main, tree, table, bars = axes
        root = step.root
        labels = step.labels_under(root)
        self.scatter(main, labels)
        focus, chosen = root, None
        if isinstance(step, Decided):
            focus, chosen = root.tree[step.concept], root.tree[step.destination]
            marks.ring(main, self.places[step.row], self.size, ACCENT)
        draw_tree(tree, self.panels[1], focus, chosen, labels)
        children = sorted(focus.children, key=lambda child: (child != chosen, -child.count))
        shown = [child for child in focus.children if child in children[:MOST_CHILDREN]]
        self.sheet.draw(table, [self._group(c, c == chosen, labels) for c in [focus, *shown]])
        self._utilities(bars, step)

    def _title(self) -> str:
        if not self.data.categories:
            return "Mean ± deviation"
        return "Typical values" if self.data.is_numeric.any() else "P(value | concept)"

    def _group(self, concept: Concept, chosen: bool, labels: Ints) -> Group:
        entries = []
        for column in self.sheet.columns:
            value, extra = concept.typical(column)
            words = self.data.cell(column, value)
            if np.isnan(value):
                entries.append(Entry(words))
            elif column in self.data.categories:
                entries.append(Entry(words, f"{extra:.0%}", extra))
            else:
                entries.append(Entry(words, f"± {float(f'{extra:.2g}'):g}"))
        cluster = int(labels[concept.first]) if concept.number else None
        return Group(concept.name, concept.count, cluster, entries, chosen)

    def _utilities(self, ax: Axes, step: CobwebStep) -> None:
        if isinstance(step, Finished):
            self._bars(ax, {"result": step.utility}, "result")
        elif not isinstance(step, Decided):
            marks.text(ax, (0, 10), "nothing to choose until the next row", ha="left", color=MUTED)
        elif "fork" in step.utilities:
            scores = {"fork": step.utilities["fork"], "cutoff": step.setting.cutoff}
            self._bars(ax, scores, "fork" if step.verb == "fork" else "cutoff")
        else:
            self._bars(ax, dict.fromkeys(OPERATORS) | step.utilities, step.verb)

    def _bars(self, ax: Axes, scores: dict[str, Any], winner: str) -> None:
        most = max(score or 0 for score in scores.values()) or 1
        for i, (name, score) in enumerate(scores.items()):
            y, weight = 10 + 20 * i, "bold" if name == winner else "normal"
            marks.text(ax, (0, y), name, ha="left", weight=weight)
            length = 0 if score is None else 145 * max(score, 0) / most
            marks.boxes(ax, (52, y - 7, length, 14), face=ACCENT if name == winner else GREY)
            words, ink = ("not possible", MUTED) if score is None else (number(score), INK)
            marks.text(ax, (52 + length, y), words, (3, 0), ha="left", color=ink, weight=weight)
