"""Which group chooses next in COP-k-means."""

from typing import NamedTuple

import numpy as np

from ...core.compiling import kernel
from ...core.numeric import Floats, Ints

WAITING, FORCED, DONE = range(3)


class Turns(NamedTuple):
    look_ahead: bool  # whether a group with one choice left goes first
    stack: Ints  # the last is next. A forced group is in it twice
    height: Ints  # one number
    states: Ints  # of each group


def in_order(order: Ints, look_ahead: bool) -> Turns:
    stack = np.append(order[::-1], order)  # the second half is room for the forced groups
    return Turns(look_ahead, stack, np.array([len(order)]), np.full(len(order), WAITING))


@kernel
def next_turn(turns: Turns) -> int:
    """The next group that has not had its turn."""
    _, stack, height, states = turns
    while states[stack[height[0] - 1]] == DONE:
        height[0] -= 1
    group = stack[height[0] - 1]
    states[group] = DONE
    return group


@kernel
def put_first_if_forced(turns: Turns, group: int, costs: Floats) -> None:
    """When looking ahead, give the next turn to a group that has just one finite cost."""
    look_ahead, stack, height, states = turns
    if look_ahead and states[group] == WAITING and (costs < np.inf).sum() == 1:
        states[group], stack[height[0]] = FORCED, group
        height[0] += 1
