"""Write it yourself: finds the first step at which a learner's generator differs from ours."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import Any

from ..core.folders import import_from_all
from ..core.words import count, listed
from .stages import Stage, Trial

END = object()
Trials = Callable[[], Iterator[Trial]]

_TASKS: dict[str, Trials] = {}


def task(name: str) -> Callable[[Trials], Trials]:
    """A decorator for a generator of the inputs on which a function is tried, easiest first."""
    return lambda trials: _TASKS.setdefault(name, trials)


@dataclass(frozen=True, eq=False)
class Outcome:
    """`points`, `stage` and `yours` are given if there is a difference to draw."""

    agrees: bool
    text: str
    points: Any = None
    stage: Stage | None = None
    yours: Any = None


def run_beside(task: str, function: Callable[..., Any]) -> Outcome:
    import_from_all("questions")
    if task not in _TASKS:
        tasks = listed(map(repr, sorted(_TASKS)))
        raise ValueError(f"There is no task {task!r}. The tasks are {tasks}.")
    if not callable(function):
        raise TypeError("Give the function itself: its name, with no brackets after it.")
    trials = list(_TASKS[task]())
    runs = [function(*deepcopy(trial.arguments)) for trial in trials]
    if not all(isinstance(run, Iterator) for run in runs):
        return Outcome(False, "Your function should yield each step, not return a result.")
    for i, (trial, run) in enumerate(zip(trials, runs)):
        passed = f"It agrees with ours on {listed(t.name for t in trials[:i])}. " * bool(i)
        if outcome := _parting(run, trial, passed):
            return outcome
    for trial, run in zip(trials, runs):
        if trial.spare is not None and next(islice(run, trial.spare, None), END) is not END:
            right = f"its first {count(len(trial.stages), 'step')} are right"
            return Outcome(False, f"On {trial.name}, {right}, but it should stop there.")
    steps, names = sum(len(trial.stages) for trial in trials), (trial.name for trial in trials)
    return Outcome(True, f"Yours agrees with ours at all {steps} steps, on {listed(names)}.")


def _parting(steps: Iterator[Any], trial: Trial, passed: str) -> Outcome | None:
    for number, stage in enumerate(trial.stages, 1):
        where = f"{passed}On {trial.name}, the two part at step {number}, {stage.name}."
        try:
            value = next(steps, END)
        except Exception as error:
            error.add_note(f"This was on {trial.name}, at step {number}: {stage.name}.")
            raise
        if value is ...:
            return Outcome(False, f"{passed}Step {number}, {stage.name}, is still to be written.")
        if value is END:
            return Outcome(False, f"{where} Yours has stopped, but there is more to do.")
        try:
            yours = stage.read(value)
        except ValueError as unreadable:
            return Outcome(False, f"{where} {unreadable}")
        if not stage.accepts(yours):
            leads = chain(["That looks like"], repeat("Or it is"))
            causes = zip(leads, stage.mistakes_in(yours))
            cause = "".join(f" {lead} {slip.name}. {slip.advice}" for lead, slip in causes)
            yours = stage.aligned(yours, stage.ours)
            return Outcome(False, where + cause, trial.arguments[0], stage, yours)
    return None
