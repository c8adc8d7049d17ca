"""One round of each soft method, by hand."""

import numpy as np
import pandas as pd

from ...core.numeric import Floats, Ints
from ...core.words import added, joined, listed, number
from ...methods.fuzzy.estimator import FuzzyCMeans
from ...methods.mixture.estimator import GaussianMixture
from ..draws import near_tie, rising
from ..forms import Number, Numbers
from ..misconceptions import BY_N, CRISP, FARTHER, MASS, NO_POWER, NO_WEIGHTS, PLAIN_DISTANCE
from ..problem import Problem, Random, topic
from ..question import Mistake, Question

NO_HALF = Mistake("a missing 2", "The exponent's denominator is twice the variance.")
OLD_MEAN = Mistake("spread about the old mean", "Measure from the mean that you have just found.")
OLD_CENTRES = Mistake("the old centres", "Measure again, from where the centres are now.")

NAMES = list("ABCD")


@topic("em", lesson=7)
def em(random: Random) -> Problem | None:
    means = random.randint(3, 7) + np.array([0, random.randint(3, 7)])
    x = means[0] - 3 + rising(random, 4, np.ptp(means) + 5)
    weight, variance = random.choice([0.3, 0.4, 0.6, 0.7]), random.choice([4, 5, 8])
    weights, squares = np.array([weight, 1 - weight]), (x[:, None] - means) ** 2
    heights = np.exp(-squares / (2 * variance))
    if not 1 <= np.sum(x < means.mean()) <= 3 or near_tie(x, means) or not squares[1].all():
        return None
    if not _survives_rounding(x, heights, weights):
        return None
    table, precisions = pd.DataFrame({"x": x}, NAMES), [1 / variance] * 2
    model = GaussianMixture(2, covariance_type="spherical", max_iter=1, means_init=means)
    run = model.set_params(weights_init=weights, precisions_init=precisions).steps(table)
    shares, fitted, crisp = run[1].memberships[:, 0], run[2], run[1].labels == 0
    mean, mass, odds = fitted.centers[0, 0], number(shares.sum()), heights[1] * weights
    if not crisp.any():
        return None
    questions = [
        Question(
            "What are the heights of Gaussians 0 and 1 at the point B?",
            Numbers(2, names="01"),
            heights[1],
            why=f"They are {listed(f'exp(−{d}/{2 * variance})' for d in squares[1])}.",
            hint="Put B and each mean into the formula. You may write exp(-9/8).",
            mistakes={NO_HALF: heights[1] ** 2},
        ),
        Question(
            "E-step: what share (responsibility) of A, B, C and D does Gaussian 0 take?",
            Numbers(4, slack=0.025, names="ABCD"),
            shares,
            why=f"For B, weight × height is {listed(map(number, odds))}, so its share is "
            f"{number(odds[0])} / ({added(odds)}). The others go likewise.",
            hint="Multiply each height by its Gaussian's weight, and divide by the sum of both.",
            mistakes={NO_WEIGHTS: heights[:, 0] / heights.sum(axis=1), CRISP: 1.0 * crisp},
        ),
        Question(
            "M-step: what is the new weight of Gaussian 0?",
            Number(slack=0.02),
            fitted.weights[0],
            why=f"It is ({added(shares)}) / 4.",
            hint="It is the mean of its shares.",
            mistakes={MASS: shares.sum(), CRISP: crisp.mean()},
        ),
        Question(
            "What is its new mean?",
            Number(slack=0.08),
            mean,
            why=f"It is ({_products(shares, x)}) / {mass}.",
            hint="Average all four points, with the shares as weights.",
            mistakes={BY_N: shares @ x / 4, CRISP: x[crisp].mean()},
        ),
        Question(
            "What is its new variance?",
            Number(slack=0.2),
            fitted.covariances[0],
            why=f"It is ({_products(shares, (x - mean) ** 2)}) / {mass}.",
            hint="Average the squared distances from the new mean, with the shares as weights.",
            mistakes={
                OLD_MEAN: np.average(squares[:, 0], weights=shares),
                BY_N: shares @ (x - mean) ** 2 / 4,
            },
        ),
    ]
    statement = (
        f"Run one round of EM. Gaussians 0 and 1 start with means {listed(means)} and weights "
        f"{listed(map(number, weights))}. Both have variance {variance}, so their common factor "
        "cancels: take a Gaussian's height at x to be exp(−(x − mean)² / (2 × variance))."
    )
    return Problem(statement, table.T, questions, run)


