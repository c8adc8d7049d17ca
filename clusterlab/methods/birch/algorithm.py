"""The CF tree. Its nodes and subclusters are all "entries", numbered as they are made."""

from typing import NamedTuple

import numpy as np

from ...core.numeric import TIE, Bools, Floats, Ints, kernel

NONE = -1
NEARER = 1 - 2 * TIE  # a squared distance must shrink by this factor, or it ties


class Entries(NamedTuple):
    """Each entry's clustering feature, and its place in the tree."""

    sizes: Floats
    centers: Floats
    sse: Floats
    parent: Ints
    child: Ints  # the oldest; NONE for a subcluster
    sibling: Ints  # the next younger
    source: Ints  # the node from which this one split off


class Log(NamedTuple):
    """What happened to each point."""

    nearest: Ints  # the subcluster that it tried
    home: Ints  # the one that it ended in
    made: Ints  # how many entries there were then, before any split
    tied: Bools  # whether it met a tie on the way down


class CFTree:
    """Summarises points as they come, in subclusters whose radius is at most `threshold`."""

    def __init__(self, dimensions: int, threshold: float, branching_factor: int) -> None:
        self.threshold, self.branching_factor = float(threshold), int(branching_factor)
        self.entries = _blank(64, dimensions)
        self.root, self.made, self.n_subclusters = 0, 1, 0

    @property
    def subclusters(self) -> Ints:
        """The entries that are subclusters, oldest first."""
        return 1 + np.flatnonzero(self.entries.child[1 : self.made] == NONE)

    def features(self) -> tuple[Floats, Floats, Floats]:
        """The subclusters' centres, sizes and SSEs."""
        at = self.subclusters
        return self.entries.centers[at], self.entries.sizes[at], self.entries.sse[at]

    def insert(self, centers: Floats, sizes: Floats, sse: Floats, most: float = np.inf) -> Log:
        """Insert features in turn. Stop early if there come to be more than `most` subclusters."""
        n, done = len(centers), 0
        log = Log(np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n, np.int64), sizes < 0)
        limits = self.threshold * self.threshold / NEARER, self.branching_factor, float(most)
        while True:
            state = done, self.root, self.made, self.n_subclusters
            state = _insert(self.entries, centers, sizes, sse, log, state, limits)
            done, self.root, self.made, self.n_subclusters = state
            if done == n or self.n_subclusters > most:
                return Log._make(column[:done] for column in log)
            room = _blank(*self.entries.centers.shape)
            self.entries = Entries._make(map(np.concatenate, zip(self.entries, room)))

    def insert_points(self, X: Floats, most: float = np.inf) -> Log:
        """A point is a feature with N = 1 and no SSE."""
        return self.insert(X, np.ones(len(X)), np.zeros(len(X)), most)

    def rebuilt(self, threshold: float) -> "CFTree":
        """A smaller tree, made from this one's subclusters: the points are not needed."""
        tree = CFTree(self.entries.centers.shape[1], threshold, self.branching_factor)
        tree.insert(*self.features())
        return tree


def _blank(n: int, dimensions: int) -> Entries:
    links = (np.full(n, NONE, dtype=np.int64) for _ in range(4))
    return Entries(np.zeros(n), np.zeros((n, dimensions)), np.zeros(n), *links)


