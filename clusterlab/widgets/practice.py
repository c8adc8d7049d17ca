"""Practice: a fresh problem for paper, checked one step at a time."""

import html
import secrets
from collections.abc import Iterable
from typing import Any

import ipywidgets as w

from ..problems.problem import Problem, all_topics, problem
from ..problems.question import Question, Verdict
from .asking import QuestionBox, button
from .player import Player
from .styles import Styles


def practice(topic: str | None = None, seed: int | None = None) -> Any:
    """A problem to work by hand. With no seed it is a new one; with no topic, list the topics.

    >>> import clusterlab as cl
    >>> "k-means" in cl.practice()
    True
    >>> sheet = cl.practice("k-means", seed=3)
    >>> print(sheet.answer(sheet.question.answer))
    Right.
    """
    if topic is None:
        return [topic.name for topic in all_topics()]
    return Practice(topic, secrets.randbelow(10_000) if seed is None else seed)


class Practice(w.VBox):
    """See `practice`."""

    def __init__(self, topic: str, seed: int) -> None:
        self.topic = topic
        self._statement, self._done, self._solution = w.HTML(), w.HTML(), w.VBox()
        self._box = QuestionBox(self._on_settled, self._ask)
        buttons = button("Worked solution", self._solve), button("New problem", self._renew)
        foot = w.HBox(buttons, _dom_classes=["cl-answers"])
        parts = [Styles(), self._statement, self._done, self._box, foot, self._solution]
        super().__init__(parts, _dom_classes=["cl-sheet"])
        self._pose(seed)

    @property
    def question(self) -> Question | None:
        """The first question that is not yet settled, or None."""
        return next(iter(self.problem.questions[len(self._results) :]), None)

    def answer(self, given: Any) -> Verdict:
        """Answer `question` from Python, as text or as a value."""
        if self._box.question is None:
            self._ask()
        return self._box.answer(given)

    def _pose(self, seed: int) -> None:
        self.problem, self.seed = problem(self.topic, seed), seed
        self._results: list[bool] = []
        self._saw_solution = False
        self._statement.value = self._heading() + self.problem.html
        self._hide_solution()
        self._ask()

    def _heading(self) -> str:
        return f"<p><b>Practice: {html.escape(f'{self.topic}, seed {self.seed}')}</b></p>"

    def _ask(self) -> None:
        done, total = len(self._results), len(self.problem.questions)
        self._done.value = _numbered(map(_answered, self.problem.questions[:done])) * bool(done)
        if self.question:
            self._box.ask(self.question, f"Question {done + 1} of {total}.")
        else:
            self._box.close_with(
                f"Done: {sum(self._results)} of {total} right at the first try, with no help."
            )

    def _on_settled(self, first_try: bool) -> None:
        self._results.append(first_try and not self._saw_solution)

    def _solve(self) -> None:
        self._hide_solution()
        run, self._saw_solution = self.problem.run, True
        parts = [w.HTML(worked(self.problem))]
        if run:
            parts.append(Player(run.model, run.data, **run.guidance.keywords(len(run.data))))
        self._solution.children = parts

    def _hide_solution(self) -> None:
        parts, self._solution.children = self._solution.children, []
        for part in parts:
            part.close()

    def _renew(self) -> None:
        self._pose(secrets.randbelow(10_000))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The widget, and for readers with no kernel the problem with its solution folded away."""
        prompts = _numbered(html.escape(question.prompt) for question in self.problem.questions)
        folded = f"<details><summary>Worked solution</summary>{worked(self.problem)}</details>"
        page = self._statement.value + prompts + folded
        return super()._repr_mimebundle_(**options) | {"text/html": page, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<Practice: {self.topic}, seed {self.seed}. {self.problem.statement}>"


def worked(problem: Problem) -> str:
    answers = (f"{_answered(q)}. {html.escape(q.why)}" for q in problem.questions)
    told = " ".join(question.why for question in problem.questions)
    steps = [step.text for step in problem.run or ()]
    if all(text in told for text in steps):
        return _numbered(answers)
    return f"{_numbered(answers)}<p><b>Every step</b></p>{_numbered(map(html.escape, steps))}"


def _answered(question: Question) -> str:
    return f"{html.escape(question.prompt)} <b>{html.escape(question.answer)}</b>"


def _numbered(items: Iterable[str]) -> str:
    return "<ol>" + "".join(f"<li>{item}</li>" for item in items) + "</ol>"
