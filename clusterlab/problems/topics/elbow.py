"""Choosing k by hand, from a table of SSE."""

import numpy as np
import pandas as pd

from ... import measures
from ...core.numeric import Ints
from ...core.words import added, listed, number
from ...search.exhaustive import optimum
from ..forms import Choice, Number, Numbers
from ..mistakes import UNSQUARED
from ..problem import Problem, Random, topic
from ..question import Mistake, Question

LEFT = Mistake("the share that is left", "The cut is the part of the SSE that goes away.")
OF_FIRST = Mistake("shares of the first SSE", "Compare each fall with the SSE just before it.")
BIGGEST = Mistake("the biggest fall", "The first fall is nearly always biggest. Compare shares.")
LOWEST = Mistake("the lowest SSE", "SSE always falls as k grows. Where does it stop paying?")
RAW = Mistake("between over within, as they are", "Divide them by k − 1 and by N − k first.")

N, KS, HIDDEN = 10, range(1, 7), 4


@topic("elbow", lesson=6)
def elbow(random: Random) -> Problem | None:
    gaps = random.randint(1, 4, N)
    gaps[1 + random.permutation(N - 1)[: random.choice([2, 2, 3, 3, 4])]] += random.randint(10, 15)
    x = gaps.cumsum()
    best = [optimum(x, k) for k in KS]
    sse = np.array([found.sse for found in best])
    cuts = 1 - sse[1:] / sse[:-1]
    at = int(np.argmax(cuts[:-1] - cuts[1:]))
    k, rivals = KS[at + 1], np.delete(cuts, at)
    if cuts[at] < rivals.max() + 0.03 or cuts[at] < cuts[at + 1] + 0.25:  # not beyond dispute
        return None
    parts = _parts(x, best[HIDDEN - 1].labels)
    errors, within = [part - part.mean() for part in parts], sse[k - 1]
    score, options = measures.calinski_harabasz(x, best[k - 1].labels), tuple(map(str, KS))
    questions = [
        Question(
            f"What is the SSE for k = {HIDDEN}?",
            Number(slack=0.06),
            sse[HIDDEN - 1],
            why=f"The means are {listed(number(part.mean()) for part in parts)}, and the clusters "
            f"give {added(error @ error for error in errors)}.",
            hint="Find each cluster's mean, and add up the squared distances from it.",
            mistakes={UNSQUARED: abs(np.concatenate(errors)).sum()},
        ),
        Question(
            "What share of the SSE that was left does each new cluster cut? Give k = 2 to 6.",
            Numbers(len(cuts)),
            cuts,
            why=f"For k = 2 it is 1 − {number(sse[1])} / {number(sse[0])}, and so on.",
            hint="It is 1 − SSE(k) / SSE(k − 1), a number from 0 to 1.",
            mistakes={LEFT: 1 - cuts, OF_FIRST: -np.diff(sse) / sse[0]},
        ),
        Question(
            "Judging by those shares, at which k is the elbow?",
            Choice(options),
            k,
            why=f"That cluster cuts SSE by {cuts[at]:.0%}, and the next by {cuts[at + 1]:.0%}.",
            hint="Look for a large cut that is followed by a much smaller one.",
            mistakes={BIGGEST: 2, LOWEST: KS[-1]},
        ),
        Question(
            "What is the Calinski-Harabasz score at the elbow?",
            Number(slack=0.01 * score),
            score,
            why=f"Within is {number(within)}, and between is {number(sse[0])} less that. So it is "
            f"({number(sse[0] - within)} / {k - 1}) / ({number(within)} / {N - k}).",
            hint="It is (between / (k − 1)) / (within / (N − k)). Within is SSE(k), and the two "
            "add up to SSE(1).",
            mistakes={RAW: sse[0] / within - 1},
        ),
    ]
    rows = [(_written(_parts(x, found.labels)), number(found.sse, 2)) for found in best]
    table = pd.DataFrame(rows, [f"k = {k}" for k in KS], ["clusters", "SSE"])
    table.loc[f"k = {HIDDEN}", "SSE"] = "?"
    return Problem(f"These are the best clusterings of {N} numbers, for each k.", table, questions)


def _parts(x: Ints, labels: Ints) -> list[Ints]:
    return np.split(x, np.flatnonzero(np.diff(labels)) + 1)


def _written(parts: list[Ints]) -> str:
    return " | ".join(" ".join(map(str, part)) for part in parts)
