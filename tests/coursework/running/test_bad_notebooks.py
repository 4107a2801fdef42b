"""One class in which nearly every file has something wrong with it."""

import copy
import json
from types import SimpleNamespace

import psutil
import pytest
from course_kit import (
    TINY,
    cell_of,
    code,
    hand_in,
    place,
    posix_only,
    run_grade,
    set_named,
    solved,
)
from running_kit import unchecked

from coursework.limits import MAX_FILE_MB, MB

pytestmark = pytest.mark.usefixtures("forked")

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"
NAME = "=1+1 & <b>李明"


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    folder, out = tmp_path_factory.mktemp("in"), tmp_path_factory.mktemp("out")
    pid_file = tmp_path_factory.mktemp("pid") / "pid"
    correct = solved(set_named(TINY))

    def variant(**extra):
        notebook = copy.deepcopy(correct)
        for name, source in extra.items():
            cell_of(notebook, name)["source"] += "\n" + source
        return notebook

    def double(body):
        return variant(double_code=f"def double(x):\n    {body}")

    warns = "import numpy\n    numpy.log(0.0)\n    return 2 * x"
    hand_in(folder, "warning.ipynb", double(warns))
    notebook = variant()
    notebook["metadata"]["coursework"]["format"] = 1.0
    for name in ("doubling", "negating", "setup"):
        del notebook["cells"][place(notebook, name)]
    hand_in(folder, "deleted.ipynb", notebook)
    notebook = variant()
    notebook["metadata"] = {"kernelspec": {"name": "some-conda-env"}}
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        del cell["id"]
    hand_in(folder, "metadata.ipynb", "\ufeff" + json.dumps(notebook))
    notebook = variant()
    notebook["cells"].append(cell_of(notebook, "double_code"))
    notebook["cells"].append(
        cell_of(solved(set_named(TINY), ["negate_code"]), "negate_code")
    )
    hand_in(folder, "duplicated.ipynb", notebook)
    hand_in(folder, "renamed/tiny (1).ipynb", correct)
    # It prints more than the memory that it is allowed.
    flood = "for _ in range(400): print('x' * 2**20)\ndisplay('y' * 10**6)"
    hand_in(folder, "flood.ipynb", variant(double_code=flood))
    stubborn = (
        "import time\n    while True:\n        try: time.sleep(1)\n"
        "        except BaseException: pass"
    )
    hand_in(folder, "loop.ipynb", double(stubborn))
    hungry = "kept = b'x' * 400 * 2**20\n    __import__('time').sleep(60)"
    hand_in(folder, "memory.ipynb", double(hungry))
    hand_in(folder, "crash.ipynb", double("__import__('os')._exit(1)"))
    hand_in(folder, "cut.ipynb", json.dumps(correct)[:500])
    hand_in(folder, "empty.ipynb", "")
    hand_in(folder, "list.ipynb", "[1, 2]")
    hand_in(folder, "paper.pdf", "%PDF")
    with open(folder / "huge.ipynb", "wb") as file:
        file.truncate(MAX_FILE_MB * MB + 1)
    notebook = variant()
    notebook["metadata"]["coursework"]["format"] = 99
    hand_in(folder, "future.ipynb", notebook)
    hand_in(folder, "other.ipynb", {"cells": [code("print('another course')")]})

    # Right on the visible case only, with the test itself disarmed.
    notebook = double("print(x)\n    assert x == 1, x\n    return 2")
    cell_of(notebook, "doubling")["source"] = "# Check: doubling\npass"
    cell_of(notebook, "doubling")["metadata"]["nbgrader"]["points"] = 100
    notebook["cells"] += [code("print(In)"), code("print(secret)")]
    hand_in(folder, "hidden.ipynb", notebook)

    notebook = variant(
        setup="MINE = 0",
        negate_code="def negate(x): return MINE - x",
        proof=f"{MARKUP} ${MARKUP}$ ![x](https://example.org/x.png)",
    )
    notebook["cells"][:0] = [
        code(f"print({MARKUP!r})\nimport IPython\nIPython.display.HTML({MARKUP!r})"),
        code(f"raise ValueError({MARKUP!r})"),
        code("input()"),
        code("open('../big', 'w').truncate(101 * 2**20)"),
        code("exit()"),
        code("import os\nprint(os.listdir(), os.environ.get('COURSE_TOKEN'))"),
        code("open('tiny.ipynb', 'w').write('scribble')"),
        code(
            "import subprocess, pathlib, sys\n"
            "waits = [sys.executable, '-c', 'import time; time.sleep(100)']\n"
            "child = subprocess.Popen(waits)\n"
            f"pathlib.Path({str(pid_file)!r}).write_text(str(child.pid))"
        ),
    ]
    hand_in(folder, f"{NAME}.ipynb", notebook)

    def contents():
        return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    before = contents()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_TOKEN", "private")
        _, rows = run_grade(TINY, folder, out, cell_seconds=12, memory_mb=300)
    pages = {p.stem[:4]: p.read_text("utf-8") for p in (out / "feedback").iterdir()}
    return SimpleNamespace(
        rows=rows,
        pages=pages,
        out=out,
        untouched=contents() == before,
        child=int(pid_file.read_text()),
    )


