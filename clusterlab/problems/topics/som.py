"""One update of a self-organising map, by hand."""

import numpy as np
import pandas as pd

from ...core.numeric import Floats, Ints
from ...core.words import listed, number
from ...methods.som.estimator import SOM
from ..draws import lead
from ..forms import Choice, Numbers
from ..misconceptions import ALL_ALIKE, NO_HALF, NO_RATE, WINNER_ONLY
from ..problem import Problem, Random, mistakes_cost_marks, topic
from ..question import Mistake, Question

UNITS = ("unit 0", "unit 1", "unit 2", "unit 3")
IN_THE_DATA = Mistake("distance among the data", "d counts steps along the chain from the winner.")
OLD_WEIGHTS = Mistake("using the old weights", "P has moved the units. Measure from there.")
NO_DIFFERENCE = Mistake("adding a share of the point", "Add a share of (point − weight).")


@topic("som", lesson=14, keep_if=mistakes_cost_marks)
def som(random: Random) -> Problem | None:
    places = np.column_stack(divmod(random.choice(100, 6, replace=False), 10))
    weights, (p, q), rate = places[:4], places[4:], float(random.choice([0.4, 0.5, 0.6, 0.8]))
    to_p, stale = _distances(weights, p), _distances(weights, q)
    if min(lead(to_p), lead(stale)) < 0.3 or lead(stale) > 1.5 or to_p.min() < 2:
        return None
    model = SOM((1, 4), n_updates=2, n_clusters=1, learning_rate=rate, radius=1, shuffle=False)
    run = model.set_params(init=weights[None]).steps(pd.DataFrame([p, q], ["P", "Q"], ["x", "y"]))
    _, won, pulled, following, *_ = run
    winner, shares, moved = won.winner[1], pulled.pulls[0], pulled.weights[0]
    if lead(to_q := _distances(moved, q)) < 0.3:
        return None
    steps = abs(np.arange(4) - winner)
    slips = {
        WINNER_ONLY: rate * (steps == 0),
        ALL_ALIKE: np.full(4, rate),
        NO_RATE: shares / rate,
        NO_HALF: rate * np.exp(-(steps**2)),
        IN_THE_DATA: rate * np.exp(-(_distances(weights, weights[winner]) ** 2) / 2),
    }
    moves = {mistake: weights + slip[:, None] * (p - weights) for mistake, slip in slips.items()}
    questions = [
        Question(
            "Which unit wins P?",
            Choice(UNITS),
            UNITS[winner],
            why=f"In order, they are {listed(map(number, to_p))} from P.",
            hint="The nearest weight wins. Squared distances are enough to compare.",
        ),
        Question(
            "What share of the way to P does each unit move, from unit 0 to unit 3?",
            Numbers(4, names="0123"),
            shares,
            why=f"They are d = {listed(steps)} steps from the winner: take {rate} × exp(−d²/2).",
            hint="The winner has d = 0, and a unit next to it on the chain has d = 1.",
            mistakes=slips,
        ),
        Question(
            "What are the four new weights, from unit 0 to unit 3?",
            # The slack is for a share that is rounded twice, times a gap of up to 9.
            Numbers(4, 2, slack=0.09, names="0123"),
            moved,
            why=f"Each becomes weight + share × (P − weight). {pulled.text}",
            hint="Move each unit its share of the way to P, one coordinate at a time.",
            mistakes=moves | {NO_DIFFERENCE: weights + shares[:, None] * p},
        ),
        Question(
            "Q comes next. Which unit wins it?",
            Choice(UNITS),
            UNITS[following.winner[1]],
            why=f"In order, they are now {listed(map(number, to_q))} from Q.",
            hint="Measure from where the units are now.",
            mistakes={OLD_WEIGHTS: UNITS[stale.argmin()]},
        ),
    ]
    statement = (
        "A self-organising map is a chain of four units, 0 – 1 – 2 – 3, with these weights. It is "
        f"shown the point P, with learning rate {rate} and radius σ = 1. A unit d steps from the "
        "winner moves the share rate × exp(−d² / (2σ²)) of the way."
    )
    table = pd.DataFrame(places, [*UNITS, "P", "Q"], ["x", "y"])
    return Problem(statement, table.T, questions, run)


def _distances(weights: Floats | Ints, point: Floats | Ints) -> Floats:
    return np.linalg.norm(weights - point, axis=1)
