"""Run notebooks and store their outputs, players as pictures: python -m tests.refresh FILE…"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from clusterlab.course.server import WIDGET, keep_pictures

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def refresh(path):
    notebook = nbformat.read(path, 4)
    quiet = {"store_widget_state": False, "record_timing": False, "coalesce_streams": True}
    NotebookClient(notebook, kernel_name="python3", **quiet).execute(cwd=path.parent)
    keep_pictures({"type": "notebook", "content": notebook})
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        output.get("metadata", {}).pop(WIDGET, None)  # its id differs at every run
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(Path(name))
