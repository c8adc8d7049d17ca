"""The steps of HDBSCAN, and what each one says."""

from bisect import bisect_left
from dataclasses import dataclass, field

import numpy as np

from ...core.numeric import NOISE, TIE, Bools, Floats, Ints
from ...core.run import Step
from ...core.words import count, number, sentence, sizes_listed
from ...measures.pairwise import between
from .algorithm import condense
from .record import FEW, Record

PSEUDOCODE = (
    "find each point's core distance",
    "span by mutual reachability",
    "break the edges, longest first",
    "  a small part falls out",
    "  two large parts are new branches",
    "keep the most stable branches",
    "what no kept branch holds is noise",
)


@dataclass(frozen=True, eq=False)
class HDBSCANStep(Step):
    record: Record = field(repr=False)


@dataclass(frozen=True, eq=False)
class Measured(HDBSCANStep):
    example: int

    line = 1
    action = "Core distance"

    @property
    def row(self) -> int:
        return int(self.record.examples[self.example])

    @property
    def neighbours(self) -> Ints:
        """The rows within its core distance, itself included."""
        distances = between(self.data, np.array([self.row]), slice(None), self.record.metric)[0]
        return np.flatnonzero(distances <= self.record.cores[self.row] * (1 + TIE))

    @property
    def text(self) -> str:
        remarks = (
            " That is the smallest of all: the data is densest here.",
            " That is a typical one: the median.",
            " That is the largest of all: the data is sparsest here.",
        )
        return (
            f"{sentence(self.data.name(self.row))} has core distance "
            f"{number(self.record.cores[self.row])}, the least radius that holds "
            f"{count(self.record.min_samples, 'point')}, counting itself."
            f"{remarks[self.example] if len(self.data) > FEW else ''}"
        )


@dataclass(frozen=True, eq=False)
class Spanned(HDBSCANStep):
    line = 2
    action = "Span the points"

    @property
    def labels(self) -> Ints:
        return np.full(len(self.data), self.record.numbers[0])

    @property
    def text(self) -> str:
        lengths = self.record.condensed.tree.heights
        longest = f", the longest {number(lengths[-1])}" if len(lengths) else ""
        return (
            "The mutual reachability of two points is the largest of their distance and their two "
            "core distances, so sparse points are pushed away. Its minimum spanning tree has "
            f"{count(len(lengths), 'edge')}{longest}."
        )


@dataclass(frozen=True, eq=False)
class Thinned(HDBSCANStep):
    """The moment after the edges of one length break."""

    index: int

    @property
    def level(self) -> float:
        """λ."""
        return float(self.record.levels[self.index])

    @property
    def fallen(self) -> Ints:
        """The rows that fall out at this step."""
        exits = self.record.condensed.exits
        return np.flatnonzero((exits == self.level) & np.isfinite(exits))

    @property
    def born(self) -> Ints:
        """The branches that begin at this step."""
        return np.flatnonzero(self.record.condensed.births == self.level)

    def outlasted_by(self, ends: Floats) -> Bools:
        """Which of some things, given the λ at which they end, are still there."""
        return (ends > self.level) | np.isinf(ends)

    @property
    def alive(self) -> Ints:
        tree = self.record.condensed
        return np.flatnonzero((tree.births <= self.level) & self.outlasted_by(tree.deaths))

    @property
    def line(self) -> int:
        return 5 if len(self.born) else 4

    @property
    def action(self) -> str:
        return "Split a branch" if len(self.born) else "Raise λ"

    @property
    def labels(self) -> Ints:
        tree = self.record.condensed
        return np.where(
            self.outlasted_by(tree.exits), self.record.numbers[tree.owners(self.alive)], NOISE
        )

    @property
    def text(self) -> str:
        tree, fallen, born = self.record.condensed, self.fallen, self.born
        least = self.record.min_cluster_size
        if np.isinf(self.level):
            left = self.data.group(np.flatnonzero(np.isinf(tree.exits)))
            return (
                f"Only duplicates are left: {left}. Their edges have length 0 and never break, "
                "so a branch that holds them has infinite stability."
            )
        text = f"At λ = {number(self.level)}, edges of length ε = {number(1 / self.level)} break."
        if len(born):
            forks = count(len(set(tree.parents[born])), "branch splits", "branches split")
            sizes = sizes_listed(tree.sizes[born], most=4)
            text += f" {forks} into parts of {sizes} points, each at least {least}: new branches."
        if len(fallen):
            who = self.data.name(fallen[0]) if len(fallen) == 1 else self.data.group(fallen, 4)
            how = (
                "falls out, cut off alone"
                if len(fallen) == 1
                else f"fall out, in parts of fewer than {least}"
            )
            text += f" {sentence(who).replace('rows {', 'Rows {')} {how}."
        if ended := np.sum(tree.deaths == self.level) - len(set(tree.parents[born])):
            text += f" That ends {count(ended, 'branch', 'branches')}."
        return text


