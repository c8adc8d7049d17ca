"""Findings as HTML, for the tabs and for readers with no kernel."""

from typing import Any

import numpy as np
import pandas as pd

from ...analysis import Analysis, Recipe
from ...analysis.columns import LEFT_OUT, named
from ...analysis.judging import largest
from ...choosing.clusters import WEAK
from ...core.words import count, listed, number, shorten, sizes_listed
from .markup import Markup, alert, badge, lines, table, tag
from .state import State

SCALED = {"standard": "standardised", "range": "scaled from 0 to 1", "none": "not scaled"}
MEANINGS = {
    "share of noise": "rows in no cluster, which the next scores leave out",
    "silhouette": f"up to 1; below {WEAK} is weak",
    "Davies–Bouldin": "down to 0; lower is better",
    "adjusted Rand": "1 matches the known classes, 0 is chance",
    "purity": "rows in their cluster's commonest class",
}
MOST_SHOWN = 8  # columns of a typical row, and known classes


def summary(bench: State) -> Markup:
    """Whose result it is, whether to believe it, and all that was done to get it."""
    refusal = alert(bench.refusal + " Below is the earlier table." * bool(bench.source))
    if not (bench.source and (found := bench.result)):
        return lines(
            [refusal, tag("b", f"{bench.source.name} has no result yet.") if bench.source else ""]
        )
    verdict = tag("span", found.structure, look="cl-warning" * (found.structure.found is False))
    lost = tag(
        "span", f"No longer suitable, so reset: {bench.lost}." * bool(bench.lost), look="cl-warning"
    )
    read = [f"{note.rstrip('.')}." for note in bench.source.notes[:4]]
    read[3:] = ["The File tab has more."] * len(read[3:])
    done = tag("small", " ".join([*_columns(found.recipe), *found.notes, *read]))
    headline = tag("b", f"{bench.source.name}: {found.headline} ")
    return lines([refusal, tag("span", headline, verdict), lost, done])


def _columns(recipe: Recipe) -> list[str]:
    numbers, categories = len(recipe.numbers), len(recipe.categories)
    scaled = SCALED.get(recipe.scaling, "scaled by their quartiles")
    used = [f"{count(numbers, 'numeric column')}, {scaled}"] * bool(numbers)
    used += [f"{count(categories, 'column')} of categories"] * bool(categories)
    out = listed((shorten(name, 24) for name in recipe.used_as(LEFT_OUT)), 4)
    words = [
        f"It uses {', and '.join(used) or 'a distance matrix'}.",
        *[f"Left out: {out}."] * bool(out),
    ]
    return words + [f"Known classes: {recipe.classes}."] * bool(recipe.classes)


def picture(analysis: Analysis) -> str:
    """The Clusters tab's figure, in words."""
    sizes = sizes_listed(filter(None, np.bincount(analysis.model.labels_ + 1)[1:]))
    curve = f" Beside it, a curve. {analysis.choice}" * bool(analysis.choice)
    return f"A scatter plot. {analysis.headline}{f' Their sizes: {sizes}.' * bool(sizes)}{curve}"


def portraits(analysis: Analysis, described: pd.DataFrame) -> Markup:
    rows, names = [], analysis.prepared.original.columns
    for cluster, size, apart, place, rule, covers, right in described.itertuples():
        record = f"Covers {covers:.0%} of the cluster; {right:.0%} of matches are in it."
        cells = named(analysis.table.iloc[[place]])[names[:MOST_SHOWN]].astype(object).iloc[0]
        typical = [f"{name} {cell(x)}" for name, x in cells.items()] + ["…"] * (
            len(names) > len(cells)
        )
        size = lines([f"{size:,}", tag("small", f"{size / len(analysis.classes):.0%}")])
        rule = lines([rule, tag("small", record if rule else "None found.")])
        row = lines(
            [tag("b", f"Row {analysis.table.index[place]}"), tag("small", " · ".join(typical))]
        )
        rows.append((badge(cluster), size, lines(apart or ["No column stands out."]), rule, row))
    heads = ["Cluster", "Rows", "What sets it apart", "A short rule", "A typical row"]
    more = f"These are the largest {len(rows)} of {analysis.n_clusters:,} clusters."
    return lines([table(heads, rows), more * (len(rows) < analysis.n_clusters)], "cl-portraits")


def scores(found: pd.Series) -> Markup:
    rows = [(n, tag("b", number(x, 2)), tag("small", MEANINGS[n])) for n, x in found.items()]
    return table(["Score", "", ""], rows)


def classes(analysis: Analysis) -> str:
    """The contingency table of the commonest known classes and the largest clusters."""
    labels, clusters = analysis.model.labels_, largest(analysis.model.labels_)
    names = analysis.classes.value_counts().index[: 2 * MOST_SHOWN]
    members = {name: labels[(analysis.classes == name).to_numpy()] for name in names}
    rows = [(cell(name), *(np.sum(of == c) for c in clusters)) for name, of in members.items()]
    return tag(
        "div", table(["Known class", *map(badge, clusters)], rows), look="cl-preview"
    ) * bool(rows)


def preview(frame: pd.DataFrame, rows: int, columns: int = 12) -> Markup:
    """The first rows. Of a wide table, the first columns and the last."""
    top = named(frame.head(rows)).astype(object)
    if top.shape[1] > columns:
        top = top.iloc[:, : columns - 1].assign(**{"…": "…"}).join(top.iloc[:, -1])
    body = [(tag("b", name), *map(cell, row)) for name, row in zip(frame.index, top.to_numpy())]
    return tag("div", table(["", *top.columns], body), look="cl-preview")


def cell(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "(missing)"
    return f"{value:.10g}" if isinstance(value, float) else shorten(str(value), 30)
