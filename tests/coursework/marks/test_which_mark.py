"""The table "Which mark counts" in docs/marking.md, on a log that is built by hand."""

import pytest
from marks_kit import give, submission

from coursework.marks.current import Mark
from coursework.marks.log import Log

SHEET = "marks.csv"


@pytest.fixture
def log(out):
    return Log(out, "tiny")


def current(log):
    return Mark(log, submission().code, "proof", "today")


def test_a_marker_s_later_mark_counts_even_if_it_came_first(log):
    give(log, 4, 2, "Ann")
    give(log, 1, 1, "Ann")
    assert (current(log).value, current(log).given_by) == (4, "Ann gave 4")


def test_of_two_sheets_the_one_that_was_saved_later_counts(log):
    give(log, 4, 2, source="marks-b.csv")
    give(log, 1, 1, source="marks-a.csv")
    assert current(log).value == 4


def test_a_typed_mark_stands_until_a_later_one_is_given_in_a_page(log):
    give(log, 1, 1)
    give(log, 2, 2, source=SHEET)
    assert current(log).value == 2
    give(log, 3, 3)
    assert current(log).value == 3


def test_a_marker_cannot_replace_the_instructor_s_mark(log):
    first = give(log, 2, 1)
    give(log, 5, 2, "Ann", replaces=[first.id])
    assert (current(log).value, current(log).given_by) == (2, "the instructor gave 2")


def test_a_marker_can_replace_a_mark_that_they_were_shown(log):
    first = give(log, 2, 1, "Ann")
    give(log, 5, 2, "Bo", replaces=[first.id])
    assert current(log).value == 5


@pytest.mark.parametrize("second, value", [(2, 2), (3, None)])
def test_two_markers_count_only_if_they_agree(log, second, value):
    give(log, 2, 1, "Ann")
    give(log, second, 2, "Bo")
    assert (current(log).value, current(log).conflict) == (value, value is None)


def test_an_answer_with_no_mark_is_no_conflict(log):
    assert (current(log).value, current(log).conflict) == (None, False)


def test_the_ticks_are_the_latest_that_go_with_the_mark_that_counts(log):
    give(log, 2, 1, "Ann", ticked="[2 of 2] first")
    give(log, 2, 2, "Bo", ticked="[2 of 3] second")
    give(log, 2, 3, source=SHEET)
    give(log, 5, 4, "Cy", ticked="[5 of 5] all")
    assert current(log).ticked == "[2 of 3] second"


def test_a_mark_for_another_version_is_shown_until_this_one_is_settled(log):
    give(log, 1, 1, answer="first")
    give(log, 4, 2, answer="second", comment="Old.")
    mark = current(log)
    assert (mark.value, mark.earlier, mark.comment, mark.standing) == (None, 4, "", [])
    give(log, None, 3, source=SHEET)
    assert (current(log).value, current(log).earlier) == (None, None)


def test_the_student_gets_every_marker_s_comment_and_no_line_twice(log):
    give(log, 2, 1, "Ann", comment="Short.\nDefine x.")
    give(log, 2, 2, "Bo", comment="Define x.\nNeat.")
    assert current(log).comment == "Short.\nDefine x.\nNeat."


def test_two_comments_keep_their_displayed_formulas_whole(log):
    give(log, 2, 1, "Ann", comment="It costs $$5.")
    give(log, 2, 2, "Bo", comment="Use\r\n$$\r\nx\r\n$$\r\n\r\nNeat.")
    give(log, 2, 3, "Cy", comment="$$\ny\n$$")
    assert current(log).comment == "It costs $$5.\nUse\n$$\nx\n$$\n\nNeat.\n$$\ny\n$$"


def test_an_edit_s_time_is_that_of_its_later_part(log):
    comment_alone = give(log, None, 60, comment="Short.", marked="")
    assert comment_alone.time == give(log, 2, 60).time == "1970-01-01T00:01:00.000Z"


def test_an_edit_that_comes_twice_is_logged_once(log, out):
    log.add(edit := give(log, 2, 1, "Ann"))
    log.save()
    assert Log(out, "tiny").edits_of[edit.student, "proof"] == [edit]


def test_a_log_refuses_another_set(log, out):
    log.save()
    with pytest.raises(ValueError, match="holds the grades of tiny"):
        Log(out, "ps1")
