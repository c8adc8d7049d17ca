"""The tabs that show a result: Clusters, Describe, Judge, Compare, Play and Export."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import ipywidgets as w

from ...analysis.catalogue import K_NAMES, NAMES, rivals
from ...analysis.prepared import WAYS
from ...core.parameters import Slider
from ...measures import adjusted_rand
from ...views.canvas import Canvas
from ..controls import Controls
from ..picture import SHARPNESS, Picture
from ..player import Player
from . import figures, reports
from .form import Form
from .markup import lines, table, tag
from .results import Results

MOST_K = 50  # on the slider at first; it then reaches twice the chosen k
QUICK = 5000  # rows for which stability is tested without being asked for
KINDS = {"Excel": ".xlsx", "CSV": ".csv", "Python": ".py", "PNG": ".png", "SVG": ".svg"}


def clusters(form: Form, bench: Results) -> list[w.Widget]:
    method = form.menu(
        "Method", NAMES, bench.recipe.method_name, lambda to: bench.choose(method=to)
    )
    if not bench.has_result:
        return [form.row(method)]
    analysis, recipe, data = bench.analysis, bench.recipe, bench.analysis.prepared.data
    row = form.widget(
        recipe.method_name,
        lambda: Controls(lambda name, to: form.act(lambda: bench.choose(**{name: to}))),
    )
    bench.controls = [
        replace(c, high=min(len(data), max(MOST_K, 2 * c.value)))
        if isinstance(c, Slider) and c.parameter in K_NAMES
        else c
        for c in analysis.model.controls(data)
    ]
    row.show(bench.controls, getattr(row, "data", None) is not data)
    row.data = data
    for control in row.children:
        control.continuous_update = False
    names = {"all, projected": None} | {name: name for name in analysis.prepared.original}
    axes = [form.menu(f"{axis} axis", names) for axis in "xy" if len(names) > 1]
    bench.drawn = tuple(dict.fromkeys(menu.value for menu in axes if menu.value))
    way = form.menu("Suggest k by", WAYS, recipe.suggest_by, lambda to: bench.choose(suggest_by=to))
    reset = form.button(
        "Use the suggestions", lambda: bench.choose(parameters={}), disabled=not recipe.parameters
    )
    return [
        form.row(method, row),
        picture(form, bench),
        form.row(*axes, way if data.editable and hasattr(analysis.choice, "k") else None, reset),
        form.html(tag("small", str(analysis.choice or "").replace(", so raise max_k", ""))),
    ]


def describe(form: Form, bench: Results) -> list[w.Widget]:
    return [form.html(reports.portraits(bench.analysis, bench.describe()))]


def judge(form: Form, bench: Results, asked: bool = False) -> list[w.Widget]:
    analysis = bench.analysis
    is_due = analysis.n_clusters and (asked or len(analysis.classes) <= QUICK)
    found = bench.stability() if is_due else None
    test = form.button("Test stability", lambda: form.show(partial(judge, form, bench, True)))
    alt = f"Silhouettes and stability, cluster by cluster. {found or ''}"
    return [
        form.row(form.html(reports.scores(bench.scores())), form.html(reports.classes(analysis))),
        _picture(form, figures.judgement(analysis, found), alt),
        form.html(tag("span", found)) if found else test,
    ]


def compare(form: Form, bench: Results) -> list[w.Widget]:
    analysis, rows = bench.analysis, bench.analysis.prepared.sample()
    names = rivals(bench.recipe.method_name, analysis.prepared.data)
    menus = [form.menu("Compare with", names), form.menu("and with", names[1:] + names[:1])]
    found, picture = bench.compare(*(menu.value for menu in menus)), form.widget(Picture, Picture)
    picture.show(found.figure(), f"The methods' clusters, side by side.\n{found!r}")
    agreement = [
        (name, error or f"{adjusted_rand(found.labels[0], labels):.2f}")
        for name, error, labels in zip(found.table["method"], found.table["error"], found.labels)
    ]
    heads = ["Method", "Agreement with your result (adjusted Rand index)"]
    note = f"Your result is shown on a random {len(rows):,} rows. The others cluster only those."
    note *= len(rows) < len(analysis.classes)
    return [
        form.row(*menus),
        picture,
        form.html(lines([table(heads, agreement), tag("small", note)])),
    ]


def play(form: Form, bench: Results) -> list[w.Widget]:
    analysis = bench.analysis
    bench.status.progress("Recording the steps", 0.5)
    form.add_class("cl-tall")
    make = partial(Player, analysis.method, analysis.prepared.data, **analysis.known(slice(None)))
    return [
        form.widget(analysis, make),
        form.html(tag("small", "Changes here do not change your result.")),
    ]


def export(form: Form, bench: Results, said: str = "") -> list[w.Widget]:
    box = form.control(w.Text, "Name", lambda _: None, placeholder="clusters")
    place = form.menu("To", ["your downloads", "the notebook's folder"], changed=lambda _: None)

    def save(ending: str) -> None:
        name = (Path(box.value.strip()).name.removesuffix(ending) or "clusters") + ending
        bench.status.progress(f"Writing {name}", 0.5)
        bench.export(name) if place.index else bench.transfer.download(name, bench.content(ending))
        form.show(partial(export, form, bench, f"{name} went to {place.value}."))

    buttons = [form.button(kind, partial(save, ending)) for kind, ending in KINDS.items()]
    shown = [tag("b", said), reports.preview(bench.labelled, 3, 7), tag("pre", bench.script)]
    return [form.row(box, place, *buttons), form.html(lines(shown))]


def picture(form: Form, bench: Results) -> Picture:
    return _picture(
        form, figures.clusters(bench.analysis, bench.drawn), reports.picture(bench.analysis)
    )


def _picture(form: Form, drawing: figures.Drawing, alt: str) -> Picture:
    picture = form.widget(Picture, Picture)
    picture.canvas = getattr(picture, "canvas", None) or Canvas(SHARPNESS, *drawing.size)
    picture.show_image(picture.canvas.painted(drawing.panels, drawing.draw), alt)
    return picture
