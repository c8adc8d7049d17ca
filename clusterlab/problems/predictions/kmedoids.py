"""k-medoids: which point does BUILD add, what would a swap cost, and which swap is made?"""

import numpy as np

from ...core.numeric import TIE, Floats, Ints
from ...core.run import Run
from ...core.words import listed, number, sentence
from ...measures.pairwise import between
from ...methods.kmeans.story import FEW
from ...methods.kmedoids.story import Built, Finished, KMedoidsStep, Swapped, Tried
from ..candidates import GRAPH
from ..centres import CLEAR, cheapest, numbered, to_scale
from ..forms import YES_OR_NO, Choice, Number
from ..misconceptions import FARTHEST, SQUARED
from ..predicting import asks
from ..question import Mistake, Question

FOLLOWS = Mistake("sending it to the newcomer", "It takes the nearest medoid, old or new.")
UNMOVED = Mistake("keeping the old medoid", "Every point chooses again, among the new medoids.")
FIRST = Mistake("taking the first swap that helps", "PAM compares them all, and makes the best.")
ALWAYS = Mistake("swapping at a loss", "PAM makes a swap only if it lowers the cost.")


@asks(Built)
def next_medoid(step: Built, run: Run, index: int) -> Question | None:
    old, new, data = step.medoids[:-1], int(step.medoids[-1]), step.data
    if not _visible(step):
        return _what_paid(step, old, step.medoids, f"BUILD adds {data.name(new)} as a medoid")
    pays = _from(step, old).min(axis=0)
    spread = np.linspace(0, len(data) - 1, min(len(data), 30)).astype(int)
    rows = np.append([new, pays.argmax()], spread)
    savings = np.maximum(pays - _from(step, rows), 0).sum(axis=1)
    worse = (savings > 0) & (savings < savings[0] * (1 - TIE if _on_paper(step) else 0.7))
    decoys = np.flatnonzero(worse)
    decoys = decoys[np.lexsort((-savings[decoys], decoys != 1))]  # the farthest, then the best
    shown = {data.name(new): 0}
    for i in decoys:
        if len(shown) < 4 and (_on_paper(step) or _apart(step, rows[i], rows[[*shown.values()]])):
            shown.setdefault(data.name(rows[i]), int(i))
    if len(shown) < 2:
        return None
    options = tuple(sorted(shown, key=lambda name: rows[shown[name]]))
    farthest, falls = data.name(rows[1]), (f"{number(savings[shown[o]])} with {o}" for o in options)
    return Question(
        "Which of these points will BUILD add as the next medoid?",
        Choice(options),
        data.name(new),
        why=f"The cost would fall by {listed(falls)}.",
        hint="For each one, add up how much nearer it is to the points that it would win.",
        mistakes={FARTHEST: farthest} if farthest in shown else {},
        about=rows[[*shown.values()]].tolist(),
    )


@asks(Tried)
def trial_swap(step: Tried, run: Run, index: int) -> Question | None:
    search, c = step.search, step.cluster
    saving, swap = search.savings[c], f"PAM tries {step.data.name(step.row)} in place of medoid {c}"
    if not _visible(step) or not (_on_paper(step) or abs(saving) > 0.1 * step.cost):
        return _what_paid(step, step.medoids, search.medoids_after(c), swap)
    now, then = (_from(step, rows).min(axis=0) for rows in (step.medoids, search.medoids_after(c)))
    changes = then - now
    return Question(
        f"{swap}. Would that lower the cost?",
        YES_OR_NO,
        saving > 0,
        why=f"The points that gain save {number(-changes[changes < 0].sum())}, and those that lose "
        f"pay {number(changes[changes > 0].sum())} more. The cost would go from "
        f"{number(step.cost)} to {number(search.costs[c])}.",
        hint="Each point pays its distance to the nearest medoid. Weigh the gains and the losses.",
        about=[step.row],
    )


@asks(Swapped)
@asks(Finished)
def best_swap(step: KMedoidsStep, run: Run, index: int) -> Question | None:
    if not isinstance(tried := run[index - 1], Tried):
        return None
    search = tried.search
    options, helps = (*numbered("swap medoid", len(search.rows)), "stop"), search.savings > 0
    best = cheapest(search.costs) if helps.any() else np.array([-1])
    slip = {FIRST: options[helps.argmax()]} if helps.any() else {ALWAYS: options[search.best]}
    return Question(
        f"The cost is {number(search.cost)}. The medoids' best swaps would make it "
        f"{listed(map(number, search.costs), most=len(helps))}. What will PAM do?",
        Choice(options),
        options[search.best if helps.any() else -1],
        why=step.text,
        hint="It makes at most one swap in a round, and the cost must fall.",
        mistakes=slip,
        also=[options[c] for c in best],
    )


def _what_paid(step: KMedoidsStep, old: Ints, new: Ints, change: str) -> Question | None:
    """Ask about a point whose fate is not obvious, with all the distances that it needs."""
    newcomer = np.setdiff1d(new, old)
    was, will, to_new = _from(step, old), _from(step, new), _from(step, newcomer)[0]
    others = np.setdiff1d(np.arange(len(step.data)), np.append(old, new))
    if not len(others):
        return None
    # Best is one that loses its medoid, and for which the newcomer is a close call.
    before, after, rest = was.min(axis=0), will.min(axis=0), was[np.isin(old, new)]
    rest = rest.min(axis=0) if len(rest) else before
    interest = (after > before) - abs(abs(to_new - rest) / (to_new + rest + 1e-300) - CLEAR)
    row = int(others[np.argmax(interest[others])])
    away = (f"{number(d)} from medoid {c}" for c, d in enumerate(was[:, row]))
    return Question(
        f"{change}. {sentence(step.data.name(row))} is {number(to_new[row])} from that point, and "
        f"{listed(away, most=len(old))}. What would it then add to the cost?",
        Number.near(after[row]),
        after[row],
        why=f"Its nearest medoid would be {step.data.name(new[will[:, row].argmin()])}, at "
        f"{number(after[row])}. Until now it has paid {number(before[row])}.",
        hint="It pays its distance to the nearest of the medoids that there would then be.",
        mistakes={UNMOVED: before[row], FOLLOWS: to_new[row], SQUARED: after[row] ** 2},
        about=[row, int(newcomer[0])],
    )


def _from(step: KMedoidsStep, rows: Ints) -> Floats:
    return between(step.data, rows, slice(None), step.metric)


def _apart(step: KMedoidsStep, row: int, others: Ints) -> bool:
    """Whether its name would have room beside theirs."""
    return bool(
        between(step.data, others, np.array([row]), step.metric).min() > step.data.extent / 8
    )


def _on_paper(step: KMedoidsStep) -> bool:
    """Whether the reader can find every distance exactly."""
    data = step.data
    return len(data) <= GRAPH if data.is_matrix else len(data) <= FEW and data.dimensions == 1


def _visible(step: KMedoidsStep) -> bool:
    if step.data.is_matrix:
        return _on_paper(step)
    return to_scale(step.data) and step.metric == "euclidean"
