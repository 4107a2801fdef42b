"""Grading again, starting from files stored in format 1. Never regenerate v1/."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from course_kit import (
    ROOT,
    TINY,
    V1,
    cell_of,
    code,
    enter_marks,
    hand_in,
    posix_only,
    run_grade,
    set_named,
    solved,
    table,
)
from report_kit import add_rows
from running_kit import unchecked

from coursework.problem_set import load

pytestmark = pytest.mark.usefixtures("forked")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(V1 / "handed-in", tmp_path / "in")


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(V1 / "graded", tmp_path / "out")


def test_format_1_opens_with_every_mark(folder, out):
    with unchecked():
        summary, rows = run_grade(TINY, folder, out)
    assert summary.startswith("Students: 1. Finished: 1.")
    assert (rows["007"]["score"], rows["007"]["status"]) == ("9.5", "graded")
    assert "Name the quotient" in (out / "feedback" / "007.html").read_text("utf-8")
    assert zipfile.ZipFile(out / "feedback.zip").namelist() == ["007.html"]


def test_a_set_in_a_newer_format_is_refused(tmp_path):
    notebook = json.loads((V1 / "tiny.ipynb").read_text())
    notebook["metadata"]["coursework"] = {"format": 99}
    with pytest.raises(ValueError, match="format 99.*update your copy"):
        load(str(hand_in(tmp_path, "new.ipynb", notebook)))


def test_a_corrected_test_reaches_everybody_and_asks_about_overrides(tmp_path):
    folder, out = tmp_path / "class", tmp_path / "graded"
    model = json.loads(Path(TINY).read_text())
    right = "".join(cell_of(model, "negating")["source"])
    strict = "assert 'FACTOR' in negate.__code__.co_names\n"
    cell_of(model, "negating")["source"] = right.replace("### END", strict + "### END")
    cell_of(model, "negate_code")["source"] = (
        "def negate(x):\n    return x - FACTOR * x"
    )
    faulty = str(hand_in(tmp_path, "tiny.ipynb", model))
    for name in ("ada", "bob"):
        hand_in(folder, f"{name}.ipynb", solved(set_named(TINY), ["proof"]))
    add_rows(out, "ada,negating,2,Nearly.")
    rows = run_grade(faulty, folder, out)[1]
    assert [row["negating"] for row in rows.values()] == ["2", "0"]

    with pytest.raises(ValueError, match="must keep the set's file name"):
        run_grade(str(shutil.copy(TINY, tmp_path / "tiny-fixed.ipynb")), folder, out)
    (folder / "bob.ipynb").unlink()
    with unchecked():
        summary, rows = run_grade(TINY, folder, out)
    assert "bob: 2 to 5 (negating 0 to 3)" in summary
    assert "ada, negating: you gave 2; the test gives 3" in summary
    assert zipfile.ZipFile(out / "feedback.zip").namelist() == ["bob.html"]
    enter_marks(out, {("ada", "negating"): ("clear", "")})
    summary, rows = run_grade(TINY, folder, out)
    assert (rows["ada"]["score"], rows["ada"]["status"]) == ("5", "graded")
    assert "you gave" not in summary and "this time: 0" in summary


def test_a_slip_in_the_marks_changes_nothing(folder, out):
    enter_marks(out, {("007", "proof"): ("50", "")})
    before = (out / "marks.csv").read_bytes()
    with pytest.raises(ValueError, match="line 2"):
        run_grade(TINY, folder, out)
    assert (out / "marks.csv").read_bytes() == before
    assert not (out / "grades.csv").exists()


def test_two_sets_cannot_share_a_folder(folder, out):
    with pytest.raises(ValueError, match="holds the grades of tiny"):
        run_grade("ps1", hand_in(folder, "a.ipynb", solved(set_named("ps1"))), out)


@posix_only
def test_an_interrupt_keeps_the_finished_work_even_in_an_ascii_locale(
    folder, out, tmp_path
):
    flag = tmp_path / "started"
    notebook = solved(set_named(TINY))
    waits_once = (
        f"import pathlib, time\nflag = pathlib.Path({str(flag)!r})\n"
        "if not flag.exists():\n    flag.touch()\n    time.sleep(600)"
    )
    notebook["cells"].append(code(waits_once))
    hand_in(folder, "李明.ipynb", notebook)
    command = [sys.executable, "-m", "coursework", "grade", TINY, folder, "--out", out]
    command += ["--jobs", "1", "--no-isolate"]
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    where = {"cwd": ROOT, "env": os.environ | plain}
    with subprocess.Popen(command, **where) as process:
        while not flag.exists() and process.poll() is None:
            time.sleep(0.1)
        process.terminate()
    assert process.returncode == 130
    assert b"this time: 1." in subprocess.check_output(command, **where)
    rows = table(out / "grades.csv")
    assert {row["student"]: row["score"] for row in rows} == {"007": "9.5", "李明": "5"}
    assert rows[1]["status"] == "graded; to mark: proof"
    assert "李明" in (out / "feedback" / "李明.html").read_text("utf-8")


# It says whether the command treats SIGHUP as it does SIGTERM.
HANDLERS = """import atexit, runpy, signal, sys
signal.signal(signal.SIGHUP, signal.Handlers[sys.argv.pop()])
same = lambda: signal.getsignal(signal.SIGHUP) == signal.getsignal(signal.SIGTERM)
atexit.register(lambda: print(same()))
runpy.run_module("coursework", run_name="__main__")"""


@posix_only
@pytest.mark.parametrize("at_first, same", [("SIG_DFL", "True"), ("SIG_IGN", "False")])
def test_a_closed_terminal_is_such_an_interrupt_except_under_nohup(at_first, same):
    command = [sys.executable, "-c", HANDLERS, "--help", at_first]
    assert subprocess.check_output(command, cwd=ROOT, text=True).split()[-1] == same
