"""A short rule that picks out a cluster, read from a shallow decision tree."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from ..core.numeric import Bools

Conditions = list[tuple[str, str, Any]]  # each is a column, a sign and a value
SIGNS = {"≤": operator.le, ">": operator.gt, "is": operator.eq, "is not": operator.ne}
DEPTH, MOST_ROWS, MOST_CATEGORIES = 3, 2000, 20
PRICE = 0.02  # of the F-score, for each condition


def meets(table: pd.DataFrame, rule: Conditions) -> Bools:
    """A missing cell meets no condition."""
    each = (SIGNS[sign](table[name], value) & table[name].notna() for name, sign, value in rule)
    return np.all([np.ones(len(table), dtype=bool), *each], axis=0)


def best_rule(table: pd.DataFrame, members: Bools) -> Conditions:
    """The branch that best matches the members; it has no conditions if none helps."""
    order, step = np.random.default_rng(0).permutation(len(table)), len(table) // MOST_ROWS + 1
    thin = members.sum() >= 20 * step  # a small cluster needs all its rows
    rows = np.append(order[members[order]][:: step if thin else 1], order[~members[order]][::step])
    table, members = table.iloc[rows], members[rows]

    def worth(rule: Conditions) -> float:
        met = meets(table, rule)
        return 2 * np.sum(met & members) / (met.sum() + members.sum()) - PRICE * len(rule)

    return max(_branches(table, members), key=worth) if len(table.columns) else []


def _branches(table: pd.DataFrame, members: Bools) -> Iterator[Conditions]:
    features: dict[tuple[str, Any], Any] = {}
    for name, cells in table.items():
        if cells.dtype == "category":
            features |= {
                (name, c): cells == c for c in cells.value_counts().index[:MOST_CATEGORIES]
            }
        else:
            features[name, None] = cells.fillna(cells.median()).fillna(0)
    X = np.column_stack(list(features.values())).astype(float)
    ranks = pd.DataFrame(X).rank(method="dense").to_numpy()  # the tree works in single precision
    tree = DecisionTreeClassifier(max_depth=DEPTH, random_state=0).fit(ranks, members).tree_
    waiting: list[tuple[int, Conditions, Bools]] = [(0, [], np.ones(len(X), dtype=bool))]
    for node, rule, here in waiting:
        yield rule
        if (f := tree.feature[node]) < 0:
            continue
        (name, category), left = list(features)[f], ranks[:, f] <= tree.threshold[node]
        if category is None:
            cut = _roundest(X[here & left, f].max(), X[here & ~left, f].min())
            low, high = (name, "≤", cut), (name, ">", cut)
        else:
            other, *more = table[name].cat.categories.drop(category)
            low, high = (
                (name, "is not", category) if more else (name, "is", other),
                (name, "is", category),
            )
        for child, new, side in (tree.children_left, low, left), (tree.children_right, high, ~left):
            kept = [old for old in rule if old[:2] != new[:2] or old[1] == "is not"]  # not looser
            waiting.append((child[node], [*kept, new], here & side))


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is at least `low` and below `high`."""
    guesses = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 16))
    return next((guess for guess in guesses if low <= guess < high), low)
