from functools import cache

import pytest

from clusterlab.classroom import work


@pytest.fixture(scope="package", autouse=True)
def each_problem_drawn_once():
    """The same few ids come up again and again. test_topics.py checks that a seed repeats."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(work, "problem", cache(work.problem))
        yield
