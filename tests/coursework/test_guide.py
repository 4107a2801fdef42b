"""Follow book/teaching.md: run its commands, type its marks, compare its tables."""

import io
import os
import re
import subprocess
import sys
import zipfile
from collections import defaultdict
from contextlib import redirect_stdout
from pathlib import Path
from xml.etree import ElementTree

import pytest
from course_kit import ROOT, enter_marks, table

from coursework.__main__ import main
from coursework.problem_set import SETS

GUIDE = (ROOT / "book" / "teaching.md").read_text("utf-8")
BEFORE_SETS, _, SETS_PART = GUIDE.partition("\n## The problem sets\n")
STEP = re.compile(
    r"^```bash\n([^`]+)```|^(\| (?:student|Identifier) \|.*\n(?:\|.*\n)+)", re.MULTILINE
)
TABLES = {"mark": "marks.csv", "score": "grades.csv", "Grade": "gradebook.csv"}


def rows_of(markdown):
    head, _, *rows = [
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in markdown.splitlines()
    ]
    return [dict(zip(head, row)) for row in rows]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    folder = tmp_path / "checkout"
    folder.mkdir()
    for package in ("book", "coursework"):
        (folder / package).symlink_to(ROOT / package)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return folder


def run(commands):
    """Run a block, and return what its last command, which is ours, prints.

    The shell expands that command's arguments. It then runs in this process, which
    spares its imports; test_regrading.py starts one as a process of its own.
    """
    script = commands.replace("python -m coursework ", r"printf '%s\n' ")
    said = subprocess.check_output(["sh", "-ec", script], text=True)
    with redirect_stdout(io.StringIO()) as printed:
        assert script == commands or main(said.splitlines()) == 0, commands
    return printed.getvalue()


def test_the_full_term_has_every_set_and_the_plans_link_every_chapter():
    term = GUIDE.partition("\n## A full term\n")[2].partition("\n## ")[0]
    assert re.findall(r"`(ps\d+)`", term) == sorted(
        p.stem for p in SETS.glob("*.ipynb")
    )
    linked = set(re.findall(r"\.\./notebooks/([\w-]+)", BEFORE_SETS))
    toc = (ROOT / "_toc.yml").read_text("utf-8")
    assert linked == set(re.findall(r"notebooks/([\w-]+)", toc))


def test_the_quiz_commands_write_the_files_that_the_guide_names(checkout):
    for_moodle, on_paper = (commands for commands, _ in STEP.findall(BEFORE_SETS))
    for_canvas = for_moodle.replace("--format moodle", "--format qti")
    for commands in (for_moodle, for_canvas, on_paper):
        run(commands)
    out = checkout.parent / "course" / "quiz"
    named = set(re.findall(r"`(quiz-[\w.-]+)`", GUIDE))
    assert {path.name for path in out.iterdir()} == named | {"quiz-1-2-B-scheme.html"}

    held = defaultdict(list)
    for question in ElementTree.parse(out / "quiz-1-2.xml").getroot():
        if question.get("type") == "category":
            kinds = held[question.findtext("category/text").rpartition("/")[2]]
        else:
            kinds.append(question.get("type"))
    for chapter in ("Chapter 1", "Chapter 2"):
        assert set(held.pop(chapter)) == {"multichoice"}
    assert held and all(kinds == ["numerical"] * 10 for kinds in held.values())


def test_a_round_a_moderation_an_appeal_and_a_late_file(checkout):
    course = checkout.parent / "course"
    out = course / "graded"
    printed, compared = "", []
    for commands, shown in STEP.findall(SETS_PART):
        if commands:
            printed += run(commands)
            continue
        rows = rows_of(shown)
        compared += [name for column, name in TABLES.items() if column in rows[0]]
        if "mark" in rows[0]:
            typed = {
                (r["student"], r["question"]): (r["mark"], r["comment"]) for r in rows
            }
            enter_marks(out, typed)
        stored = [row for row in table(out / compared[-1]) if row.get("mark") != ""]
        assert [{column: row[column] for column in rows[0]} for row in stored] == rows

    assert compared == ["marks.csv", "grades.csv", "marks.csv", *["gradebook.csv"] * 2]
    assert re.findall(r"this time: (\d+)", printed) == ["2", "0", "0", "0"]
    for line in (
        "Total: 30 points",
        "Late: Max_2",
        "Missing: Noor",
        "1 for Ann; 1 for Bo",
        "Max_2: 26.5 to 26 (q6_proof 7.5 to 7)",
        "Max_2 (29 there, 26 here)",
    ):
        assert line in printed
    assert [row["score"] for row in table(out / "grades.csv")] == ["0", "26", "0"]
    overview = (out / "overview.html").read_text("utf-8")
    assert "Max_2</a><td>close to the model answer" in overview
    with zipfile.ZipFile(out / "feedback.zip") as returned:
        page = returned.read("Max_2_assignsubmission_file/ps1.html")
    assert b"Say where you use independence." in page and b"One day late." in page
    assert (course / "release" / "week1.ipynb").is_file()
