"""How the course's pictures look."""

from contextlib import suppress
from functools import cache
from typing import Any, TypeVar
from unicodedata import bidirectional

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager, get_font
from matplotlib.text import Text
from noto_cjk_sans_jp_regular import FONT_PATH

A = TypeVar("A", bound=Artist)

INK, MUTED, GREY, FAINT = "#1f2933", "#5b6673", "#8792a0", "#d5dae0"
ACCENT, HIGHLIGHT = "#c2185b", "#ffe9a8"

# The first six are Okabe and Ito's, which stay apart for colour-blind readers.
COLORS = [
    *["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"],
    *["#6a3d9a", "#8c6d31", "#8fae1b", "#17445c", "#e4587b", "#2bb5b8"],
]
MARKERS = "os^DvP<hp>X*"
MONO = "DejaVu Sans Mono"

# Given to each piece of text, never set in rcParams: those are the user's, and some versions of
# JupyterLab let a player draw while the user's own cell is running.
TEXT: dict[str, Any] = {
    "family": "DejaVu Sans",
    "size": 9,
    "weight": "normal",
    "style": "normal",
    "color": INK,
    "usetex": False,
    "parse_math": False,  # a column called "cost $ (US$)" is not a formula
}


def color(cluster: int) -> str:
    return GREY if cluster < 0 else COLORS[cluster % len(COLORS)]


def marker(cluster: int) -> str:
    return "o" if cluster < 0 else MARKERS[cluster % len(MARKERS)]


def looks(names: list[Any]) -> list[int]:
    """Each group's number for `color` and `marker`: its own if it can be, else its position.

    >>> looks([1, 3]), looks(["cat", "dog"]), looks([4, 16])
    ([1, 3], [0, 1], [0, 1])
    """
    numbered = all(name in range(len(COLORS)) for name in names)
    return [int(name) for name in names] if numbered else list(range(len(names)))


def legible(artist: A) -> A:
    """Give each piece of text in a figure, an Axes or the like the fonts that its letters need."""
    for text in artist.findobj(Text):
        families = {_family_with(letter) for letter in text.get_text() if not letter.isascii()}
        if others := sorted(families - {TEXT["family"]}, key=lambda name: (_is_box(name), name)):
            text.set(family=[TEXT["family"], *others], weight="normal")  # some have no bold
    return artist


def is_plain(words: str) -> bool:
    """Whether the letters are all in the usual font, and simply follow each other rightward."""
    return all(
        _family_with(letter) == TEXT["family"] and bidirectional(letter) not in ("R", "AL", "NSM")
        for letter in words
        if not letter.isascii()
    )


@cache
def _family_with(letter: str) -> str:
    if get_font(findfont(TEXT["family"])).get_char_index(ord(letter)):
        return TEXT["family"]
    for family, file in _spare_fonts().items():
        with suppress(OSError, RuntimeError):  # matplotlib's list may be out of date
            if get_font(file).get_char_index(ord(letter)):
                return family
    return TEXT["family"]


@cache
def _spare_fonts() -> dict[str, str]:
    """Our own font for Chinese, Japanese and Korean, and then those that the computer has."""
    fontManager.addfont(str(FONT_PATH))
    plain = [font for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)]
    plain.sort(key=lambda font: (font.fname != str(FONT_PATH), _is_box(font.name), font.name))
    return {font.name: font.fname for font in plain}


def _is_box(family: str) -> bool:
    """A font of last resort claims every letter, and draws it as a box."""
    return "lastresort" in family.replace(" ", "").lower()


def write(figure: Figure, file: Any, **options: Any) -> None:
    """Save a figure whole and on white, its words as text, whatever the user's settings are."""
    with mpl.rc_context({"savefig.bbox": None, "svg.fonttype": "none"}):
        legible(figure).savefig(file, facecolor="white", transparent=False, **options)
