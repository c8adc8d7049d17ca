"""k-means with links between pairs of points. A must-link asks for
the same cluster, and a cannot-link asks for different clusters.
COP-k-means never breaks a link. PCK-means may, but pays a price.
If a is must-linked to b, and b to c, then a, b and c form one group
(the transitive closure). A point with no must-link is a group of one.
Read the shared loop, and then the part for one of the two methods.
"""

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Floats, Ints, first_lowest, is_lower
from ..centers import Events
from ..guided import Clusters
from .links import DEAD_END, UNPLACED, HardLinks, SoftLinks
from .lists import Group, Groups, Lists, group_at, list_at, move, would_empty


def linked_k_means(
    clusters: Clusters,  # the points; each cluster's size and sum
    centers: Floats,  # the k starting centres
    links: HardLinks | SoftLinks,  # hard for COP, soft for PCK
) -> Events:
    linked = links.rows  # the row numbers of the points with a link
    while True:
        before = clusters.labels  # -1 in the first round
        is_first = -1 in before
        labels = clusters.nearest_of(centers)
        if not is_first:  # linked points start in their old clusters
            labels[linked] = before[linked]
        start = labels[linked]
        # costs[p, c] = (distance from linked point p to centre c)²
        costs = clusters.squared_distances(linked)
        if isinstance(links, HardLinks):
            chosen = cop(costs, start, links, is_first)
        else:
            sizes = np.bincount(labels, minlength=len(centers))
            chosen = pck(costs, start, sizes, links.groups, links.price)
        if DEAD_END in chosen:  # COP only. A solution may still exist,
            yield "dead end", chosen  # so the caller tries again.
            return
        labels[linked] = chosen
        n_changed = clusters.assign(labels)  # updates sizes and sums

        # An addition to the textbook: with links, a cluster could
        # become empty and be refilled in every round, for ever.
        if 0 in clusters.sizes and not is_first:
            # A penalty is the price of the broken links: 0 in COP.
            new = clusters.sse_of(labels, centers) + links.penalty(labels)
            old = clusters.sse_of(before, centers) + links.penalty(before)
            if not is_lower(new, old):
                clusters.restore(before)  # no progress: undo, stop
                n_changed = 0
        yield "assigned", n_changed
        if n_changed == 0:  # no point changed cluster
            return

        # Each empty cluster takes the point that is furthest from its
        # own centre, together with that point's group.
        for empty in np.flatnonzero(clusters.sizes == 0).tolist():
            point, its_group = links.furthest_point(clusters)
            clusters.give(its_group, empty)
            yield "refilled", {empty: point}

        # Move each centre to the mean of its points.
        centers = clusters.sums / clusters.sizes[:, None]
        yield "moved", centers


# ---------------------------- COP-k-means ----------------------------
# Two groups with a cannot-link between them are rivals.


def cop(costs: Floats, start: Ints, links: HardLinks, is_first: bool) -> Ints:
    """Choose a cluster for each group. All its points go there."""
    costs = links.sum_by_group(costs)  # now one row for each group
    order = np.arange(len(costs))
    if links.restarted:  # after a dead end, try another order:
        # first the groups whose second-best cluster is much worse.
        order = links.most_to_lose_first(costs)
    new = place(costs.copy(), order, links.rivals, links.restarted, is_first)
    if not is_first:  # never do worse than the last round did
        new = no_worse(costs, new, start, links)
    return new[links.group]  # links.group[p] is the group of point p


