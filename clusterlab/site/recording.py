"""Runs a notebook so that each player's output holds its recording.

The notebook's kernel loads this module as an IPython extension, which does the recording.
"""

import os
import subprocess
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from ..widgets import export
from ..widgets.lecture import Slide
from ..widgets.player import Player

RECORDING = "application/vnd.clusterlab.recording+json"
FIRST_STEPS = 16  # always recorded, because the lessons' text explains them
SAMPLED_STEPS = 32  # recorded at even intervals from a longer run
TIMEOUT = 900  # seconds for one cell
ONE_CORE = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # each notebook gets one core


def run(notebook: NotebookNode, name: str, folder: Path) -> None:
    """Run `notebook` in `folder`, replacing its outputs."""
    notebook.cells.insert(0, nbformat.v4.new_code_cell(f"%load_ext {__name__}"))
    started: list[int] = []
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=TIMEOUT,
        startup_timeout=300,
        store_widget_state=False,
        coalesce_streams=True,
        on_cell_execute=lambda cell, cell_index: started.append(cell_index),
    )
    try:
        client.execute(cwd=folder, env=os.environ | ONE_CORE, stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        cause = f"{error.ename}: {error.evalue}"
    except CellTimeoutError:
        cause = f"It ran for more than {TIMEOUT} seconds."
    except DeadKernelError:
        cause = "The kernel died, perhaps for lack of memory."
    else:
        del notebook.cells[0]
        return
    first_line = notebook.cells[started[-1]].source.strip().partition("\n")[0]
    raise ValueError(f"{name} fails in cell {started[-1]}, which begins `{first_line}`.\n{cause}")


def load_ipython_extension(shell: Any) -> None:
    bundles = shell.display_formatter.mimebundle_formatter
    bundles.for_type(Player, recorded)
    bundles.for_type(Slide, lambda slide: shell.display_formatter.format(slide.widget))


def recorded(player: Player) -> dict[str, Any]:
    kept = sample(len(player._view.run), player.index)
    recording = export.record(player._view, kept, player.index, player.code)
    return {RECORDING: recording, "text/plain": repr(player)}


def sample(n: int, shown: int) -> list[int]:
    """The steps to record, out of `n`.

    >>> sample(6, 0), len(sample(3000, 1234))
    ([0, 1, 2, 3, 4, 5], 48)
    """
    if n <= FIRST_STEPS + SAMPLED_STEPS:
        return list(range(n))
    return sorted({*range(FIRST_STEPS), shown, *export.evenly_spaced(n, SAMPLED_STEPS)})
