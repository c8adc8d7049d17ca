"""The steps of DBSCAN, and what each one says."""

from dataclasses import dataclass, field

import numpy as np

from ...core.numeric import NOISE, TIE, Bools, Ints
from ...core.run import Step
from ...core.words import count, number, sentence
from ...measures.pairwise import between
from .algorithm import Log
from .radius import k_distances, rounded_up

PSEUDOCODE = (
    "for each point not yet visited",
    "  if not core: noise, for now",
    "  else start a cluster with it and its neighbours",
    "    visit each new member:",
    "      core: its neighbours join",
    "      not core: a border point",
    "what is left over is noise",
)


@dataclass(frozen=True, eq=False)
class Setting:
    """What all the steps of one run share."""

    eps: float
    min_samples: int
    metric: str
    log: Log


@dataclass(frozen=True, eq=False)
class DBSCANStep(Step):
    """The moment after visit number `visit`, counted from 0."""

    setting: Setting = field(repr=False)
    visit: int

    @property
    def labels(self) -> Ints:
        log = self.setting.log
        return np.where(log.joined <= self.visit, log.labels, NOISE)

    @property
    def visited(self) -> Bools:
        visited = np.zeros(len(self.data), dtype=bool)
        visited[self.setting.log.visits[: self.visit + 1]] = True
        return visited

    @property
    def core(self) -> Bools:
        """The points known by now to be core points."""
        return self.visited & self.setting.log.is_core

    @property
    def border(self) -> Bools:
        return self.visited & ~self.setting.log.is_core & (self.labels != NOISE)

    @property
    def noise(self) -> Bools:
        """The visited points that no cluster has reached so far."""
        return self.visited & (self.labels == NOISE)


@dataclass(frozen=True, eq=False)
class Unvisited(DBSCANStep):
    line = 1
    action = "Start"

    @property
    def text(self) -> str:
        return (
            f"{count(len(self.data), 'point')} to visit. A core point has at least "
            f"{count(self.setting.min_samples, 'point')} within ε = {number(self.setting.eps)}, "
            "counting itself."
        )


@dataclass(frozen=True, eq=False)
class Visited(DBSCANStep):
    @property
    def row(self) -> int:
        """The point being visited."""
        return int(self.setting.log.visits[self.visit])

    @property
    def neighbours(self) -> Ints:
        """The rows within ε of it, itself included."""
        distances = between(self.data, np.array([self.row]), slice(None), self.setting.metric)[0]
        return np.flatnonzero(distances <= self.setting.eps * (1 + TIE))

    @property
    def newcomers(self) -> Ints:
        """The other rows that join a cluster at this step."""
        rows = np.flatnonzero(self.setting.log.joined == self.visit)
        return rows[rows != self.row]

    @property
    def line(self) -> int:
        log = self.setting.log
        if log.joined[self.row] < self.visit:
            return 5 if log.is_core[self.row] else 6
        return 3 if log.is_core[self.row] else 2

    @property
    def action(self) -> str:
        return f"Visit {self.data.name(self.row)}"

    @property
    def text(self) -> str:
        near, needed = self.neighbours, self.setting.min_samples
        cluster = self.setting.log.labels[self.row]
        which = f", {self.data.group(near)}" if 1 < len(near) <= 6 else ", counting itself"
        verdict = {
            2: f"fewer than {needed}, so it is noise for now.",
            3: f"at least {needed}, so it is a core point. It starts cluster {cluster}.",
            5: f"at least {needed}, so it is a core point of cluster {cluster}.",
            6: f"fewer than {needed}, so it is a border point. Cluster {cluster} stops here.",
        }[self.line]
        return (
            f"{sentence(self.data.name(self.row))} has {count(len(near), 'point')} within "
            f"ε = {number(self.setting.eps)}{which}. That is {verdict}{self._growth()}"
        )

    def _growth(self) -> str:
        if not self.setting.log.is_core[self.row]:
            return ""
        new = self.newcomers
        if not len(new):
            return " It brings in no new point."
        rescued = new[self.visited[new]]
        text = f" It brings in {self.data.group(new)}."
        if len(rescued):
            text += f" That turns {self.data.group(rescued)} from noise into border."
        return text


@dataclass(frozen=True, eq=False)
class Finished(DBSCANStep):
    line = 7
    action = "Finish"

    @property
    def text(self) -> str:
        if not self.setting.log.is_core.any():
            return f"Every point is noise, because no point is a core point. {self._advice()}"
        return (
            f"Every point has been visited: {count(self.labels.max() + 1, 'cluster')}, with "
            f"{count(self.core.sum(), 'core point')} and "
            f"{count(self.border.sum(), 'border point')}. "
            f"{count(self.noise.sum(), 'point is', 'points are')} noise."
        )

    def _advice(self) -> str:
        data, k, metric = self.data, self.setting.min_samples, self.setting.metric
        if k > len(data):
            return (
                f"MinPts is {k:,}, but the data has only {count(len(data), 'point')}, so no ε "
                f"would do. Lower MinPts to {len(data):,} or less."
            )
        most = max(30, 4_000_000 // len(data))  # every row, up to 2,000
        needed = data.remember(("needed", k, metric), lambda: k_distances(data, k, metric, most))
        least, half = (number(rounded_up(eps)) for eps in (needed[0], needed[len(needed) // 2]))
        more = f", and with ε = {half} about half or more would be core" * (half != least)
        return f"None has {k:,} points within ε. With ε = {least} there would be a cluster{more}."
