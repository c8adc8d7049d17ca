"""Where a table came from, and so how a script can get it again."""

import re
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Self

import pandas as pd

from ... import datasets
from ...analysis import understand
from ...analysis.scripting import GIVEN, call
from ...core.pairing import as_pandas
from ...reading.load import load

LABELLED = {"labelled": True}
EXAMPLES: dict[str, tuple[str, dict[str, bool]]] = {
    "Penguins, with categories and gaps": ("mixed_penguins", LABELLED | {"missing": True}),
    **{
        n: (n.lower(), LABELLED)
        for n in ("Penguins", "Iris", "Wine", "Digits", "Blobs", "Moons", "Rings")
    },
    "Uneven density": ("uneven", LABELLED),
    "No structure": ("uniform", {}),
    "Animals": ("animals", {}),
    "Distances A to E": ("five_objects", {}),
}


class Source:
    """It holds a copy, so that later changes to the user's table cannot part it from its labels."""

    def __init__(self, table: Any, name: str = "", code: str = "", is_read: bool = False) -> None:
        self.table = (
            table if isinstance(table, pd.DataFrame) else pd.DataFrame(as_pandas(table))
        ).copy()
        self.options, self.notes = (
            dict(self.table.attrs.get("loaded", {})),
            self.table.attrs.get("notes", []),
        )
        self.path, self.is_read = self.options.pop("path", ""), is_read  # by the workbench itself
        self.name, self._code = name or Path(self.path).name or "Your table", code
        if self.table.empty:
            raise ValueError(f"{self.name} has no rows, or no columns.")

    @classmethod
    def example(cls, name: str) -> Self:
        function, options = EXAMPLES[name]
        code = call(f"table = cl.datasets.{function}", **options)
        return cls(getattr(datasets, function)(**options), name, code)

    @cached_property
    def understood(self) -> pd.DataFrame:
        return understand(self.table)

    @cached_property
    def loading(self) -> str:
        """The script's line for `table`. A loaded table may have been edited since, so check."""
        with suppress(OSError, ValueError):
            if self.is_read or (self.path and load(self.path, **self.options).equals(self.table)):
                return call("table = cl.load", repr(self.path), **self.options)
        return self._code or GIVEN


def saved(name: str, content: bytes) -> Path:
    """Keep an upload beside the notebook, where the script can find it. No file is replaced."""
    first = Path("uploads", re.sub(r'[\\/:*?"<>|]', "_", name)).resolve()
    paths = (first.with_name(f"{i} {first.name}") if i > 1 else first for i in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path
