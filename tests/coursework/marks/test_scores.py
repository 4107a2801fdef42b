"""A student's score and status. The set has tests of 2 and 3, and a proof of 5."""

from dataclasses import replace

import pytest
from course_kit import TINY, set_named
from marks_kit import give, submission, written

from coursework.marks.grades import Grade, answer_hashes
from coursework.marks.log import Log
from coursework.notes import Kind, Note
from coursework.running.batch import Work
from coursework.running.result import Cell, Outcome, Result

SET = set_named(TINY)
UNREADABLE = Result(refusal=Note(Kind.UNREADABLE, ("empty",)))


@pytest.fixture
def log(out):
    return Log(out, "tiny")


def result(proof=None, double="2 * x", doubling=Outcome.PASSED, notes=()):
    cells = [
        Cell("answer", "double_code", True, double),
        Cell("test", "doubling", True, "assert double(1) == 2", outcome=doubling),
        Cell("answer", "negate_code", True, "-x"),
        Cell("test", "negating", True, "assert negate(0) == 0", outcome=Outcome.PASSED),
        written("proof", proof),
    ]
    return Result(cells, list(notes))


def graded(log, result, **handed_in):
    """Cells that differ come from files that differ."""
    text = repr([cell.source for cell in result.cells])
    work = Work(submission(**{"text": text} | handed_in), result)
    return Grade(log, SET, work, answer_hashes(log, SET, work))


def mark(log, grade, question, value, by=""):
    give(log, value, 1, by, question=question, answer=grade.given[question].answer)


def test_a_score_is_finished_once_the_proof_has_a_mark(log):
    grade = graded(log, result("Even."))
    assert (grade.score, grade.final) == (5, None)
    assert grade.status == "graded; to mark: proof"
    mark(log, grade, "proof", 5)
    grade = graded(log, result("Even."))
    assert (grade.final, grade.status) == (10, "graded")


def test_a_failed_test_and_a_blank_answer_get_0(log):
    grade = graded(log, result(doubling=Outcome.FAILED))
    assert grade.earned == {"doubling": 0, "negating": 3, "proof": 0}
    assert (grade.final, grade.status) == (3, "graded")


def test_a_test_that_could_not_decide_waits_for_a_person(log):
    undecided = [Note(Kind.UNDECIDED, ("doubling",))]
    grade = graded(log, result(doubling=Outcome.FAILED, notes=undecided))
    assert (grade.earned["doubling"], grade.score, grade.final) == (None, 3, None)
    assert grade.status.endswith("could not decide doubling; to mark: doubling")


def test_markers_who_disagree_about_a_blank_answer_leave_it_unfinished(log):
    grade = graded(log, result())
    mark(log, grade, "proof", 1, "Ann")
    mark(log, grade, "proof", 2, "Bo")
    assert graded(log, result()).final is None


@pytest.mark.parametrize("change, final", [(-1.5, 3.5), (-8, 0), (6, 11)])
def test_an_adjustment_moves_the_total_but_not_below_0(log, change, final):
    give(log, change, 1, question="adjustment")
    grade = graded(log, result())
    assert (grade.final, grade.status) == (final, f"graded; adjusted by {change:+g}")


@pytest.mark.parametrize(
    "given, change, status",
    [
        (1, {"proof": None}, "doubling set by the instructor"),
        (1, {"double": "x + x"}, "changed after the marking of doubling; to mark"),
        (1, {"doubling": Outcome.FAILED}, "changed after the marking of doubling"),
        (0, {"doubling": Outcome.FAILED}, "graded"),
    ],
)
def test_an_overruled_test_is_asked_about_unless_it_now_agrees(
    log, given, change, status
):
    mark(log, graded(log, result()), "doubling", given)
    grade = graded(log, result(**change))
    assert status in grade.status
    assert (grade.final is None) is status.startswith("changed")


def test_a_file_that_was_not_graded_has_a_score_once_every_question_is_marked(log):
    for question, value in [("doubling", 2), ("negating", 1), ("proof", 4)]:
        grade = graded(log, UNREADABLE)
        assert (grade.score, grade.status) == (None, "unreadable: empty")
        mark(log, grade, question, value)
    grade = graded(log, UNREADABLE)
    assert (grade.final, grade.status) == (7, "unreadable: empty")
    assert "doubling" in graded(log, UNREADABLE, text="another file").waiting


@pytest.mark.parametrize("kind", [Kind.OTHER_SET, Kind.NO_QUESTIONS])
def test_a_notebook_for_another_set_is_called_wrong(log, kind):
    grade = graded(log, Result(refusal=Note(kind, ("ps1",))))
    assert grade.status.startswith("wrong notebook: the notebook ")


def test_the_status_has_the_notes_on_the_files_and_on_the_run(log):
    ran = replace(result(), notes=[Note(Kind.OUTPUT_CUT)])
    grade = graded(log, ran, notes=[Note(Kind.FILES_LEFT_OUT, ("big.csv",))])
    assert "big.csv; output cut short" in grade.status


def test_the_hashes_are_those_of_format_3(log):
    """Logs hold these. If one changes, the marks given so far are asked for again."""
    grade = graded(log, result("Even.", doubling=Outcome.FAILED))
    assert {question: mark.answer for question, mark in grade.given.items()} == {
        "doubling": "8e6731730bee",
        "negating": "a2782bb43835",
        "proof": "12e0cd75e358",
    }
