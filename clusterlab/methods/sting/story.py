"""The steps of STING, and what each one says."""

from dataclasses import dataclass, field

import numpy as np

from ...core.numeric import NOISE, Ints
from ...core.run import Step
from ...core.words import count, decimals, listed, number, shorten
from ...search.grid import OUTSIDE
from .algorithm import Answer
from .pyramid import Level

PSEUDOCODE = (
    "summarise each bottom cell",
    "for each level, upwards",
    "  pool each cell's children",
    "for each level, downwards",
    "  look under relevant cells",
    "  too few points: irrelevant",
    "join dense cells that touch",
)


@dataclass(frozen=True, eq=False)
class Search:
    """What all the steps of one run share."""

    levels: list[Level]
    min_density: float
    answer: Answer

    @property
    def outliers(self) -> Ints:
        """The rows that the grid leaves out."""
        return np.flatnonzero(self.levels[-1].owners == OUTSIDE)

    def focus(self, depth: int) -> int:
        """The cell that the story follows: the fullest at the bottom, and those above it."""
        cell = int(self.levels[-1].count.argmax())
        for level in reversed(self.levels[depth:-1]):
            cell = int(level.owners[cell])
        return cell


@dataclass(frozen=True, eq=False)
class StingStep(Step):
    """A moment on one level. The top is level 0."""

    search: Search = field(repr=False)
    depth: int

    @property
    def level(self) -> Level:
        return self.search.levels[self.depth]

    @property
    def at_bottom(self) -> bool:
        return self.depth == len(self.search.levels) - 1


@dataclass(frozen=True, eq=False)
class Pooled(StingStep):
    @property
    def line(self) -> int:
        return 1 if self.at_bottom else 3

    @property
    def action(self) -> str:
        return "Fill the cells" if self.at_bottom else f"Build level {self.depth}"

    @property
    def text(self) -> str:
        level, cell = self.level, self.search.focus(self.depth)
        j = level.columns[0]
        mean = number(level.mean[cell, j], decimals(level.grid.span[j] / level.n_intervals))
        about = f"its mean {shorten(level.grid.names[j], 20)}"
        if self.at_bottom:
            return (
                f"{self._left_out()}"
                f"Level {self.depth} has {count(level.n_intervals, 'interval')} a side. Only its "
                f"{count(len(level), 'occupied cell')} will be stored. The fullest holds "
                f"{count(level.count[cell], 'point')}, and {about} is {mean}."
            )
        counts = self.search.levels[self.depth + 1].count[level.owners == cell]
        total = f"{level.count[cell]:,}"
        if 1 < len(counts) <= 8:
            total = f"{' + '.join(map(str, counts))} = {total}"
        return (
            f"Level {self.depth} has {count(len(level), 'cell')}, made from level {self.depth + 1} "
            f"and not from the points. The marked one has {count(len(counts), 'child', 'children')}"
            f": its count is {total}, and {about}, weighted by their counts, is {mean}."
        )

    def _left_out(self) -> str:
        text, far = "", self.search.outliers
        if len(self.level.columns) < self.data.dimensions:
            names = listed(shorten(self.level.grid.names[j], 20) for j in self.level.columns)
            text = f"Of the {self.data.dimensions:,} columns, the grid divides only {names}. "
        if len(far):
            text += f"The grid leaves out {self.data.group(far, 3)}, far from the rest, as noise. "
        return text


@dataclass(frozen=True, eq=False)
class Descended(StingStep):
    @property
    def examined(self) -> Ints:
        return self.search.answer.examined[self.depth]

    @property
    def relevant(self) -> Ints:
        return self.search.answer.relevant[self.depth]

    @property
    def line(self) -> int:
        return 6 if len(self.relevant) < len(self.examined) else 5

    @property
    def action(self) -> str:
        return f"Query level {self.depth}"

    @property
    def text(self) -> str:
        least = number(self.search.min_density)
        failed = len(self.examined) - len(self.relevant)
        if not self.depth:
            verdict = "too few, so there are none" if failed else "enough, so it is relevant"
            return (
                f"The query: which bottom cells have a count of at least {least}? The top cell "
                f"holds {count(self.level.count[0], 'point')}. That is {verdict}."
            )
        skipped = len(self.level) - len(self.examined)
        text = f"Level {self.depth}: examine {count(len(self.examined), 'cell')}"
        text += f", and skip {skipped:,} under irrelevant ones. " if skipped else ". "
        if self.at_bottom:
            dense = count(len(self.relevant), "is", "are")
            return f"{text}{dense} dense, with a count of at least {least}."
        if not failed:
            return f"{text}None has a count below {least}, so none can be ruled out."
        return (
            f"{text}{count(failed, 'has', 'have')} a count below {least}, and so cannot contain a "
            f"dense cell. {count(len(self.relevant), 'stays', 'stay')} relevant."
        )


@dataclass(frozen=True, eq=False)
class Joined(StingStep):
    line = 7
    action = "Join cells"

    @property
    def labels(self) -> Ints:
        return self.search.answer.labels.copy()

    @property
    def text(self) -> str:
        answer, labels = self.search.answer, self.labels
        if not len(answer.cells):
            return (
                "No cell is dense, so every point is noise. The fullest holds "
                f"{count(self.level.count.max(), 'point')}: lower the minimum density to that or "
                "less, or use fewer levels."
            )
        sizes = [f"{size:,}" for size in np.bincount(labels[labels != NOISE])]
        stored = sum(map(len, self.search.levels))
        return (
            f"Dense cells that touch make {count(len(sizes), 'cluster')}, of size {listed(sizes)}. "
            f"That leaves {count(np.sum(labels == NOISE), 'point')} as noise. The query "
            f"examined {sum(map(len, answer.examined)):,} of the {stored:,} stored cells."
        )
