"""The student's copy, and what release refuses."""

import json
import shutil
from pathlib import Path

import pytest
from course_kit import TINY, cell_of, code, hand_in, set_named, solved

from coursework.__main__ import main
from coursework.authoring.release import release
from coursework.problem_set import load


def edited(folder, name, old, new):
    notebook = json.loads(Path(TINY).read_text())
    cell = cell_of(notebook, name)
    assert old in "".join(cell["source"])
    cell["source"] = "".join(cell["source"]).replace(old, new)
    return str(hand_in(folder, "mine.ipynb", notebook))


def refusal(path, out, capsys):
    assert main(["release", str(path), "--out", str(out)]) == 1
    assert not out.exists()
    return capsys.readouterr().err


def test_nothing_hidden_is_anywhere_in_the_file(tmp_path):
    notebook = json.loads(Path(TINY).read_text())
    notebook["metadata"]["widgets"] = {"state": "LEAK"}
    answer = cell_of(notebook, "double_code")
    answer["metadata"]["note"] = "LEAK"
    answer["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "LEAK"}]
    proof = cell_of(notebook, "proof")
    proof["source"].insert(0, "![](attachment:a.png)\n")
    proof["attachments"] = {"a.png": {"image/png": "LEAK"}}
    notebook["cells"].append(code("EXTRA = 1") | {"id": "x", "execution_count": 1})
    source = hand_in(tmp_path, "mine.ipynb", notebook)
    assert main(["release", str(source), "--out", str(tmp_path / "out")]) == 0
    text = (tmp_path / "out" / "mine.ipynb").read_text()
    for secret in ("LEAK", "FACTOR * x", "31337", "4242", "quotient", "BEGIN"):
        assert secret not in text
    for kept in ("def double(x)", "Twice 1 is 2", "YOUR ANSWER HERE", "EXTRA = 1"):
        assert kept in text


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("doubling", "HIDDEN TESTS", "HIDDEN TEST"),
        ("doubling", "HIDDEN TESTS", "HIDEN TESTS"),
        ("doubling", "HIDDEN TESTS", "hidden tests"),
        ("doubling", "HIDDEN TESTS", "HIDDEN_TESTS"),
        ("doubling", " HIDDEN TESTS", "  HIDDEN TESTS"),
        ("doubling", "HIDDEN TESTS", "HIDDEN"),
        ("doubling", "HIDDEN TESTS", "SECRET TESTS"),
        ("doubling", "HIDDEN TESTS", "private tests"),
        ("doubling", "### BEGIN HIDDEN TESTS", ""),
        ("doubling", "### END HIDDEN TESTS", ""),
        ("doubling", "HIDDEN TESTS", "SOLUTION"),
        ("double_code", "SOLUTION", "SOLUTOIN"),
        ("double_code", "### END SOLUTION", "### BEGIN SOLUTION"),
        ("double_code", "### BEGIN SOLUTION", "x = 1  ### BEGIN SOLUTION"),
        ("proof", "MARK SCHEME", "MARKING SCHEME"),
        ("proof", "MARK SCHEME", "RUBRIC"),
        ("setup", "FACTOR = 2", "### begin secret\nFACTOR = 2\n### end secret"),
        ("setup", "FACTOR = 2", "### BEGIN SOLUTION\nFACTOR = 2\n### END SOLUTION"),
        ("text-0", "# A tiny set", "### Solution\nIt is four."),
        (
            "text-0",
            "# A tiny set",
            "=== BEGIN MARK SCHEME ===\n=== END MARK SCHEME ===",
        ),
    ],
)
def test_a_faulty_marker_is_refused(tmp_path, capsys, name, old, new):
    message = refusal(edited(tmp_path, name, old, new), tmp_path / "out", capsys)
    assert "cell " in message and (name in message or "(text)" in message)


def test_a_solution_pasted_into_the_question_is_refused(tmp_path, capsys):
    line = "It is divisible by two, with the whole number $x$ as the quotient."
    path = edited(tmp_path, "text-0", "# A tiny set", line)
    assert "also in the student's copy" in refusal(path, tmp_path / "out", capsys)


def test_ordinary_comments_are_not_taken_for_markers(tmp_path):
    comments = "# begin by testing a solution\n# the hidden layer\n# end of the tests"
    path = edited(tmp_path, "setup", "FACTOR", f"{comments}\nFACTOR")
    assert "# the hidden layer" in release(load(path), tmp_path / "out").read_text()


def test_the_set_is_never_overwritten(tmp_path):
    path = shutil.copy(TINY, tmp_path)
    with pytest.raises(ValueError, match="answers or solutions"):
        release(load(path), tmp_path)
    assert Path(path).read_bytes() == Path(TINY).read_bytes()


@pytest.mark.parametrize("held", ["solutions", "an answer", "a new cell", "no JSON"])
def test_nobody_s_work_is_overwritten(tmp_path, held):
    blank = solved(set_named(TINY), ["double_code", "negate_code", "proof"])
    content = {
        "solutions": Path(TINY).read_bytes(),
        "an answer": solved(set_named(TINY), ["double_code", "negate_code"]),
        "a new cell": blank | {"cells": [*blank["cells"], code("mine = 1")]},
        "no JSON": "{",
    }[held]
    path = hand_in(tmp_path, "tiny.ipynb", content)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="answers or solutions"):
        release(set_named(TINY), tmp_path)
    assert path.read_bytes() == before


def test_an_untouched_copy_is_replaced(tmp_path):
    out = tmp_path / "out"
    for title in ("# A first title", "# A second title"):
        path = edited(tmp_path, "text-0", "# A tiny set", title)
        assert title in release(load(path), out).read_text()


def test_what_is_not_a_set_is_named(tmp_path, capsys):
    out = tmp_path / "out"
    assert "ps1" in refusal("ps99", out, capsys)
    assert "not a valid" in refusal(hand_in(tmp_path, "a.ipynb", "{"), out, capsys)
    notebook = json.loads(Path(TINY).read_text())
    cell_of(notebook, "doubling")["metadata"]["nbgrader"]["grade_id"] = "negating"
    assert "Duplicate" in refusal(hand_in(tmp_path, "a.ipynb", notebook), out, capsys)
    release(set_named(TINY), tmp_path)
    assert "student's copy" in refusal(tmp_path / "tiny.ipynb", out, capsys)


@pytest.mark.parametrize(
    "name, old, new, message",
    [
        ("double_code", "FACTOR * x", "min(2, FACTOR * x)", "doubling\na hidden test"),
        ("text-2", "Doubling", "Doubling (3 points)", "have 2 points"),
        ("text-0", "set", "set [4 marks for code, 5 for the proof]", "have 10 points"),
        ("text-0", "set", "set\n\nIt is marked out of 12.", "out of 12, but has 10"),
        ("proof", "- 5:", "- 4:", "at most 4 of its 5 points"),
    ],
)
def test_a_set_that_disagrees_with_itself_is_refused(
    tmp_path, capsys, name, old, new, message
):
    assert message in refusal(
        edited(tmp_path, name, old, new), tmp_path / "out", capsys
    )


def test_the_total_is_printed(tmp_path, capsys):
    path = edited(tmp_path, "text-0", "set", "set (5 points for code, 5 for the proof)")
    assert main(["release", path, "--out", str(tmp_path / "out")]) == 0
    assert (
        "Total: 10 points (5 from tests, 5 marked by hand)" in capsys.readouterr().out
    )
