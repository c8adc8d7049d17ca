"""What can be read from a workbench in Python."""

import io
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ...analysis import catalogue, describing, exporting, judging, scripting
from ...views.canvas import Canvas
from ...views.comparison import Comparison
from ...views.style import write
from . import figures
from .state import State

ENDINGS = (".xlsx", ".csv", ".py", ".png", ".svg", ".pdf")


class Results(State):
    drawn: tuple[str, ...] = ()  # the columns in the figure; none for a projection
    transfer: Any

    @property
    def labels(self) -> pd.Series:
        """Each row's cluster, on the table's own index: −1 for noise, missing if left out."""
        return self.analysis.labels

    @property
    def labelled(self) -> pd.DataFrame:
        """A copy of the table, with the labels as its last column."""
        return self.analysis.labelled

    @property
    def script(self) -> str:
        """Python that makes `labelled` again, as `result`."""
        return scripting.script(self.analysis, self.source.loading if self.source else "")

    def scores(self) -> pd.Series:
        return judging.scores(self.analysis)

    def describe(self) -> pd.DataFrame:
        """Each cluster's size, what sets it apart, its typical row's position, and a rule."""
        with self.status.working():
            return describing.describe(self.analysis, self.status.progress)

    def stability(self) -> judging.Stability:
        with self.status.working():
            return judging.stability(self.analysis, self.status.progress)

    def compare(self, *names: str) -> Comparison:
        """This result beside other methods, on the sample. Those that take a k get the same one."""
        analysis, own, rows = (
            self.analysis,
            self.recipe.method_name,
            self.analysis.prepared.sample(),
        )
        data, truth = analysis.prepared.part(rows), analysis.classes.to_numpy()[rows]
        methods, k = {own: analysis.model.labels_[rows]}, max(analysis.n_clusters, 2)
        with self.status.working():
            self.status.progress("Comparing methods", 0.5)
            for name in names or catalogue.rivals(own, data)[:2]:
                method = catalogue.starting(name, data)
                settings = catalogue.settings(method, k, catalogue.eps_for(method, data))
                methods.setdefault(name, method.adjusted(**settings))
            return Comparison(
                methods, {"": data.table()}, {"": None if pd.isna(truth).any() else truth}
            )

    def figure(self) -> Figure:
        """The picture of the Clusters tab."""
        panels, draw, size = figures.clusters(self.analysis, self.drawn)
        return Canvas(1, *size).finished(panels, draw)

    def export(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the table (.xlsx, .csv), the script (.py) or the figure (.png, .svg, .pdf)."""
        if (path := Path(path).expanduser()).exists() and not overwrite:
            raise FileExistsError(
                f"There is already a file {path.name!r}, and it was left as it is. Choose another "
                "name. In Python, you can also pass overwrite=True."
            )
        path.write_bytes(self.content(path.suffix.lower()))

    def content(self, ending: str) -> bytes:
        """What `export` writes to a file with this ending."""
        if ending not in ENDINGS:
            raise ValueError(f"The name must end in one of {', '.join(ENDINGS)}, not {ending!r}.")
        if ending == ".xlsx":
            return exporting.as_excel(self.labelled, self.recipe.dayfirst)
        if ending in (".csv", ".py"):
            return self.script.encode() if ending == ".py" else exporting.as_csv(self.labelled)
        write(self.figure(), file := io.BytesIO(), format=ending[1:], dpi=200)
        return file.getvalue()
