"""Grades many notebooks on all cores, and keeps each result as soon as it is known."""

import hashlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from itertools import islice
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

from joblib import cpu_count

from .course import file_name, load, save
from .grader import Grader, Result
from .running.sandbox import Limits, open_sandbox
from .source import Assignment, ClassroomError


class Stored(NamedTuple):
    stamp: str = ""
    result: Result | None = None
    stale: bool = False  # the assignment has been edited since

    @property
    def notebook(self) -> str:
        """Its checksum."""
        return self.stamp.partition(" ")[2]


class Results:
    """A result's stamp changes with the notebook, the assignment, the limits and clusterlab."""

    def __init__(self, folder: Path, assignment: Assignment, limits: Limits) -> None:
        self._folder, self._checksum = folder / "students", assignment.checksum
        self.setting = self._setting(limits, version("clusterlab"))
        # Version 0.1.0 stored the assignment's checksum only as a part of the stamp.
        self._first_settings = tuple(self._setting(each, "0.1.0") for each in (limits, Limits()))

    def stamp(self, content: bytes) -> str:
        return f"{self.setting} {hashlib.sha256(content).hexdigest()}"

    def get(self, student: str) -> Stored:
        try:
            stored = load(self._folder / f"{file_name(student)}.json")
            stamp, result = stored["stamp"], Result.from_plain(stored["result"])
        except (OSError, ValueError, LookupError, TypeError):  # it can be worked out again
            return Stored()
        same = stored.get("assignment") == self._checksum or stamp.startswith(self._first_settings)
        return Stored(stamp, result, stale=bool(stamp) and not same)

    def put(self, student: str, stamp: str, result: Result) -> None:
        stored = {"stamp": stamp, "assignment": self._checksum, "result": asdict(result)}
        save(self._folder / f"{file_name(student)}.json", stored)

    def _setting(self, limits: Limits, clusterlab: str) -> str:
        setting = self._checksum, limits.seconds, limits.megabytes, clusterlab
        return hashlib.sha256(repr(setting).encode()).hexdigest()


def grade_all(
    assignment: Assignment,
    limits: Limits,
    work: Mapping[str, Callable[[], bytes]],
    jobs: int | None,
) -> Iterator[tuple[str, Result]]:
    """Each student's result, in the order in which they finish."""
    if not work:
        return
    workers = min(jobs or cpu_count(), len(work))
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    waiting, running = iter(work.items()), dict[Future[Result], str]()
    with ProcessPoolExecutor(workers, context, _follow_parent) as pool:
        try:
            while True:
                for student, read in islice(waiting, workers + 1 - len(running)):
                    running[pool.submit(_grade, assignment, limits, read(), student)] = student
                if not running:
                    return
                for done in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(done), done.result()
        except BrokenProcessPool:
            raise ClassroomError(
                "A grading process was killed, perhaps for want of memory. Run the command again "
                "to resume, with fewer --jobs."
            ) from None


def _follow_parent() -> None:
    """A worker, and with it its sandbox, ends at once with Ctrl+C or with the command itself."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(
        target=_exit_after, args=[multiprocessing.parent_process()], daemon=True
    ).start()


def _exit_after(parent: BaseProcess) -> None:
    parent.join()
    os._exit(1)


@cache
def _grader(assignment: Assignment, limits: Limits) -> Grader:
    """One for each worker. Its sandbox lasts as long as the worker does."""
    return Grader(assignment, open_sandbox(limits), limits.seconds)


def _grade(assignment: Assignment, limits: Limits, content: bytes, student: str) -> Result:
    grader = _grader(assignment, limits)
    try:
        return grader.grade(content, student)
    except OSError:  # the machine's trouble, and so everybody's
        raise
    except Exception as error:
        return Result(reason=f"the grader could not cope with it ({type(error).__name__})")
