"""The groups' rivals and the blocks of points, in a form that compiled loops can read."""

from typing import NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Ints


class Lists(NamedTuple):
    """Many lists in one array: the i-th is `items[starts[i] : starts[i + 1]]`."""

    starts: Ints
    items: Ints


class Batch(NamedTuple):
    """The blocks from `first` to `end`: few enough for an interrupt to wait for."""

    points: Lists
    links: Lists
    first: int
    end: int


class Block(NamedTuple):
    """Points that move together."""

    points: Ints
    links: Ints  # each link that touches them: its two ends, and 1 if it is a must-link


def lists_by(keys: Ints, items: Ints, n: int) -> Lists:
    """For each of n keys, its items."""
    starts = np.append(0, np.cumsum(np.bincount(keys, minlength=n)))
    return Lists(starts, items[np.argsort(keys, kind="stable")])


@kernel
def list_at(lists: Lists, i: int) -> Ints:
    return lists.items[lists.starts[i] : lists.starts[i + 1]]


@kernel
def block_at(batch: Batch, i: int) -> Block:
    return Block(list_at(batch.points, i), list_at(batch.links, i))


@kernel
def would_empty(block: Block, cluster: int, labels: Ints, sizes: Ints) -> bool:
    """Whether moving the block to this cluster would leave another one empty."""
    left = sizes.copy()
    for p in block.points:
        left[labels[p]] -= 1
        if left[labels[p]] == 0 and labels[p] != cluster:
            return True
    return False


@kernel
def move(block: Block, cluster: int, labels: Ints, sizes: Ints) -> None:
    for p in block.points:
        sizes[labels[p]] -= 1
        sizes[cluster] += 1
        labels[p] = cluster
