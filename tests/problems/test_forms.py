import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import clusterlab as cl
from clusterlab.problems.forms import (
    YES_OR_NO,
    Choice,
    Count,
    Groups,
    Members,
    Number,
    Numbers,
    Place,
    Units,
)
from clusterlab.problems.problem import problem
from clusterlab.problems.question import Question

ABCDE, VALUES = tuple("ABCDE"), ("1", "2", "5", "6", "7")
CASES = [
    (
        Question("", Number(), 8 / 3),
        ["8/3", "2.67", " 2,67 ", "2.667", "2.7", "2 2/3", "(1+2+5)/3", np.float32(8 / 3), [2.67]],
        ["3", "2.6", "-2.67", 8],
        ["", "x", "__import__('os')", "1/0", "9**9**9", "2,667", None, True, math.nan, [1, 2]],
    ),
    (Question("", Number(), -(8**0.5)), ["−√8", "-2√2", "-sqrt(8)", "-8^0.5"], ["2.83"], ["√-8"]),
    (
        Question("", Number(), 0.4),
        ["40%", "40 %", "0.4.", "０．４", "−log₂(2^-0.4)", ".4", "2/5", "0,400"],
        ["0.45", "40"],
        ["0.4.0"],
    ),
    (Question("", Number(), 26.4), ["26.40"], ["26"], ["1e999"]),
    (
        Question("", Numbers(2, ordered=False), [8 / 3, 6.5]),
        ["8/3, 6.5", "6.5 and 2.67", "2,67; 6,5", "2.67 6.5", np.c_[[6.5, 2.67]], {6.5, 8 / 3}],
        ["2.67, 2.67", (6.5, 6.5)],
        ["2.67", [1, 2, 3], ...],
    ),
    (
        Question("", Numbers(2, 2), [[1, 2**0.5], [3, 4]]),
        ["(1, sqrt(2)), (3, 4)", "[[1, 1.41], [3, 4]]", pd.DataFrame([[1, 1.414], [3, 4]])],
        ["(3, 4), (1, 1.41)", "(1.41, 1), (4, 3)"],
        ["(1, 1.41)", "1; 1.41; 3, 4"],
    ),
    (
        Question("", Members(ABCDE), "AB", also=["CD"]),
        [
            "B, A",
            "{a,b}",
            "A and B",
            "A-B",
            "C–D",
            "C — D",
            "A with B.",
            "dc",
            ["A", "B"],
            {"C", "D"},
            pd.Index(["A", "B"]),
        ],
        ["A", "none", "{}", [], "ABC"],
        ["AZ", ["Z"], 3, "A to D", " " * 10**6],
    ),
    (
        Question("", Members(VALUES), [1, 2]),
        ["2 1", "1–2", "rows {1, 2}", np.array([1.0, 2.0])],
        ["1, 5"],
        ["12"],
    ),
    (
        Question("", Groups(ABCDE), [0, 0, 1, 1, 2]),
        [
            *["{A,B},{C,D},{E}", "E | DC | ab", "(A B) (C D) (E)", "2 2 0 0 1", "[5, 5, 1, 1, -1]"],
            *[[["E"], ["A", "B"], ("C", "D")], ["AB", "CD", "E"], np.array([2, 2, 1, 1, 0])],
            *["{A, B} {C, D} E", pd.Series([3, 3, 4, 4, 5]), {0: "AB", 1: "CD", 2: "E"}],
            {"A": 1, "C": 0, "B": 1, "D": 0, "E": 2},
            *[
                "AB, CD, E",
                "ab cd e",
                "AB, CD and E",
                "{AB, CD, E}",
                "A–B, C–D, E",
                "{A;B} {C;D} {E}",
            ],
            *["A,B and C,D and E", "A B and C D and E", "A, B; C, D; E", "{A,B; C,D; E}"],
            *["Clusters: {A, B}, {C, D} and {E}.", "C1 = {A,B}, C2 = {C,D}, C3 = {E}"],
            *["cluster 1: A, B cluster 2: C, D cluster 3: E", "｛Ａ，Ｂ｝｛C、D｝｛E｝"],
            *["{{A,B},{C,D},{E}}", "{E} {A,B} {C,D", "[['A', 'B'], ['C', 'D'], ['E']]"],
            pd.Series([0, 1, 0, 1, 2], list("ACBDE")),
        ],
        ["{A,B,C,D} {E}", [0, 1, 0, 1, 2], "{A, B, C, D, E}", "ABC, D, E", "A | B | C | D | E"],
        [
            *["{A,B} {C,D}", "AB | BCD | E", [0, 0, 1], 7, "A=0, C=1, B=0, D=1, E=2"],
            *["A, B, C, D, E", "A, B, C, D and E", "A and B, C and D, E", "A B, C D, E"],
            *["{A, B}, {E}, C, D", "((A,B),(C,D)),E", "A and B and C and D and E"],
        ],
    ),
    (
        Question("", Groups(tuple("ABCDEF")), [0, 0, 1, 1, 0, 0]),
        ["C,D and A,B,E,F", "C, D and A, B, E, F", "c d & a b e f", "C,D AND A,B,E,F", "C&D, ABEF"],
        ["C and A,B,D,E,F"],
        ["C,D A,B,E,F", "C and D, ABEF", "C,D ABEF", "C, D and ABEF", "CD–ABEF", "CD+ABEF"],
    ),
    (
        Question("", Numbers(2), [2, 28.17]),
        ["2 28,17", "2; 28,17", "2, 28,17", "2,28.17", "2 and 28.17.", "(1 + 3) / 2, 169 / 6"],
        ["28,17 2", "2 1/2, 28"],
        ["2,28,17", "2 -28,17", "2; 28,170", "2 28 17"],
    ),
    (
        Question("", Numbers(3, names=("N", "LS", "SS")), [3, 9, 29]),
        [
            "CF = (3, 9, 29)",
            "N = 3, LS = 9, SS = 29",
            "(N, LS, SS) = (3, 9, 29)",
            "N: 3 LS: 9 SS: 29",
            "N=3, SS=29, LS=9",
            "d(CD,A)=3, d(CD,B)=9, d(CD,E)=29",
        ],
        ["CF = (3, 3, 29)", "N=3, SS=9, LS=29"],
        ["CF = (3, 9)"],
    ),
    (
        Question("", Numbers(2), [0.8, 0.2]),
        ["80 % 20 %", "80\u00a0%, 20\u00a0%"],
        ["80, 20"],
        ["80 %"],
    ),
    (Question("", Count(), 1200), ["1,200", "1200", "1200."], ["1,201"], ["1.200", "12,5"]),
    (Question("", Units(2), ["x1y2"]), ["x₁y₂", "(Y2, X1)."], ["none"], ["x1"]),
    (
        Question("", Choice(("unit 1", "unit 2", "insert in {A, B}")), "unit 2"),
        ["2", 2, "Unit2"],
        ["1", "insert in {A,B}"],
        ["3", "unit", "not unit 2"],
    ),
    (Question("", Choice(("2", "3")), 3), ["k = 3"], ["k=2"], ["k"]),
    (
        Question("", Groups(VALUES), [0, 0, 1, 1, 1]),
        ["{5,6,7} {1,2}", "1, 2 and 5, 6, 7"],
        ["{1,2,5,6,7}"],
        ["1, 2"],
    ),
    (Question("", YES_OR_NO, True), ["Yes.", np.True_], ["no", False], ["maybe"]),
    (Question("", Choice(("core", "border")), "core"), [" CORE"], ["border"], ["noise"]),
]


