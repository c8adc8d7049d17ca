"""What a workbench holds, and how a choice changes that."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ...analysis import Analysis, Recipe
from ...analysis.recipe import CUTS, USES
from ...core.parameters import Control, on_screen
from ...core.words import listed, shorten
from ...reading.load import load
from .sources import Source
from .status import Status


class State:
    """`path` is the last file that was tried. If it was refused, `source` is the one before."""

    def __init__(self) -> None:
        self.status, self.recipe = Status(), Recipe()
        self.source: Source | None = None
        self.result: Analysis | None = None
        self.path, self.settings, self.refusal, self.lost = "", dict[str, Any](), "", ""
        self.controls: list[Control] = []  # the last on show; messages use their labels

    has_result = property(lambda self: self.result is not None)

    @property
    def table(self) -> pd.DataFrame:
        if self.source is None:
            raise ValueError(self.refusal or "There is no table yet. Upload a file first.")
        return self.source.table

    @property
    def analysis(self) -> Analysis:
        """The result in full: `model`, `choice`, `structure`, `notes` and more."""
        if self.result is None:
            raise ValueError("There is no result yet. The workbench shows what it needs.")
        return self.result

    def read(self, path: Path | str, **settings: Any) -> None:
        """Read a file. If it is the one in use, with other settings, the choices stay."""
        self.path, self.settings = str(path), {n: v for n, v in settings.items() if v is not None}
        self.status.progress(f"Reading {Path(path).name}")
        try:
            source, self.refusal = Source(load(path, **self.settings), is_read=True), ""
        except ValueError as error:
            self.refusal = str(error)
            return
        if not (old := self.source) or old.path != source.path:
            return self.begin(source)
        was, now = (Recipe.suggested(each.table).uses for each in (old, source))
        own = {name: use for name, use in self.recipe.uses.items() if use != was[name]}
        recipe = self.recipe.changed(uses={name: own.get(name, now[name]) for name in now})
        recipe = recipe if old.table.equals(source.table) else recipe.without_units()
        self._carry(source, recipe, [f"the use of {name}" for name in own if name not in now])

    def begin(self, source: Source, **choices: Any) -> None:
        """Start on another table. If it cannot be clustered, its columns are there to change."""
        self.recipe = Recipe.suggested(source.table).changed(**choices)
        self.source, self.result, self.refusal, self.lost = source, None, "", ""
        self.path = self.path if source.is_read else ""
        self.result = Analysis(source.table, self.recipe, self.status.progress)

    def choose(self, **choices: Any) -> None:
        """Change the recipe, with the keywords of `explore`. If that fails, the result stays."""
        table, recipe = self.table, self.recipe.changed(**choices)
        if self.source and choices.keys() <= {
            *USES,
            "uses",
            "scaling",
            "missing",
            "dayfirst",
            "method",
        }:
            return self._carry(self.source, recipe, [])
        self.result = Analysis(table, recipe, self.status.progress, self.result)
        self.recipe, self.lost = recipe, ""

    def _carry(self, source: Source, recipe: Recipe, lost: list[str]) -> None:
        """Keep each parameter that works on the new data, and name the others."""
        before, old, errors = self.recipe.parameters, list(recipe.parameters), []
        if source is not self.source or not self.result:  # a result may take several changes
            self.source, self.recipe, self.result = source, recipe, None
        for dropped in dict.fromkeys([(), *zip(old), tuple(old)]):
            kept = {name: recipe.parameters[name] for name in old if name not in dropped}
            try:
                tried = replace(recipe, parameters=kept)
                self.result = Analysis(source.table, tried, self.status.progress, self.result)
                break
            except ValueError as error:
                errors.append(error)
        else:
            raise errors[0]
        names = before.keys() - kept.keys() - (CUTS if CUTS & kept.keys() else set())
        lost += [f"{on_screen(n, self.controls)} = {shorten(str(before[n]), 20)}" for n in names]
        self.recipe, self.lost = tried, listed(sorted(lost))
