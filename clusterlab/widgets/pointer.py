"""What a click or a drag on the picture means. Places are pixels, from the bottom left."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..core.run import Step
from ..views.marks import FEW
from ..views.view import Handle, View
from .session import State

Pixel = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Drag:
    """Something held. `to` gives the state with it let go at a pixel."""

    to: Callable[[Pixel], State]
    step: int | None = None


def click(state: State, view: View, step: Step, at: Pixel) -> State | None:
    """Remove the point that was clicked, or add one where there is none."""
    panel = view.panels[0]
    if not state.data.editable or not panel.contains(*at) or _handle_at(view, step, at):
        return None
    if (row := row_at(view, at)) is not None:
        return state.without_point(row)
    point = view.plane.moved(view.plane.center, panel.place(*at))
    return state.with_point(len(state.data), point)


def guide(state: State, view: View, tool: str | int, at: Pixel) -> State | None:
    """Seed the point that was clicked, or link it. The first end of a link is only `chosen`."""
    row, first, view.chosen = row_at(view, at, slack=6), view.chosen, None
    if row is None or row == first:
        return None
    if isinstance(tool, int):
        return replace(state, guidance=state.guidance.toggle_seed(row, tool))
    if first is not None:
        return replace(state, guidance=state.guidance.toggle_link(tool, first, row))
    view.chosen = row
    return None


def grab(state: State, view: View, step: Step, at: Pixel) -> Drag | None:
    """Take hold of a handle, or else of a point."""
    if handle := _handle_at(view, step, at):
        return Drag(
            lambda to: state.with_parameters(**handle.to(handle.panel.nearest(*to))), handle.step
        )
    row = row_at(view, at)
    if row is None or not state.data.editable:
        return None
    point, panel = state.data.values[row], view.panels[0]
    return Drag(lambda to: state.with_point(row, view.plane.moved(point, panel.place(*to))))


def _handle_at(view: View, step: Step, at: Pixel) -> Handle | None:
    def offset(handle: Handle) -> float:
        """0 in the middle of the handle, 1 at its edge."""
        x, y, width, height = handle.area
        return max(abs(2 * (at[0] - x) / width - 1), abs(2 * (at[1] - y) / height - 1))

    return min((h for h in view.handles(step) if offset(h) <= 1), key=offset, default=None)


def named_points(view: View) -> list[list[float]]:
    """Where the keyboard's cross can jump to. In a crowd, the arrows are quicker."""
    if len(view.places) > FEW:
        return []
    return np.column_stack(view.panels[0].pixels(*view.places.T)).tolist()


def row_at(view: View, at: Pixel, slack: float = 0) -> int | None:
    x, y = view.panels[0].pixels(*view.places.T)
    distances = np.hypot(x - at[0], y - at[1])
    return int(distances.argmin()) if distances.min() <= slack + 3 + 0.7 * view.size else None
