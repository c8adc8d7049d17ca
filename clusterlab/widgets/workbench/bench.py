"""`explore`: one recipe, its result, and the tabs that show them."""

from collections.abc import Callable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets as w

from ...analysis import Analysis, Recipe
from . import reports
from .columns_page import ColumnsPage
from .export_page import ExportPage
from .file_page import FilePage
from .markup import tag
from .page import Page, row
from .result_pages import ClustersPage, ComparePage, DescribePage, JudgePage, PlayPage
from .results import Results
from .sources import BUNDLED, Source
from .status import Status
from .transfer import Transfer

PAGES = (
    FilePage,
    ColumnsPage,
    ClustersPage,
    DescribePage,
    JudgePage,
    ComparePage,
    PlayPage,
    ExportPage,
)


def explore(table: Any = None, **choices: Any) -> "Workbench":
    """Open the workbench on a table, or a file; with neither, it offers an upload and examples.

    Parameters
    ----------
    numbers, categories, leave_out : columns to use in these ways. The rest are as suggested.
    classes : the column of known classes, which judges the result and does not shape it.
    scaling : "standard", "range", "robust" or "none".
    missing : "fill", "drop" or "keep".
    method : a method's name, or a method. Any other keyword is one of its parameters.

    >>> import clusterlab as cl
    >>> bench = cl.explore(cl.datasets.iris(labelled=True), classes="species")
    >>> bench.choose(method="GaussianMixture", n_clusters=3)
    >>> bench.labels.value_counts().tolist(), round(float(bench.scores()["adjusted Rand"]), 1)
    ([55, 50, 45], 0.9)
    """
    if table is None and choices:
        raise ValueError("These choices need a table: give it as the first argument.")
    bench = Workbench()
    if isinstance(table, str | PathLike):
        path = Path(table).expanduser()
        with bench.status.opening(cells=path.stat().st_size / 6):
            bench.act(lambda: bench.pages["File"].begin(path))
            if choices:
                bench.choose(**choices)
    elif table is not None:
        source = Source.given(table)
        with bench.status.opening(source.table.size):
            if choices:  # a mistake in them belongs to the cell
                bench.begin(source, **choices)
            else:
                bench.act(lambda: bench.begin(source))
    return bench


class Workbench(Results, w.VBox):
    """See `explore`. The table that it was given is never changed."""

    def __init__(self) -> None:
        self.recipe, self.status = Recipe(), Status()
        self.transfer = Transfer(lambda *file: self.act(lambda: self.pages["File"].upload(*file)))
        self.pages: dict[str, Any] = {page.title: page(self) for page in PAGES}
        examples = [("choose…", ""), *zip(BUNDLED, BUNDLED)]
        self.examples = self.pages["File"].menu("Example", examples, self._open_example)
        self._summary, self._aside = w.HTML(), w.HTML(layout={"flex": "4 1 120px"})
        self._again = self.pages["File"].button("Try again", self.choose)
        self._tabs = w.Tab(list(self.pages.values()), titles=list(self.pages))
        top = row(self.transfer, self.examples, self._again, self.status.bar, self._aside)
        parts = [top, self._summary, self.status.error, self._tabs]
        super().__init__(parts, _dom_classes=["cl-sheet", "cl-bench"])
        self._tabs.observe(lambda _: self.act(self._show), "selected_index")
        self.act(self._show)

    def begin(self, source: Source, **choices: Any) -> None:
        """Start on another table. If it cannot be clustered, its columns are there to mend."""
        if source.table.empty:
            raise ValueError(f"{source.name} has no rows, or no columns.")
        with self.status.working():
            known = {"classes": source.classes} if source.classes else {}
            recipe = Recipe.suggested(source.table).changed(**known | choices)
            try:
                self._adopt(source, recipe, Analysis(source.table, recipe, self.status.progress))
            except BaseException as error:
                if isinstance(error, ValueError) or not self.has_result:
                    self._adopt(source, recipe, None)
                raise

    def _adopt(self, source: Source, recipe: Recipe, analysis: Analysis | None) -> None:
        self.source, self.recipe, self._analysis = source, recipe, analysis
        self.examples.value = source.name if source.name in BUNDLED else ""
        self.tab = "Clusters" if analysis else "Columns"

    def choose(self, **choices: Any) -> None:
        """Change the recipe, with the keywords of `explore`. If that fails, the result stays."""
        with self.status.working():
            recipe = self.recipe.changed(**choices)
            if not self.has_result:  # it may take several changes to get a first one
                self.recipe = recipe
            analysis = Analysis(self.table, recipe, self.status.progress, self._analysis)
            self.recipe, self._analysis, self.status.error.value = recipe, analysis, ""
            self._show()

    @property
    def tab(self) -> str:
        """The title of the tab on show. Set it to turn to another."""
        return self._tabs.titles[self._tabs.selected_index or 0]

    @tab.setter
    def tab(self, title: str) -> None:
        if title not in self.pages:
            raise ValueError(f"There is no tab {title!r}, only {', '.join(self.pages)}.")
        with self.status.working():
            self._tabs.selected_index = self._tabs.titles.index(title)
            self.pages["File"].shows = None
            self._show()

    @property
    def state(self) -> object:
        return self.source, self.recipe, self._analysis

    def act(self, action: Callable[[], object]) -> None:
        """Do what a control asks. If that fails, say why, and put the controls back."""
        if self.status.busy:  # we moved that control ourselves
            return
        with self.status.working():
            self.status.error.value, before = "", self._analysis
            try:
                action()
            except (Exception, KeyboardInterrupt) as error:
                self.status.report(error, kept=self.has_result and before is self._analysis)
                if self.tab in ("File", "Columns", "Clusters"):
                    self.pages[self.tab].shows = None
                    with suppress(ValueError):
                        self._show()

    def _open_example(self, name: str) -> None:
        if name:
            self.pages["File"].begin(None)
            self.begin(Source.bundled(name))

    def _show(self) -> None:
        self._summary.value = self._words()
        self._again.layout.display = None if self.source and not self.has_result else "none"
        page: Page = self.pages[self.tab]
        self._aside.layout.display = "none"
        if page.shows != self.state:
            self._refresh(page)
        if page.aside and page.children:
            self._aside.value, self._aside.layout.display = tag("small", page.aside), None

    def _refresh(self, page: Page) -> None:
        if self.has_result or page.title == "File" or (self.source and not page.needs_result):
            page.children = [] if page.needs_result else page.parts  # an old finding must not stay
            page.refresh()
            page.children = page.parts
        else:
            page.children = []
        page.shows = self.state

    def _words(self) -> str:
        if not self.source:
            return ""
        if not self.has_result:
            return tag("b", f"{self.source.name} has no result yet.")
        return reports.summary(self.analysis, self.source)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The widget; and for readers with no kernel, the result and its clusters as a page."""
        page = self._words() or tag("p", "An empty workbench. When live, it takes your own file.")
        if self.has_result:
            page += self.pages["Clusters"].as_html()
            with suppress(ValueError):
                page += reports.portraits(self.analysis, self.describe())
        return super()._repr_mimebundle_(**options) | {"text/html": page, "text/plain": repr(self)}

    def __repr__(self) -> str:
        if not self.has_result:
            return "<Workbench, with no result yet.>"
        return f"<Workbench. {self.analysis.headline} {self.analysis.structure}>"
