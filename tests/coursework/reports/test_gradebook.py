"""Scores back in Moodle's worksheet and Canvas's export."""

import csv
import re
from itertools import product

import pytest
from course_kit import enter_marks, hand_in, table
from report_kit import add_rows, answering, report

MOODLE = """\ufeffIdentifier,"Full name",Status,Grade,"Maximum grade",\
"Grade can be changed","Last modified (grade)","Feedback comments"
"Participant 12","Wei Li","Submitted for grading -  - ",,10.00,Yes,-," Kept,
as it ""was"" "
"Participant 1","Wei Li","Submitted for grading - 3 secs late -  - ",,10.00,Yes,-,
"Participant 3","Zoë Slate","Submitted for grading -  - ",1.00,10.00,Yes,-,=1+1
"Participant 4","Nora","No submission - Assignment is overdue by: 6 secs",,10.00,Yes,-,
"Participant 5","Al Lock","Submitted for grading -  - ",,10.00,No,-,
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,tiny 2 (70),Tiny (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,20.00,10.00,(read only)
"Li, Wei",12,001,w1,A,3.00,,15.00
"Li, Wei",1,012,w2,A,,,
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
    summary, _ = fill(folder, out, export)
    assert (out / "gradebook.csv").read_bytes().decode().split("\r\n")[:-1] == {
        MOODLE: [
            "Identifier,Full name,Grade,Last modified (grade)",
            "Participant 1,Wei Li,8,-",
            "Participant 12,Wei Li,9.5,-",
        ],
        CANVAS: [
            "Student,ID,Section,Tiny (71)",
            "Points Possible,,,10.00",
            '"Li, Wei",1,A,8',
            '"Li, Wei",12,A,9.5',
        ],
    }[export]
    assert "--remove this one: Nora_99" in summary
    assert "Nora" in summary.partition("Missing: ")[2].partition("\n")[0]
    assert "Lock" in summary.partition("Excused or locked")[2].partition("\n")[0]


@pytest.fixture
def exchange(folder, out):
    """Mark Ada, grade with a worksheet, and return her grade in gradebook.csv."""
    hand_in(folder, FILES[MOODLE].format("Ada", 1), answering("Even."))
    report(folder, out)

    def exchange(mark, theirs, modified="-", **chosen):
        enter_marks(out, {("Ada_1", "proof"): (mark, "")})
        text = (
            f"Identifier,Grade,Last modified (grade)\nParticipant 1,{theirs},{modified}"
        )
        summary, _ = report(
            folder, out, gradebook=hand_in(out.parent, "w.csv", text), **chosen
        )
        written = [row["Grade"] for row in table(out / "gradebook.csv")]
        return "stands" if "has another grade" in summary else written

    return exchange


@pytest.mark.parametrize(
    "steps",
    [
        # Not uploaded yet, so exported again; then uploaded, so left out.
        [("2", "", "-", ["7"]), ("", "", "-", ["7"]), ("", "7.00", "Mon", [])],
        # Moderated after the upload, and again before the next.
        [
            ("2", "", "-", ["7"]),
            ("3", "7.00", "Mon", ["8"]),
            ("4", "7.00", "Mon", ["9"]),
        ],
        # An appeal stands, against a new score and against an older worksheet.
        [
            ("2", "", "-", ["7"]),
            ("", "9.00", "Tue", "stands"),
            ("3", "", "-", "stands"),
        ],
        # An appeal restores the grade that moderation had lowered.
        [
            ("4", "", "-", ["9"]),
            ("2", "9.00", "Mon", ["7"]),
            ("", "9.00", "Tue", "stands"),
        ],
        # It may be an appeal, or an upload that was not repeated.
        [("5", "", "-", ["10"]), ("3", "", "-", ["8"]), ("", "10.00", "Tue", "stands")],
        # A run with an older worksheet forgets nothing.
        [
            ("3", "", "-", ["8"]),
            ("", "8.00", "Mon", []),
            ("", "", "-", "stands"),
            ("5", "8.00", "Mon", ["10"]),
        ],
        [
            ("3", "8.00", "Mon", []),
            ("1", "8.00", "Mon", ["6"]),
            ("3", "8.00", "Mon", []),
            ("", "6.00", "Tue", ["8"]),
        ],
        # Once the two agree, the score here leads again.
        [
            ("2", "9.00", "Mon", "stands"),
            ("4", "9.00", "Mon", []),
            ("5", "9.00", "Mon", ["10"]),
        ],
    ],
)
def test_a_grade_changed_in_the_course_system_is_never_reversed(exchange, steps):
    assert [exchange(*step[:3]) for step in steps] == [step[3] for step in steps]


def test_the_instructor_can_replace_a_grade_that_stands(exchange):
    assert exchange("2", "9.00", "Mon") == "stands"
    with pytest.raises(ValueError, match="--replace Ada: grades.csv has no such name"):
        exchange("", "9.00", "Mon", replace=("Ada",))
    assert exchange("", "9.00", "Mon", replace=("Ada_1",)) == ["7"]


# What stands in braces is there for a group assignment only.
WORKSHEETS = {
    "English": 'Identifier,"Full name",Status,{Group,}Grade,"Maximum grade",'
    '"Grade can be changed","Last modified (submission)","Last modified (grade)",'
    '"Feedback comments"\n"Participant <n>",<name>,"Submitted -  - ",{<team>,},10.00,'
    'Yes,"Tuesday, 29 December 2026, 2:18 PM",-,"See the notes."',
    "German": 'ID,"Vollständiger Name",E-Mail-Adresse,Status,{Gruppe,}Bewertung,'
    'Bestwertung,"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)",'
    '"Zuletzt geändert (Bewertung)","Feedback als Kommentar"\n'
    'Teilnehmer/in<n>,<name>,s<n>@example.invalid,"Zur Bewertung abgegeben -  - ",'
    '{<team>,},"10,00",Ja,"Dienstag, 29. Dezember 2026, 14:18",-,',
    "Japanese": "ID,フルネーム,ステータス,{グループ,}評点,最大評点,変更可,"
    "最終更新 (提出),最終更新 (評定),コメント\n参加者<n>,<name>,提出済み,{<team>,},"
    '10.00,Yes,"2026年 12月 29日(火曜日) 14:18",-,',
}
PEOPLE = [
    (2, "Ada", "Team A"),
    (7, "José", "Team A"),
    (1, "Wei Li", "Team B"),
    (5, "Lars", "None"),
]


def worksheet(language, groups):
    text = re.sub(r"\{(.*?)\}", r"\1" if groups else "", WORKSHEETS[language])
    head, row = text.split("\n")
    rows = [
        row.replace("<n>", str(n)).replace("<name>", a).replace("<team>", b)
        for n, a, b in PEOPLE
    ]
    return "\n".join(["\ufeff" + head, *rows])


@pytest.mark.parametrize("groups", [False, True])
@pytest.mark.parametrize("language", WORKSHEETS)
def test_a_worksheet_in_any_language_for_students_or_groups(
    folder, out, language, groups
):
    authors = ["Team A_1", "Team B_2"] if groups else ["Ada_2", "Wei Li_1"]
    for author in authors:
        hand_in(
            folder, f"{author}_assignsubmission_file/tiny.ipynb", answering("Even.")
        )
    add_rows(out, f"{authors[0]},proof,4.5,", f"{authors[1]},proof,1,")
    export = hand_in(out.parent, "export.csv", worksheet(language, groups))
    summary, _ = report(folder, out, gradebook=export)
    head, *rows = cells(out / "gradebook.csv")
    expected = {"Ada": "9.5", "Wei Li": "6"} | ({"José": "9.5"} if groups else {})
    assert {row[1]: row[2] for row in rows} == expected
    assert head[2] in ("Grade", "Bewertung", "評点")
    assert head[-1] == cells(export)[0][-2] and "Lars" in summary


def test_a_group_s_number_is_never_taken_for_a_student_s(folder, out):
    hand_in(folder, "Renamed team_1_assignsubmission_file/tiny.ipynb", answering(None))
    for language, groups in product(WORKSHEETS, [False, True]):
        export = hand_in(out.parent, "export.csv", worksheet(language, groups))
        with pytest.raises(ValueError, match="not those who handed in"):
            report(folder, out, gradebook=export)


def teams(out, *names):
    rows = [f"Participant {i},{name},,-" for i, name in enumerate(names, 11)]
    text = "\n".join(["Identifier,Group,Grade,Last modified (grade)", *rows])
    return hand_in(out.parent, "export.csv", text)


@pytest.mark.parametrize("ours, other", [("Team 1.1", "Team 11"), ("C++", "C")])
def test_a_group_never_gets_the_grade_of_one_with_a_like_name(folder, out, ours, other):
    hand_in(folder, f"{ours}_1_assignsubmission_file/tiny.ipynb", answering(None))
    with pytest.raises(ValueError, match="have similar names"):
        report(folder, out, gradebook=teams(out, ours, other))


def test_a_group_with_no_letters_in_its_name_is_not_everybody_else(folder, out):
    for name in ("A_1", "+++_2"):
        hand_in(folder, f"{name}_assignsubmission_file/tiny.ipynb", answering(None))
    summary, _ = report(folder, out, gradebook=teams(out, "", "A", "+++"))
    assert [row["Identifier"] for row in table(out / "gradebook.csv")] == [
        "Participant 12"
    ]
    assert "--remove this one: +++_2" in summary


def test_an_accent_may_be_a_character_of_its_own(folder, out):
    hand_in(folder, "Équipe_1_assignsubmission_file/tiny.ipynb", answering(None))
    report(folder, out, gradebook=teams(out, "E\u0301quipe"))
    assert [row["Grade"] for row in table(out / "gradebook.csv")] == ["5"]


def test_a_total_under_a_worksheet_is_no_maximum(folder, out):
    fill(folder, out, MOODLE, MOODLE + "Total,,,1.00,50.00,,,\n")
    assert [row["Grade"] for row in table(out / "gradebook.csv")] == ["8", "9.5"]


@pytest.mark.parametrize("heading", ["Identifier", "Status", "Date"])
def test_a_column_added_in_canvas_is_never_taken_for_moodle_s(folder, out, heading):
    hand_in(folder, "liwei_LATE_12_900_tiny.ipynb", answering(None))
    text = f"Student,ID,Section,{heading},tiny (7)\nWei Li,12,A,seat 4,\n"
    _, rows = report(folder, out, gradebook=hand_in(out.parent, "export.csv", text))
    assert cells(out / "gradebook.csv")[1:] == [["Wei Li", "12", "A", "5"]]
    assert rows["liwei_12"]["late"] == "yes"


def test_canvas_s_groups_are_refused_before_anything_runs(folder, out):
    hand_in(folder, "teama_12_900_tiny.ipynb", answering(None))
    export = hand_in(out.parent, "export.csv", CANVAS)
    with pytest.raises(ValueError, match="does not say who is in each group"):
        report(folder, out, alter=pytest.fail, gradebook=export)


def test_a_draft_in_moodle_is_listed(folder, out):
    text = MOODLE.replace(
        'Slate","Submitted for grading', 'Slate","Draft (not submitted)'
    )
    assert "never submitted: Zoe_3\n" in fill(folder, out, MOODLE, text)[0]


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
    assert not (out / "gradebook.csv").exists(), "it would go out of date"


@pytest.mark.parametrize("export, grade", [(MOODLE, "10"), (CANVAS, "11.5")], ids="mc")
def test_a_bonus_is_held_at_the_maximum_that_moodle_takes(folder, out, export, grade):
    add_rows(out, "Wei Li_12,adjustment,2,A bonus.", name="marks-bonus.csv")
    summary, _ = fill(folder, out, export)
    row = cells(out / "gradebook.csv")[-1]
    assert grade in row and ("Held at the maximum" in summary) == (export == MOODLE)


def test_canvas_with_semicolons_and_two_name_columns(folder, out):
    text = (
        "LastName;FirstName;ID;SIS Login ID;Section;Week 1 (7)\n"
        "    Points Possible;;;;;10,00\nLi;Wei;12;w;A;\nSlate;Zoë;3;z;A;1,50\n"
    )
    for column in ("week 1", "Week 1 (7)"):
        fill(folder, out, CANVAS, text, column=column)
        assert (out / "gradebook.csv").read_bytes().startswith(b"LastName,")
        assert [row[-1] for row in cells(out / "gradebook.csv")[1:]] == ["10,00", "9.5"]


@pytest.mark.parametrize(
    "export, text, message",
    [
        (MOODLE, MOODLE.replace("10.00", "100.00"), "line 2: .* out of 100.00"),
        (CANVAS, CANVAS.replace(",10.00", ",5"), "line 3: .* out of 5, but tiny"),
        (MOODLE, MOODLE.replace("pant ", "pant 70"), "not those who handed in"),
        (MOODLE, MOODLE.replace("pant 3", "pant 1"), "line 5: a second row"),
        (MOODLE, "name,score\nAda,3", "neither Moodle's"),
        (MOODLE, CANVAS, "never matched by name"),
        (CANVAS, CANVAS.replace("Tiny", "One"), r"no columns.*'tiny 2 \(70\)'"),
        (CANVAS, CANVAS.replace("tiny 2", "tiny"), "2 columns"),
    ],
    ids=range(8),
)
def test_an_export_that_does_not_fit_changes_nothing(
    folder, out, export, text, message
):
    with pytest.raises(ValueError, match=message):
        fill(folder, out, export, text)
    assert [path.name for path in out.glob("[!.]*")] == ["marks-extra.csv"]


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
        assert "Participant 12" not in str(cells(out / "gradebook.csv"))
        add_rows(out, f"Wei Li_12,proof,{mark},")
        report(folder, out, gradebook=folder.parent / "export.csv")
        assert cells(out / "gradebook.csv")[-1][2] == str(5 + int(mark))
