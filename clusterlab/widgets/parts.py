"""What all the widgets are built from: the shared scripts and styles, buttons and messages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import anywidget
import ipywidgets as w

from .markup import alert, tag


def static(*names: str) -> str:
    folder = Path(__file__).parent / "static"
    return "".join((folder / name).read_text(encoding="utf-8") for name in names)


CSS, KEYBOARD_JS = static("widgets.css"), static("keyboard.js")


class Styles(anywidget.AnyWidget):
    """Loads the shared script and styles, for a widget that is made of standard ipywidgets."""

    _esm = KEYBOARD_JS + "export default { render() {} };"
    _css = CSS


class Caption(w.HTML):
    """One message at a time. A screen reader reads each new one."""

    value: str

    def say(self, words: str, css_class: str = "") -> None:
        self.value = tag("p", words, role="status", class_=f"cl-say {css_class}".strip())

    def alert(self, words: str) -> None:
        self.value = alert(words)


def button(label: str, on_click: Callable[[], object], primary: bool = False) -> w.Button:
    widget = w.Button(description=label)
    widget.on_click(lambda _: on_click())
    return widget.add_class("cl-primary") if primary else widget


def close_all(*widgets: w.Widget) -> None:
    """Close these and all that they hold. Until then, ipywidgets keeps them in memory."""
    for widget in widgets:
        close_all(*getattr(widget, "children", ()))
        widget.close()


@contextmanager
def reporting(show: Callable[[str], None]) -> Iterator[None]:
    """Give any error's message to `show`. In a callback, it would go to a log that nobody reads."""
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        kind = "" if isinstance(error, ValueError | OSError) else f"{type(error).__name__}: "
        show("Interrupted." if isinstance(error, KeyboardInterrupt) else f"{kind}{error}")
