"""A self-organising map: which unit wins, where does it go, and how hard are the others pulled?"""

from dataclasses import replace

import numpy as np

from ...core.run import Run
from ...core.words import listed, number
from ...methods.som.story import SLOWLY, Pulled, Updating, Won
from ..candidates import Candidate, contest
from ..centres import place_in, rounded
from ..forms import Number
from ..misconceptions import ALL_ALIKE, NO_HALF, NO_RATE, WINNER_ONLY
from ..predicting import asks
from ..question import Question


@asks(Won)
def winner(step: Updating, run: Run, index: int) -> Question | None:
    data, weights = step.data, step.previous
    distances = np.linalg.norm(weights - data.values[step.row], axis=2)
    least = distances[step.winner]
    order = np.argsort(distances, axis=None)
    behind = order[distances.ravel()[order] > 1.03 * least + data.extent / 200]  # past rounding
    rivals = [divmod(int(u), step.log.shape[1]) for u in behind[:: len(behind) // 4 + 1][:2]]
    units, is_short = [step.winner, *rivals], data.dimensions <= 4
    facts = (f"at {data.place(weights[u])}" if is_short else number(distances[u]) for u in units)
    name, place = data.name(step.row), data.place(data.values[step.row])
    where = f", at {place}" if is_short and place != name else ""
    return contest(
        f"The map is shown {name}{where}. Which unit wins?"
        + " Their distances from it:" * (not is_short),
        [Candidate(f"unit {u}", distances[u], words, step.row) for u, words in zip(units, facts)],
        why=f"It is {number(least)} away, against {listed(number(distances[u]) for u in rivals)}.",
        hint="The winner is the unit whose weight is nearest to the point.",
    )


@asks(Pulled)
def pull(step: Pulled, run: Run, index: int) -> Question | None:
    if step.update >= SLOWLY and step.update % 2:
        return winner(step, run, index)
    if step.update < SLOWLY and step.update % 2 == 0 and step.data.dimensions <= 2:
        return _new_weight(step)
    return _neighbours_share(step)


def _new_weight(step: Pulled) -> Question:
    data, old = step.data, step.previous[step.winner]
    point, new = data.values[step.row], step.weights[step.winner]
    form, rounding = place_in(data), abs((rounded(step.rate) - step.rate) * (point - old)).max()
    return Question(
        f"The winner is at {data.place(old)}, the point at {data.place(point)}, and the learning "
        f"rate is {number(step.rate)}. Where will the winner go?",
        replace(form, slack=form.slack * 2 + 2 * rounding),
        new,
        why=f"It moves {number(100 * step.rate, 1)}% of the way to the point.",
        hint="The new weight is weight + rate × (point − weight).",
        mistakes={NO_RATE: point},
    )


def _neighbours_share(step: Pulled) -> Question | None:
    shares = step.pulls / step.rate
    felt = np.argwhere((shares > 0.05) & (shares < 0.95))
    if not len(felt):
        return None
    unit = tuple(felt[step.update % len(felt)].tolist())
    squared = int(np.sum(np.subtract(unit, step.winner) ** 2))
    return Question(
        f"Unit {step.winner} wins, and the radius is σ = {number(step.radius)}. If the winner's "
        f"pull is 1, how hard is unit {unit} pulled?",
        Number(slack=0.015),
        shares[unit],
        why=f"On the map d² = {squared}, so it is exp(−{squared} / (2 × {number(step.radius)}²)).",
        hint="The pull is exp(−d² / (2σ²)), where d is the distance from the winner on the grid.",
        mistakes={WINNER_ONLY: 0, ALL_ALIKE: 1, NO_HALF: shares[unit] ** 2},
    )
