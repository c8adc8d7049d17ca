"""A part of the workbench that is written as a function of its state."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import ipywidgets as w

Parts = Iterator[w.Widget]


class Form(w.VBox):
    """At each `show`, `parts` asks for its widgets, and gets those of last time, up to date.

    So a control keeps the keyboard's focus. The bench's `act` carries out what the user does.
    """

    def __init__(self, bench: Any, parts: Callable[["Form", Any], Parts]) -> None:
        super().__init__()
        self.bench, self._parts, self._made, self.shows = bench, parts, dict[Any, Any](), [None]

    def show(self) -> None:
        self._asked = Counter[Any]()
        self.children = list(self._parts(self, self.bench))
        for kind, place in [key for key in self._made if key[1] > self._asked[key[0]]]:
            self._made.pop((kind, place)).close()

    def widget(self, kind: Any, make: Callable[[], Any], **traits: Any) -> Any:
        self._asked[kind] += 1
        if (key := (kind, self._asked[kind])) not in self._made:
            self._made[key] = make()
        with (widget := self._made[key]).hold_sync():
            for name, value in traits.items():
                setattr(widget, name, value)
        return widget

    def control(self, kind: type, label: str, react: Any = None, **traits: Any) -> Any:
        """A button calls `react()`, and others `react(value)`. With none, the form shows again."""

        def make() -> w.Widget:
            widget, act = kind(description=label), self.bench.act
            if kind is w.Button:
                widget.on_click(lambda _: act(react))
            widget.observe(lambda to: act(partial(react, to.new) if react else self.show), "value")
            return widget

        return self.widget(label, make, **traits)

    def menu(self, label: str, options: Any, react: Any = None, value: Any = ...) -> w.Dropdown:
        """`options` lists words, or maps them to values. With no `value`, it keeps its own."""
        options = options if isinstance(options, dict) else dict(zip(options, options))
        menu = self.control(w.Dropdown, label, react and (lambda word: react(options[word])))
        value = options.get(menu.value) if value is ... else value
        with menu.hold_sync():
            menu.options = tuple(options)
            menu.value = max(options, key=lambda word: options[word] == value)  # or the first
        return menu

    def choice(self, label: str, options: Any, name: str) -> w.Dropdown:
        """A menu for one of the recipe's choices."""
        now = getattr(self.bench.recipe, "method_name" if name == "method" else name)
        return self.menu(label, options, lambda to: self.bench.choose(**{name: to}), now)

    def html(self, markup: str) -> w.HTML:
        return self.widget(w.HTML, w.HTML, value=markup)

    def row(self, *parts: w.Widget | None) -> w.HBox:
        return self.widget(w.HBox, w.HBox, children=[*filter(None, parts)]).add_class("cl-controls")
