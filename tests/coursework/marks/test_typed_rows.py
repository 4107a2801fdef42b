"""What a row of a sheet does to the log."""

from collections import defaultdict

import pytest
from course_kit import TINY, hand_in, set_named
from marks_kit import give, submission

from coursework.marks import edits, sheets
from coursework.marks.current import Mark
from coursework.marks.keys import StudentNames, key_of, shown_hash
from coursework.marks.log import Log

SET, ADA = set_named(TINY), submission().code
NAMES = StudentNames({"ada": ADA, "bob": "b", "Total": "t"})
HASHES = {"proof": "today", "doubling": "twice", "negating": "minus"}
DOWNLOAD = {"source": "page", "marker": "Ann", "marked": sheets.iso(1)}


@pytest.fixture
def log(out):
    return Log(out, "tiny")


def row(sheet="marks.csv", second=10, **cells):
    cells = defaultdict(str, {"student": "ada", "question": "proof"} | cells)
    return sheets.Row(cells, f"{sheet}, line 2", sheet, sheets.iso(second))


def submit(log, *rows):
    found = edits.parse(list(rows), SET, NAMES)
    return list(edits.submit(log, found, {ADA: HASHES}).values())


def current(log, question="proof"):
    return Mark(log, ADA, question, HASHES[question])


def key(log):
    """Of Ada's proof, as a page or the form would have it now."""
    return key_of("tiny", ADA, current(log))


def adjustments(log):
    reasons = {edit.answer for edit in log.edits_of[ADA, "adjustment"]}
    marks = [Mark(log, ADA, "adjustment", reason) for reason in reasons]
    return {mark.comment: mark.value for mark in marks}


@pytest.mark.parametrize(
    "question, typed, value",
    [
        ("proof", "0", 0),
        ("proof", "5", 5),
        ("adjustment", "-10", -10),
        ("adjustment", "-25%", -2.5),
        ("adjustment", "0%", 0),
    ],
)
def test_a_mark_may_be_at_either_end_of_its_range(log, question, typed, value):
    [edit] = submit(log, row(question=question, mark=typed, comment="Why."))
    assert edit.mark == value


def test_a_student_may_be_called_total(log):
    with pytest.raises(ValueError, match="the question '' is not one of"):
        submit(log, row(student="Total", question="", mark="3"))


@pytest.mark.parametrize("typed", ["done", f"v3-{ADA}.today"])
def test_other_text_under_key_is_an_error(log, typed):
    with pytest.raises(ValueError, match="is not a key"):
        submit(log, row(key=typed, mark="3"))


def test_a_key_of_somebody_who_is_not_in_the_class_yet_is_kept(log):
    [edit] = submit(log, row(key="v3-tiny-cy.answer", student="cy", mark="3"))
    assert (edit.student, edit.mark) == ("cy", 3)


def test_the_cells_that_show_the_current_mark_may_be_emptied_or_left(log):
    form = f"{key(log)}~{shown_hash('2', 'Short.')}"
    assert submit(log, row(key=form, mark="3"))[0].mark == 3
    assert submit(log, row(key=key(log), mark="4", current_mark="3"))[0].mark == 4


def test_a_mark_that_is_changed_in_a_download_is_the_instructor_s(log):
    cells = DOWNLOAD | {"key": key(log), "page_mark": "2"}
    assert submit(log, row(mark="2", **cells))[0].author == "Ann"
    assert submit(log, row(mark="3", **cells))[0].author == "the instructor"


def test_a_mark_that_is_withdrawn_in_a_page_no_longer_counts(log):
    give(log, 2, 0, "Ann")
    submit(log, row(key=key(log), **DOWNLOAD))
    assert current(log).value is None


def test_a_comment_that_is_deleted_in_a_page_goes_and_leaves_the_mark(log):
    give(log, 2, 0, "Ann", comment="Short.")
    cells = DOWNLOAD | {"marked": "", "commented": sheets.iso(1)}
    submit(log, row(key=key(log), **cells))
    assert (current(log).value, current(log).comment) == (2, "")


@pytest.mark.parametrize("comment, shown", [("", "Short."), ("Neat.", "Neat.")])
def test_a_comment_may_be_typed_into_a_download(log, comment, shown):
    give(log, 2, 0, "Ann", comment="Short.")
    submit(log, row(key=key(log), mark="3", page_mark="3", comment=comment, **DOWNLOAD))
    assert (current(log).value, current(log).comment) == (3, shown)


def test_a_typed_mark_keeps_the_ticks_of_the_mark_that_it_replaces(log):
    give(log, 1, 1, "Ann", ticked="[1 of 5] old")
    give(log, 2, 2, "Ann", ticked="[2 of 5] the quotient")
    give(log, 2, 3, "Bo")
    give(log, 4, 4, "Cy", ticked="[4 of 5] other", answer="earlier")
    submit(log, row(mark="3"))
    assert (current(log).value, current(log).ticked) == (3, "[2 of 5] the quotient")
    submit(log, row(mark="clear", second=11))
    assert (current(log).value, current(log).ticked) == (None, "")


