"""k-medoids by hand: BUILD, and one swap."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from ...core.numeric import Floats
from ...core.words import added, listed, number
from ...methods.kmedoids.estimator import KMedoids
from ..draws import lead, letters
from ..forms import Choice, Members, Number
from ..misconceptions import FARTHEST, SQUARED
from ..problem import Problem, Random, topic
from ..question import Mistake, Question

NO_SWAP = Mistake("stopping after BUILD", "BUILD is greedy. Try each other point as a medoid.")

NAMES = letters(6)


@topic("k-medoids", lesson=4)
def k_medoids(random: Random) -> Problem | None:
    points = random.randint(0, 10, (6, 2))
    D = cdist(points, points, "cityblock")
    alone, paired = D.sum(axis=1), np.minimum(D[:, None], D).sum(axis=2)
    # From the first medoid, the best partner; from that one, a better partner; and no more.
    a = alone.argmin()
    b = paired[a].argmin()
    c = paired[b].argmin()
    if c == a or paired[b, c] > paired.min() or np.count_nonzero(D) < 30:
        return None
    if not all(map(lead, [alone, paired[a], paired[b], -D[a]])):
        return None
    table = pd.DataFrame(D.astype(int), list(NAMES), list(NAMES))
    run = KMedoids(2, metric="precomputed").steps(table)
    built, last = run[1], run[-1]
    before, after = ([NAMES[row] for row in step.medoids] for step in (built, last))
    pays, pays_after = (D[step.medoids].min(axis=0) for step in (built, last))
    questions = [
        Question(
            "Which point does BUILD pick first?",
            Choice(NAMES),
            before[0],
            why=f"The rows add up to {listed(map(number, alone))}.",
            hint="Which point, as the only medoid, has the least total distance to the others?",
        ),
        Question(
            "Which point does BUILD add to it?",
            Choice(NAMES),
            before[1],
            why=f"Beside {before[0]}, the cost would be {_costs(paired[a], a)}.",
            hint="For each candidate, let every point pay its distance to the nearer medoid.",
            mistakes={FARTHEST: NAMES[D[a].argmax()]},
        ),
        Question(
            "What is the cost after BUILD?",
            Number(),
            built.cost,
            why=f"From A to F, the points pay {added(pays)}.",
            hint="Add up each point's distance to its nearer medoid.",
            mistakes={SQUARED: pays @ pays},
        ),
        Question(
            "Make the swap that saves most. Which two points are the medoids now?",
            Members(NAMES),
            after,
            why=f"BUILD found the best partner for {before[0]}, so only {before[0]} can be worth "
            f"replacing. Beside {before[1]}, the cost would be {_costs(paired[b], b)}.",
            hint="Keep one medoid, and try each other point in place of the other.",
            mistakes={NO_SWAP: before},
        ),
        Question(
            "What is the cost after that swap?",
            Number(),
            last.cost,
            why=f"The points pay {added(pays_after)}. No further swap lowers that.",
            hint="Points may change medoid. Each pays for the nearer of the new two.",
            mistakes={SQUARED: pays_after @ pays_after, NO_SWAP: built.cost},
        ),
    ]
    statement = "Run k-medoids (PAM) with k = 2 on six points, which have these distances."
    return Problem(statement, table, questions, run)


def _costs(costs: Floats, kept: np.intp) -> str:
    return listed(f"{cost:g} with {NAMES[row]}" for row, cost in enumerate(costs) if row != kept)
