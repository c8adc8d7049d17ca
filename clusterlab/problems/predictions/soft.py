"""EM and fuzzy c-means: how is this point shared, and where does this weighted mean go?"""

import numpy as np

from ...core.numeric import Floats
from ...core.run import Run
from ...core.words import decimals, listed, number, sentence
from ...methods.fuzzy.story import Moved, Shared
from ...methods.mixture.story import Expected, Maximised
from ..centres import longest_move, place_in, shows, to_scale, worth_asking
from ..forms import Number
from ..misconceptions import BY_N, CRISP, FARTHER, MASS, NO_POWER, NO_WEIGHTS, PLAIN_DISTANCE
from ..predicting import asks
from ..question import Mistake, Question

PRIOR = Mistake("the weight alone", "That is the chance before you see where the point lies.")

NEWS = 0.05  # a share that changes by less could be read from the picture before


@asks(Expected)
def responsibility(step: Expected, run: Run, index: int) -> Question | None:
    if (row := _telling_row(step, run, index)) is None:
        return None
    shares = step.memberships[row]
    rivals = np.sort(np.argsort(-shares)[: max(2, int(np.sum(shares > 0.001)))])
    weights, c, most = step.weights[rivals], step.round % len(rivals), len(rivals)
    heights = shares[rivals] / weights
    heights /= heights.max()
    ratio = " : ".join(number(height, 3) for height in heights)
    terms = [f"{number(w)} × {number(height, 3)}" for w, height in zip(weights, heights)]
    return Question(
        f"At {step.data.name(row)}, Gaussians {listed(rivals, most)} have densities in the ratio "
        f"{ratio}{', and the others next to none' * (most < len(shares))}. Their weights are "
        f"{listed(map(number, weights), most)}. What share will Gaussian {rivals[c]} take?",
        Number(slack=0.02),
        shares[rivals[c]],
        why=f"By Bayes' rule, it is {terms[c]} / ({' + '.join(terms)}).",
        hint="Multiply each density by its weight. A share is one product over the sum of all.",
        mistakes={
            NO_WEIGHTS: heights[c] / heights.sum(),
            CRISP: float(rivals[c] == shares.argmax()),
            PRIOR: weights[c],
        },
        about=[row],
    )


@asks(Shared)
def membership(step: Shared, run: Run, index: int) -> Question | None:
    if (row := _telling_row(step, run, index)) is None:
        return None
    away = np.linalg.norm(step.data.local[row] - step.local_centers, axis=1)
    if not away.all():
        return None
    power, c = 2 / (step.m - 1), int(np.argsort(away)[step.round % 2])
    terms = [f"1/{number(d)}^{power:.3g}" for d in away]
    told = listed((f"{number(d)} from centre {j}" for j, d in enumerate(away)), most=len(away))
    return Question(
        f"{sentence(step.data.name(row))} is {told}. With m = {step.m:g}, what membership of "
        f"cluster {c} will it get?",
        Number(slack=max(0.02, 0.003 * power)),  # a high power magnifies the prompt's rounding
        step.memberships[row, c],
        why=f"It is ({terms[c]}) / ({' + '.join(terms)}).",
        hint="Share it in proportion to 1 / distance^p, where p = 2 / (m − 1).",
        mistakes={
            PLAIN_DISTANCE: _shared(1 / away, 1)[c],
            FARTHER: _shared(away, power)[c],
            CRISP: float(c == away.argmin()),
        },
        about=[row],
    )


