"""What holds for every topic. Each topic's answers are checked beside its own module's name."""

import pytest

import clusterlab as cl
from clusterlab.problems.problem import problem

from .marking import drawn

SEEDS = range(25)


@pytest.mark.parametrize("topic", cl.practice())
def test_every_problem_is_well_posed(topic):
    problems = [drawn(topic, seed) for seed in SEEDS]
    assert len({p.html for p in problems}) >= 0.9 * len(problems)
    assert problem(topic, SEEDS[0]).html == problems[0].html
    assert len({len(p.questions) for p in problems}) == 1  # equally hard for everyone
    named = set()
    for question in (q for p in problems for q in p.questions):
        assert question.why and question.hint
        for right in (question.right, question.answer, *question.also):
            assert question.judge(right).right
        named |= {question.judge(wrong).mistake for wrong in question.mistakes.values()}
    assert named - {None} == {m for p in problems for q in p.questions for m in q.mistakes} != set()


@pytest.mark.parametrize("topic", cl.practice())
def test_a_sheet_can_be_worked_to_its_end(topic):
    sheet = cl.practice(topic, seed=1)
    total = len(sheet.problem.questions)
    while sheet.question:
        assert sheet.answer(sheet.question.answer).right
    sheet._ask()
    assert f"{total} of {total} right" in sheet._box._prompt.value
    sheet._solve()
    assert sheet.problem.questions[-1].answer in sheet._solution.children[0].value


def test_an_unknown_topic_is_explained():
    with pytest.raises(ValueError, match="Did you mean 'k-means'"):
        cl.practice("kmeans")
