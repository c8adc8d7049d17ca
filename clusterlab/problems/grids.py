"""What the questions on STING and CLIQUE share: counts near a limit, and cells that touch."""

import numpy as np

from ..core.numeric import Ints
from .forms import YES_OR_NO
from .question import Mistake, Question

LISTED = 6  # counts, at most
CORNERS = Mistake("the other method's rule", "STING and CLIQUE differ on diagonal neighbours.")


def counts_around(counts: Ints, limit: float, index: int) -> Ints:
    """A few of the counts, in their own order: the nearest to the limit, and others at random."""
    nearest = np.argmin(abs(counts - limit))
    return np.union1d(np.random.RandomState(index).permutation(len(counts))[: LISTED - 1], nearest)


def are_joined(cells: Ints, what: str, most_moves: int) -> Question | None:
    """Are two dense cells joined? They are if a step apart in up to `most_moves` columns."""
    if len(cells) < 2:
        return None
    squares = np.sum((cells - cells[0]) ** 2, axis=1)
    kinds = np.unique(squares)[1:4]  # by a face, across a corner, apart: as the data has them
    other = int(np.argmax(squares == kinds[len(cells) % len(kinds)]))
    first, second = (f"({', '.join(map(str, cell))})" for cell in cells[[0, other]])
    return Question(
        f"Two dense {what} lie at the intervals {first} and {second}. Are they joined directly?",
        YES_OR_NO,
        squares[other] <= most_moves,
        why={1: "They share a face.", 2: "They are diagonal neighbours."}.get(
            squares[other], "They share no face, and are not diagonal neighbours in any plane."
        ),
        hint="Sketch them. Does this method need a shared face, or will a diagonal step do?",
        mistakes={CORNERS: most_moves == 1} if squares[other] == 2 else {},
    )
