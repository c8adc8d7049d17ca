"""A part of the workbench that is written as a function of its state."""

from collections.abc import Callable
from typing import Any

import ipywidgets as w


class Form(w.VBox):
    """A layout asks for its widgets at each `show`, and gets those of last time, brought up to date.

    So a control keeps the keyboard's focus. `act` carries out what the user does with one.
    """

    def __init__(self, act: Callable[[Callable[[], object]], None], look: str) -> None:
        super().__init__()
        self.add_class(look)
        self.act, self.shows, self._old, self._now = (
            act,
            object(),
            dict[Any, Any](),
            dict[Any, Any](),
        )

    def show(self, layout: Callable[[], list[w.Widget]]) -> None:
        self._layout, self._old, self._now = layout, self._old | self._now, {}
        self.children = layout()
        while self._old:
            self._old.popitem()[1].close()

    def widget(self, key: Any, make: Callable[[], Any], **traits: Any) -> Any:
        key = key, sum(other == key for other, _ in self._now)
        widget = self._now[key] = self._old.pop(key, None) or make()
        with widget.hold_sync():
            for name, value in traits.items():
                if getattr(widget, name) != value:  # new options would reset a menu
                    setattr(widget, name, value)
        return widget

    def control(self, kind: type, label: str, changed: Any = None, **traits: Any) -> Any:
        """A change calls `changed(value)`; without that, it shows this form again."""

        def make() -> w.Widget:
            react = changed or (lambda _: self.show(self._layout))
            widget = kind(description=label)
            widget.observe(lambda change: self.act(lambda: react(change.new)), "value")
            return widget

        return self.widget(label, make, **traits)

    def menu(self, label: str, options: Any, value: Any = ..., changed: Any = None) -> w.Dropdown:
        """`options` maps words to values, or lists the values. With no `value`, it keeps its own."""
        options = dict(options if isinstance(options, dict) else zip(options, options))
        menu = self.control(w.Dropdown, label, changed)
        value = menu.value if value is ... else value
        with menu.hold_sync():
            menu.options = tuple(options.items())
            menu.value = value if value in options.values() else next(iter(options.values()))
        return menu

    def button(self, label: str, pressed: Callable[[], object], **traits: Any) -> w.Button:
        def make() -> w.Button:
            (button := w.Button(description=label)).on_click(lambda _: self.act(pressed))
            return button

        return self.widget(label, make, **traits)

    def html(self, markup: str) -> w.HTML:
        return self.widget(w.HTML, w.HTML, value=markup)

    def row(self, *parts: w.Widget | None) -> w.HBox:
        return self.widget(w.HBox, w.HBox, children=tuple(filter(None, parts))).add_class(
            "cl-controls"
        )
