"""Shows a method's source code, highlighted."""

from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from pygments import highlight, token
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer
from pygments.style import Style

from ..core.source import source_of

BLOCK = "background-color: #ffffff; color: #1f2933; padding: 8px; line-height: 1.35"


def source(method: Any) -> "Source":
    """Show the code that runs a method. Give the class or an instance; `str()` gives the text.

    >>> import clusterlab as cl
    >>> "yield" in str(cl.source(cl.KMeans))
    True
    """
    return Source(source_of(method))


@dataclass(frozen=True, repr=False)
class Source:
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f'<pre style="{BLOCK}">{highlighted(self.text)}</pre>'


class Colors(Style):
    """Each is dark enough to read on white, and on the yellow of the player's current lines."""

    styles: ClassVar = {
        token.Keyword: "bold #7b1fa2",
        token.Operator.Word: "bold #7b1fa2",
        token.Name.Function: "bold #005a8e",
        token.Name.Class: "bold #005a8e",
        token.Number: "#a31515",
        token.String: "#1b5e20",
        token.Comment: "italic #1b5e20",
    }


@cache
def highlighted(text: str) -> str:
    """Python as HTML, line for line. The colours are inline, as Jupyter may remove style sheets."""
    return highlight(text, PythonLexer(), HtmlFormatter(nowrap=True, noclasses=True, style=Colors))
