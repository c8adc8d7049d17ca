"""Rewrites a notebook's links for an edition that has only some of the course's files."""

import posixpath
import re
from collections.abc import Collection
from urllib.parse import quote, unquote

from nbformat import NotebookNode

CODE = r"(?s:```.*?```)|`[^`\n]+`|\$[^$\n]+\$"  # what looks like a link in these is not one
MARKDOWN_LINK = r"!?\[(?P<text>[^\]]*)\]\(<?(?P<url>[^)>\"\n]*?)>?(?: \"[^\"]*\")?\)"
HTML_LINK = r"<a [^>]*href=[\"'](?P<url>[^\"']*)[^>]*>(?P<text>.*?)</a>"
REFERENCE_LINK = r"\[(?P<text>[^\]]*)\]\[(?P<label>[^\]]*)\]"
DEFINITION = r"(?m)^\[([^\]]+)\]: *(\S+).*"
NEXT_LESSON = r"\*\*Next:\*\* \[[^\]]*\]\((?P<url>[^)]*)\).*"


def remove_dead_links(
    notebook: NotebookNode, name: str, files: Collection[str], titles: dict[str, str]
) -> None:
    """A link to a file that is left out becomes text. "Next" leads to the next lesson there is."""
    folder = posixpath.dirname(name)
    later = [other for other in titles if other.startswith("lessons/") and other > name]

    def is_dead(url: str | None) -> bool:
        if not url or re.match(r"#|//|\w\w+:", url):
            return False
        target = posixpath.normpath(posixpath.join(folder, unquote(url.partition("#")[0])))
        return not any(f"{file}/".startswith(f"{target}/") for file in files)

    def as_text(link: re.Match[str]) -> str:
        parts = link.groupdict()
        url = parts.get("url") or defined.get(parts.get("label") or link["text"])
        return f"{link['text']} *(not in this edition)*" if is_dead(url) else link[0]

    def to_next_lesson(line: re.Match[str]) -> str:
        if folder != "lessons" or not is_dead(line["url"]):
            return line[0]
        if not later:
            return "This is the last lesson in this edition."
        return f"**Next:** [{titles[later[0]]}]({quote(posixpath.basename(later[0]))})"

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            defined = dict(re.findall(DEFINITION, cell.source))
            cell.source = re.sub(NEXT_LESSON, to_next_lesson, cell.source)
            for link in (MARKDOWN_LINK, HTML_LINK, REFERENCE_LINK):
                cell.source = re.sub(f"{CODE}|{link}", as_text, cell.source)