@asks(Maximised)
def new_gaussian(step: Maximised, run: Run, index: int) -> Question | None:
    if (found := _mover(step, run, index)) is None:
        return None
    (c, column), data = found, step.data
    shares, x, n = step.memberships[:, c], data.values[:, column], len(data)
    mass, total = _sums(shares, x)
    facts = f"The shares that Gaussian {c} has of the {n:,} points add up to {mass}"
    if step.round % 2 == 0 and abs(step.weights[c] - step.previous.weights[c]) > 0.01:
        return Question(
            f"{facts}. What will its weight be?",
            Number(),
            step.weights[c],
            why=f"It is {mass} / {n:,}; it was {number(step.previous.weights[c])}.",
            hint="A weight is the part of all the data that a Gaussian accounts for.",
            mistakes={MASS: shares.sum(), CRISP: np.mean(step.labels == c)},
        )
    return _by_eye(step, run[index - 1].centers, c, "mean", "share") or Question(
        f"{facts}, and share × {data.heading(column)} adds up to {total}. What will its mean's "
        f"{data.heading(column)} be?",
        _quotient(total, mass, step.centers[c, column]),
        step.centers[c, column],
        why=f"It is {total} / {mass}.",
        hint="It is a weighted mean, with the shares as weights.",
        mistakes={BY_N: shares @ x / n},
    )


@asks(Moved)
def new_centre(step: Moved, run: Run, index: int) -> Question | None:
    if (found := _mover(step, run, index)) is None:
        return None
    (c, column), data, power = found, step.data, f"u^{step.m:g}"
    u, x = step.memberships[:, c], data.values[:, column]
    sums = [_sums(weights, x) for weights in (u, u**step.m)]
    return _by_eye(step, run[index - 1].centers, c, "centre", f"membership^{step.m:g}") or Question(
        f"Let u be a point's membership of cluster {c}, and x its {data.heading(column)}. Over all "
        f"points, Σu = {sums[0][0]}, Σux = {sums[0][1]}, Σ{power} = {sums[1][0]} and "
        f"Σ{power}·x = {sums[1][1]}. What will x be for centre {c}?",
        _quotient(sums[1][1], sums[1][0], step.centers[c, column]),
        step.centers[c, column],
        why=f"The weights are {power}, so it is {sums[1][1]} / {sums[1][0]}.",
        hint=f"It is a weighted mean. Which weights does the method use, for m = {step.m:g}?",
        mistakes={NO_POWER: u @ x / u.sum()},
    )


def _telling_row(step: Expected | Shared, run: Run, index: int) -> int | None:
    """At first the most divided point; later, the one whose shares change most."""
    if len(step.centers) < 2 or not worth_asking(step.round):
        return None
    shares = step.memberships
    if step.round == 1:  # divided, but not so evenly that a half would do
        return int(abs(shares.max(axis=1) - 0.7).argmin())
    change = abs(shares - run[index - 1].memberships).max(axis=1)
    return int(change.argmax()) if change.max() > NEWS else None


def _mover(step: Maximised | Moved, run: Run, index: int) -> tuple[int, int] | None:
    """The centre that moves furthest, and the column in which it does, if that is worth asking."""
    if step.refills or not worth_asking(step.round):
        return None
    previous = run[index - 1].centers
    c, move = longest_move(previous, step.centers)
    if move < 0.005 * step.data.extent and step.round > 1:
        return None
    return c, int(abs(step.centers[c] - previous[c]).argmax())


def _by_eye(
    step: Maximised | Moved, previous: Floats, c: int, noun: str, weight: str
) -> Question | None:
    data, form = step.data, place_in(step.data, by_eye=True)
    if not to_scale(data) or not shows(form, previous[c], step.centers[c]):
        return None
    mine = data.values[step.labels == c]
    return Question(
        f"Roughly where will {noun} {c} go?",
        form,
        step.centers[c],
        why=f"It leaves {data.place(previous[c])} for the mean of all {len(data):,} points, each "
        f"weighted by its {weight}.",
        hint=f"Every point pulls on it, in proportion to its {weight} in that cluster.",
        mistakes={CRISP: mine.mean(axis=0)} if len(mine) else {},
    )


def _quotient(total: str, mass: str, value: float) -> Number:
    return Number.near(value, float(total) / float(mass) - value)


def _sums(weights: Floats, x: Floats) -> tuple[str, str]:
    """Σw and Σwx, with enough digits for a weighted mean."""
    mass = weights.sum()
    places = max(decimals(mass), 2) + 1
    return number(mass, places), number(np.sum(weights * x), decimals(mass * np.ptp(x)) + 1)


def _shared(pulls: Floats, power: float) -> Floats:
    pulls = (pulls / pulls.max()) ** power
    return pulls / pulls.sum()
