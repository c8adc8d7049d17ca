"""The questions that all methods with centres share: where a point goes, and where a centre does.

Where the picture does not show distances truly, the prompt gives numbers instead.
"""

import numpy as np
from scipy.spatial.distance import cdist

from ..core.data import Data
from ..core.numeric import TIE, Floats, Ints
from ..core.words import FEW, count, last_digit, listed, number, sentence
from .forms import Choice, Number, Place
from .mistakes import MANHATTAN, MEDIAN, OLD_CENTRE, ONE_POINT, STAYED, SUM, UNSQUARED
from .question import Mistake, Question

CLEAR = 0.15  # a difference of this share is one that the eye can judge


def to_scale(data: Data) -> bool:
    """Whether the picture shows distances truly: it is no projection, and no axis is stretched."""
    if not data.editable or data.dimensions > 2:
        return False
    spans = np.ptp(data.values, axis=0)
    return bool(spans.max() <= 4 * spans.min())


def values_shown(data: Data) -> bool:
    """Whether the picture has every point's value written beside it."""
    return len(data) <= FEW and data.dimensions == 1 and not data.has_names


def worth_asking(round: int) -> bool:
    """Rounds 1, 2, 3, 4, 8, 16, …: the late rounds of a long run are all alike."""
    return round <= 4 or round.bit_count() == 1


def rounded(value: float) -> float:
    """A number as a prompt gives it."""
    return float(number(value))


def numbered(noun: str, k: int) -> tuple[str, ...]:
    return tuple(f"{noun} {c}" for c in range(k))


def cheapest(costs: Floats, within: float = TIE) -> Ints:
    return np.flatnonzero(costs <= costs.min() * (1 + within))


def close_call(costs: Floats, before: Ints, round: int, margin: float) -> int:
    """A row whose best two costs differ by about `margin`.

    It is mostly one that changes cluster; but not always, or its colour would give it away.
    """
    first, second = np.partition(costs, 1, axis=1)[:, :2].T
    wanted = (costs.argmin(axis=1) != before) == bool(round % 3)
    return int(np.argmin(abs((second - first) / (second + first + 1e-300) - margin) - wanted))


def which_centre(
    data: Data, centres: Floats, before: Ints, round: int, rows: Ints, noun: str = "centre"
) -> Question | None:
    """Ask about one of `rows`, which all join their nearest centre. `before` has their labels."""
    if len(centres) < 2 or not len(rows):
        return None
    distances = cdist(data.values[rows], centres)
    on_paper = len(data) <= FEW and data.dimensions == 1
    i = close_call(distances, before[rows], round, 0 if on_paper else CLEAR)
    row, away, old = int(rows[i]), distances[i], int(before[rows[i]])
    told = listed((f"{number(d)} from {noun} {c}" for c, d in enumerate(away)), most=len(away))
    if not to_scale(data):
        return _what_error(f"{sentence(data.name(row))} is {told}.", row, away, old, noun)
    options, near = numbered(noun, len(centres)), cheapest(away)
    blocks = cdist(data.values[[row]], centres, "cityblock")
    stayed = {STAYED: options[old]} if old >= 0 else {}
    return Question(
        f"Which {noun} will {data.name(row)} join?",
        Choice(options),
        options[near[0]],
        why=f"It is {told}.",
        hint=f"It joins the {noun} that is nearest now.",
        mistakes=stayed | {MANHATTAN: options[blocks.argmin()]},
        also=[options[c] for c in near],
        about=[row],
    )


def _what_error(facts: str, row: int, away: Floats, old: int, noun: str) -> Question:
    c = cheapest(away)[0]
    return Question(
        f"{facts} Once it is assigned, what will it add to the sum of squared errors?",
        Number.near(away[c] ** 2, rounded(away[c]) ** 2 - away[c] ** 2),
        away[c] ** 2,
        why=f"It joins {noun} {c}, and adds {number(away[c])}².",
        hint=f"It joins the nearest {noun}, and pays the square of that distance.",
        mistakes={UNSQUARED: away[c]} | ({STAYED: away[old] ** 2} if old >= 0 else {}),
        about=[row],
    )


def where_to(
    data: Data, previous: Floats, centres: Floats, labels: Ints, noun: str = "centre"
) -> Question | None:
    """Ask about the centre that moves furthest on its way to its cluster's mean."""
    c, move = longest_move(previous, centres)
    rows = np.flatnonzero(labels == c)
    if move <= TIE * data.extent:
        return None
    by_eye = len(data) > FEW
    form = place_in(data, by_eye)
    if not to_scale(data) or not shows(form, previous[c], centres[c]):
        return what_saving(f"{noun} {c}", len(rows), move)
    prompt = f"{'Roughly where' if by_eye else 'Where'} will {noun} {c} go?"
    if not by_eye and not values_shown(data):
        prompt += f" Its points are at {listed(map(data.place, data.values[rows]), FEW)}."
    return Question(
        prompt,
        form,
        centres[c],
        why=f"It goes to the mean of {data.group(rows)}.",
        hint="Average its points, one coordinate at a time.",
        mistakes=mistaken_means(data.values[rows], previous[c]),
    )


def what_saving(centre: str, size: int, move: float) -> Question:
    saving = size * move**2
    return Question(
        f"{centre.capitalize()} has {count(size, 'point')}, whose mean is {number(move)} away from "
        "it. By how much will its move lower the sum of squared errors?",
        Number.near(saving, size * rounded(move) ** 2 - saving),
        saving,
        why=f"It goes to that mean, which saves {size:,} × {number(move)}².",
        hint="A centre at a distance d from the mean costs an extra d² for each of its points.",
        mistakes={UNSQUARED: size * move, ONE_POINT: move**2},
    )


def longest_move(previous: Floats, centres: Floats) -> tuple[int, float]:
    moves = np.linalg.norm(centres - previous, axis=1)
    return int(moves.argmax()), float(moves.max())


def place_in(data: Data, by_eye: bool = False) -> Place:
    """A place that the reader can work out, and so must type exactly; or else judges by eye.

    A click may miss by a fiftieth of the picture, and an estimate by a twentieth.
    """
    slack = data.extent / 20 if by_eye else min(0.01, last_digit(data.extent))
    return Place(1, data.dimensions, slack=slack, reach=data.extent / 50)


def shows(form: Place, old: Floats, new: Floats) -> bool:
    """Whether a move is so long that giving the old place would be wrong."""
    return not form.for_a_click.same(form.read(old), form.read(new))


def mistaken_means(points: Floats, old: Floats) -> dict[Mistake, Floats]:
    return {
        MEDIAN: np.median(points, axis=0),
        OLD_CENTRE: np.vstack([points, old]).mean(axis=0),
        SUM: points.sum(axis=0),
    }
