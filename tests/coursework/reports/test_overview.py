"""The instructor's page."""

import re
import tomllib
from html import unescape
from pathlib import Path

from course_kit import cell_of, hand_in, set_named, solved
from report_kit import add_rows, answering, report

from coursework.running.result import Outcome

HONEST = tomllib.loads(Path(__file__).with_name("honest.toml").read_text("utf-8"))


def notebook_of(answers):
    notebook = solved(set_named("ps1"))
    for name, source in answers.items():
        cell_of(notebook, name)["source"] = source
    return notebook


def rows_under(out, heading):
    part = (out / "overview.html").read_text("utf-8").split(heading)[1].split("<h2>")[0]
    return [
        [
            unescape(re.sub("<[^>]*>", "", cell)).strip()
            for cell in row.split("<td>")[1:]
        ]
        for row in part.split("<tr>")[2:]
    ]


def test_each_question_has_its_mean_and_commonest_failure(folder, out):
    def spoil(work):
        cell = next((c for c in work.result.cells if c.name == "doubling"), None)
        if work.submission.student in "ab":
            cell.outcome, cell.case = Outcome.FAILED_HIDDEN, "wrong when x is 0"
        elif work.submission.student == "c":
            cell.outcome = Outcome.TIMED_OUT

    for student in "abcd":
        hand_in(folder, f"{student}.ipynb", answering("Even."))
    hand_in(folder, "e.ipynb", "cut off")
    add_rows(out, "a,proof,5,", "b,proof,0,")
    report(folder, out, alter=spoil)
    assert rows_under(out, "The questions") == [
        ["doubling", "4", "0.5 / 2", "wrong when x is 0 (2)"],
        ["negating", "4", "3.0 / 3", ""],
        ["proof", "2", "2.5 / 5", "missed: names the quotient. (1)"],
    ]


def test_a_line_nearly_earned_is_no_failure_and_a_blank_loses_a_tie(folder, out):
    rows = ["key,student,question,mark,comment,ticked"]
    hand_in(folder, "a.ipynb", answering(None))
    for student, mark in [("b", 1), ("c", 4.5)]:
        hand_in(folder, f"{student}.ipynb", answering("Even."))
        rows.append(f",{student},proof,{mark},,[{mark} of 5] names the quotient.")
    hand_in(out, "marks-a.csv", "\n".join(rows))
    report(folder, out)
    assert rows_under(out, "The questions")[-1][-1] == "missed: names the quotient. (1)"


def test_honest_work_and_blank_copies_are_not_listed(folder, out):
    for student, answers in HONEST.items():
        hand_in(folder, f"{student}.ipynb", notebook_of(answers))
    short = {name: HONEST["beginner"][name] for name in ("q2_code", "q5_experiment")}
    for student in ("short", "same"):
        notebook = solved(set_named("ps1"), HONEST["loops"])
        for name, source in short.items():
            cell_of(notebook, name)["source"] = source
        hand_in(folder, f"{student}.ipynb", notebook)
    report(folder, out, "ps1")
    assert "Nothing stands out" in (out / "overview.html").read_text("utf-8")


def test_copies_are_listed_through_their_disguise_and_lose_no_mark(folder, out):
    renamed = {
        name: "# My own work\n" + re.sub(r"\b(total|best|j|k)\b", r"my_\1", source)
        for name, source in HONEST["loops"].items()
        if name.endswith(("code", "plot"))
    }
    reworded = HONEST["arrays"]["q6_proof"].replace("which gives", "and so we get")
    model = cell_of(solved(set_named("ps1")), "q6_proof")["source"].replace(
        "Let", "Take"
    )
    for student, answers in {
        "ada": HONEST["loops"],
        "bob": HONEST["beginner"] | renamed,
        "cy": HONEST["arrays"],
        "di": HONEST["also_arrays"] | {"q6_proof": reworded},
        "ed": HONEST["also_loops"] | {"q6_proof": model},
        "flo": dict.fromkeys(HONEST["loops"], "### BEGIN SOLUTION\npass"),
    }.items():
        hand_in(folder, f"{student}.ipynb", notebook_of(answers))
    summary, rows = report(folder, out, "ps1")
    assert rows_under(out, "second look") == [
        ["ed", "close to the model answer", "q6_proof"],
        ["flo", "holds the markers of the instructor's copy", ""],
        ["ada, bob", "nearly identical", "all the code, q5_plot"],
        ["cy, di", "nearly identical", "q6_proof"],
    ]
    assert {row["score"] for row in rows.values()} == {"17"}
    assert "identical" not in (out / "feedback" / "bob.html").read_text("utf-8")