@dataclass(frozen=True, eq=False)
class Weighed(HDBSCANStep):
    index: int

    line = 6
    action = "Weigh a branch"

    @property
    def branch(self) -> int:
        return int(self.record.contests[self.index])

    @property
    def kept(self) -> Ints:
        """The branches kept so far: the topmost winners among the tips and those weighed."""
        tree = self.record.condensed
        won: Bools = self.record.choice.wins.copy()
        won[self.record.contests[self.index + 1 :]] = False
        winners = np.flatnonzero(won)
        winners = winners[np.argsort(tree.tree.starts[tree.nodes[winners]], kind="stable")]
        ends = tree.tree.starts[tree.nodes[winners]] + tree.sizes[winners]
        return winners[np.diff(np.maximum.accumulate(ends), prepend=0) > 0]

    @property
    def labels(self) -> Ints:
        return self.record.numbers[self.record.condensed.owners(self.kept)]

    @property
    def text(self) -> str:
        tree, choice, b = self.record.condensed, self.record.choice, self.branch
        own, below = tree.stabilities[b], choice.below[b]
        verdict = "so keep it in their place" if choice.wins[b] else "so keep those instead"
        if abs(own - below) <= TIE * own:
            verdict = "a tie, which goes to the branch above"
        return (
            f"The branch of {tree.sizes[b]:,} points has stability {number(own)}: its area, or the "
            "λ that its points spend in it, added up. The best branches below it total "
            f"{'infinity' if np.isinf(below) else number(below)}, {verdict}."
        )


@dataclass(frozen=True, eq=False)
class Finished(HDBSCANStep):
    line = 7
    action = "Finish"

    @property
    def kept(self) -> Ints:
        """Each cluster's branch."""
        return self.record.choice.kept.copy()

    @property
    def labels(self) -> Ints:
        return self.record.choice.labels.copy()

    @property
    def text(self) -> str:
        labels = self.labels
        if not len(self.kept):
            return self._why_none()
        which = "tips of the tree" if self.record.choice.tips_only else "most stable branches"
        sizes = sizes_listed(np.bincount(labels[labels >= 0]))
        return (
            f"The {which} make {count(len(self.kept), 'cluster')}. Sizes: {sizes}. "
            f"{count(np.sum(labels == NOISE), 'point is', 'points are')} noise."
        )

    def _why_none(self) -> str:
        tree, least = self.record.condensed.tree, self.record.min_cluster_size
        if len(self.data) < least:
            return (
                f"A cluster needs at least {least:,} points, and the data has only "
                f"{len(self.data):,}, so every point is noise. Lower the least size."
            )
        largest = 1 + bisect_left(range(2, least), True, key=lambda m: len(condense(tree, m)) == 1)
        k = self.record.min_samples
        advice = f"With MinPts at {k:,}, a least size of {largest:,} would split it."
        if largest == 1:
            advice = f"No least size would split it with MinPts at {k:,}."
            advice += " Try a lower MinPts." * (k > 2)
        return (
            f"The data never splits into two parts of at least {least:,} points, so every point is "
            f"noise. {advice} In Python, allow_single_cluster=True allows one cluster."
        )
