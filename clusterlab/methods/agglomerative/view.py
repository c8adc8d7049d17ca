"""Agglomerative clustering: the dendrogram growing, and the distance matrix shrinking."""

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import TIE, Ints
from ...core.words import decimals, number, shorten
from ...measures.linkage import BY_MEANS
from ...measures.pairwise import between
from ...views import marks
from ...views.dendrogram import Dendrogram
from ...views.panel import Box, Panel
from ...views.style import ACCENT, HIGHLIGHT, INK, MUTED, color, marker
from ...views.view import Handle, View, shows
from .story import AgglomerativeStep, Cut, Merged

SHOWN = 5  # clusters in the matrix
MOST_TABULATED = 3000  # points; their clusters' distances are measured afresh for each picture


@shows(AgglomerativeStep)
class AgglomerativeView(View):
    hint = "Drag the dashed cut."

    def layout(self) -> list[Panel]:
        self.cut: Cut = self.run[-1]
        self.tree = self.cut.tree
        self.dendrogram = Dendrogram(self.tree)
        main, (x, y, width, height) = self.split(380)
        upper: Box
        lower: Box
        if self.plane.kind == "line":
            upper, lower = (x, y, 380, height), (380, y, width - 380, height)
        else:
            upper, lower = (x, 170, width, height - 170), (x, y, width, 170)
        grid = Panel(
            lower, "Distances between clusters", xlim=(-1.5, SHOWN), ylim=(SHOWN + 0.8, -1)
        )
        return [main, self.dendrogram.panel(upper, "height"), grid]

    def draw(self, step: AgglomerativeStep, axes: list[Axes]) -> None:
        main, tree, matrix = axes
        n, owners = len(self.data), self.tree.owners(step.kept)
        looks = self.dendrogram.looks[owners]
        self.scatter(main, looks if isinstance(step, Cut) else np.where(owners < n, -1, looks))
        self.dendrogram.draw(tree, np.arange(n - 1) < step.merges, step.kept)
        self.dendrogram.cut(tree, self._cut_height())
        if self.cut.height > self._cut_height():
            corner = self.panels[1].xlim[0], self._cut_height()
            note = f"the cut is higher, at {number(self.cut.height)}"
            marks.text(tree, corner, note, (4, -8), color=ACCENT, ha="left", size=8, plate=True)
        if isinstance(step, Merged):
            self._show_merge(main, step)
            self.dendrogram.links(tree, np.array([step.merges - 1]), INK, 2.2)
        self._matrix(matrix, step)

    def handles(self, step: AgglomerativeStep) -> list[Handle]:
        panel = self.panels[1]
        (left, _, width, _), (_, y) = panel.box, panel.pixels(0, self._cut_height())
        places = max(2, decimals(panel.ylim[1]))
        area = left, y - 9, width + 10, 18
        return [Handle(panel, area, lambda to: {"distance_threshold": round(to[1], places)}, -1)]

    def _cut_height(self) -> float:
        return min(self.cut.height, self.panels[1].ylim[1])

    def _show_merge(self, ax: Axes, step: Merged) -> None:
        """Join the two things whose distance decided the merge."""
        (a, b), how = step.sides, step.history
        if how.linkage == "single":
            ends = self.places[how.pairs[step.merges - 1]]
        elif len(a) * len(b) <= 100_000 and how.linkage == "complete":
            distances = between(self.data, a, b, how.metric)
            i, j = np.unravel_index(distances.argmax(), distances.shape)
            ends = self.places[[a[i], b[j]]]
        elif len(a) * len(b) <= 30 and (how.linkage == "average" or self.data.is_matrix):
            ends = self.places[np.stack(np.meshgrid(a, b)).reshape(2, -1)]
        else:
            ends = np.array([self.places[a].mean(axis=0), self.places[b].mean(axis=0)])
        marks.segments(ax, *ends, color=INK, width=2, zorder=2.5 if self.size > 9 else 5)
        marks.ring(ax, ends, self.size)

    def _matrix(self, ax: Axes, step: AgglomerativeStep) -> None:
        kept = step.kept
        nodes = self.tree.clusters(kept)
        total, nodes = len(nodes), self._next_to_merge(nodes)
        means_only = step.history.linkage in BY_MEANS and not self.data.is_matrix
        if total == 1 or (self.tree.sizes[nodes].sum() > MOST_TABULATED and not means_only):
            note = "one cluster is left" if total == 1 else "too many points to tabulate"
            marks.text(ax, (SHOWN / 2 - 0.75, 2), note, color=MUTED)
            return
        table = step.distances(nodes)
        below = np.tril_indices(len(nodes), -1)
        for i, j in np.transpose(below).tolist():
            if not self.hide_next and table[i, j] <= table[below].min() * (1 + TIE):
                marks.boxes(ax, (j, i, 1, 1), face=HIGHLIGHT, color="white")
            is_asked = self.hide_next and max(nodes[i], nodes[j]) >= len(self.data)
            marks.text(ax, (j + 0.5, i + 0.5), "?" if is_asked else _brief(table[i, j]))
        for i, node in enumerate(nodes.tolist()):
            self._heading(ax, node, i, isinstance(step, Cut))
        note = (
            "smallest is shaded" if total <= SHOWN else f"the next {SHOWN} to merge, of {total:,}"
        )
        if self.hide_next:
            note = "? is yours to work out"
        marks.text(ax, (SHOWN, SHOWN + 0.5), note, color=MUTED, ha="right", size=8)

    def _next_to_merge(self, nodes: Ints) -> Ints:
        """The clusters that are about to merge, in the dendrogram's order."""
        if len(nodes) <= SHOWN:
            return nodes
        if self.hide_next:  # the largest instead
            return nodes[np.sort(np.argsort(-self.tree.sizes[nodes], kind="stable")[:SHOWN])]
        queue = self.tree.children.ravel()
        return nodes[np.isin(nodes, queue[np.isin(queue, nodes)][:SHOWN])]

    def _heading(self, ax: Axes, node: int, i: int, final: bool) -> None:
        rows = self.tree.members(node)
        name = ",".join(map(self.data.label, rows[:5]))
        if len(rows) == 1:
            name = shorten(self.data.name(rows[0]).replace("row ", "#"), 6)
        elif len(name) > 5:
            name = f"n={len(rows)}"
        look = int(self.dendrogram.looks[node]) if final or len(rows) > 1 else -1
        marks.dots(ax, [(-1.35, i + 0.5), (i + 0.5, i + 0.5)], marker(look), 6, face=color(look))
        marks.text(ax, (-1.15, i + 0.5), name, ha="left", size=8)
        marks.text(ax, (i + 0.5, -0.5), name, size=8)


def _brief(distance: float) -> str:
    return (
        f"{distance:.0f}"
        if 100 <= distance < 1e5
        else f"{distance:.{3 if 1 <= distance < 100 else 2}g}"
    )
