"""COBWEB sorts each row down a tree of concepts. At each concept it
tries four operators, and applies the one of best category utility.

A concept keeps no rows, only counts of how often each value occurs.
A single row has counts too, and `pooled` adds two sets of counts.
"""

from collections.abc import Iterator

import numpy as np

from ...core.compiling import kernel
from .counts import Counts, Table, pooled, read_row, sigma, variance_ratio
from .ties import difference, first_best, two_best
from .tree import ROOT, Tree, leaf_event, new_child, new_tree

INSERT, CREATE, MERGE, SPLIT, FORK, JOIN = range(6)
IMPOSSIBLE = -np.inf


@kernel
def cobweb(table: Table, cutoff: float) -> Iterator[tuple]:
    tree = new_tree(table)  # only a root, which holds row 0
    counts, children = tree  # of each node
    for i in range(1, len(table.values)):
        row, node = read_row(table, i, counts[ROOT]), ROOT
        while True:
            parent = pooled(counts[node], row)  # the node, with the row in it
            if not children[node]:  # a leaf: keep the row apart from it?
                leaf, counts[node] = counts[node], parent
                apart = score(leaf, parent) + score(row, parent)
                utility = category_utility(apart, score(parent, parent), 2)
                operator = FORK if utility > cutoff else JOIN
                yield leaf_event(i, node, operator, utility)
                if operator == FORK:
                    new_child(tree, node, leaf)
                    new_child(tree, node, row)
                break

            operator, host, second, utilities = choose(tree, node, parent, row)
            yield (i, node, operator, host, second, *utilities)
            if operator == SPLIT:  # the host's children take its place
                children[node].remove(host)
                children[node].extend(children[host])
                continue  # and the row tries this node again
            counts[node] = parent
            if operator == INSERT:
                node = host
            elif operator == CREATE:
                new_child(tree, node, row)
                break
            elif operator == MERGE:  # the two hosts get a common parent
                both = pooled(counts[host], counts[second])
                merged = new_child(tree, node, both)
                for child in min(host, second), max(host, second):
                    children[node].remove(child)
                    children[merged].append(child)
                node = merged


@kernel
def choose(tree: Tree, node: int, parent: Counts, row: Counts) -> tuple:
    """The best operator, the two best hosts, and all four utilities."""
    counts, children = tree
    baseline, k = score(parent, parent), len(children[node])
    total, gains = 0.0, np.empty(k)
    for c, child in enumerate(children[node]):
        alone = score(counts[child], parent)
        gains[c] = score(pooled(counts[child], row), parent) - alone
        total += alone
    # The hosts are the two children whose scores gain most from the row.
    host, second, gain = two_best(children[node], gains, baseline)

    insert = category_utility(total + gain, baseline, k)
    create = category_utility(total + score(row, parent), baseline, k + 1)
    merge = split = IMPOSSIBLE
    others = total - score(counts[host], parent)
    if k > 2:  # to merge the only two children would just copy the node
        both = pooled(pooled(counts[host], counts[second]), row)
        rest = others - score(counts[second], parent)
        merge = category_utility(rest + score(both, parent), baseline, k - 1)
    if children[host]:  # a split places no row, so it is scored without it
        before, total = counts[node], 0.0
        for child in children[node] + children[host]:
            if child != host:
                total += score(counts[child], before)
        k += len(children[host]) - 1
        split = category_utility(total, score(before, before), k)

    utilities = insert, create, merge, split
    return first_best(utilities, baseline), host, second, utilities


@kernel
def category_utility(total: float, baseline: float, k: int) -> float:
    """(the total score of k children − the score of their parent) / k."""
    return difference(total, baseline) / k


@kernel
def score(concept: Counts, parent: Counts) -> float:
    """P(concept) × Σ P(value | concept)², over all columns and values.

    The sum is the expected number of a row's values that are guessed
    correctly, once the row is known to be in the concept.
    """
    result = 0.0
    for column in concept.columns:
        n, correct = concept.cells[column.n], 0.0  # n rows have a value
        if n == 0:
            continue
        if not column.is_numeric:
            for value in range(column.first, column.end):
                correct += (concept.cells[value] / n) ** 2
        elif column.acuity:  # numbers, as in CLASSIT: a small σ scores high
            spread = max(sigma(concept, column), column.acuity)
            correct = 1 / (2 * np.sqrt(np.pi) * spread)
        else:  # numbers, in no unit: by σ² / the whole column's σ²
            correct = 1 / np.sqrt(1 + np.pi * variance_ratio(concept, column))
        result += n / parent.cells[column.n] * correct
    return result
