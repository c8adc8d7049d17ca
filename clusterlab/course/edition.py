"""An edition: the zip file that an instructor gives to a class, with their choice of lessons.

It holds the start script, a handout, and a wheel of this package with those lessons inside.
"""

import html
import io
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

import nbformat
from jupyter_core.paths import jupyter_path
from nbformat import NotebookNode

from .contents import PARTS, choose, read, title
from .folder import HANDOUT, NOTEBOOKS, PACKAGE, write_atomically
from .links import remove_dead_links

SCRIPT = "start.py"
NOT_SOURCE = shutil.ignore_patterns(".*", "__pycache__", "notebooks", "exercises")
PRIVATE_TEXT = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def build(out: Path, course: Path, words: list[str]) -> list[str]:
    """Write the zip file, and return the names of the course's files that are in it."""
    _check_destination(out)
    notebooks = {name: read(course, name) for name in choose(course, words)}
    for name in [name for name in notebooks if _is_assignment(notebooks[name])]:
        print(f"Left out {name}: it has an assignment's cells, which may hold answers.")
        del notebooks[name]
    if not notebooks:
        raise ValueError("No notebook is left to put in the edition.")

    files = {}
    named = (_files_named_in(notebooks[name], (course / name).parent) for name in notebooks)
    for file in sorted(set().union(*named)):
        if _is_public(file, course):
            files[file.relative_to(course).as_posix()] = file.read_bytes()
        else:
            print(f"Left out {file}: it is private, or outside the course folder.")
    titles = {name: title(name, notebook) for name, notebook in notebooks.items()}
    names = [*notebooks, *files]
    for name, notebook in notebooks.items():
        remove_dead_links(notebook, name, names, titles)
        files[name] = nbformat.writes(notebook).encode()
    files[HANDOUT] = _handout(titles).encode()

    with TemporaryDirectory() as project, io.BytesIO() as content:
        wheel = _build_wheel(Path(project), files)
        with zipfile.ZipFile(content, "w") as archive:
            archive.write(Path(project, SCRIPT), SCRIPT)
            archive.write(Path(project, "notebooks", HANDOUT), HANDOUT)
            archive.write(wheel, wheel.name)
        write_atomically(out, content.getvalue())
    return names


def _check_destination(out: Path) -> None:
    if out.suffix.lower() != ".zip":
        raise ValueError(f"Give --out a name that ends in .zip, such as {out.stem}.zip.")
    if out.exists() and not (zipfile.is_zipfile(out) and zipfile.Path(out, HANDOUT).exists()):
        raise FileExistsError(f"{out} exists, and is not an edition. Give --out another name.")


def _is_assignment(notebook: NotebookNode) -> bool:
    """A source, a solved copy or a handout, or a lesson with a cell copied from one."""
    return any(
        cell.metadata.get("nbgrader") or PRIVATE_TEXT.search(cell.source.encode())
        for cell in notebook.cells
    )


def _files_named_in(notebook: NotebookNode, folder: Path) -> set[Path]:
    """The data, pictures and modules whose paths a notebook gives, as in "data/survey.csv"."""
    text = "\n".join(cell.source for cell in notebook.cells).replace("\\", "/")
    quoted = re.findall(r"""(?=["']([^"'\n]+)["'])""", text)
    linked = map(unquote, re.findall(r"\]\(<?([^)>#\"\n]+?)[ >]*[)#\"]", text))
    modules = (f"{module}.py" for module in re.findall(r"(?m)^ *(?:from|import) (\w+)", text))
    folders = {folder} | {folder / path for path in quoted if os.path.isdir(folder / path)}
    paths = (parent / path for path in (*quoted, *linked, *modules) for parent in folders)
    files = {Path(os.path.normpath(path)) for path in paths if os.path.isfile(path)}
    return {file for file in files if file.suffix != ".ipynb"}


def _is_public(file: Path, course: Path) -> bool:
    """In an instructor's folder, which has a course.json, only lessons and self-study are."""
    if not file.is_relative_to(course) or "/." in f"/{file.relative_to(course).as_posix()}":
        return False
    file = file.resolve()
    for folder in file.parents:
        if (folder / "course.json").exists() and file.relative_to(folder).parts[0] not in PARTS:
            return False
    return not PRIVATE_TEXT.search(file.read_bytes())


def _handout(titles: dict[str, str]) -> str:
    items = "".join(f"<li>{html.escape(text)}</li>" for text in titles.values())
    page = Path(__file__).with_name("handout.html").read_text(encoding="utf-8")
    return page.replace("<!-- notebooks -->", items)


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
