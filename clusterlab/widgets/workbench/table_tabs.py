"""The tabs that settle what is clustered: File and Columns."""

import ast
import re
from contextlib import suppress
from functools import partial
from typing import Any

import ipywidgets as w

from ...analysis import Recipe
from ...analysis.columns import CATEGORY, CLASSES, LEFT_OUT, NUMBER, named
from ...core.words import count
from . import reports
from .form import Form
from .markup import lines, tag
from .results import Results

MENUS: dict[str, dict[str, Any]] = {
    "sep": {"comma": ",", "semicolon": ";", "tab": "\t", "spaces": " ", "bar": "|"},
    "decimal": {"point: 1.5": ".", "comma: 1,5": ","},
    "header": {"True: names first": True, "False: no names": False},
    "totals": {"drop": "drop", "keep": "keep"},
}
BOXES = {"sheet": "its name", "encoding": "such as shift_jis"}
LISTS = {"skip": "lines, as in 1; 2; 40", "missing": "as in -999; none", "text": "as in zip; phone"}
SCALINGS = {"standardise": "standard", "0 to 1": "range", "by quartiles": "robust", "none": "none"}
MISSING = {"fill in": "fill", "leave the row out": "drop", "skip, if the method can": "keep"}
DATES = {"automatic": None, "day first": True, "month first": False}
AT_ONCE = 25  # columns; hundreds of menus would take the browser many seconds


def file(form: Form, bench: Results) -> list[w.Widget]:
    def changed(name: str, value: Any) -> None:
        bench.read(bench.path, **bench.settings | {name: _argument(name, value)})

    controls, settings = [], bench.settings
    for name, options in MENUS.items() if bench.path else ():
        options = {"automatic": None} | options
        controls.append(form.menu(f"{name} =", options, settings.get(name), partial(changed, name)))
    for name, hint in (BOXES | LISTS).items() if bench.path else ():
        look = {
            "value": str(settings.get(name, "")),
            "placeholder": hint,
            "continuous_update": False,
        }
        controls.append(form.control(w.Text, f"{name} =", partial(changed, name), **look))
    if bench.refusal or not bench.source:
        welcome = "Upload a CSV, text, Excel or ARFF file, or choose an example above."
        return [form.row(*controls), form.html("" if bench.path else welcome)]
    table = bench.table
    size = f" has {count(len(table), 'row')} and {count(table.shape[1], 'column')}."
    heading, notes = tag("p", tag("b", bench.path or bench.source.name), size), bench.source.notes
    return [
        form.row(*controls),
        form.html(lines([heading, reports.preview(table, 8), *notes[:100]])),
    ]


def _argument(name: str, typed: Any) -> Any:
    """A list is words between semicolons, or as it was copied from a refusal."""
    if name in MENUS or not (typed := typed.strip().removeprefix(f"{name}=").strip("'\"")):
        return typed if name in MENUS else None
    if name == "skip":
        if not re.fullmatch(r"[\[\d,; \].]+", typed):
            raise ValueError("skip takes the numbers of lines, as in 1; 2; 40.")
        return list(map(int, re.findall(r"\d+", typed)))
    with suppress(ValueError, SyntaxError, TypeError):
        if isinstance(items := ast.literal_eval(typed.removesuffix(".")), list):
            return items
    return [part.strip() for part in typed.split(";")] if name in LISTS else typed


def columns(form: Form, bench: Results) -> list[w.Widget]:
    if (recipe := bench.recipe).is_matrix or not bench.source:
        return [form.html("A distance matrix is used as it is.")]
    found, names = bench.source.understood, list(recipe.uses)

    def clear() -> None:
        bench.recipe, bench.result = bench.recipe.changed(numbers=[], categories=[]), None

    def use(name: str, to: str) -> None:
        bench.choose(classes=name) if to == CLASSES else bench.choose(
            uses={**bench.recipe.uses, name: to}
        )

    starts = {
        f"{i + 1} to {min(i + AT_ONCE, len(names))}": i for i in range(0, len(names), AT_ONCE)
    }
    pager, has_dates = form.menu("Columns", starts), found["reason"].str.contains("dates").any()
    top = form.row(
        form.menu("Scaling", SCALINGS, recipe.scaling, lambda to: bench.choose(scaling=to)),
        form.menu("Missing cells", MISSING, recipe.missing, lambda to: bench.choose(missing=to)),
        form.menu("Dates", DATES, recipe.dayfirst, lambda to: bench.choose(dayfirst=to))
        if has_dates
        else None,
        pager if len(starts) > 1 else None,
        form.button("Leave all out", clear),
        form.button("As suggested", lambda: bench.choose(uses=Recipe.suggested(bench.table).uses)),
    )
    cells = [form.html(tag("b", h)) for h in ("Column", "Use as", "Missing", "First values", "Why")]
    first, uses = named(bench.table.head(200)), (NUMBER, CATEGORY, CLASSES, LEFT_OUT)
    for name, suggested, reason, missing in found.iloc[pager.value :][:AT_ONCE].itertuples():
        values = ", ".join([*dict.fromkeys(map(reports.cell, first[name].dropna().head(20)))][:3])
        why = f"{suggested.capitalize()} at first: {reason}." * bool(reason)
        menu = form.menu(f"Use {name} as", uses, recipe.uses[name], partial(use, name))
        cells += [form.html(tag("span", name)), menu, form.html(f"{missing:,}" * bool(missing))]
        cells += [form.html(tag("small", values)), form.html(tag("small", why))]
    return [top, form.widget(w.GridBox, w.GridBox, children=tuple(cells)).add_class("cl-columns")]
