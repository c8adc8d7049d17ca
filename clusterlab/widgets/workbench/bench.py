"""`explore`: one recipe, its result, and the tabs that show them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets as w
from IPython import get_ipython
from IPython.display import HTML, display

from ...core.parameters import on_screen
from . import reports, result_tabs, table_tabs
from .form import Form
from .markup import alert, tag
from .results import Results
from .sources import EXAMPLES, Source, saved
from .status import in_words
from .transfer import Transfer

TABS = {"File": table_tabs.file, "Columns": table_tabs.columns} | {
    title: getattr(result_tabs, title.lower())
    for title in ("Clusters", "Describe", "Judge", "Compare", "Play", "Export")
}
LARGE = 20_000  # cells; a workbench that opens on more reports its progress in the cell


def explore(table: Any = None, **choices: Any) -> "Workbench":
    """Open the workbench on a table, or a file; with neither, it offers an upload and examples.

    Parameters
    ----------
    numbers, categories, leave_out : columns to use in these ways. The rest are as suggested.
    classes : the column of known classes, which judges the result and does not shape it.
    scaling, missing, dayfirst : as for `cl.analysis.prepare`.
    method : a method's name, or a method. Any other keyword is one of its parameters.

    >>> import clusterlab as cl
    >>> explore(cl.datasets.iris(), method="GaussianMixture", n_clusters=3)
    <Workbench. GaussianMixture puts 150 rows in 3 clusters. ...>
    """
    bench, is_path = Workbench(), isinstance(table, str | PathLike)
    if table is not None:
        given: Any = Path(table).expanduser() if is_path else Source(table)
        if (given.stat().st_size / 6 if is_path else given.table.size) > LARGE and get_ipython():
            bench.status.in_cell = display(HTML(""), display_id=True)
        if is_path or not choices:
            bench.act(partial(bench.start, given))
        else:  # a mistake in the choices belongs to the cell
            bench.start(given, **choices)
    if choices and (is_path or table is None):
        bench.choose(**choices)
    bench.status.in_cell = None
    return bench


class Workbench(Results, w.VBox):
    """See `explore`. The table that it was given is never changed."""

    def __init__(self) -> None:
        Results.__init__(self)
        self.transfer = Transfer(lambda *file: self.act(lambda: self.start(saved(*file))))
        self.pages, self._top = (
            {t: Form(self.act, "cl-page") for t in TABS},
            Form(self.act, "cl-head"),
        )
        self._tabs = w.Tab(list(self.pages.values()), titles=list(TABS))
        w.VBox.__init__(self, [self._top, self.status.error, self._tabs])
        self.add_class("cl-sheet").add_class("cl-bench")
        self._tabs.observe(lambda _: self.act(lambda: None), "selected_index")
        self.act(lambda: None)

    def start(self, given: Source | Path, **choices: Any) -> None:
        """Go to another table or file, and to the tab that then needs attention."""
        with self.status.working():
            try:
                self.read(given) if isinstance(given, Path) else self.begin(given, **choices)
            finally:
                self.tab = "File" if self.refusal else "Clusters" if self.result else "Columns"

    def choose(self, **choices: Any) -> None:
        """Change the recipe, with the keywords of `explore`. If that fails, the result stays."""
        with self.status.working():
            super().choose(**choices)
            self.status.error.value = ""
            self._show()

    @property
    def tab(self) -> str:
        """The title of the tab on show. Set it to turn to another."""
        return self._tabs.titles[self._tabs.selected_index or 0]

    @tab.setter
    def tab(self, title: str) -> None:
        if title not in TABS:
            raise ValueError(f"There is no tab {title!r}, only {', '.join(TABS)}.")
        with self.status.working():
            self._tabs.selected_index = self._tabs.titles.index(title)
            self._show()

    def act(self, action: Callable[[], object]) -> None:
        """Do what a control asks. If that fails, say why, and put the controls back."""
        if self.status.busy:  # we moved that control ourselves
            return
        with self.status.working():
            self.status.error.value, before = "", self.result
            try:
                action()
                self._show()
            except (Exception, KeyboardInterrupt) as error:
                words = on_screen(in_words(error), self.controls)
                self.status.error.value = alert(
                    words + " The last result stands." * bool(before and before is self.result)
                )
                with suppress(ValueError):
                    self._show(again=self.tab in list(TABS)[:3])

    def _show(self, again: bool = False) -> None:
        self._top.show(self._head)
        page, state = self.pages[self.tab], (self.source, self.result, self.path, self.settings)
        if again or page.shows != state or not self.result:
            is_ready = self.result or self.tab in list(TABS)[: 3 if self.source else 1]
            page.shows = state
            page.show(partial(TABS[self.tab], page, self) if is_ready else list)

    def _head(self) -> list[w.Widget]:
        def example(name: str) -> None:
            source = Source.example(name)
            self.start(source, **{"classes": source.table.columns[-1]} if EXAMPLES[name][1] else {})

        form, name = self._top, self.source.name if self.source else ""
        menu = form.menu(
            "Example", ["choose…", *EXAMPLES], name, lambda n: n in EXAMPLES and example(n)
        )
        again = form.button("Try again", self.choose) if self.source and not self.result else None
        return [
            form.row(self.transfer, menu, again, self.status.bar),
            form.html(reports.summary(self)),
        ]

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The widget; and for readers with no kernel, the result and its clusters as a page."""
        page = (
            reports.summary(self)
            if self.source
            else tag("p", "An empty workbench. When live, it takes your own file.")
        )
        if self.result:
            with self.status.working(), suppress(ValueError):
                page += result_tabs.picture(Form(self.act, ""), self).as_html()
                page += reports.portraits(self.result, self.describe())
        return super()._repr_mimebundle_(**options) | {"text/html": page, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return (
            f"<Workbench. {repr(self.result)[1:]}"
            if self.result
            else "<Workbench, with no result yet.>"
        )
