"""The workbench's pictures, made of the player's marks, which are quick to draw."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ... import measures
from ...analysis import Analysis
from ...analysis.judging import STABLE, Stability, largest
from ...core.mixed import as_mixed
from ...core.numeric import NOISE
from ...views import marks
from ...views.canvas import Layer
from ...views.panel import Panel
from ...views.plane import Plane
from ...views.style import ACCENT, COLORS, GREY, INK, color, marker


class Drawing(NamedTuple):
    panels: list[Panel]
    draw: Layer
    size: tuple[int, int]


def clusters(analysis: Analysis, columns: tuple[str, ...]) -> Drawing:
    """The clusters, on two columns or a projection; and beside them the curve behind k or ε."""
    prepared, choice, rows = analysis.prepared, analysis.choice, analysis.prepared.sample()
    if columns := tuple(name for name in columns if name in prepared.original):
        cells = prepared.original[list(columns)].set_axis(analysis.table.index[prepared.rows])
        rows = rows[cells.iloc[rows].notna().all(axis=1)]
    data = as_mixed(cells.iloc[rows]) if columns else prepared.part(rows)
    plane, labels, sizes = (
        Plane.of(data),
        analysis.model.labels_[rows],
        np.bincount(analysis.model.labels_ + 1),
    )
    panel = plane.panel((0, 0, 500, 340))
    is_scaled = not columns and analysis.recipe.numbers and analysis.recipe.scaling != "none"
    title = (plane.title or "The clusters") + "; numbers scaled" * bool(is_scaled)
    panel = replace(
        panel,
        title=title + f"; {len(rows):,} of {sizes.sum():,} rows" * bool(len(rows) < sizes.sum()),
    )
    for axis, name, span in zip("xy", columns or prepared.original, (panel.xlim, panel.ylim)):
        if name in prepared.dates and columns:
            days, form = np.linspace(*span, 6)[1:-1], "%b %y" if np.ptp(span) > 200 else "%d %b"
            ticks: Any = {
                f"{axis}ticks": tuple(zip(days, pd.to_datetime(days, unit="D").strftime(form)))
            }
            panel = replace(panel, **ticks)

    def draw(axes: list[Axes]) -> None:
        places, size = plane.places(data), 0.9 * marks.point_size(len(data))
        marks.points(axes[0], places[labels != NOISE], labels[labels != NOISE], size)
        marks.dots(axes[0], places[labels == NOISE], "x", size, color=GREY, width=0.8)
        if data.has_names:
            marks.names(axes[0], data, places)
        keyed = np.flatnonzero(sizes).tolist() if len(sizes) <= len(COLORS) + 1 else []
        for i, c in enumerate(np.subtract(keyed, 1).tolist()):
            place, shape = panel.place(505, 305 - 18 * i), "x" if c == NOISE else marker(c)
            marks.dots(axes[0], place, shape, 6, color=color(c), face=color(c), clip=False)
            marks.text(
                axes[0],
                place,
                f"{'noise' if c == NOISE else c}: {sizes[c + 1]:,} rows",
                (8, 0),
                ha="left",
            )
        if choice:
            _draw_choice(axes[1], choice)

    return Drawing([panel, *([_choice_panel(choice)] if choice else [])], draw, (940, 340))


def _choice_panel(choice: Any) -> Panel:
    curve, errors = choice.curve, getattr(choice, "errors", None)
    title = (
        f"The {choice.by} suggests k = {choice.k}"
        if hasattr(choice, "k")
        else f"The knee suggests ε = {choice.eps:.3g}"
    )
    margin = 0.1 * (np.ptp(curve) or 1) + (0 if errors is None else errors.max())
    spans = (
        (curve.index[0] - 0.5, curve.index[-1] + 0.5),
        (curve.min() - margin, curve.max() + margin),
    )
    return Panel((620, 0, 320, 340), title, curve.index.name, curve.name, *spans)


def _draw_choice(ax: Axes, choice: Any) -> None:
    places = np.column_stack([choice.curve.index, choice.curve])
    marks.line(ax, places, width=1.3)
    marks.dots(ax, places[: 40 * (len(places) <= 40)], "o", 4, face=INK)
    if (errors := getattr(choice, "errors", None)) is not None:
        marks.segments(ax, *(places + np.outer(errors, (0, side)) for side in (-1, 1)))
    at = (
        choice.curve.index.get_loc(choice.k)
        if hasattr(choice, "k")
        else abs(places[:, 1] - choice.eps).argmin()
    )
    marks.ring(ax, places[at], 6, ACCENT)


def judgement(analysis: Analysis, found: Stability | None) -> Drawing:
    """For each of the largest clusters, its rows' silhouettes, and how well it comes back."""
    rows, shown = analysis.prepared.sample(), largest(analysis.model.labels_)
    labels, span = analysis.model.labels_[rows], (-0.6, max(len(shown), 1) - 0.4)
    try:
        scores = measures.silhouette_samples(analysis.prepared.part(rows), labels, analysis.metric)
    except ValueError:  # as for a single cluster
        scores = np.zeros(len(rows))
    ticks = tuple(enumerate(map(str, shown)))[:: len(shown) // 16 + 1]
    titles = (
        "Each row's silhouette",
        f"Stable above {STABLE}" if found else "Stability is not tested",
    )
    panels = [
        Panel(
            (0, 0, 470, 250),
            titles[0],
            "cluster",
            "silhouette",
            span,
            (min(np.nanmin(scores), 0) - 0.02, 1),
            ticks,
        ),
        Panel(
            (470, 0, 470, 250), titles[1], "cluster", "overlap (Jaccard)", span, (0, 1.05), ticks
        ),
    ]

    def draw(axes: list[Axes]) -> None:
        for at, c in enumerate(shown):
            bars = np.sort(scores[labels == c])[::-1]
            edges = at + np.linspace(-0.4, 0.4, len(bars) + 1)
            outline = np.column_stack([np.repeat(edges, 2), [0, *np.repeat(bars, 2), 0]])
            marks.polygons(axes[0], outline[None], face=color(c))
            if found:
                overlaps = found.jaccard[c]
                marks.boxes(
                    axes[1], (at - 0.35, 0, 0.7, overlaps.mean()), face=color(c), alpha=0.35
                )
                places = np.column_stack([at + np.linspace(-0.2, 0.2, len(overlaps)), overlaps])
                marks.dots(axes[1], places, marker(c), 3.5, face=color(c))
        marks.line(axes[1], [(x, STABLE) for x in span], ACCENT, dashed=True)

    return Drawing(panels, draw, (940, 250))
