"""k-medoids: the swap being tried, what each medoid's best swap saves, and the cost falling."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import Floats, Ints
from ...core.words import number
from ...views import marks
from ...views.centers import GRIP
from ...views.panel import Panel, round_up
from ...views.style import ACCENT, GREY, HIGHLIGHT, INK, MUTED, color, marker
from ...views.trees import LinkedView
from ...views.view import Handle, shows
from .story import Built, Finished, KMedoidsStep, Search, Swapped, Tried

ROWS = 8  # of the table of savings


@shows(KMedoidsStep)
class KMedoidsView(LinkedView):
    hint = "Drag a medoid to another point to start from there."

    def layout(self) -> list[Panel]:
        self.moves = [step for step in self.run if not isinstance(step, Tried | Finished)]
        self.rows = min(len(self.run[-1].medoids), ROWS)
        main, upper, lower = self.split_in_three(180)
        savings = Panel(upper, "Each medoid's best swap", ylim=(max(self.rows, 4), 0))
        last = len(self.moves)
        ticks = tuple((m, str(m)) for m in range(1, last + 1, last // 6 + 1))
        limits = (0.6, max(last, 2) * 1.03 + 0.4), (0, round_up(self.moves[0].cost * 1.25))
        curve = Panel(
            lower, "The cost never rises", "move (○ start, ● swap)", "cost", *limits, ticks
        )
        return [main, savings, curve]

    def draw(self, step: KMedoidsStep, axes: list[Axes]) -> None:
        main, savings, curve = axes
        labels, n = step.labels, len(self.data)
        if n <= 400:
            spokes = np.column_stack([np.arange(n), step.medoids[labels]])
            few = n <= marks.FEW
            self.join_in_color(main, spokes, labels, alpha=0.7 if few else 0.18, width=0.8 + few)
        self.scatter(main, labels)
        marks.centres(main, self.places[step.medoids])
        if isinstance(step, Tried):
            after = step.labels_after  # points that would change cluster are drawn hollow
            movers = np.flatnonzero(after != labels)
            marks.points(main, self.places[movers], after[movers], self.size, hollow=True)
            self._swap(main, step.search, step.cluster, made=False)
            self._savings(savings, step.search, step.cluster, step.cluster + 1)
        elif isinstance(step, Swapped):
            self._swap(main, step.search, step.search.best, made=True)
            self._savings(savings, step.search, step.search.best, len(step.medoids))
        elif isinstance(step, Finished) and isinstance(before := self.run[-2], Tried):
            self._savings(savings, before.search, None, len(step.medoids))
        else:
            marks.text(savings, (0.5, 0.45 * self.panels[1].ylim[0]), "no swap tried", color=MUTED)
        if isinstance(step, Built):
            marks.ring(main, self.places[step.medoids[-1]], 18, ACCENT)
        self._curve(curve, step)

    def handles(self, step: KMedoidsStep) -> list[Handle]:
        if len(step.medoids) < len(self.run[-1].medoids):
            return []
        panel = self.panels[0]
        pixels = (panel.pixels(*place) for place in self.places[step.medoids])
        return [
            Handle(
                panel,
                (x - GRIP, y - GRIP, 2 * GRIP, 2 * GRIP),
                partial(self._start, step.medoids, c),
                0,
            )
            for c, (x, y) in enumerate(pixels)
        ]

    def _start(self, medoids: Ints, c: int, place: tuple[float, float]) -> dict[str, Any]:
        x, y = self.panels[0].pixels(*place)
        xs, ys = self.panels[0].pixels(*self.places.T)
        distances, init = np.hypot(xs - x, ys - y), medoids.tolist()
        distances[np.delete(medoids, c)] = np.inf
        init[c] = int(np.argmin(distances))
        return {"init": init}

    def _swap(self, ax: Axes, search: Search, c: int, made: bool) -> None:
        old, new = int(search.medoids[c]), int(search.rows[c])
        self.join(ax, old, new, color=ACCENT, width=2, dashed=not made, zorder=6)
        look: dict[str, Any] = {"color": ACCENT, "width": 2, "zorder": 8}
        marks.dots(
            ax, self.places[old if made else new], "x" if made else "o", self.size + 5, **look
        )
        if self.plane.kind != "graph":  # there it would hide a distance
            self._caption(ax, self.places[new], _saving(search.savings[c]))

    def _caption(self, ax: Axes, place: Floats, words: str) -> None:
        left, right = self.panels[0].xlim
        side = ("left", "center", "center", "right")[
            min(int(4 * (place[0] - left) / (right - left)), 3)
        ]
        marks.text(
            ax, place, words, (0, 19), color=ACCENT, weight="bold", plate=True, ha=side, zorder=9
        )

    def _savings(self, ax: Axes, search: Search, current: int | None, known: int) -> None:
        """Bars to the right of the line save; bars to the left cost."""
        savings = search.savings
        lengths = 0.17 * savings / (np.abs(savings).max() or 1)
        first = max((current or 0) + 1 - self.rows, 0)
        marks.line(ax, [(0.4, 0), (0.4, self.rows)], GREY, width=0.8)
        for y, c in enumerate(range(first, first + self.rows)):
            if c == current:
                marks.boxes(ax, (0, y, 1, 1), face=HIGHLIGHT)
            marks.dots(ax, (0.04, y + 0.5), marker(c), 7, face=color(c))
            marks.text(ax, (0.09, y + 0.5), str(c), ha="left")
            if c < known and np.isfinite(savings[c]):
                marks.boxes(
                    ax, (0.4, y + 0.25, lengths[c], 0.5), face=color(c) if savings[c] > 0 else GREY
                )
                marks.text(ax, (0.99, y + 0.5), _saving(savings[c]), ha="right")

    def _curve(self, ax: Axes, step: KMedoidsStep) -> None:
        moves = self.moves[: 1 + [m.medoids is step.medoids for m in self.moves].index(True)]
        so_far = np.array([(m, move.cost) for m, move in enumerate(moves, 1)])
        swaps = np.array([isinstance(move, Swapped) for move in moves])
        marks.line(ax, so_far, color=INK, width=1.3)
        for mine, face in [(swaps, INK), (~swaps, "white")]:
            size = 5 if len(self.moves) < 30 else 2
            marks.dots(ax, so_far[mine], "o", size, face=face, color=INK, clip=False)
        side = "right" if len(moves) > 0.6 * self.panels[2].xlim[1] else "left"
        marks.text(ax, so_far[-1], number(step.cost), (0, 10), color=ACCENT, weight="bold", ha=side)


def _saving(amount: float) -> str:
    return f"adds {number(-amount)}" if amount < 0 else f"saves {number(amount)}"