@pytest.mark.parametrize(("question", "right", "wrong", "unreadable"), CASES)
def test_each_way_of_writing_an_answer(question, right, wrong, unreadable):
    assert [given for given in [*right, question.answer] if not question.judge(given).right] == []
    assert [given for given in wrong if question.judge(given).right] == []
    for answer in unreadable:
        with pytest.raises(ValueError, match=r"Give|not|Put|comma|two ways|too long"):
            question.judge(answer)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(-1e4, 1e4), st.integers(2, 6))
def test_a_number_rounded_to_two_decimals_or_more_is_right(value, decimals):
    question = Question("", Number(), value)
    assert question.judge(f"{value:.{decimals}f}").right and question.judge(question.answer).right
    assert not question.judge(value + 0.06).right


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(CASES), st.text("0123456789ABC,.;/()[]{}|-+*^√e \0", max_size=12))
def test_any_text_is_judged_or_explained(case, text):
    try:
        assert case[0].judge(text).right in (True, False)
    except ValueError as error:
        assert str(error).endswith(".")


def test_a_verdict_shows_how_the_answer_was_read():
    verdict = cl.practice("k-means", seed=1).answer("C and A,B,D,E,F")
    assert not verdict.right and "read as {D, F, B, E, A} {C}." in str(verdict)
    assert cl.practice("k-means", seed=1).answer("C,D and A,B,E,F").right


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.permutations("ABCDEF"),
    st.sets(st.integers(1, 5), min_size=1, max_size=3),
    st.sampled_from(["", " ", ",", ", ", "-", " + ", " and "]),
    st.sampled_from([" ", ",", ", ", " and ", "; ", " | ", " / ", " & "]),
    st.sampled_from(["{}", "{{{}}}", "({})", "[{}]"]),
)
def test_clusters_are_read_as_meant_or_not_at_all(names, cuts, within, between, brackets):
    groups = [list(group) for group in np.split(names, sorted(cuts))]
    assume(within.strip() != "and" or brackets != "{}")  # "A and B C" is anybody's guess
    text = between.join(brackets.format(within.join(group)) for group in groups)
    try:
        assert Groups(tuple("ABCDEF")).read(text) == set(map(frozenset, groups))
    except ValueError:
        assert brackets == "{}" and between.strip() not in (";", "|", "/")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.integers(-9999, 9999).map(lambda n: n / 100), min_size=2, max_size=4),
    st.sampled_from(".,"),
    st.sampled_from([" ", ", ", "; ", ";", " and "]),
)
def test_numbers_are_read_as_meant_or_not_at_all(values, point, between):
    text = between.join(f"{value:g}".replace(".", point) for value in values)
    try:
        assert Numbers(len(values)).read(text) == tuple((value,) for value in values)
    except ValueError:
        assert between == " " and " -" in text  # which could be a subtraction


@pytest.mark.parametrize("topic", cl.practice())
def test_named_numbers_are_paired_by_name(topic):
    for question in problem(topic, 5).questions:
        form = question.form
        if isinstance(form, Numbers) and form.names:
            rows = zip(form.names, form.read(question.right), strict=True)
            named = [f"centre {n}: {row}" if n.isdigit() else f"{n} = {row}" for n, row in rows]
            assert question.judge(", ".join(reversed(named)).replace(",)", ")")).right


def test_each_number_has_its_own_tolerance():
    rises = problem("ward", 5).questions[1]
    assert [rises.judge(given).right for given in ("4.5, 60.47", "4.2, 60.17")] == [True, False]
    place = Question("", Place(1, slack=0.001), 40.137)
    assert [place.judge(given).right for given in (40.137, 40.1)] == [True, False]
