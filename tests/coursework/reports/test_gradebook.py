"""Scores back in Moodle's worksheet and Canvas's export."""

import csv
import json
import re

import pytest
from course_kit import hand_in
from report_kit import add_rows, answering, report

MOODLE = """\ufeffIdentifier,"Full name",Status,Grade,"Maximum grade",\
"Grade can be changed","Last modified (grade)","Feedback comments"
"Participant 12","Wei Li","Submitted for grading -  - ",,10.00,Yes,-," Kept,
as it ""was"" "
"Participant 1","Wei Li","Submitted for grading - 3 secs late -  - ",2.00,10.00,Yes,-,
"Participant 3","Zoë Slate","Submitted for grading -  - ",1.00,10.00,Yes,-,=1+1
"Participant 4","Nora","No submission - Assignment is overdue by: 6 secs",,10.00,Yes,-,
"Participant 5","Lock","Submitted for grading -  - ",,10.00,No,-,
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,tiny 2 (70),Tiny (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,20.00,10.00,(read only)
"Li, Wei",12,001,w1,A,3.00,,15.00
"Li, Wei",1,012,w2,A,,2.00,
"Slate, Zoë",3,003,z,A,EX,1.00,
"Nothing, Nora",4,099,n,A,,,
"Lock, Al",5,005,a,A,,EX,
"""
STUDENTS = [("Wei Li", 12), ("Wei Li", 1), ("Zoe", 3), ("Lock", 5), ("Nora", 99)]
FILES = {
    MOODLE: "{}_{}_assignsubmission_file/tiny.ipynb",
    CANVAS: "{}_{}_900_tiny.ipynb",
}
EXPORTS = pytest.mark.parametrize("export", FILES, ids=["moodle", "canvas"])


def cells(path, delimiter=","):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def fill(folder, out, export, text=None, **chosen):
    for name, number in STUDENTS:
        hand_in(folder, FILES[export].format(name, number), answering("Even."))
    marked = ["Wei Li_12,proof,4.5,", "Wei Li_1,proof,3,", "Lock_5,proof,1,"]
    add_rows(out, *marked, "Nora_99,proof,5,")
    path = hand_in(folder.parent, "export.csv", text or export)
    return report(folder, out, gradebook=path, **chosen)


@EXPORTS
def test_only_finished_scores_are_written_and_by_number(folder, out, export):
    summary, rows = fill(folder, out, export)
    wanted = cells(folder.parent / "export.csv")
    first, column = (1, 3) if export == MOODLE else (3, 6)
    wanted[first][column], wanted[first + 1][column] = "9.5", "8"
    assert cells(out / "gradebook.csv") == wanted
    lists = dict(line.split(": ", 1) for line in summary.split("\n") if ": " in line)
    assert lists["Not on the roll"] == "Nora_99" and "Nora" in lists["Missing"]
    assert lists["Not fully marked, so left as they were"] == "Zoe_3"
    assert lists["Excused or locked, so left as they were"] == "Lock_5"
    assert lists["Grade replaced"] == "Wei Li_1 (was 2.00)"


def test_a_draft_in_moodle_is_listed(folder, out):
    text = MOODLE.replace(
        'Slate","Submitted for grading', 'Slate","Draft (not submitted)'
    )
    assert "never submitted: Zoë Slate\n" in fill(folder, out, MOODLE, text)[0]


def test_moodle_says_who_is_late_and_that_is_remembered(folder, out):
    summary, rows = fill(folder, out, MOODLE)
    assert "Late: Wei Li_1\n" in summary
    late = {"Wei Li_1": "yes", "Wei Li_12": "no", "Zoe_3": "no", "Nora_99": ""}
    summary, again = report(folder, out)
    for student, word in late.items():
        assert rows[student]["late"] == again[student]["late"] == word
    assert list(rows["Zoe_3"])[4:] == [
        "doubling",
        "negating",
        "proof",
        "late",
        "adjustment",
    ]
    assert "gradebook.csv is not brought up to date" in summary


@pytest.mark.parametrize("export, grade", [(MOODLE, "10"), (CANVAS, "11.5")], ids="mc")
def test_a_bonus_is_held_at_the_maximum_that_moodle_takes(folder, out, export, grade):
    add_rows(out, "Wei Li_12,adjustment,2,A bonus.", name="marks-bonus.csv")
    summary, _ = fill(folder, out, export)
    row = cells(out / "gradebook.csv")[1 if export == MOODLE else 3]
    assert grade in row and ("Held at the maximum" in summary) == (export == MOODLE)


