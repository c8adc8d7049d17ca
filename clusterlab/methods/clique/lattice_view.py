"""CLIQUE's lattice of subspaces, with what the search has found out about each."""

from itertools import combinations
from math import comb

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import Ints
from ...core.words import shorten
from ...views import marks
from ...views.grids import CANDIDATE, DROPPED, KEPT, PRUNED, corners_of, fill, key
from ...views.style import ACCENT, FAINT, GREY, INK, MUTED
from .story import CliqueStep, Connected, Counted, Described, Joined

MOST_COLUMNS = 5  # with more, the subspaces are too many to draw, and each level is one bar
MOST_BARS = 5
KINDS = {"dense": KEPT, "sparse": DROPPED, "candidate": CANDIDATE, "pruned": PRUNED}
FOOT = 20  # pixels under the lattice, for its key


def draw_lattice(ax: Axes, step: CliqueStep, width: float, height: float) -> None:
    columns = np.unique(step.strips.columns).tolist()
    if len(columns) <= MOST_COLUMNS and columns[-1] < 10:
        _subspaces(ax, step, columns, width, height)
    else:
        _bars(ax, step, len(columns), width, height)
    for x, (words, ink) in zip([0, 62, 130, 216], KINDS.items()):
        key(ax, x, words, ink)


def _tally(step: CliqueStep, k: int) -> Ints:
    """For each subspace of level k: its units of each of the `KINDS`, as known at this step."""
    pruned, counted, dense = step.levels[k - 1].tally.T
    done = np.full(len(dense), k < step.k or not isinstance(step, Joined))
    if k == step.k and isinstance(step, Counted):
        done[step.place + 1 :] = False
    return np.column_stack([dense * done, (counted - dense) * done, counted * ~done, pruned])


def _bar(ax: Axes, tally: Ints, x: float, y: float, width: float, height: float) -> None:
    lengths = tally / tally.sum() * width
    for left, length, ink in zip(x + lengths.cumsum() - lengths, lengths, KINDS.values()):
        if length:
            fill(ax, corners_of((left, y, length, height)), face=ink, zorder=3)


def _subspaces(ax: Axes, step: CliqueStep, columns: list[int], width: float, height: float) -> None:
    d, known = len(columns), dict[tuple[int, ...], Ints]()
    is_over = isinstance(step, Connected | Described) and step.complete
    for k in range(1, step.k + 1):
        known |= dict(zip(map(tuple, step.levels[k - 1].subspaces[0].tolist()), _tally(step, k)))
    places = {
        subspace: ((i + 0.5) / comb(d, k) * width, FOOT + (k - 0.5) / d * (height - FOOT))
        for k in range(1, d + 1)
        for i, subspace in enumerate(combinations(columns, k))
    }
    links = [(a, b) for b in places for a in combinations(b, len(b) - 1) if a]
    for reached, ink in [(False, FAINT), (True, GREY)]:
        if ends := [(places[a], places[b]) for a, b in links if (b in known) == reached]:
            marks.segments(ax, *np.swapaxes(ends, 0, 1), color=ink, width=0.7)
    for subspace, (x, y) in places.items():
        wide = min(width / comb(d, len(subspace)) - 4, 48 if d > 3 else 90 * len(subspace))
        box = x - wide / 2, y - 9, wide, 18
        now = isinstance(step, Counted) and subspace == step.subspace
        marks.boxes(ax, box, face="white", zorder=2.5)
        if subspace in known:
            _bar(ax, known[subspace], *box)
        elif len(subspace) <= step.k or is_over:
            _bar(ax, np.array([0, 0, 0, 1]), *box)  # nothing could even be joined here
        marks.boxes(ax, box, color=ACCENT if now else GREY, width=2 if now else 0.6, zorder=3.5)
        names = (
            shorten(step.strips.grid.names[j], int(wide / 7 / len(subspace))) for j in subspace
        )
        words = ", ".join(names) if d <= 3 else "".join(map(str, subspace))
        marks.text(ax, (x, y), words, size=8)


def _bars(ax: Axes, step: CliqueStep, d: int, width: float, height: float) -> None:
    top = max(step.k, min(len(step.levels), MOST_BARS))
    shown = range(max(top - MOST_BARS, 0) + 1, top + 1)
    pitch = min((height - FOOT) / len(shown), 44)
    for i, k in enumerate(shown):
        y, words = FOOT + i * pitch, f"k = {k}"
        marks.boxes(
            ax, (0, y, width, 10), color=INK if k == step.k else FAINT, zorder=4, clip=False
        )
        if k <= step.k:
            tally = _tally(step, k)
            _bar(ax, tally.sum(axis=0), 0, y, width, 10)
            words += f": {tally[:, 0].sum():,} dense, in {np.count_nonzero(tally[:, 0]):,} of "
            words += f"{comb(d, k):,} subspaces" if comb(d, k) < 1e7 else "the subspaces"
        marks.text(ax, (0, y + 18), words, ha="left", size=8, color=INK if k <= step.k else MUTED)