@kernel
def _insert(
    tree: Entries,
    X: Floats,
    sizes: Floats,
    sse: Floats,
    log: Log,
    state: tuple[int, int, int, int],
    limits: tuple[float, int, float],
) -> tuple[int, int, int, int]:
    """Go on from `state` until the rows are used up, or the room for entries is."""
    (start, root, made, subclusters), (squared_threshold, branching_factor, most) = state, limits
    for row in range(start, len(X)):
        leaf, near, depth, tied = root, root, 0, False
        while tree.child[near] != NONE:
            leaf, depth = near, depth + 1
            near, tie = _nearest_child(tree, leaf, X, row)
            tied |= tie
        if made + depth + 2 > len(tree.sizes) or subclusters > most:
            return row, root, made, subclusters
        n, home = tree.sizes[near] + sizes[row], near
        between = tree.sizes[near] * sizes[row] / n * _squared(tree.centers, near, X, row)
        if not subclusters or (tree.sse[near] + sse[row] + between) / n > squared_threshold:
            home, made, subclusters = made, made + 1, subclusters + 1
            _adopt(tree, leaf, home)
        log.nearest[row], log.home[row], log.made[row], log.tied[row] = near, home, made, tied
        entry = home
        while entry != NONE:
            _add(tree, entry, X, row, sizes[row], sse[row])
            entry = tree.parent[entry]
        while home != near and len(_children(tree, leaf)) > branching_factor:
            if leaf == root:
                root, made = made, made + 1
                _adopt(tree, root, leaf)
                _add(tree, root, tree.centers, leaf, tree.sizes[leaf], tree.sse[leaf])
            _split(tree, leaf, made)
            leaf, made = tree.parent[leaf], made + 1
    return len(X), root, made, subclusters


@kernel
def _nearest_child(tree: Entries, node: int, X: Floats, row: int) -> tuple[int, bool]:
    centers, sibling = tree.centers, tree.sibling
    entry, nearest, least, tied = tree.child[node], node, np.inf, False
    while entry != NONE:
        squared = 0.0
        for j in range(X.shape[1]):
            squared += (centers[entry, j] - X[row, j]) ** 2
        if squared * NEARER <= least:
            tied = squared >= least * NEARER
            if not tied:
                nearest, least = entry, squared
        entry = sibling[entry]
    return nearest, tied


@kernel
def _split(tree: Entries, node: int, twin: int) -> None:
    """The two entries farthest apart are the seeds. Each other entry goes with the nearer."""
    entries, centers = _children(tree, node), tree.centers
    stays, leaves, widest = entries[0], entries[1], 0.0
    for a in entries:
        for b in entries:
            if a < b and _squared(centers, a, centers, b) * NEARER > widest:
                stays, leaves, widest = a, b, _squared(centers, a, centers, b)
    tree.child[node], tree.sizes[node], tree.sse[node], tree.source[twin] = NONE, 0, 0, node
    centers[node] = 0
    _adopt(tree, tree.parent[node], twin)
    for e in entries:
        goes = _squared(centers, e, centers, leaves) < _squared(centers, e, centers, stays) * NEARER
        half = twin if goes or e == leaves else node
        _adopt(tree, half, e)
        _add(tree, half, centers, e, tree.sizes[e], tree.sse[e])


@kernel
def _add(tree: Entries, entry: int, X: Floats, row: int, size: float, sse: float) -> None:
    """Add the feature (size, X[row], sse) to an entry's."""
    share, squared = size / (tree.sizes[entry] + size), 0.0
    for j in range(X.shape[1]):
        gap = X[row, j] - tree.centers[entry, j]
        tree.centers[entry, j] += share * gap
        squared += gap * gap
    tree.sse[entry] += sse + tree.sizes[entry] * share * squared
    tree.sizes[entry] += size


@kernel
def _adopt(tree: Entries, node: int, entry: int) -> None:
    if tree.child[node] == NONE:
        tree.child[node] = entry
    else:
        tree.sibling[_children(tree, node)[-1]] = entry
    tree.parent[entry], tree.sibling[entry] = node, NONE


@kernel
def _children(tree: Entries, node: int) -> list[int]:
    entries = [tree.child[node]]
    while tree.sibling[entries[-1]] != NONE:
        entries.append(tree.sibling[entries[-1]])
    return entries


@kernel
def _squared(A: Floats, a: int, B: Floats, b: int) -> float:
    total = 0.0
    for j in range(A.shape[1]):
        total += (A[a, j] - B[b, j]) ** 2
    return total
