"""Tables with categories, by hand: Gower's distance and k-modes."""

import numpy as np
import pandas as pd

from ... import measures
from ...core.numeric import Ints
from ...core.words import added, joined, listed
from ...methods.kprototypes.estimator import KPrototypes
from ..forms import Groups, Members, Number, Numbers
from ..misconceptions import KEPT
from ..problem import Problem, Random, topic
from ..question import Mistake, Question

MAXIMUM = Mistake("the maximum for the range", "The range is the largest less the smallest.")
UNSCALED = Mistake("gaps that are not scaled", "Divide each gap by its column's range.")
ALIKE = Mistake("counting matches", "Equal categories count 0, and different ones 1.")
TOTAL = Mistake("a sum for a mean", "Divide by the number of columns that were compared.")
GAP_SAME = Mistake("a missing cell taken as a match", "Leave that column out of the count too.")
GAP_DIFFERS = Mistake("a missing cell taken as a mismatch", "Leave that column out altogether.")
STALE = Mistake("the cost at the old prototypes", "Compare each row with its updated prototype.")

TOYS = {
    "colour": ("red", "green", "blue"),
    "shape": ("ball", "cube", "ring"),
    "size": ("small", "medium", "large"),
    "stuff": ("wood", "metal", "cloth"),
}


@topic("gower", lesson=2)
def gower(random: Random) -> Problem | None:
    numbers = np.column_stack([random.randint(18, 70, 4), random.randint(150, 200, 4)])
    ranges, codes = np.ptp(numbers, axis=0), random.randint(0, 3, (4, 2))
    if ranges.min() < 20 or np.sum(codes[0] == codes[1]) != 1:
        return None
    gaps = abs(numbers - numbers[0])
    parts = np.column_stack([gaps / ranges, codes != codes[0]])
    if not ((parts[1:3, :2] > 0) & (parts[1:3, :2] < 1)).all():
        return None
    table = pd.DataFrame(numbers, list("ABCD"), ["age", "height"])
    table["travel"] = np.array(["bus", "bike", "car"])[codes[:, 0]]
    table["pet"] = np.array(["cat", "dog", "fish"])[codes[:, 1]]
    table.loc["C", "pet"] = None
    to_b, to_c = measures.gower(table).loc["A", ["B", "C"]]
    spans = (f"{column.max()} − {column.min()}" for column in numbers.T)
    scaled = [" + ".join(f"{gap}/{span}" for gap, span in zip(row, ranges)) for row in gaps]
    questions = [
        Question(
            "What are the ranges of age and of height?",
            Numbers(2, names=("age", "height")),
            ranges,
            why=f"They are {listed(spans)}.",
            hint="Use all four rows.",
            mistakes={MAXIMUM: numbers.max(axis=0)},
        ),
        Question(
            "How much do A and B differ in each of the four columns, from 0 to 1?",
            Numbers(4, names=tuple(table.columns)),
            parts[1],
            why=f"The gaps, {listed(gaps[1])}, are divided by the ranges. One category differs.",
            hint="A number gives its gap as a share of the range. A category gives 0 or 1.",
            mistakes={
                UNSCALED: [*gaps[1], *parts[1, 2:]],
                ALIKE: [*parts[1, :2], *(1 - parts[1, 2:])],
            },
        ),
        Question(
            "What is Gower's distance between A and B?",
            Number(),
            to_b,
            why=f"It is ({scaled[1]} + {added(parts[1, 2:])}) / 4.",
            hint="Take the mean of the columns' differences.",
            mistakes={TOTAL: 4 * to_b},
        ),
        Question(
            "What is Gower's distance between A and C?",
            Number(),
            to_c,
            why=f"C's pet is unknown, so three columns count: ({scaled[2]} + {parts[2, 2]:g}) / 3.",
            hint="Only the columns in which both rows have a value count.",
            mistakes={TOTAL: 3 * to_c, GAP_SAME: 3 * to_c / 4, GAP_DIFFERS: (3 * to_c + 1) / 4},
        ),
    ]
    statement = "Here are four people. A question mark is a missing value."
    return Problem(statement, table.fillna("?"), questions)


@topic("k-modes", lesson=16)
def k_modes(random: Random) -> Problem | None:
    codes, starts = random.randint(0, 3, (8, len(TOYS))), np.sort(random.permutation(8)[:2])
    misses = np.sum(codes != codes[starts, None], axis=2)
    first = misses[0] < misses[1]
    if (misses[0] == misses[1]).any() or not 3 <= first.sum() <= 5 or _tied_mode(codes[first]):
        return None
    names, words = tuple("ABCDEFGH"), np.array(list(TOYS.values()))
    table = pd.DataFrame(words[range(len(TOYS)), codes], list(names), list(TOYS))
    run = KPrototypes(2, init=table.iloc[starts]).steps(table)
    assigned, updated = run[1:3]
    mode = updated.prototypes.iloc[0]
    costs = np.sum(table.to_numpy() != updated.prototypes.to_numpy()[updated.labels], axis=1)
    votes = (f"{word} has {np.sum(table[first][column] == word)}" for column, word in mode.items())
    questions = [
        Question(
            "In how many columns does each row, A to H, differ from prototype 0?",
            Numbers(8, names=names),
            misses[0],
            why=f"Prototype 0 is {', '.join(table.iloc[starts[0]])}.",
            hint="Compare the rows with it cell by cell. A row differs from itself in none.",
            mistakes={ALIKE: len(TOYS) - misses[0]},
        ),
        Question(
            "Which clusters does round 1 form?",
            Groups(names),
            assigned.labels,
            why=f"The rows differ from prototype 1 in {joined(misses[1])} columns.",
            hint="Each row joins the prototype from which it differs less.",
        ),
        Question(
            "What are the four values of prototype 0 after the update?",
            Members(tuple(words.ravel().tolist())),
            mode,
            why=f"Among its {first.sum()} rows, {listed(votes)}.",
            hint="Take a vote in each column, among the rows of that cluster only.",
            mistakes={KEPT: table.iloc[starts[0]]},
        ),
        Question(
            "Update prototype 1 too. What is the total cost, before any row moves again?",
            Number(),
            updated.cost,
            why=f"Prototype 1 is {', '.join(updated.prototypes.iloc[1])}, so: {added(costs)}.",
            hint="Count the cells that differ from their prototype. Tied modes cost the same.",
            mistakes={STALE: assigned.cost},
        ),
    ]
    a, b = (names[row] for row in starts)
    statement = f"Run k-modes on eight toys. Prototype 0 starts as {a}, and prototype 1 as {b}."
    return Problem(statement, table, questions, run)


def _tied_mode(codes: Ints) -> bool:
    votes = np.sort(np.sum(codes[:, :, None] == np.arange(3), axis=0))
    return bool((votes[:, -1] == votes[:, -2]).any())
