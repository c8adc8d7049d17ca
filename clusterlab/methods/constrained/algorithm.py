"""k-means with must-links and cannot-links between pairs of points.
COP-k-means never breaks a link; PCK-means pays a price for each that
it breaks. They share one loop, and differ in `place`: `cop` or `pck`.
"""

from itertools import count

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Floats, Ints, first_lowest, is_lower
from ...search.nearest import NearestCenter
from ..centers import Events
from .links import STUCK, UNPLACED, Links, Place, Restart
from .lists import Batch, Block, Lists, block_at, list_at, move, would_empty


def linked_k_means(
    clusters: NearestCenter,  # the points; each cluster's size and sum
    centers: Floats,
    links: Links,
    place: Place,
    price: float,  # of a broken link
) -> Events:
    for round in count(1):
        previous = clusters.labels.copy()
        labels = clusters.nearest_of(centers).copy()
        if round > 1:  # a point with links starts from its old cluster
            labels[links.rows] = previous[links.rows]
        # costs[p, c] is the SSE that linked point p adds to cluster c.
        costs = links.squared_distances(clusters.X, centers)
        labels[links.rows] = place(costs, labels, round)
        if STUCK in labels:  # the caller restarts, in another order
            yield "dead end", labels[links.rows]
            return
        changed = clusters.assign(labels)
        if round > 1 and 0 in clusters.sizes:  # a cluster was emptied
            new = clusters.sse + price * links.broken(labels)
            old = clusters.sse_of(previous) + price * links.broken(previous)
            if not is_lower(new, old):  # undo it, or this may not end
                clusters.assign(previous)
                changed = 0
        yield "assigned", changed
        if changed == 0:  # no point changed cluster
            return

        for empty in np.flatnonzero(clusters.sizes == 0).tolist():
            # It takes a point, and those that are must-linked to it.
            point, with_it = links.worst_fitted(clusters)
            clusters.assign(np.where(with_it, empty, clusters.labels))
            yield "refilled", {empty: point}
        centers = clusters.sums / clusters.sizes[:, None]  # the means
        yield "moved", centers


# ---------------------------- COP-k-means ----------------------------
# Must-linked points form a group. Cannot-linked groups are rivals.


def cop(restart: Restart, costs: Floats, labels: Ints, round: int) -> Ints:
    links, rivals = restart.links, restart.links.rivals
    costs = links.sum_by_group(costs)
    order = restart.order(costs)  # on the first try, that of the rows
    look_ahead, give_up = restart.number > 0, round == 1
    chosen = place_groups(costs.copy(), order, rivals, look_ahead, give_up)
    if round > 1:  # a connected set of rivals changes only if SSE falls
        before = labels[links.first_rows]
        new = links.cost_of_connected(costs, chosen)  # ∞ if one is stuck
        old = links.cost_of_connected(costs, before)
        chosen = np.where(is_lower(new, old), chosen, before)
        while move_groups(costs, chosen, rivals):
            pass
    return chosen[links.group]


@kernel
def place_groups(
    costs: Floats,
    order: Ints,
    rivals: Lists,
    look_ahead: bool,  # whether a group with one choice left goes next
    give_up: bool,  # whether to stop at a dead end
) -> Ints:
    """Each group in turn takes the cheapest cluster that has no rival."""
    n, k = costs.shape
    chosen, choices_left = np.full(n, UNPLACED), np.full(n, k)
    waiting = list(order[::-1])  # the last is next
    while waiting:
        group = waiting.pop()
        if choices_left[group] == 0:  # a dead end
            chosen[group] = STUCK
            if give_up:
                break
        elif chosen[group] == UNPLACED:
            chosen[group] = cluster = first_lowest(costs[group])
            for rival in list_at(rivals, group):
                if costs[rival, cluster] < np.inf:  # rule it out
                    costs[rival, cluster] = np.inf
                    choices_left[rival] -= 1
                    if look_ahead and choices_left[rival] == 1:
                        waiting.append(rival)
    return chosen


@kernel
def move_groups(costs: Floats, chosen: Ints, rivals: Lists) -> bool:
    """Move each group to a cheaper cluster, if one has no rival."""
    moved = False
    for group in range(len(costs)):
        allowed = costs[group].copy()
        for rival in list_at(rivals, group):
            allowed[chosen[rival]] = np.inf
        best = first_lowest(allowed)
        if is_lower(allowed[best], allowed[chosen[group]]):
            chosen[group], moved = best, True
    return moved


# ----------------------------- PCK-means -----------------------------
# A point that moves alone breaks its must-links. So the blocks that
# may move are the whole groups, and then the single points.


def pck(links: Links, price: float, costs: Floats, labels: Ints) -> Ints:
    k = costs.shape[1]
    chosen, sizes = labels[links.rows], np.bincount(labels, minlength=k)
    moves = 1
    while moves > 0:  # until no move pays
        moves = 0
        for blocks in links.batches_of_blocks(k):
            moves += move_blocks(blocks, price, costs, chosen, sizes)
    return chosen


@kernel
def move_blocks(
    blocks: Batch,
    price: float,
    costs: Floats,
    chosen: Ints,
    sizes: Ints,
) -> int:
    """Move each block to the cluster where it costs least."""
    moves, trial, totals = 0, chosen.copy(), np.empty(len(sizes))
    for number in range(blocks.first, blocks.end):
        block = block_at(blocks, number)
        for cluster in range(len(sizes)):  # try it in each cluster
            for p in block.points:
                trial[p] = cluster
            totals[cluster] = cost(trial, block, price, costs)
        best = first_lowest(totals)
        pays = is_lower(totals[best], cost(chosen, block, price, costs))
        if pays and not would_empty(block, best, chosen, sizes):
            move(block, best, chosen, sizes)
            moves += 1
        for p in block.points:
            trial[p] = chosen[p]
    return moves


@kernel
def cost(labels: Ints, block: Block, price: float, costs: Floats) -> float:
    """A block's SSE, plus the price of its broken links."""
    sse, broken = 0.0, 0
    for p in block.points:
        sse += costs[p, labels[p]]
    for link in range(len(block.links)):
        a, b, is_must_link = block.links[link]
        broken += (labels[a] == labels[b]) != is_must_link
    return sse + price * broken
