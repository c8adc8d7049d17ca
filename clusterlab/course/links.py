"""Finds a notebook's links, and rewrites them for an edition that has only some of the files."""

import posixpath
import re
from collections.abc import Collection
from urllib.parse import quote, unquote

from nbformat import NotebookNode

CODE = r"(?s:```.*?```)|`[^`\n]+`|\$[^$\n]+\$"  # what looks like a link in these is not one
TEXT = r"!?\[(?P<text>(?:[^\[\]]|\[[^\]]*\])*)\]"
URL = r"\((?P<url><[^>]*>|(?:[^()\s]|\([^()]*\))*)(?: \"[^\"]*\")?\)"
LINKS = (
    TEXT + URL,
    TEXT + r"(?:\[(?P<label>[^\]]*)\])?(?![(:])",  # its address is in a definition
    r"<a [^>]*href=[\"'](?P<url>[^\"']*)[^>]*>(?P<text>.*?)</a>",
    r"<img [^>]*src=[\"'](?P<url>[^\"']*)[^>]*>(?P<text>)",
)
DEFINITION = r"(?m)^\[([^\]]+)\]: *(\S+)"
NEXT_LESSON = rf"\*\*Next:\*\* {TEXT}{URL}.*"


def linked_paths(text: str) -> list[str]:
    links = (link for pattern in LINKS for link in re.finditer(pattern, text))
    return [path for link in links if (path := _path_of(link))]


def remove_dead_links(
    notebook: NotebookNode, name: str, files: Collection[str], titles: dict[str, str]
) -> None:
    """A link to a file that is left out becomes text. "Next" leads to the next lesson there is."""
    folder = posixpath.dirname(name)
    later = [other for other in titles if other.startswith("lessons/") and other > name]

    def is_dead(link: re.Match[str]) -> bool:
        path = _path_of(link)
        target = posixpath.normpath(posixpath.join(folder, path))
        return bool(path) and not any(f"{file}/".startswith(f"{target}/") for file in files)

    def as_text(link: re.Match[str]) -> str:
        return f"{link['text']} *(not in this edition)*" if is_dead(link) else link[0]

    def to_next_lesson(line: re.Match[str]) -> str:
        if folder != "lessons" or not is_dead(line):
            return line[0]
        if not later:
            return "This is the last lesson in this edition."
        return f"**Next:** [{titles[later[0]]}]({quote(posixpath.basename(later[0]))})"

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(NEXT_LESSON, to_next_lesson, cell.source)
            for pattern in LINKS:
                cell.source = re.sub(f"{CODE}|{pattern}", as_text, cell.source)


def _path_of(link: re.Match[str]) -> str:
    """Empty for a link to the web, or to a heading in the same notebook."""
    parts = link.groupdict()
    defined = {label.lower(): url for label, url in re.findall(DEFINITION, link.string)}
    url = parts.get("url") or defined.get((parts.get("label") or link["text"] or "").lower(), "")
    path = unquote(url.strip("<>").partition("#")[0])
    return "" if re.match(r"//|\w\w+:", path) else path
