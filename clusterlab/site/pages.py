"""Turns a notebook that has been run into a page, with its pictures as files beside it."""

import base64
import hashlib
import posixpath
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbconvert import TemplateExporter
from nbconvert.filters import Highlight2HTML
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from ..course.contents import PARTS, title
from ..widgets.export import player_html
from .recording import RECORDING

STATIC = Path(__file__).parent / "static"


@dataclass(frozen=True)
class Page:
    name: str  # of its notebook, within the course
    notebook: NotebookNode

    @property
    def address(self) -> str:
        return self.name.removesuffix(".ipynb") + ".html"

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.name)

    @property
    def title(self) -> str:
        return title(self.name, self.notebook)


def write(page: Page, pages: list[Page], course: Path, site: Path) -> None:
    """Write `page` under `site`, with links to the other `pages`."""
    root = "../" if page.folder else ""

    def store(url: str) -> str:
        return root + _store_picture(url, site)

    def player(recording: dict[str, Any]) -> str:
        frames = [frame | {"picture": store(frame["picture"])} for frame in recording["frames"]]
        return player_html(recording | {"frames": frames})

    filters = {
        "prose": partial(prose, embed_images=True, path=str(course / page.folder)),
        "player": player,
        "highlight": Highlight2HTML(pygments_lexer="ipython3"),
    }
    exporter = TemplateExporter(
        template_file="page.html.j2", extra_template_paths=[str(STATIC)], filters=filters
    )
    resources = {"page": page, "pages": pages, "parts": PARTS, "root": root, "recording": RECORDING}
    try:
        html, _ = exporter.from_notebook_node(page.notebook, resources)
    except ValueError as error:
        raise ValueError(f"{page.name}: {error}") from None

    soup = BeautifulSoup(html, "html.parser")
    _rewrite_links(soup, page, {other.name for other in pages})
    for image in soup.select("img[src^='data:image/png;base64,']"):
        image.attrs.update(src=store(str(image["src"])), loading="lazy")
    for block in soup.select("pre, table, math[display=block]"):
        block["tabindex"] = "0"  # so that keys can scroll one that is too wide
    (site / page.folder).mkdir(exist_ok=True)
    (site / page.address).write_text(str(soup), encoding="utf-8")


def _store_picture(url: str, site: Path) -> str:
    """Name the file by its checksum, so that a browser never shows an outdated cached copy."""
    png = base64.b64decode(url.partition(",")[2])
    address = f"pictures/{hashlib.sha256(png).hexdigest()[:16]}.png"
    (site / address).write_bytes(png)
    return address


def _rewrite_links(soup: BeautifulSoup, page: Page, names: set[str]) -> None:
    """A link to a notebook goes to its page. One to a file that is not in the site becomes text."""
    for link in soup.select("article a[href]"):
        url = urlsplit(str(link["href"]))
        if url.scheme or url.netloc or not url.path:
            continue
        if posixpath.normpath(posixpath.join(page.folder, unquote(url.path))) in names:
            link["href"] = url._replace(path=url.path.removesuffix(".ipynb") + ".html").geturl()
        else:
            link.unwrap()


def prose(source: str, **options: Any) -> str:
    """Markdown as nbconvert renders it, but with formulas as MathML, which browsers can draw."""
    renderer = _Renderer(escape=False, anchor_link_text="#", **options)
    return MarkdownWithMath(renderer=renderer).render(source)


def mathml(latex: str, display: str = "inline") -> str:
    """
    >>> "<mfrac>" in mathml(r"\\frac{1}{2}")
    True
    """
    problem = f"The formula ${latex.strip()}$ cannot be converted"
    try:
        # The converter supports `align*`, but not the equivalent `aligned`.
        markup = convert(latex.replace("{aligned}", "{align*}"), display=display)
    except Exception as error:  # its errors have no common base
        raise ValueError(f"{problem}: {type(error).__name__}.") from None
    if unknown := re.search(r"<mi>(\\[A-Za-z]+)</mi>", markup):
        raise ValueError(f"{problem}: {unknown[1]} is not known.")
    return markup


class _Renderer(IPythonRenderer):
    def block_html(self, html: str) -> str:
        """Leave it unchanged: nbconvert would close a `<details>` early, and show its answer."""
        return html + "\n"

    def inline_html(self, html: str) -> str:
        return html

    def inline_math(self, body: str) -> str:
        return mathml(body)

    def block_math(self, body: str) -> str:
        return mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")