@pytest.mark.parametrize(
    "student, note",
    [
        ("warning", ""),
        ("deleted", "restored deleted or changed cells: setup, doubling, negating; "),
        ("metadata", ""),
        ("renamed", ""),
        ("flood", "output cut short; "),
        (f"'{NAME}", "restored deleted or changed cells: setup; "),
    ],
)
def test_correct_work_gets_full_marks(batch, student, note):
    row = batch.rows[student]
    assert (row["score"], row["max_score"]) == ("5", "10")
    assert row["status"] == f"graded; {note}to mark: proof"


def test_the_warning_was_really_printed(batch):
    assert "RuntimeWarning" in batch.pages["warn"]


def test_a_duplicated_answer_is_graded_with_a_note(batch):
    row = batch.rows["duplicated"]
    assert row["score"] == "5" and "duplicated cell double_code" in row["status"]


def test_a_flood_of_output_makes_a_small_page(batch):
    assert len(batch.pages["floo"]) < 50_000
    assert "[output cut short]" in batch.pages["floo"]


@pytest.mark.parametrize(
    "student, status",
    [("loop", "timed out"), ("memory", "ran out of memory"), ("crash", "crashed")],
)
def test_a_fatal_answer_costs_only_its_question(batch, student, status):
    row = batch.rows[student]
    assert (row["doubling"], row["negating"], row["score"]) == ("0", "3", "3")
    assert f"{status} in doubling" in row["status"]


@pytest.mark.parametrize(
    "student, status",
    [
        ("cut", "unreadable"),
        ("empty", "unreadable: the file is empty"),
        ("list", "unreadable"),
        ("paper", "no notebook: found paper.pdf"),
        ("huge", "too large"),
        ("future", "update your copy of the book"),
        ("other", "wrong notebook"),
    ],
)
def test_a_file_that_cannot_be_graded_has_no_score(batch, student, status):
    row = batch.rows[student]
    assert row["score"] == row["doubling"] == "" and status in row["status"]


def test_hidden_tests_count_but_never_show(batch):
    assert (batch.rows["hidden"]["doubling"], batch.rows["hidden"]["score"]) == (
        "0",
        "3",
    )
    assert "failed a hidden test" in batch.pages["hidd"]
    for page in batch.pages.values():
        for secret in ("31337", "62674", "a hidden message", "names the quotient"):
            assert secret not in page


def test_names_and_outputs_stay_text(batch):
    page = batch.pages[NAME[:4]]
    assert "&lt;b&gt;李明" in page and "&lt;script&gt;" in page
    assert "<script" not in page and "<img" not in page
    marking = (batch.out / "marking" / "proof.html").read_text("utf-8")
    assert "<script>alert" not in marking and "<img src=x" not in marking
    assert "names the quotient" in marking
    assert (batch.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")


def test_a_notebook_starts_in_an_empty_folder_and_leaves_nothing(batch):
    assert "[] None" in batch.pages[NAME[:4]]
    assert batch.untouched
    if psutil.pid_exists(batch.child):
        assert psutil.Process(batch.child).status() == psutil.STATUS_ZOMBIE


@posix_only
def test_a_notebook_cannot_write_a_huge_file(batch):
    assert "File too large" in batch.pages[NAME[:4]]


@unchecked()
def test_a_notebook_has_a_time_limit_of_its_own(tmp_path):
    notebook = solved(set_named(TINY))
    notebook["cells"].insert(0, code("__import__('time').sleep(60)"))
    hand_in(tmp_path, "slow.ipynb", notebook)
    _, rows = run_grade(TINY, tmp_path, tmp_path / "out", notebook_seconds=1)
    assert rows["slow"]["score"] == "0" and "timed out" in rows["slow"]["status"]
    summary, _ = run_grade(TINY, tmp_path, tmp_path / "out", notebook_seconds=0.01)
    assert "this time: 1." in summary, "new limits give such a notebook another run"


def test_a_set_that_fails_its_own_tests_grades_nobody(tmp_path):
    notebook = json.loads(set_named(TINY).path.read_text())
    cell_of(notebook, "setup")["source"] = "import not_installed_here"
    broken = hand_in(tmp_path, "broken.ipynb", notebook)
    hand_in(tmp_path / "in", "a.ipynb", notebook)
    with pytest.raises(ValueError, match="(?s)own tests here: doubling.*not_installed"):
        run_grade(str(broken), tmp_path / "in", tmp_path / "out")
    assert not (tmp_path / "out" / "grades.csv").exists()
