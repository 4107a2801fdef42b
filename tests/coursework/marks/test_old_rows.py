"""A row of format 1 or 2 reaches the right student and answer, or is refused."""

import json
from collections import defaultdict
from hashlib import sha256

import pytest
from course_kit import TINY, hand_in, set_named
from marks_kit import submission, upload

from coursework.marks import edits, roster, sheets
from coursework.marks.current import Mark
from coursework.marks.log import Log
from coursework.marks.older import Older

ADA, BOB = submission("Ada_1", "1"), submission("Bob_2", "2", "second")


def hashed(text, length=64):
    return sha256(text.encode()).hexdigest()[:length]


KEY = f"v2-tiny-{hashed('Ada_1', 12)}"
DIGESTS = {"Ada_1": hashed("first"), "Bob_2": hashed("second")}
PAGE = {"key": KEY, "file": f"file-{hashed('first', 8)}"}
DOWNLOAD = "marks-tiny-proof-Ann (2).csv"


def opened(out, members=(ADA, BOB), **held):
    """An old folder, whose ledger holds this as well."""
    ledger = {"format": 2, "set_name": "tiny", "digests": DIGESTS, "format_1": False}
    hand_in(out, "state/ledger.json", json.dumps(ledger | held))
    log = Log(out, "tiny")
    return Older(log, roster.join(log, list(members), False, [])[0], [])


def submit(older, sheet="marks.csv", **cells):
    """What counts for Ada's proof after this row."""
    cells = defaultdict(str, {"question": "proof"} | cells)
    rows = older.upgrade([sheets.Row(cells, "line 2", sheet, sheets.iso(10))])
    hashes = {code: {"proof": "today"} for code in older.members}
    edits.submit(older.log, edits.parse(rows, set_named(TINY), older.names), hashes)
    older.adopt(hashes)
    return Mark(older.log, ADA.code, "proof", "today")


@pytest.mark.parametrize(
    "cells, value",
    [
        ({"key": KEY, "mark": "4"}, None),
        ({"student": "Ada_1", "mark": "4"}, None),
        ({"key": KEY, "mark": "3"}, 3),
        ({"student": "Ada_1", "mark": "3"}, 3),
    ],
)
def test_a_mark_that_was_given_to_an_earlier_file_is_asked_for_again(out, cells, value):
    older = opened(out, marked={"Ada_1": {"proof": [4, "", hashed("a draft")]}})
    mark = submit(older, **cells)
    assert (mark.value, mark.earlier) == (value, None if value else 4)


def test_a_row_of_today_s_format_is_not_taken_for_an_old_one(out):
    older = opened(out, marked={"Ada_1": {"proof": [4, "", hashed("a draft")]}})
    assert submit(older, key=f"v3-tiny-{ADA.code}.today", mark="4").value == 4
    with pytest.raises(ValueError, match="is not a key"):
        submit(older, key="done", student="Ada_1", mark="4")


def test_an_old_row_for_another_set_is_refused(out):
    with pytest.raises(ValueError, match="this mark is for ps1, not tiny"):
        submit(opened(out), key=KEY.replace("tiny", "ps1"), mark="4")


@pytest.mark.parametrize(
    "key, name", [(KEY, "Bob"), (KEY.replace("v2-tiny", "v1"), "Bob_2")]
)
def test_an_old_key_beside_another_student_s_name_is_refused(out, key, name):
    with pytest.raises(ValueError, match="the key is not that of 'Bob_2'"):
        submit(opened(out, format_1=True), key=key, student=name, mark="4")


@pytest.mark.parametrize("photo, value", [("a photo", 4), ("another photo", None)])
def test_format_2_knew_a_file_by_its_photos_too(out, photo, value):
    marked = hashed(f"{hashed('first')} {hashed('a photo', 20)}")
    ada = submission("Ada_1", "1", beside=[upload("a.jpg", photo)])
    older = opened(out, [ada], digests={"Ada_1": marked}, with_photos=True)
    assert submit(older, key=KEY, mark="4").value == value


def test_an_old_mark_for_the_notebook_alone_does_not_cover_a_new_photo(out):
    ada = submission("Ada_1", "1", beside=[upload("a.jpg", "a photo")])
    mark = submit(opened(out, [ada], with_photos=True), key=KEY, mark="4")
    assert (mark.value, mark.earlier) == (None, 4)


def test_an_old_download_has_its_marker_s_name_and_its_stamp_s_time(out):
    stamp = "edit-1aao"  # 60,000 milliseconds, in base 36
    mark = submit(opened(out), DOWNLOAD, mark="4", stamp=stamp, **PAGE)
    assert mark.given_by == "Ann gave 4"
    assert mark.deciding[0].time == "1970-01-01T00:01:00.000Z"


def test_an_old_download_with_only_a_comment_withdraws_no_mark(out):
    older = opened(out)
    submit(older, DOWNLOAD, mark="4", stamp="edit-1", **PAGE)
    mark = submit(older, DOWNLOAD, comment="Short.", stamp="edit-2", **PAGE)
    assert (mark.value, mark.comment) == (4, "Short.")


def test_old_pages_find_each_student_by_their_own_key(out):
    submit(older := opened(out))
    assert older.log.latest("older pages", ADA.code)[0] == [KEY]


def test_only_a_score_with_a_course_system_s_number_counts_as_exported(out):
    hand_in(out, "grades.csv", "student,score\nAda_1,7.5\nBob_2,\ncy,3\n")
    log = opened(out, [ADA, BOB, submission("cy")]).log
    assert list(log.facts["exported"]) == ["1"]


def test_an_old_page_s_mark_is_for_the_file_that_the_page_showed(out):
    draft = f"file-{hashed('a draft', 8)}"
    mark = submit(opened(out), DOWNLOAD, key=KEY, file=draft, mark="4")
    assert (mark.value, mark.earlier) == (None, 4)


def test_a_photo_that_cannot_be_read_is_no_change_of_file(out):
    photo = upload("a.jpg", "a photo")
    photo.size = 10**12
    older = opened(out, [submission("Ada_1", "1", beside=[photo])], with_photos=True)
    assert submit(older, key=KEY, mark="4").value == 4


def test_an_old_adjustment_that_was_left_with_no_mark_still_opens(out):
    submit(older := opened(out), key=KEY, question="adjustment", comment="Late?")
    [edit] = older.log.edits_of[ADA.code, "adjustment"]
    assert (edit.mark, edit.comment) == (None, "Late?")
