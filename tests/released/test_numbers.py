"""Every topic and assignment gives each student what it gave in version 0.1.0."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from clusterlab.classroom.course import Course
from clusterlab.classroom.fingerprints import TOPICS_THEN, topic_fingerprint
from clusterlab.classroom.source import Assignment
from clusterlab.course.folder import EXERCISES
from clusterlab.problems import problem as problems
from clusterlab.problems.forms import Number
from clusterlab.problems.question import Mistake

from .describing import SEEDS, describe_assignment, describe_draw, describe_topic, numbers_and_names

TOPICS, DRAWS, ASSIGNMENTS = (
    json.loads(Path(__file__).with_name(f"{name}.json").read_bytes())
    for name in ("topics", "draws", "assignments")
)


def test_all_that_was_released_is_pinned():
    assert len(TOPICS) == 29 and len(ASSIGNMENTS) == 8 * 3
    assert json.loads(TOPICS_THEN.read_bytes()).keys() == TOPICS.keys()


@pytest.mark.parametrize("topic", TOPICS)
def test_a_topic_keeps_its_numbers_and_right_answers(topic):
    then, now = TOPICS[topic], describe_topic(topic)
    for key in ("tables", "right", "more seeds"):
        assert now[key] == then[key]
    for seed, told in zip(SEEDS, then["in the text"]):
        assert Counter(told) <= numbers_and_names(problems.problem(topic, seed))
    assert topic_fingerprint(topic) == json.loads(TOPICS_THEN.read_bytes())[topic]


@pytest.mark.parametrize("topic", TOPICS)
def test_a_topic_is_drawn_by_the_same_mistakes_and_tolerances(topic, monkeypatch):
    """A change to those redraws a few seeds in a hundred. Make it in `revise=` instead."""
    drawn = next(each for each in problems.all_topics() if each.name == topic)
    monkeypatch.setitem(problems._TOPICS, topic, replace(drawn, revise=lambda same: same))
    assert describe_draw(topic) == DRAWS[topic]


def test_a_revision_redraws_nothing(monkeypatch):
    def revise(posed):
        *first, last = posed.questions
        never_wrong = {Mistake("no mistake at all", ""): last.right}
        last = replace(last, form=Number(slack=5), mistakes=never_wrong)
        return replace(posed, questions=[*first, last])

    before, make = topic_fingerprint("k-means"), problems._TOPICS["k-means"].make
    monkeypatch.setattr(problems, "_TOPICS", {})
    problems.topic("k-means", 3, revise=revise)(make)
    assert problems.problem("k-means", 1).questions[-1].form.slack == 5
    assert topic_fingerprint("k-means") == before


@pytest.mark.parametrize("case", ASSIGNMENTS)
def test_an_assignment_keeps_its_numbers_and_right_answers(instructor_then, case):
    name, student = case.split()
    released = Course(instructor_then).assignment(name)
    assert describe_assignment(released, student) == ASSIGNMENTS[case]
    if student == "007":
        todays = Assignment.read(EXERCISES / name, released.key)
        assert describe_assignment(todays, student) == ASSIGNMENTS[case]
