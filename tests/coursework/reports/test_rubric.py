"""Mark schemes, as tick boxes."""

import pytest
from course_kit import set_named

from coursework.authoring.checks import check_headings
from coursework.problem_set import SETS
from coursework.reports import rubric
from coursework.reports.rubric import Line

SCHEME = """
Be generous.

- 2: splits the sum,
  and bounds $|x|$.
  - Accept any constant.
- 0.5 (the end of part (a)): concludes. Give 0 here for a bare claim.
- -1: quotes the theorem.
- A line with no points.
"""


def test_lines_are_for_the_student_and_advice_for_the_marker():
    assert rubric.parse(SCHEME.split("\n")) == (
        [
            Line(2, "splits the sum, and bounds $|x|$.", "Accept any constant."),
            Line(
                0.5,
                "concludes.",
                "Give 0 here for a bare claim.",
                "the end of part (a)",
            ),
            Line(-1, "quotes the theorem."),
        ],
        "Be generous.\n\n- A line with no points.",
    )


@pytest.mark.parametrize(
    "start", ["\t- ", "\u00a0 * ", "  + ", "  -\t", "  1. ", "\n\t", "  Give 1 if "]
)
def test_advice_never_joins_the_text_that_a_student_sees(start):
    [line], _ = rubric.parse(f"- 2: finds the bound\n{start}it is 42.".split("\n"))
    assert line.text == "finds the bound" and "it is 42." in line.advice


def test_lines_with_the_same_words_are_ticked_apart():
    lines, _ = rubric.parse(["- 1: right.", "- 2: right. Give 1 if rounded."])
    assert [line.text for line in lines] == ["right.", "right. (2)"]


def test_ticks_are_read_from_their_own_words():
    assert rubric.ticked("[1.5 of 2] uses $[0, 1]$. [-1 of -1] quotes.") == [
        (1.5, Line(2, "uses $[0, 1]$.")),
        (-1, Line(-1, "quotes.")),
    ]


@pytest.mark.parametrize("path", sorted(SETS.glob("*.ipynb")), ids=lambda p: p.stem)
def test_every_rubric_of_the_book_adds_up(path):
    questions = rubric.questions(set_named(path.stem))
    assert len(questions) == 2
    for question in questions:
        assert sum(line.points for line in question.lines) == question.points
        assert question.text.lstrip().startswith("## ")
        assert "MARK SCHEME" not in question.model
        assert all(line.topic for line in question.lines)
    check_headings(set_named(path.stem))
