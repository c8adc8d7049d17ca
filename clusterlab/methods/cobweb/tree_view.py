"""As much of a concept tree as fits in a panel, opened along the way to one concept."""

import numpy as np
from matplotlib.axes import Axes

from ...core.numeric import Ints
from ...views import marks
from ...views.panel import Panel
from ...views.style import ACCENT, GREY, HIGHLIGHT, MUTED, color
from .concepts import Concept

LEVELS = 4
TALL = 17  # a concept's box, in pixels

Branches = dict[Concept, list[Concept]]  # the concepts that are opened, and their children on show


def draw_tree(ax: Axes, panel: Panel, focus: Concept, chosen: Concept | None, labels: Ints) -> None:
    """`focus` is outlined and `chosen` is lit. Under each closed concept is its number of rows."""
    _, _, width, height = panel.box
    path = [focus]
    while len(path) < LEVELS - 1 and (parent := path[0].parent):
        path.insert(0, parent)
    wide = 6 + 7.2 * (1 + len(str(focus.tree.size)))
    branches = _opened(path, chosen, int(width // (wide + 3)))
    spots: dict[Concept, tuple[float, int]] = {}
    tips = _spread(path[0], branches, spots)
    scale = np.array([width / tips, (height - 2 * TALL - 6) / (LEVELS - 1)])
    top = 0, TALL / 2 + 4
    places = {c: np.multiply(spot, scale) + top for c, spot in spots.items()}
    if path[0].number:
        marks.text(ax, places[path[0]] - (wide / 2 + 3, 0), "… ›", ha="right", color=MUTED)
    for parent, children in branches.items():
        ends = np.array([places[child] for child in children]) - (0, TALL / 2)
        marks.segments(ax, places[parent] + (0, TALL / 2), ends, color=GREY, zorder=0.5)
        if hidden := len(parent.children) - len(children):
            note = f"+{hidden}"
            marks.text(ax, places[parent] + (wide / 2 + 3, 0), note, ha="left", color=MUTED, size=8)
    boxes = {c: (x - wide / 2, y - TALL / 2, wide, TALL) for c, (x, y) in places.items()}
    inks = {concept: color(labels[concept.first] if concept.number else -1) for concept in boxes}
    if chosen:
        marks.boxes(ax, boxes[chosen], face=HIGHLIGHT)
        marks.boxes(ax, np.add(boxes[focus], (-3, -3, 6, 6)), color=ACCENT, width=1.4, clip=False)
    for ink in dict.fromkeys(inks.values()):
        mine = [box for concept, box in boxes.items() if inks[concept] == ink]
        marks.boxes(ax, mine, color=ink, width=1.4, clip=False)
    for concept, (x, y) in places.items():
        marks.text(ax, (x, y), concept.name, (0, -0.5), size=8)
        if concept not in branches:
            more = " ▾" if concept.children else ""
            marks.text(ax, (x, y + TALL + 1), f"{concept.count}{more}", color=MUTED, size=8)


def _opened(path: list[Concept], chosen: Concept | None, room: int) -> Branches:
    """Open the path from its end upward, then the largest other concepts, while tips fit."""
    branches: Branches = {}
    room -= 1
    for concept in reversed(path):
        children = concept.children
        wanted = sorted(children, key=lambda c: (c not in path and c != chosen, -c.count))
        if children:
            branches[concept] = [child for child in children if child in wanted[: room + 1]]
            room -= len(branches[concept]) - 1
    waiting = [(depth + 1, c) for depth, up in enumerate(path) for c in branches.get(up, [])]
    while waiting:
        waiting.sort(key=lambda item: (-item[0], item[1].count))
        depth, concept = waiting.pop()
        children = concept.children
        if concept not in branches and depth < LEVELS - 1 and 0 < len(children) <= room + 1:
            branches[concept], room = children, room - len(children) + 1
            waiting += [(depth + 1, child) for child in children]
    return branches


def _spread(
    concept: Concept,
    branches: Branches,
    spots: dict[Concept, tuple[float, int]],
    tips: int = 0,
    depth: int = 0,
) -> int:
    """Put each tip in the next slot, and each parent midway over its tips. Count the tips."""
    start = tips
    for child in branches.get(concept, []):
        tips = _spread(child, branches, spots, tips, depth + 1)
    tips = max(tips, start + 1)
    spots[concept] = (start + tips) / 2, depth
    return tips