@kernel  # compiled, for speed
def place(
    costs: Floats,  # costs[group, cluster]; ∞ will mean "not allowed"
    order: Ints,  # the order in which the groups choose
    rivals: Lists,  # list_at(rivals, group) is that group's rivals
    restarted: bool,  # whether an earlier try met a dead end
    is_first: bool,  # whether this is the first round
) -> Ints:
    """Each group takes the cheapest cluster that holds no rival."""
    n_groups, k = costs.shape
    chosen = np.full(n_groups, UNPLACED)  # each group's cluster
    n_allowed = np.full(n_groups, k)  # how many clusters it can take
    waiting = list(order[::-1])  # a stack: the last one is next
    while waiting:
        group = waiting.pop()
        if chosen[group] != UNPLACED:  # it was moved ahead, below
            continue
        if n_allowed[group] == 0:  # every cluster holds a rival
            chosen[group] = DEAD_END
            if is_first:  # later rounds can keep the old clusters
                break
            continue
        cluster = first_lowest(costs[group])  # argmin
        chosen[group] = cluster
        for rival in list_at(rivals, group):  # no rival may take it
            if costs[rival, cluster] < np.inf:
                costs[rival, cluster] = np.inf
                n_allowed[rival] -= 1
                if restarted and n_allowed[rival] == 1:
                    waiting.append(rival)  # an addition: it goes next
    return chosen


# ----------------------------- PCK-means -----------------------------
# It lowers the objective: SSE + price × the number of broken links.
# The textbook moves one point at a time. But that breaks the point's
# must-links, so as an addition we also try to move whole groups.


@kernel  # compiled, for speed
def pck(
    costs: Floats,
    labels: Ints,  # the cluster of each linked point
    sizes: Ints,  # the size of each cluster
    groups: Groups,  # each group, and then each point as a group of one
    price: float,
) -> Ints:
    """Move while a move lowers the objective and empties no cluster."""
    moved, k = True, len(sizes)
    trial, results = labels.copy(), np.empty(k)  # for each cluster tried
    while moved:
        moved = False
        for number in range(groups.n):
            group = group_at(groups, number)
            for cluster in range(k):  # try the group in each cluster
                for p in group.points:
                    trial[p] = cluster
                results[cluster] = objective(group, trial, costs, price)
            best = first_lowest(results)  # argmin
            now = objective(group, labels, costs, price)
            is_gain = is_lower(results[best], now)
            if is_gain and not would_empty(group, best, labels, sizes):
                move(group, best, labels, sizes)  # changes both arrays
                moved = True
            for p in group.points:  # make trial equal to labels again
                trial[p] = labels[p]
    return labels


@kernel
def objective(group: Group, labels: Ints, costs: Floats, price: float) -> float:
    """The part of the objective that depends on this group."""
    sse, n_broken = 0.0, 0
    for p in group.points:
        sse += costs[p, labels[p]]
    for i in range(len(group.must_links)):  # with an end in the group
        a, b = group.must_links[i]
        n_broken += labels[a] != labels[b]  # True counts as 1
    for i in range(len(group.cannot_links)):
        a, b = group.cannot_links[i]
        n_broken += labels[a] == labels[b]
    return sse + price * n_broken


# ------------ An addition to COP: skip it at first reading ------------
def no_worse(costs: Floats, new: Ints, start: Ints, links: HardLinks) -> Ints:
    """Keep old clusters, so that later rounds never fail or raise SSE."""
    # A family is a group, its rivals, their rivals, and so on. It keeps
    # its old clusters unless the new ones lower its SSE.
    old = start[links.first_point]  # each group's old cluster
    new_sse = links.sse_of_each_family(costs, new)  # ∞ at a dead end
    old_sse = links.sse_of_each_family(costs, old)
    is_better = is_lower(new_sse, old_sse)  # one for each family
    chosen = np.where(is_better[links.family_of_group], new, old)
    improve(costs, chosen, links.rivals)
    return chosen


@kernel
def improve(costs: Floats, chosen: Ints, rivals: Lists) -> None:
    """Move groups to cheaper clusters that hold no rival."""
    moved = True
    while moved:
        moved = False
        for group in range(len(costs)):
            allowed = costs[group].copy()
            for rival in list_at(rivals, group):
                allowed[chosen[rival]] = np.inf
            best = first_lowest(allowed)
            if is_lower(allowed[best], allowed[chosen[group]]):
                chosen[group], moved = best, True
