"""Who is in the class, with which work, and which marker gets each answer."""

from collections import Counter
from dataclasses import replace

import pytest
from marks_kit import submission, upload

from coursework.marks import roster
from coursework.marks.log import Log

ADA = submission("Ada_1", "1")
PHOTO = upload("a.jpg", "a photo")


@pytest.fixture
def log(out):
    return Log(out, "tiny")


def join(log, *given, alone=False, remove=()):
    return roster.join(log, list(given), alone, remove)


def test_two_students_with_one_number_are_named_and_refused(log):
    with pytest.raises(ValueError, match="^Ada_1 and Eve_1 have the same number"):
        join(log, ADA, submission("Bob_2", "2"), submission("Eve_1", "1"))


@pytest.mark.parametrize("removed", [[], ["Ada_1"]])
def test_a_file_named_as_in_grades_csv_is_that_student_s(log, removed):
    join(log, ADA)
    join(log, remove=removed)
    [member], _ = join(log, submission("Ada_1", text="by email"), alone=True)
    assert (member.code, member.came_as) == (ADA.code, ADA.came_as)
    assert member.notebook.read() == b"by email"


def test_feedback_follows_the_name_in_the_course_system_s_latest_download(log):
    join(log, ADA)
    [member], _ = join(log, submission("Ada King_1", "1"))
    assert member.came_as == "Ada King_1/tiny.ipynb"


def test_with_no_course_system_feedback_is_named_after_the_latest_file(log):
    join(log, replace(submission(), came_as="ada/first.ipynb"))
    [member], _ = join(log, submission(text="second"))
    assert member.came_as == "ada.ipynb"


@pytest.mark.parametrize(
    "alone, beside, kept",
    [
        (True, [], ["a.jpg"]),
        (True, [upload("b.jpg", "a better photo")], ["b.jpg"]),
        (False, [], []),
    ],
)
def test_only_a_notebook_that_comes_alone_keeps_the_old_files(log, alone, beside, kept):
    join(log, submission(beside=[PHOTO]))
    [member], _ = join(log, submission(text="second", beside=beside), alone=alone)
    assert [each.name for each in member.beside] == list(member.at_hand) == kept


def test_the_lists_name_only_those_whom_they_concern(log):
    bob, cy = submission("bob"), submission("cy")
    join(log, ADA, bob, cy, submission("di"))
    join(log, submission("bob", text="second"))
    members, lists = join(log, cy, bob, submission("Ada King_1", "1"))
    assert [each.student for each in members] == ["Ada King_1", "bob", "cy", "di"]
    assert lists == {
        "renamed": ["Ada King_1 (was Ada_1)"],
        "outdated": ["bob"],
        "absent": ["di"],
    }


def test_the_same_remove_can_be_given_again(log):
    join(log, ADA, submission("bob"))
    for _ in range(2):
        assert join(log, ADA, remove=["bob"])[0] == [ADA]


def test_each_question_and_the_whole_are_shared_evenly(log):
    waiting = {question: ["a", "b", "c"] for question in ("first", "second")}
    _, shares = roster.share(log, ["Ann", "Bo"], waiting)
    first, second = (Counter(shares[question].values()) for question in waiting)
    assert sorted(first.values()) == sorted(second.values()) == [1, 2]
    assert first + second == {"Ann": 3, "Bo": 3}


@pytest.mark.parametrize("team", [None, ["Ann", "Bo"], ["Bo", "Ann"]])
def test_the_same_team_keeps_its_answers(log, team):
    before = roster.share(log, ["Ann", "Bo"], {"proof": ["a", "b", "c"]})[1]
    assert roster.share(log, team, {"proof": ["b", "c"]})[1] == before


def test_a_new_marker_gets_a_share_of_the_unmarked_answers(log):
    roster.share(log, ["Ann"], {"proof": ["a", "b", "c", "d"]})
    _, shares = roster.share(log, ["Ann", "Bo"], {"proof": ["b", "c", "d"]})
    assert shares["proof"]["a"] == "Ann"
    assert Counter(shares["proof"].values()) == {"Ann": 2, "Bo": 2}


def test_an_empty_team_ends_the_sharing(log):
    roster.share(log, ["Ann"], {"proof": ["a", "b"]})
    for team in ([], None):
        assert roster.share(log, team, {"proof": ["b"]}) == ([], {"proof": {}})