def test_canvas_with_semicolons_and_two_name_columns(folder, out):
    text = (
        "LastName;FirstName;ID;SIS Login ID;Section;Week 1 (7)\n"
        "    Points Possible;;;;;10,00\nLi;Wei;12;w;A;\nSlate;Zoë;3;z;A;1,50\n"
    )
    for column in ("week 1", "Week 1 (7)"):
        fill(folder, out, CANVAS, text, column=column)
        written = cells(out / "gradebook.csv", ";")
        assert [row[-1] for row in written[1:]] == ["10,00", "9.5", "1,50"]


@pytest.mark.parametrize(
    "export, text, message",
    [
        (MOODLE, MOODLE.replace("10.00", "100.00"), "line 2: .* out of 100.00"),
        (CANVAS, CANVAS.replace(",10.00", ",5"), "line 3: .* out of 5, but tiny"),
        (MOODLE, MOODLE.replace("pant ", "pant 70"), "nobody in"),
        (MOODLE, MOODLE.replace("pant 3", "pant 1"), "line 5: a second row"),
        (MOODLE, MOODLE.replace(",Status", ",Group"), "group assignment"),
        (MOODLE, MOODLE.replace("Identifier", "Kennung"), "in English"),
        (MOODLE, CANVAS, "never matched by name"),
        (CANVAS, CANVAS.replace("Tiny", "One"), r"no columns.*'tiny 2 \(70\)'"),
        (CANVAS, CANVAS.replace("tiny 2", "tiny"), "2 columns"),
    ],
    ids=range(9),
)
def test_an_export_that_does_not_fit_changes_nothing(
    folder, out, export, text, message
):
    with pytest.raises(ValueError, match=message):
        fill(folder, out, export, text)
    assert [path.name for path in out.iterdir()] == ["marks-extra.csv"]


def test_one_number_is_not_given_two_scores(folder, out):
    hand_in(folder, FILES[MOODLE].format("Wei Lee", 12), answering("Even."))
    with pytest.raises(ValueError, match="Wei Lee_12 and Wei Li_12"):
        fill(folder, out, MOODLE)


def test_an_anonymous_code_is_not_a_number(folder, out):
    hand_in(folder, "anon_12_900_tiny.ipynb", answering(None))
    with pytest.raises(ValueError, match="no submission bears a Canvas number"):
        report(folder, out, gradebook=hand_in(folder.parent, "export.csv", CANVAS))


def test_the_export_is_never_overwritten(folder, out):
    fill(folder, out, MOODLE)
    with pytest.raises(ValueError, match="would be overwritten"):
        report(folder, out, gradebook=out / "gradebook.csv")


def test_a_mark_given_before_a_photo_came_or_changed_waits(folder, out):
    fill(folder, out, MOODLE)
    for photo, mark in [(b"first", "4"), (b"second", "5")]:
        hand_in(folder, "Wei Li_12_assignsubmission_file/proof.heic", photo)
        summary, rows = report(folder, out, gradebook=folder.parent / "export.csv")
        assert "changed after the marking of proof" in rows["Wei Li_12"]["status"]
        assert "Wei Li_12" in summary.partition("Not fully marked")[2]
        assert cells(out / "gradebook.csv")[1][3] == ""
        add_rows(out, f"Wei Li_12,proof,{mark},")
        report(folder, out, gradebook=folder.parent / "export.csv")
        assert cells(out / "gradebook.csv")[1][3] == str(5 + int(mark))


@pytest.mark.parametrize("again", ["marks-a.csv", "marks-z.csv"])
def test_the_same_mark_given_again_in_another_sheet_finishes_it(folder, out, again):
    def mark(sheet):
        page = (out / "marking" / "proof.html").read_text("utf-8")
        [answer] = json.loads(re.search('id="data">(.*?)</', page)[1])["answers"]
        row = f",ada,proof,3,,{answer['file']}"
        hand_in(out, sheet, f"key,student,question,mark,comment,file\n{row}")
        return report(folder, out)[1]["ada"]["status"]

    for text, sheet in [("Even.", "marks-m.csv"), ("Even, surely.", again)]:
        hand_in(folder, "ada.ipynb", answering(text))
        assert report(folder, out)[1]["ada"]["status"] != "graded"
        assert mark(sheet) == "graded"