def test_ticks_stay_with_a_mark_that_is_changed_in_a_download(log):
    cells = DOWNLOAD | {"page_mark": "2", "ticked": "[2 of 5] the quotient"}
    submit(log, row(key=key(log), mark="3", **cells))
    assert current(log).ticked == "[2 of 5] the quotient"


def test_a_row_with_no_key_is_about_the_answer_that_was_last_shown(log):
    log.record("graded", ADA, {"answers": HASHES | {"proof": "yesterday"}})
    submit(log, row(mark="3"))
    assert (current(log).value, current(log).earlier) == (None, 3)


def test_a_sheet_that_is_saved_again_undoes_no_later_mark(log):
    submit(log, row("marks-extra.csv", mark="3"))
    submit(log, row(key=key(log), mark="4", second=20))
    submit(log, row("marks-extra.csv", mark="3", second=30))
    assert current(log).value == 4


@pytest.mark.parametrize("typed, value", [("-2", -2), ("clear", None)])
def test_an_adjustment_with_the_same_reason_replaces_the_last(log, typed, value):
    for second, mark in enumerate(["-1", typed]):
        cells = {"question": "adjustment", "mark": mark, "comment": "Late."}
        submit(log, row(second=second, **cells))
    assert adjustments(log) == {"Late.": value}


def test_a_copy_of_a_question_s_row_may_be_given_to_a_test(log):
    submit(log, row(key=key(log), question="doubling", mark="1"))
    assert (current(log, "doubling").value, current(log).value) == (1, None)


@pytest.mark.parametrize("is_marked", [False, True])
def test_adjustments_in_copies_of_a_question_s_row_add_up(log, is_marked):
    if is_marked:
        give(log, 4, 0)
    for second, (mark, reason) in enumerate([("-1", "Late."), ("2", "Bonus.")]):
        cells = {"question": "adjustment", "mark": mark, "comment": reason}
        submit(log, row(key=key(log), second=second, **cells))
    assert adjustments(log) == {"Late.": -1, "Bonus.": 2}
    with pytest.raises(ValueError, match="line 2: an adjustment needs a comment"):
        submit(log, row(key=key(log), question="adjustment", mark="1"))


@pytest.mark.parametrize("reason", ["late", HASHES["proof"]])
def test_the_form_changes_an_adjustment_or_only_its_comment(log, reason):
    """Some logs hold an adjustment under the hash of a question's answer."""
    give(log, -1, 0, question="adjustment", answer=reason, comment="Late.")
    for typed in ({"mark": "-2"}, {"comment": "Two days late."}):
        form = key_of("tiny", ADA, Mark(log, ADA, "adjustment", reason))
        submit(log, row(key=form, question="adjustment", **typed))
    assert adjustments(log) == {"Two days late.": -2}


def test_an_empty_file_and_an_empty_cell_past_the_headings_are_no_errors(out):
    hand_in(out, "marks-empty.csv", "")
    hand_in(out, "marks.csv", "key,student,question,mark,comment\n,ada,proof,2,, ,")
    assert [each.cells["mark"] for each in sheets.read(out)] == ["2"]


def test_a_row_with_no_key_may_be_added_to_a_download(out):
    heading = "key,student,question,mark,comment,page_mark,source"
    hand_in(out, "marks-Ann.csv", f"{heading}\n,ada,proof,2")
    assert [each.cells["mark"] for each in sheets.read(out)] == ["2"]


def test_a_row_with_no_key_and_no_mark_is_passed_over(log):
    assert submit(log, row(), row(student="Ask Bo about these", question="")) == []


@pytest.mark.parametrize("question", ["proof", "adjustment"])
def test_a_form_that_comes_late_undoes_no_mark_given_since_it_was_saved(log, question):
    answer = HASHES.get(question, "late")
    about = {"question": question, "answer": answer, "source": "marks.csv"}
    first = give(log, 1, 1, **about)
    form = key_of("tiny", ADA, Mark(log, ADA, question, answer))
    give(log, 3, 30, replaces=[first.id], **about)
    submit(log, row(key=form, question=question, mark="2", second=20))
    assert Mark(log, ADA, question, answer).value == 3


def test_clear_settles_a_test_that_was_overruled_for_earlier_code(log):
    give(log, 1, 1, question="doubling", answer="earlier")
    submit(log, row(question="doubling", mark="clear"))
    mark = current(log, "doubling")
    assert (mark.value, mark.earlier) == (None, None)


def test_a_sheet_that_stays_in_the_folder_is_still_about_the_answer_it_marked(log):
    first = submit(log, row("marks-extra.csv", mark="3"))
    log.record("graded", ADA, {"answers": HASHES | {"proof": "tomorrow"}})
    assert submit(log, row("marks-extra.csv", mark="3")) == first
