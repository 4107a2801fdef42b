"""The log stays whole: after damage, a killed run, and two runs at once."""

import json
import shutil
import zlib
from pathlib import Path

import pytest
from course_kit import enter_marks, hand_in
from report_kit import answering, report

from coursework import files
from coursework.marks.log import locked


@pytest.fixture
def log(folder, out):
    hand_in(folder, "ada.ipynb", answering("Even."))
    report(folder, out)
    enter_marks(out, {("ada", "proof"): ("4", "")})
    report(folder, out)
    return out / "log.jsonl"


def contents(out):
    return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "damage",
    [
        lambda line: line.replace(b'"mark": 4', b'"mark": 5'),
        lambda line: line[:40],
        lambda line: b"\0" * len(line),
        lambda line: b"",
    ],
)
def test_a_damaged_line_is_named_and_nothing_changes(log, folder, out, damage):
    lines = log.read_bytes().splitlines()
    [place] = [i for i, line in enumerate(lines) if line.startswith(b'{"edit"')]
    lines[place] = damage(lines[place])
    log.write_bytes(b"\n".join(lines))
    enter_marks(out, {("ada", "proof"): ("1", "")})
    before = contents(out)
    with pytest.raises(ValueError, match=f"log.jsonl, line {place + 1} is damaged"):
        report(folder, out)
    assert contents(out) == before


def test_a_damaged_sheet_changes_nothing(log, folder, out):
    hand_in(folder, "bob.ipynb", answering("New."))
    enter_marks(out, {("ada", "proof"): ("1", "")})
    hand_in(out, "marks-x.csv", 'key,student,question,mark,comment\n,ada,proof,2,"cut')
    before = contents(out)
    with pytest.raises(ValueError, match="marks-x.csv, line 2"):
        report(folder, out)
    assert contents(out) == before


def test_a_missing_log_is_never_taken_for_an_empty_one(log, folder, out):
    log.unlink()
    with pytest.raises(ValueError, match="log.jsonl is missing"):
        report(folder, out)


def test_a_log_in_a_newer_format_is_refused(log, folder, out):
    start = json.dumps({"format": 99, "something": "new"})[:-1].encode()
    log.write_bytes(start + b', "check": "%08x"}' % zlib.crc32(start))
    with pytest.raises(ValueError, match="format 99.*update your copy"):
        report(folder, out)


def test_the_log_alone_holds_every_mark(log, folder, out):
    kept = log.read_bytes().replace(b"\n", b"\r\n")
    shutil.rmtree(out)
    hand_in(out, "log.jsonl", kept)
    assert report(folder, out)[1]["ada"]["score"] == "9"


def test_a_run_with_nothing_new_adds_nothing(log, folder, out):
    before = contents(out)
    report(folder, out)
    assert log.read_bytes() == before[log]


def test_a_second_run_is_turned_away(log, folder, out):
    with locked(out), pytest.raises(ValueError, match="another run is using"):
        report(folder, out)
    assert report(folder, out)[1]["ada"]["score"] == "9"


def test_a_run_killed_at_any_write_loses_nothing(log, folder, out, monkeypatch):
    enter_marks(out, {("ada", "proof"): ("2", "")})
    hand_in(folder, "bob.ipynb", answering("Late."))
    replace, before, killed = Path.replace, log.read_bytes(), 0

    while True:
        copy = shutil.copytree(out, out.with_name(f"copy-{killed}"))
        left = iter(range(killed))

        def replace_until_killed(draft, target, left=left):
            if next(left, None) is None:
                raise KeyboardInterrupt
            return replace(draft, target)

        with monkeypatch.context() as patch:
            patch.setattr(files.Path, "replace", replace_until_killed)
            try:
                report(folder, copy)
                break
            except KeyboardInterrupt:
                killed += 1
        summary, rows = report(folder, copy)
        assert [row["proof"] for row in rows.values()] == ["2", ""]
        assert "ada: 9 to 7 (proof 4 to 2)" in summary
        assert (copy / "log.jsonl").read_bytes().startswith(before)
    assert killed >= 8
