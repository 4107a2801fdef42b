"""Notebooks that were not written from top to bottom, or not on this computer."""

import json

import pytest
from course_kit import TINY, cell_of, code, hand_in, place, run_grade, set_named, solved

from coursework.authoring.release import student_copy
from coursework.intake.restore import restore
from coursework.problem_set import SETS, load

pytestmark = pytest.mark.usefixtures("forked")

DOUBLE = "def double(x):\n    return 2 * x"
LATER = "passed only after the later cells had run: doubling"


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder, tiny = tmp_path_factory.mktemp("in"), set_named(TINY)

    def with_answer(source):
        notebook = solved(tiny)
        cell_of(notebook, "double_code")["source"] = source
        return notebook

    notebook = solved(tiny, ["double_code"])
    notebook["cells"].insert(place(notebook, "double_code"), code(DOUBLE))
    hand_in(folder, "above.ipynb", notebook)
    notebook = solved(tiny, ["double_code"])
    notebook["cells"].append(code(DOUBLE))
    hand_in(folder, "at_the_end.ipynb", notebook)
    notebook = solved(tiny)
    notebook["cells"].reverse()
    hand_in(folder, "reversed.ipynb", notebook)
    notebook = with_answer(DOUBLE)
    cell_of(notebook, "double_code")["cell_type"] = "markdown"
    hand_in(folder, "markdown.ipynb", notebook)
    strays = "from google.colab import files\n%matplotlib widget\ninput()\nopen('a')\n"
    hand_in(folder, "strays.ipynb", with_answer(strays + DOUBLE))
    needy = "def double(x):\n    import only_at_home\n    return 2 * x"
    hand_in(folder, "package.ipynb", with_answer(needy))

    # The cell that defined TWO has been deleted since the check was run.
    notebook = with_answer("def double(x):\n    return TWO * x")
    cell_of(notebook, "doubling")["execution_count"] = 7
    hand_in(folder, "stale.ipynb", notebook)
    cell_of(notebook, "doubling")["outputs"] = [{"output_type": "error"}]
    hand_in(folder, "wrong.ipynb", notebook)

    # A first attempt is kept below the answer: above the check, or beneath it.
    for student, below, counts in [
        ("attempt", "double_code", (5, 2, 6)),
        ("attempt_run_last", "doubling", (5, 9, 6)),
        ("attempt_never_run", "double_code", (None, None, None)),
    ]:
        notebook = with_answer(DOUBLE)
        cell_of(notebook, "negate_code")["source"] = (
            "def negate(x):\n    return x - double(x)"
        )
        first = code("def double(x):\n    return x * x")
        notebook["cells"].insert(place(notebook, below) + 1, first)
        cells = [cell_of(notebook, "double_code"), first, cell_of(notebook, "doubling")]
        for cell, count in zip(cells, counts):
            cell["execution_count"] = count
        hand_in(folder, f"{student}.ipynb", notebook)
    notebook = with_answer(
        "def scale(k, x):\n    return k + x\ndef double(x):\n    return scale(2, x)"
    )
    cell_of(notebook, "negate_code")["source"] = (
        "def negate(x):\n    return scale(-1, x)"
    )
    hand_in(folder, "helper.ipynb", notebook)
    return run_grade(TINY, folder, tmp_path_factory.mktemp("out"))[1]


@pytest.mark.parametrize(
    "student, score, note",
    [
        ("above", "5", ""),
        ("at_the_end", "5", f"{LATER}; "),
        ("reversed", "5", f"{LATER}; "),
        ("markdown", "5", ""),
        ("strays", "5", ""),
        ("stale", "3", "passed in the file handed in, but not here: doubling; "),
        ("wrong", "3", ""),
        ("attempt", "5", ""),
        ("attempt_run_last", "5", ""),
        (
            "attempt_never_run",
            "3",
            "passed once an earlier answer was put right: negating; "
            "defined more than once, and the last one failed: double; ",
        ),
        ("helper", "0", "several failed answers call the same helper: scale; "),
    ],
)
def test_the_marks_are_earned_or_the_status_says_why_not(rows, student, score, note):
    row = rows[student]
    assert (row["score"], row["status"]) == (score, f"graded; {note}to mark: proof")


def test_a_missing_package_gives_no_mark_and_says_why(rows):
    assert (rows["package"]["score"], rows["package"]["doubling"]) == ("3", "")
    assert rows["package"]["status"] == (
        "graded; needs a package, a file or typed input: doubling; "
        "the tests could not decide doubling; to mark: doubling, proof"
    )


def test_an_answer_that_the_set_hands_out_later_earns_nothing(tmp_path):
    notebook = json.loads(set_named(TINY).path.read_text())
    notebook["cells"].append(code(DOUBLE) | {"id": "spare", "execution_count": None})
    path = str(hand_in(tmp_path, "spare.ipynb", notebook))
    hand_in(tmp_path / "in", "a.ipynb", solved(load(path), ["double_code"]))
    _, rows = run_grade(path, tmp_path / "in", tmp_path / "out")
    assert (rows["a"]["doubling"], rows["a"]["negating"]) == ("0", "3")


def test_a_check_stops_at_a_missing_package(tmp_path):
    model = json.loads(set_named(TINY).path.read_text())
    cell_of(model, "doubling")["source"].insert(0, "assert double(0) == 0\n")
    path = str(hand_in(tmp_path, "two_checks.ipynb", model))
    notebook = solved(load(path))
    cell_of(notebook, "double_code")["source"] = "def double(x): import only_at_home"
    hand_in(tmp_path / "in", "a.ipynb", notebook)
    _, rows = run_grade(path, tmp_path / "in", tmp_path / "out")
    assert (rows["a"]["doubling"], rows["a"]["score"]) == ("", "3")
    page = (tmp_path / "out" / "feedback" / "a.html").read_text("utf-8")
    assert page.count('<pre class="error">') == 1


def test_another_set_is_recognised_without_its_metadata():
    sets = [set_named(path.stem) for path in SETS.glob("*.ipynb")]
    copies = [student_copy(problem_set) for problem_set in sets]
    for problem_set, blank in zip(sets, copies):
        for other in copies:
            data = json.dumps({"cells": other.cells}).encode()
            assert bool(restore(data, problem_set, blank).wrong_set) == (
                other is not blank
            )
