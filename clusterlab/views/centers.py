"""What the views of methods with centres share: badges, trails, handles, an objective's curve."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..core.numeric import Floats, Ints
from ..core.words import number
from . import marks
from .panel import Panel, Span, step_span
from .style import ACCENT, COLORS, INK, MUTED, color
from .view import Handle, View

GRIP = 12  # how near to a centre, in pixels, the pointer takes hold of it


class CentresView(View):
    """A view of steps that have `centers`. Its `layout` begins by calling `follow_centres`."""

    hint = "Drag a centre to start from there."
    start_parameter = "init"
    tracks = (1.0, 1.6)  # on a number line, the heights of the first centre and the last

    def follow_centres(self) -> None:
        self.steps = list(self.run)
        self.path = np.array([self._place(step.centers) for step in self.steps])
        self.plane = self.plane.including(self.path[0])

    @property
    def step_limits(self) -> Span:
        return step_span(len(self.steps))

    def handles(self, step: Any) -> list[Handle]:
        # Moving a centre makes this moment the start; moving a trail's tail changes the start.
        moments = [(step, 0), (self.steps[0], None)]
        return [
            Handle(self.panels[0], self._area(place), partial(self._start, moment.centers, c), show)
            for moment, show in moments
            for c, place in enumerate(self._place(moment.centers))
        ]

    def _start(self, centers: Floats, c: int, place: tuple[float, float]) -> dict[str, Any]:
        init = centers.copy()
        init[c] = self.plane.moved(centers[c], place)
        return {self.start_parameter: init}

    def _area(self, place: Floats) -> tuple[float, float, float, float]:
        x, y = self.panels[0].pixels(*place)
        return x - GRIP, y - GRIP, 2 * GRIP, 2 * GRIP

    def _place(self, centers: Floats) -> Floats:
        places = self.plane.project(centers)
        if self.plane.kind == "line":  # above the points, each on a track of its own
            places[:, 1] = np.linspace(*self.tracks, len(centers))
        return places

    def _spokes(self, ax: Axes, centers: Floats, labels: Ints) -> None:
        joined = labels >= 0
        alpha = 0.6 if joined.sum() <= marks.FEW else 0.18
        for look in np.unique(labels[joined] % len(COLORS)):
            mine = joined & (labels % len(COLORS) == look)
            ends = self.places[mine], centers[labels[mine]]
            marks.segments(ax, *ends, color=color(look), alpha=alpha, width=0.8)

    def _centres(self, ax: Axes, path: Floats) -> None:
        marks.segments(ax, *path, color=INK, width=1.3, zorder=5)
        marks.dots(ax, path[0], "o", 7, face="white", color=INK, width=1.3, zorder=6)
        marks.centres(ax, path[-1])

    def _objective(self, ax: Axes, panel: Panel, values: Floats, moves: Any, absent: str) -> None:
        """The values up to now: hollow at the steps in `moves`, and `absent` before the first."""
        now = len(values) - 1
        if not now:
            marks.text(ax, np.mean([panel.xlim, panel.ylim], axis=1), absent, color=MUTED)
            return
        so_far, hollow = np.column_stack([np.arange(now + 1), values]), np.array(moves[: now + 1])
        marks.line(ax, so_far, color=INK, width=1.3)
        for mine, face in [(~hollow, INK), (hollow, "white")]:
            size = 5 if len(self.steps) < 30 else 2
            marks.dots(ax, so_far[mine], "o", size, face=face, color=INK)
        side = "right" if now > 0.7 * panel.xlim[1] else "left"
        look: dict[str, Any] = {"color": ACCENT, "weight": "bold", "ha": side}
        marks.text(ax, so_far[-1], number(values[-1]), (0, 10), **look)
