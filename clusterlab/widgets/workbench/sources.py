"""Where a table came from, and so how a script can get it again."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from ... import datasets
from ...analysis.scripting import GIVEN, call
from ...core.pairing import as_pandas
from ...reading.load import load

LABELLED = {"labelled": True}
BUNDLED: dict[str, tuple[str, dict[str, bool]]] = {
    "Penguins": ("penguins", LABELLED),
    "Penguins, with categories and gaps": ("mixed_penguins", LABELLED | {"missing": True}),
    "Iris": ("iris", LABELLED),
    "Wine": ("wine", LABELLED),
    "Digits": ("digits", LABELLED),
    "Animals": ("animals", {}),
    "Blobs": ("blobs", LABELLED),
    "Moons": ("moons", LABELLED),
    "Rings": ("rings", LABELLED),
    "Uneven density": ("uneven", LABELLED),
    "No structure": ("uniform", {}),
    "Distances A to E": ("five_objects", {}),
}


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    table: pd.DataFrame
    code: str = ""
    classes: str | None = None

    @classmethod
    def given(cls, table: Any) -> Self:
        """A copy, so that later changes to the user's table cannot part it from its labels."""
        table = (
            table if isinstance(table, pd.DataFrame) else pd.DataFrame(as_pandas(table))
        ).copy()
        return cls(Path(table.attrs.get("loaded", {}).get("path", "Your table")).name, table)

    @classmethod
    def bundled(cls, name: str) -> Self:
        function, options = BUNDLED[name]
        table = getattr(datasets, function)(**options)
        code = call(f"table = cl.datasets.{function}", **options)
        return cls(name, table, code, table.columns[-1] if "labelled" in options else None)

    @classmethod
    def file(cls, path: Path, uploaded: bool, **options: Any) -> Self:
        code = call("table = cl.load", repr(path.name if uploaded else str(path)), **options)
        hint = "# Run this in the folder that holds the file you uploaded.\n" * uploaded
        return cls(path.name, load(path, **options), hint + code)

    @cached_property
    def loading(self) -> str:
        """The script's line for `table`. A loaded table may have been edited since: check."""
        options = dict(self.table.attrs.get("loaded", {}))
        if options and not self.code:
            with suppress(OSError, ValueError):
                again = self.file(Path(options.pop("path")), False, **options)
                if again.table.equals(self.table):
                    return again.code
        return self.code or GIVEN
