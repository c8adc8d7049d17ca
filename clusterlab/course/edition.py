"""An edition: the zip file that an instructor gives to a class, with their choice of lessons.

It holds the start script, a handout, and a wheel of this package with those lessons inside.
"""

import html
import io
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from unicodedata import normalize

import nbformat
from jupyter_core.paths import jupyter_path

from .contents import read, title
from .folder import HANDOUT, NOTEBOOKS, PACKAGE, write_atomically
from .links import remove_dead_links
from .selection import select

SCRIPT = "start.py"
NOT_SOURCE = shutil.ignore_patterns(".*", "__pycache__", "notebooks", "exercises")


def build(out: Path, course: Path, words: list[str]) -> list[str]:
    """Write the zip file, and return the names of the course's files that are in it."""
    _check_destination(out)
    # A Mac may store é as two characters. Elsewhere, a link with the usual é would then fail.
    stored = {normalize("NFC", name): name for name in select(course, words)}
    files = {name: (course / stored[name]).read_bytes() for name in stored}
    notebooks = {name: read(course, stored[name]) for name in stored if name.endswith(".ipynb")}
    titles = {name: title(name, notebook) for name, notebook in notebooks.items()}
    files[HANDOUT] = _handout(titles).encode()
    for name, notebook in notebooks.items():
        remove_dead_links(notebook, name, files, titles)
        files[name] = nbformat.writes(notebook).encode()

    with TemporaryDirectory() as project, io.BytesIO() as content:
        wheel = _build_wheel(Path(project), files)
        with zipfile.ZipFile(content, "w") as archive:
            for file in (Path(project, SCRIPT), Path(project, "notebooks", HANDOUT), wheel):
                archive.write(file, file.name)
        write_atomically(out, content.getvalue())
    return list(stored)


def _check_destination(out: Path) -> None:
    if out.suffix.lower() != ".zip":
        raise ValueError(f"Give --out a name that ends in .zip, such as {out.stem}.zip.")
    if out.exists() and not (zipfile.is_zipfile(out) and zipfile.Path(out, HANDOUT).exists()):
        raise FileExistsError(f"{out} exists, and is not an edition. Give --out another name.")


def _handout(titles: dict[str, str]) -> str:
    items = "".join(f"<li>{html.escape(text)}</li>" for text in titles.values())
    page = Path(__file__).with_name("handout.html").read_text(encoding="utf-8")
    return page.replace("{time}", str(time.time_ns())).replace("{notebooks}", items)


def _build_wheel(project: Path, files: dict[str, bytes]) -> Path:
    """Lay out the project as in a clone, but with these notebooks and no exercises."""
    places = [NOTEBOOKS.parent, *map(Path, jupyter_path("clusterlab"))]  # in a clone, or installed
    root = next(place for place in places if (place / SCRIPT).exists())
    for name in (SCRIPT, "pyproject.toml", "LICENSE"):
        shutil.copyfile(root / name, project / name)
    shutil.copytree(PACKAGE, project / PACKAGE.name, ignore=NOT_SOURCE)
    for name, content in files.items():
        write_atomically(project / "notebooks" / name, content)
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    if (built := subprocess.run(command, cwd=project, capture_output=True)).returncode:
        raise OSError(f"Cannot build the package: {built.stderr.decode(errors='replace')}")
    return next(project.glob("dist/*.whl"))
