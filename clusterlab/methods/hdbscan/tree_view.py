"""A condensed tree, hanging from its root. A branch is as wide as the points that are still in
it, so that its area is its stability."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import Floats, Ints
from ...views import marks
from ...views.panel import Box, Panel, round_up
from ...views.style import COLORS, color
from .algorithm import CondensedTree

MOST_BRANCHES = 400  # the largest; others would be thinner than a pixel
BANDS = 100  # of a large tree, only branches that reach from one band of λ into another are drawn
STAIRS = 16  # in each side of a branch


class Icicles:
    def __init__(self, tree: CondensedTree, kept: Ints) -> None:
        self.tree = tree
        self.x = tree.tree.starts[tree.nodes] + tree.sizes / 2
        finite = tree.exits[np.isfinite(tree.exits) & (tree.exits > 0)]
        # A few very close points must not squeeze the clusters against the top.
        deepest = np.quantile(finite, 0.95) if len(finite) else 1
        self.depth = round_up(max(1.05 * deepest, 1.3 * tree.births[kept].max(initial=0)))
        self.tops, visible = tree.births, np.arange(len(tree))
        if len(tree) > MOST_BRANCHES:
            band = self.depth / BANDS
            self.tops = np.floor(tree.births / band) * band
            visible = np.flatnonzero((tree.deaths >= self.tops + band) | (visible == 0))
        self.shown = np.sort(visible[np.argsort(-tree.sizes[visible])[:MOST_BRANCHES]])
        self.outlines = np.array([self._outline(branch) for branch in self.shown])

    def panel(self, cell: Box) -> Panel:
        n = self.tree.tree.n_leaves
        limits = (-0.03 * n, 1.03 * n), (self.depth, 0)
        return Panel(cell, "Condensed tree", "width: points left", "λ = 1/ε", *limits, xticks=())

    def fill(self, ax: Axes, level: float, looks: Ints, **look: Any) -> None:
        """Draw the tree down to a level, each branch in the colour of its entry in `looks`."""
        begun = self.tree.births[self.shown] <= level
        outlines = np.minimum(self.outlines[begun], [np.inf, level])
        looks = looks[self.shown[begun]]
        looks = np.where(looks < 0, -1, looks % len(COLORS))
        for ink in np.unique(looks):
            alpha = 0.45 if ink < 0 else None
            marks.polygons(ax, outlines[looks == ink], face=color(ink), alpha=alpha, **look)
        forks = self.shown[begun][1:]
        ends = (
            np.column_stack([self.x[b], self.tree.births[forks]])
            for b in (forks, self.tree.parents[forks])
        )
        if len(forks):
            marks.segments(ax, *ends, color=color(-1), width=0.8, zorder=0.5)

    def outline(self, ax: Axes, branches: Ints, ink: str, width: float) -> None:
        if (mine := np.isin(self.shown, branches)).any():
            marks.polygons(ax, self.outlines[mine], color=ink, width=width, zorder=3)

    def _outline(self, branch: int) -> Floats:
        tree = self.tree
        rows = tree.tree.order[tree.tree.starts[tree.nodes[branch]] :][: tree.sizes[branch]]
        exits = np.sort(np.minimum(tree.exits[rows], min(tree.deaths[branch], 2 * self.depth)))
        staying = np.searchsorted(exits, exits[-1])  # all from here on leave together
        gone = np.linspace(0, staying, STAIRS).round().astype(int)
        bottoms = exits[gone]
        tops = np.append(self.tops[branch], bottoms[:-1])
        half, y = np.repeat(len(rows) - gone, 2) * 0.46, np.column_stack([tops, bottoms]).ravel()
        return np.column_stack(
            [self.x[branch] + np.append(half, -half[::-1]), np.append(y, y[::-1])]
        )
