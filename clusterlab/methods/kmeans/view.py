"""k-means: the centres with their trails, and the SSE falling."""

import numpy as np
from matplotlib.axes import Axes

from ...views.centers import CentresView
from ...views.panel import Panel, round_up
from ...views.view import shows
from .story import KMeansStep, Moved, Started


@shows(KMeansStep)
class KMeansView(CentresView):
    def layout(self) -> list[Panel]:
        self.follow_centres()
        self.sse = np.array([step.sse for step in self.steps])
        main, cell = self.split(440)
        limits = self.step_limits, (0, round_up(self.sse[1] * 1.1))
        return [main, Panel(cell, "SSE never rises", "step", "SSE", *limits)]

    def draw(self, step: KMeansStep, axes: list[Axes]) -> None:
        main, curve = axes
        now, labels = self.steps.index(step), step.labels
        if len(labels) <= 400 and not isinstance(step, Started):
            self._spokes(main, self.path[now], labels)
        self.scatter(main, labels)
        self._centres(main, self.path[: now + 1])
        self._curve(curve, now)

    def _curve(self, ax: Axes, now: int) -> None:
        moves = [isinstance(step, Moved) for step in self.steps]
        absent = "no SSE until points\nhave centres"
        self._objective(ax, self.panels[1], self.sse[: now + 1], moves, absent)
