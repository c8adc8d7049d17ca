"""How the growing tree is stored. Nodes are numbered as they are made."""

from typing import NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import ZERO
from .columns import Counts

ROOT, NONE = ZERO, -1
# What `cobweb` yields. At a leaf, the utility of a fork stands under "create".
DECISION = np.dtype(
    [(name, np.int64) for name in ("node", "operator", "host", "second")]
    + [(name, float) for name in ("insert", "create", "merge", "split")]
)


class Tree(NamedTuple):
    counts: list[Counts]
    children: list[list[int]]


@kernel
def new_tree(row: Counts) -> Tree:
    return Tree([row], [[ROOT][:0]])  # Numba cannot infer the type of []


@kernel
def new_child(tree: Tree, parent: int, counts: Counts) -> int:
    child = len(tree.counts)
    tree.counts.append(counts)
    tree.children.append([ROOT][:0])
    tree.children[parent].append(child)
    return child


@kernel
def leaf_step(leaf: int, operator: int, utility: float) -> tuple:
    return leaf, operator, NONE, NONE, -np.inf, utility, -np.inf, -np.inf