@topic("fuzzy-c-means", lesson=7)
def fuzzy_c_means(random: Random) -> Problem | None:
    x, start = rising(random, 4, 14), rising(random, 2, 14)
    away = abs(x[:, None] - start)
    if not away.all() or np.sum(x < start.mean()) != 2 or near_tie(x, start) or np.ptp(start) < 4:
        return None
    table = pd.DataFrame({"x": x}, NAMES)
    run = FuzzyCMeans(2, m=2, init=start, max_iter=1).steps(table)
    u, centres, after = run[1].memberships, run[2].centers.ravel(), run[3].memberships[:, 0]
    row = int(abs(after - 0.5).argmin())
    now, (near, far) = abs(x[row] - centres), away[1] ** 2
    if np.ptp(centres) < 5:  # or else a rounded centre would shift the last answer too far
        return None
    means = (f"({_products(w, x)}) / {number(w.sum())}" for w in u.T**2)
    questions = [
        Question(
            "What are the memberships of A, B, C and D in cluster 0?",
            Numbers(4, slack=0.02, names="ABCD"),
            u[:, 0],
            why=f"B's squared distances are {near} and {far}, so it has (1/{near}) / "
            f"(1/{near} + 1/{far}) = {far}/{near + far}. The others go likewise.",
            hint="With m = 2, share in proportion to 1 / distance². For two centres, that gives "
            "cluster 0 the share d₁² / (d₀² + d₁²).",
            mistakes={PLAIN_DISTANCE: away[:, 1] / away.sum(axis=1), FARTHER: u[:, 1]},
        ),
        Question(
            "What weight does each of the four points get in the mean for centre 0?",
            Numbers(4, slack=0.02, names="ABCD"),
            u[:, 0] ** 2,
            why=f"They are the squares of {joined(u[:, 0])}.",
            hint="A weight is a membership to the power m. Do not yet divide by their sum.",
            mistakes={NO_POWER: u[:, 0]},
            also=[u[:, 0] ** 2 / np.sum(u[:, 0] ** 2)],
        ),
        Question(
            "Where do centres 0 and 1 move to?",
            Numbers(2, slack=0.1, names="01"),
            centres,
            why=f"They are {listed(means)}.",
            hint="Each is a weighted mean of all four points. Divide by the sum of the weights.",
            mistakes={NO_POWER: x @ u / u.sum(axis=0), CRISP: [x[:2].mean(), x[2:].mean()]},
        ),
        Question(
            f"What is the membership of {NAMES[row]} in cluster 0 now?",
            Number(slack=0.025),
            after[row],
            why=f"It is {listed(map(number, now))} from the centres, so it has "
            f"{number(now[1] ** 2)} / ({added(now**2)}).",
            hint="Use the same rule as at first, with the new centres.",
            mistakes={OLD_CENTRES: u[row, 0], PLAIN_DISTANCE: now[1] / now.sum()},
        ),
    ]
    statement = f"Run fuzzy c-means with m = 2. Centres 0 and 1 start at {listed(start)}."
    return Problem(statement, table.T, questions, run)


def _survives_rounding(x: Ints, heights: Floats, weights: Floats) -> bool:
    """Whether working to two decimals hardly changes the new mean and variance."""
    exact, rough = heights * weights, np.round(heights.round(2) * weights, 2)
    shares = exact[:, 0] / exact.sum(axis=1), np.round(rough[:, 0] / rough.sum(axis=1), 2)
    moments = [(np.average(x, weights=w), np.cov(x, aweights=w, bias=True)) for w in shares]
    return bool(np.allclose(*shares, atol=0.02) and np.all(np.ptp(moments, axis=0) < [0.05, 0.12]))


def _products(weights: Floats, values: Floats | Ints) -> str:
    return " + ".join(f"{number(w, 3)} × {number(v)}" for w, v in zip(weights, values))
