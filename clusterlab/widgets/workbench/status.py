"""Progress, interruptions and errors, shown in the workbench rather than in a log."""

from collections.abc import Iterator
from contextlib import contextmanager

import ipywidgets as w
from IPython.display import HTML, DisplayHandle

from .markup import escaped


class Status:
    def __init__(self) -> None:
        self.bar, self.error, self.busy = w.HTML(), w.HTML(), False
        self.in_cell: DisplayHandle | None = None  # while the widget is not yet on the page

    def progress(self, doing: str, done: float = 0) -> None:
        words = f"{escaped(doing)}… <small>Jupyter's ■ button stops this.</small>"
        self.bar.value = (
            doing and f'<p role="status"><progress value="{done}"></progress>{words}</p>'
        )
        if self.in_cell:
            self.in_cell.update(HTML(self.bar.value))

    @contextmanager
    def working(self) -> Iterator[None]:
        was_busy, self.busy = self.busy, True
        try:
            yield
        finally:
            self.busy = was_busy
            if not was_busy:
                self.progress("")


def in_words(error: BaseException) -> str:
    """Numba wraps an interruption in a SystemError."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, KeyboardInterrupt):
        cause = cause.__cause__ or cause.__context__
    kind = "" if isinstance(error, ValueError | OSError) else f"{type(error).__name__}: "
    return "Interrupted." if cause else f"{kind}{error}"
