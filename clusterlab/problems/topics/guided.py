"""k-means with seeds, and with links, by hand."""

import numpy as np

from ...core.numeric import Floats, Ints
from ...core.words import added, listed, number
from ...methods.constrained.estimator import COPKMeans
from ...methods.seeded.estimator import SeededKMeans
from ..centres import UNSQUARED
from ..draws import near_tie, on_a_line, rising
from ..forms import Groups, Members, Number, Numbers
from ..misconceptions import HELD, LET_GO, NO_BAN, NO_LINKS
from ..problem import Problem, Random, topic
from ..question import Mistake, Question

ONE_SEED = Mistake("starting on one seed", "A centre starts at the mean of all its seeds.")
SEEDS_ONLY = Mistake("averaging the seeds only", "From now on, every point of a cluster counts.")
NO_CHAIN = Mistake("reading only the links as written", "Must-links chain, and pass a ban along.")
OLD_SSE = Mistake("the SSE at the old centres", "Measure from where the centres are now.")


@topic("seeded-k-means", lesson=15)
def seeded_k_means(random: Random) -> Problem | None:
    x, y = rising(random, 8, 30), random.permutation([0, 0, 1, 1, -1, -1, -1, -1])
    start = _means(x, y)
    nearest = abs(x[:, None] - start).argmin(axis=1)
    if np.sum((y >= 0) & (y != nearest)) != 1 or near_tie(x, start) or np.ptp(start) < 4:
        return None
    table = on_a_line(random, x)
    run, kept = (SeededKMeans(keep_seeds=keep).steps(table, y=y) for keep in (False, True))
    questions = [
        Question(
            "Where do centres 0 and 1 start?",
            Numbers(2, names="01"),
            run[0].centers,
            why=f"They are {listed(f'({added(x[y == c])}) / 2' for c in (0, 1))}.",
            hint="Use only the seeds.",
            mistakes={ONE_SEED: [x[y == c][0] for c in (0, 1)]},
        ),
        Question(
            "Seeds are free to move. Which clusters does round 1 form?",
            Groups(tuple(table.index)),
            run[1].labels,
            why=f"The boundary is at {number(start.mean())}. {run[1].text}",
            hint="Every point, seed or not, joins the nearer centre.",
            mistakes={HELD: kept[1].labels},
        ),
        Question(
            "Where do centres 0 and 1 move to?",
            Numbers(2, names="01"),
            run[2].centers,
            why=run[2].text,
            hint="Each centre goes to the mean of its cluster.",
            mistakes={SEEDS_ONLY: start, HELD: kept[2].centers},
        ),
        Question(
            "Start again, but keep every seed in its cluster. Where do the centres move to now?",
            Numbers(2, names="01"),
            kept[2].centers,
            why=kept[2].text,
            hint="Only the unlabelled points choose. Then take the means, seeds included.",
            mistakes={LET_GO: run[2].centers, SEEDS_ONLY: start},
        ),
    ]
    shown = table.assign(**{"seed of": np.where(y < 0, "", y.astype(str))})
    statement = "Run a round of seeded k-means, with k = 2. Four of the eight points are seeds."
    return Problem(statement, shown.T, questions, run)


@topic("cop-k-means", lesson=15)
def cop_k_means(random: Random) -> Problem | None:
    x, start = rising(random, 7, 24), rising(random, 2, 24)
    a, b, c, rival = random.permutation(7)[:4]
    group, nearest = np.sort([a, b, c]), (x > start.mean()).astype(int)
    middle = x[group].mean()
    side = int(middle > start.mean())
    # The group's first point agrees with its mean, so that the paper's rule gives these answers
    # too. Both kinds of link must bite.
    if not nearest[group[0]] == side == nearest[rival] or np.ptp(nearest[group]) == 0:
        return None
    if near_tie(np.append(x, middle), start) or np.ptp(start) < 5:
        return None
    table, must = on_a_line(random, x), [(a, b), (b, c)]
    run = COPKMeans(2, init=start, max_iter=1).steps(
        table, must_link=must, cannot_link=[(c, rival)]
    )
    name, assigned, moved = table.index, run[1], run[2]
    labels, unbanned = assigned.labels, np.where(np.isin(range(7), group), side, nearest)
    if np.bincount(labels, minlength=2).min() < 2 or np.ptp(unbanned) == 0:
        return None
    errors, together = x - moved.centers[labels, 0], run.data.group(group)
    first, later = (together, name[rival]) if group[0] < rival else (name[rival], together)
    questions = [
        Question(
            f"Which points can never share a cluster with {name[rival]}?",
            Members(tuple(name)),
            name[group],
            why=f"It cannot be with {name[c]}, and the must-links join {together} into one group.",
            hint="Follow the must-links from the other end of its cannot-link.",
            mistakes={NO_CHAIN: [name[c]]},
        ),
        Question(
            "Which clusters does round 1 form?",
            Groups(tuple(name)),
            labels,
            why=f"The mean of {together} is {number(middle)}. {first} comes first and takes centre "
            f"{side}, so {later} must take centre {1 - side}. The rest take their nearest.",
            hint="Each takes the nearer centre, unless a rival has got there first.",
            mistakes={NO_LINKS: nearest, NO_BAN: unbanned},
        ),
        Question(
            "Where do the two centres move to?",
            Numbers(2, ordered=False),
            moved.centers,
            why=moved.text,
            hint="Links play no part in this step: take each cluster's mean.",
            mistakes={NO_LINKS: _means(x, nearest), NO_BAN: _means(x, unbanned)},
        ),
        Question(
            "What is the SSE after that move?",
            Number(slack=0.05),
            moved.sse,
            why=f"From left to right, the squared errors are {added(errors**2)}.",
            hint="Measure each point from its own centre, even if the other is nearer.",
            mistakes={UNSQUARED: abs(errors).sum(), OLD_SSE: assigned.sse},
        ),
    ]
    statement = (
        f"Run a round of COP-k-means. Centres 0 and 1 start at {listed(start)}. Must-link: "
        f"{listed(f'{name[p]}–{name[q]}' for p, q in must)}. Cannot-link: {name[c]}–{name[rival]}. "
        "Place the points from left to right. A must-linked group is placed as one, by its mean, "
        "when its first point comes up."
    )
    return Problem(statement, table.T, questions, run)


def _means(x: Ints, labels: Ints) -> Floats:
    return np.array([x[labels == c].mean() for c in (0, 1)])
