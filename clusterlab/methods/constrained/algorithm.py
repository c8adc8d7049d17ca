"""The loops that place linked points. `costs[i, c]` is the SSE that i would add to cluster c."""

import numpy as np

from ...core.numeric import TIE, Bools, Floats, Ints, kernel
from .links import Lists

WAITING, STUCK = -1, -2


@kernel
def place_greedily(
    costs: Floats, order: Ints, rivals: Lists, look_ahead: bool
) -> tuple[Ints, Ints]:
    """Give each group in turn the cheapest cluster that holds none of its rivals.

    With `look_ahead`, a group that has one cluster left jumps the queue. Returns each group's
    cluster, or STUCK, and the order in which the groups were really taken.
    """
    n, k = costs.shape
    chosen, left, barred = np.full(n, WAITING), np.full(n, k), np.zeros((n, k), dtype=np.bool_)
    turns, taken = np.empty(n, dtype=np.int64), 0
    urgent = np.empty(n + 1, dtype=np.int64)
    for first in order:
        urgent[0], waiting = first, 1
        while waiting:
            waiting -= 1
            group = urgent[waiting]
            if chosen[group] != WAITING:
                continue
            chosen[group] = cluster = _cheapest(costs[group], barred[group])
            turns[taken], taken = group, taken + 1
            for rival in _of(rivals, group):
                if cluster != STUCK and not barred[rival, cluster]:
                    barred[rival, cluster] = True
                    left[rival] -= 1
                    if look_ahead and left[rival] == 1:
                        urgent[waiting], waiting = rival, waiting + 1
    return chosen, turns


@kernel
def improve_lawfully(costs: Floats, chosen: Ints, rivals: Lists) -> None:
    """Move groups to cheaper clusters that hold none of their rivals, until none can move."""
    barred, moved = np.empty(costs.shape[1], dtype=np.bool_), True
    while moved:
        moved = False
        for group in range(len(costs)):
            barred[:] = False
            for rival in _of(rivals, group):
                barred[chosen[rival]] = True
            best = _cheapest(costs[group], barred)
            if costs[group, best] < costs[group, chosen[group]] * (1 - 2 * TIE):
                chosen[group], moved = best, True


@kernel
def improve_at_a_price(
    costs: Floats,
    chosen: Ints,
    sizes: Ints,
    teams: Lists,
    friends: Lists,
    rivals: Lists,
    price: float,
) -> bool:
    """Move each team of points to the cluster where its SSE and broken links cost least.

    A move that would empty a cluster is not made. Returns whether any team moved.
    """
    k, moved = costs.shape[1], False
    sse, broken, bill = np.empty(k), np.empty(k, dtype=np.int64), np.empty(k)
    inside, nothing = np.zeros(len(costs), dtype=np.bool_), np.zeros(k, dtype=np.bool_)
    for t in range(len(teams.starts) - 1):
        team, now, empties = _of(teams, t), 0.0, False
        for i in team:
            inside[i] = True
            sizes[chosen[i]] -= 1
        sse[:], broken[:] = 0, 0  # a link counts 2: 1 for each end, if both are in the team
        for i in team:
            now += costs[i, chosen[i]]
            for c in range(k):
                sse[c] += costs[i, c]
            for j in _of(friends, i):
                now += price * (chosen[j] != chosen[i]) * (0.5 if inside[j] else 1)
                for c in range(k):
                    broken[c] += 2 * (not inside[j] and c != chosen[j])
            for j in _of(rivals, i):
                now += price * (chosen[j] == chosen[i]) * (0.5 if inside[j] else 1)
                for c in range(k):
                    broken[c] += 1 if inside[j] else 2 * (c == chosen[j])
        for c in range(k):
            bill[c] = sse[c] + price * broken[c] / 2
        best = _cheapest(bill, nothing)
        for i in team:
            empties |= sizes[chosen[i]] == 0 and chosen[i] != best
        better = bill[best] < now * (1 - 2 * TIE) and not empties
        for i in team:
            inside[i], chosen[i] = False, best if better else chosen[i]
            sizes[chosen[i]] += 1
        moved |= better
    return moved


@kernel
def _cheapest(costs: Floats, barred: Bools) -> int:
    best = STUCK
    for c in range(len(costs)):
        if not barred[c] and (best == STUCK or costs[c] < costs[best] * (1 - 2 * TIE)):
            best = c
    return best


@kernel
def _of(lists: Lists, i: int) -> Ints:
    return lists.items[lists.starts[i] : lists.starts[i + 1]]
