"""The player's picture. It draws the frames that the browser asks for, and reports the pointer."""

import base64
from collections.abc import Callable
from typing import Any

import anywidget
import ipywidgets as w
import traitlets as t

from ..core.method import Method
from ..core.source import lines_with, source_of
from ..views.canvas import Canvas
from ..views.view import View
from .parts import CSS, KEYBOARD_JS, reporting, static
from .pointer import Pixel, named_points
from .source import highlighted


class Screen(anywidget.AnyWidget):
    """`on_pointer(kind, at, to)` is called for each click, grab, drag and drop."""

    _esm = KEYBOARD_JS + static("stage.js", "live.js")
    _css = CSS

    slider = t.Instance(w.IntSlider).tag(sync=True, **w.widget_serialization)
    # The first frame sent for the current run. It is widget state, not a message, so a view that
    # is created later can show it even while the kernel is busy.
    opening = t.Dict().tag(sync=True)
    error = t.Unicode().tag(sync=True)
    listing = t.Dict().tag(sync=True)
    shows_code = t.Bool().tag(sync=True)

    def __init__(
        self, method: Method, slider: w.IntSlider, on_pointer: Callable[[str, Pixel, Pixel], None]
    ) -> None:
        super().__init__(slider=slider, listing=listing(method))
        self.add_class("cl-screen")
        self.canvas, self._on_pointer = Canvas(), on_pointer
        self._run_id = 0  # tags frames, so that the browser can drop those of an earlier run
        self.on_msg(self._on_message)

    def show(self, view: View, index: int, hint: str, error: str) -> None:
        """Send one frame, and have the browser forget all the others."""
        self._view, self._run_id = view, self._run_id + 1
        opening = self.frame(index) | {"hint": hint, "points": named_points(view)}
        with self.hold_sync():
            self.opening, self.error = opening, error

    def frame(self, index: int) -> dict[str, Any]:
        view, step = self._view, self._view.run[index]
        handles = [[float(x) for x in handle.area] for handle in view.handles(step)]
        live = {"run": self._run_id, "scale": self.canvas.scale, "handles": handles}
        return frame(view, index, self.canvas.jpeg(view, step), "jpeg") | live

    def alert(self, error: str) -> None:
        self.error = error

    def _on_message(self, _: Any, message: dict[str, Any], buffers: list[Any]) -> None:
        """The browser sends one request at a time, and waits for this reply to send the next."""
        reply: dict[str, Any] = {"request": message["request"]}
        with reporting(self.alert):
            if message["kind"] != "frame":
                self._on_pointer(message["kind"], message["at"], message["to"])
            elif message["run"] == self._run_id:
                if message["scale"] != self.canvas.scale:
                    self.canvas = Canvas(message["scale"])
                reply["frame"] = self.frame(message["index"])
        self.send(reply)


def listing(method: Method) -> dict[str, Any]:
    """The lines that stand beside the picture. With no source, there is no Code switch."""
    source = highlighted(source_of(method)) if method.code else ""
    return {"pseudocode": method.pseudocode, "source": source.splitlines()}


def frame(view: View, index: int, picture: bytes, kind: str) -> dict[str, Any]:
    """All that the browser needs to show one step."""
    run, step = view.run, view.run[index]
    code = run.model.code_of(step)
    return {
        "picture": f"data:image/{kind};base64,{base64.b64encode(picture).decode()}",
        "index": index,
        "last": len(run) - 1,
        "text": step.text,
        "line": step.line,
        "code": lines_with(source_of(run.model), code) if code else [],
        "next": run[index + 1].action if index + 1 < len(run) else "",
    }
