"""What to ask before a step is shown. A method's own questions are in its `questions.py`."""

from collections.abc import Callable
from functools import singledispatch
from typing import Any

from ..core.folders import import_from_all
from ..core.run import Run
from .question import Question

Asker = Callable[[Any, Run, int], Question | None]


@singledispatch
def _ask(step: object, run: Run, index: int) -> Question | None:
    return None


def asks(step_type: type) -> Callable[[Asker], Asker]:
    """A decorator for `ask(step, run, index)`: the question that steps of this type answer.

    The reader sees step `index - 1`. Return None if there is nothing worth asking.
    """
    return _ask.register(step_type)


def next_question(run: Run, after: int) -> tuple[int, Question] | None:
    """The first step past `after` that has a question, and that question."""
    import_from_all("questions")
    for index in range(after + 1, len(run)):
        if question := _ask(run[index], run, index):
            return index, question
    return None
