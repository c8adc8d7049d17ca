"""Builds the site: chooses the notebooks, runs them in parallel, and writes the pages."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from pygments.formatters import HtmlFormatter

from ..course.contents import PARTS, choose, read
from ..course.folder import NOTEBOOKS, conflicting_files, deliver
from ..widgets.export import REPLAY_JS
from ..widgets.parts import CSS
from . import recording
from .pages import STATIC, Page, write

ASSETS = "site.css", "site.js"


def build(folder: Path, course: Path | None = None, only: list[str] | None = None) -> Path:
    """Put the site in `folder`, and return its index. If a notebook fails, nothing is written."""
    course = course or NOTEBOOKS
    pages = [Page(name, read(course, name)) for name in choose(course, only or [])]
    welcome = nbformat.v4.new_markdown_cell((STATIC / "index.md").read_text(encoding="utf-8"))
    index = Page("index.ipynb", nbformat.v4.new_notebook(cells=[welcome]))
    _check_folder(folder, [*ASSETS, *(page.address for page in [index, *pages])])

    with TemporaryDirectory() as scratch:
        copy, site = Path(scratch, "course"), Path(scratch, "site")
        _copy(course, copy)
        (site / "pictures").mkdir(parents=True)
        _write_assets(site)
        write(index, pages, copy, site)
        _run_and_write(pages, copy, site)
        deliver(folder, site)
    return folder / index.address


def _check_folder(folder: Path, names: list[str]) -> None:
    """Refuse an unsuitable folder now, since running the notebooks takes minutes."""
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise OSError(f"Cannot put the site in {folder}: {nearest} is not a folder to write in.")
    if conflicts := conflicting_files(folder, names):
        raise FileExistsError(
            f"{folder} holds {', '.join(conflicts)}, which this command did not write, or which "
            "changed since. Nothing was touched. Move that away, or name another folder."
        )


def _copy(course: Path, copy: Path) -> None:
    """Notebooks run in a temporary copy, so the files that they save do not stay in the course."""
    for part in PARTS:
        (copy / part).mkdir()
        for path in (course / part).glob("*"):
            if path.is_file():
                shutil.copyfile(path, copy / part / path.name)


def _write_assets(site: Path) -> None:
    code = HtmlFormatter(style="xcode").get_style_defs(".highlight")  # it has enough contrast
    css = code + CSS + (STATIC / "site.css").read_text(encoding="utf-8")
    for name, text in zip(ASSETS, (css, REPLAY_JS)):
        (site / name).write_text(text, encoding="utf-8")


def _run_and_write(pages: list[Page], course: Path, site: Path) -> None:
    """Run one kernel for each core. Each thread only waits for its kernel."""

    def run(page: Page) -> Page:
        recording.run(page.notebook, page.name, course / page.folder)
        return page

    workers = min(os.cpu_count() or 1, len(pages))
    print(f"Running {len(pages)} of the course's notebooks, {workers} at a time.", flush=True)
    pool = ThreadPoolExecutor(workers)
    try:
        for done, job in enumerate(as_completed(pool.submit(run, page) for page in pages), 1):
            write(page := job.result(), pages, course, site)
            print(f"[{done}/{len(pages)}] {page.address}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
