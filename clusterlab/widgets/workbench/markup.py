"""HTML in which the user's text stays text."""

import html
from collections.abc import Iterable, Sequence

from ...views.style import color

SHAPES = "●■▲◆▼✚◀⬢⬟▶✖★"  # as `style.MARKERS`


class Markup(str):
    """Text that is HTML already."""


def escaped(text: object) -> str:
    """JupyterLab would typeset what lies between two dollar signs, unless they are set apart."""
    if isinstance(text, Markup):
        return text
    plain = html.escape(str(text))
    return plain.replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def tag(name: str, *parts: object, look: str = "") -> Markup:
    attribute = f' class="{look}"' if look else ""
    return Markup(f"<{name}{attribute}>{''.join(map(escaped, parts))}</{name}>")


def lines(items: Iterable[object], look: str = "") -> Markup:
    return tag("div", *(tag("div", item) for item in items), look=look)


def table(heads: Sequence[object], rows: Iterable[Sequence[object]]) -> Markup:
    head = tag("thead", tag("tr", *(tag("th", name) for name in heads)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("table", head, body)


def badge(cluster: int) -> Markup:
    shape = SHAPES[cluster % len(SHAPES)]
    return Markup(f'<span style="color: {color(cluster)}">{shape}</span>&nbsp;<b>{cluster}</b>')


def alert(words: str) -> Markup:
    return Markup(f'<div role="alert" class="cl-error">{escaped(words)}</div>' * bool(words))
