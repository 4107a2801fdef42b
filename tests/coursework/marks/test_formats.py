"""What each release stored still opens. Never regenerate v1/, v2/ or v3/."""

import shutil

import pytest
from course_kit import TINY, V1, enter_marks, hand_in, save_table, table
from report_kit import add_rows, answering, page_data, report

V2, V3 = V1.with_name("v2"), V1.with_name("v3")
HANDED_IN = V1 / "handed-in"


@pytest.fixture
def twin(tmp_path):
    """Another set, whose questions have the same names, and an answer to it."""
    path = str(shutil.copy(TINY, tmp_path / "twin.ipynb"))
    return hand_in(tmp_path, "twins/007.ipynb", answering("Even.", path)), path


def test_a_sheet_never_counts_for_another_set(tmp_path, out, twin):
    report(HANDED_IN, out)
    enter_marks(out, {("007", "proof"): ("4", "")})
    hand_in(tmp_path, "other/marks.csv", (out / "marks.csv").read_bytes())
    with pytest.raises(ValueError, match="line 2: this mark is for tiny, not twin"):
        report(twin[0], tmp_path / "other", twin[1])


def test_a_folder_knows_its_set_without_its_state(out, twin):
    hand_in(out, "marks.csv", (V1 / "graded" / "marks.csv").read_bytes())
    hand_in(out, "feedback/007.html", "<title>Feedback on tiny for 007</title>")
    with pytest.raises(ValueError, match="holds the grades of tiny"):
        report(twin[0], out, twin[1])
    for _ in range(2):
        assert report(HANDED_IN, out)[1]["007"]["score"] == "9.5"


def test_a_format_1_sheet_from_elsewhere_must_be_vouched_for(out):
    report(HANDED_IN, out)
    shutil.copy(V1 / "graded" / "marks.csv", out)
    with pytest.raises(ValueError, match="call it marks-tiny.csv"):
        report(HANDED_IN, out)
    (out / "marks.csv").rename(out / "marks-tiny.csv")
    assert report(HANDED_IN, out)[1]["007"]["score"] == "9.5"


def test_a_sheet_in_format_1_may_have_any_note_beside_a_name(folder, out):
    shutil.copytree(HANDED_IN, folder)
    hand_in(folder, "bob.ipynb", answering("Even."))
    sheet = (V1 / "graded" / "marks.csv").read_text("utf-8")
    hand_in(out, "marks.csv", sheet.replace(",007,", ",worked with bob,"))
    assert report(folder, out)[1]["007"]["score"] == "9.5"


def test_a_photo_that_format_1_ignored_is_no_change_of_file(folder, out):
    shutil.copytree(V1 / "graded", out)
    hand_in(folder, "007.ipynb", (HANDED_IN / "007.ipynb").read_bytes())
    hand_in(folder, "007.heic", b"a photo")
    for _ in range(2):
        row = report(folder, out)[1]["007"]
        assert row["score"] == "9.5" and "changed" not in row["status"]


@pytest.mark.parametrize("stored", [V2, V3], ids=lambda path: path.name)
def test_formats_2_and_3_open_with_every_mark(out, stored):
    shutil.copytree(stored / "graded", out)
    for _ in range(2):
        summary, rows = report(V2 / "handed-in", out)
        assert "Late: Bob_2\nStudents: 2. Finished: 2." in summary
        assert [
            (row["score"], row["status"], row["late"]) for row in rows.values()
        ] == [
            ("9.5", "graded", "no"),
            ("8", "graded; adjusted by -1", "yes"),
        ]
        feedback = (out / "feedback" / "Ada_1.html").read_text("utf-8")
        assert "<strong>+4.5 of 5</strong>: names the quotient." in feedback
        assert "Name it first." in feedback
        assert "A day late." in (out / "feedback" / "Bob_2.html").read_text("utf-8")
        assert len(page_data(out, "Ann")["answers"]) == 2
        given = {(row["given_by"], row["mark"]) for row in table(out / "history.csv")}
        assert given == {
            ("Ann", "4.5"),
            ("the instructor", "4"),
            ("the instructor", "-1"),
        }
        for path in [*out.glob("marks*.csv"), out / "state" / "ledger.json"]:
            path.unlink(missing_ok=True)


def test_the_instructor_s_own_column_outlasts_the_upgrade_and_a_new_name(folder, out):
    shutil.copytree(V2 / "graded", out)
    rows = table(out / "marks.csv")
    rows[-1]["question"] = "Adjustment"
    save_table(out / "marks.csv", [r | {"note": n} for r, n in zip(rows, "abc")])
    for path in (V2 / "handed-in").iterdir():
        hand_in(folder, path.name.replace("Ada", "Ada King"), path.read_bytes())
    report(folder, out)
    assert [row["note"] for row in table(out / "marks.csv")] == ["a", "b", "c"]


def test_format_3_holds_the_work_of_a_student_who_is_not_given_again(out):
    shutil.copytree(V3 / "graded", out)
    _, rows = report(V2 / "handed-in" / "Ada_1_assignsubmission_file_tiny.ipynb", out)
    assert [row["score"] for row in rows.values()] == ["9.5", "8"]


def test_an_old_mark_waits_for_an_absent_student_and_follows_a_new_name(folder, out):
    shutil.copytree(V2 / "graded", out)
    ada, bob = sorted((V2 / "handed-in").iterdir())
    report(hand_in(folder, bob.name, bob.read_bytes()), out)
    for sheet in out.glob("marks*.csv"):
        sheet.unlink()
    hand_in(folder, ada.name.replace("Ada", "Ada King"), ada.read_bytes())
    assert report(folder, out)[1]["Ada King_1"]["score"] == "9.5"


def test_an_old_mark_for_a_file_that_changed_is_asked_for_again(folder, out):
    shutil.copytree(V2 / "graded", out)
    for path in (V2 / "handed-in").iterdir():
        hand_in(folder, path.name, answering("Another proof."))
    _, rows = report(folder, out)
    assert [row["proof"] for row in rows.values()] == ["", ""]
    assert rows["Bob_2"]["adjustment"] == "-1"
    assert "changed since it was given 4.5" in str(page_data(out))


def test_an_old_page_cannot_undo_a_correction(out):
    shutil.copytree(V2 / "graded", out)
    report(V2 / "handed-in", out)
    enter_marks(out, {("Ada_1", "proof"): ("3", "")})
    report(V2 / "handed-in", out)
    sheet = out / "marks-tiny-proof-Ann.csv"
    text = sheet.read_text("utf-8").replace(",file\n", ",file,stamp\n")
    sheet.write_text(text.strip().replace(",4.5,", ",5,") + ",edit-zzzzzzzz", "utf-8")
    assert report(V2 / "handed-in", out)[1]["Ada_1"]["proof"] == "3"
    assert ("Ann", "5", "outranked") in [
        (row["given_by"], row["mark"], row["state"])
        for row in table(out / "history.csv")
    ]


def test_a_correction_inside_an_old_download_is_the_instructor_s(out):
    shutil.copytree(V2 / "graded", out)
    sheet = out / "marks-tiny-proof-Ann.csv"
    hers = (
        sheet.read_text("utf-8").replace(",file\n", ",file,stamp\n").strip()
        + ",edit-m0"
    )
    hand_in(out, "marks-history/first-copy.csv", hers)
    hand_in(out, sheet.name, hers.replace(",4.5,", ",2,"))
    hand_in(out, "grades.csv", "student,score,proof\nAda_1,9.5,4.5\n")
    assert "Ada_1: 9.5 to 7 (proof 4.5 to 2)" in report(V2 / "handed-in", out)[0]
    hand_in(out, sheet.name, hers)
    assert report(V2 / "handed-in", out)[1]["Ada_1"]["proof"] == "2"


def test_an_old_folder_needs_the_whole_class_once(out):
    shutil.copytree(V2 / "graded", out)
    hand_in(out, "grades.csv", "student,score\nAda_1,9.5\nBob_2,8\nCy_3,\n")
    with pytest.raises(ValueError, match="work of Cy_3: give the same files"):
        report(V2 / "handed-in", out)
    worksheet = (
        "Identifier,Grade,Last modified (grade)\nParticipant 1,9.5,x\nParticipant 2,9,x"
    )
    add_rows(out, "Ada_1,proof,5,", "Bob_2,proof,5,")
    export = hand_in(out.parent, "export.csv", worksheet.replace(",9,", ",8.5,"))
    summary, _ = report(V2 / "handed-in", out, remove=("Cy_3",), gradebook=export)
    assert [row["Grade"] for row in table(out / "gradebook.csv")] == ["10"]
    assert "Bob_2 (8.5 there, 9 here)" in summary


def test_old_grades_may_have_semicolons_but_other_grades_are_not_written_over(out):
    shutil.copytree(V2 / "graded", out)
    hand_in(out, "grades.csv", "name,mark\nAda_1,1\n")
    with pytest.raises(ValueError, match="grades.csv was not written by this command"):
        report(V2 / "handed-in", out)
    hand_in(out, "grades.csv", '"student";"score";"proof"\nAda_1;6,5;1,5\n')
    assert "Ada_1: 6.5 to 9.5" in report(V2 / "handed-in", out)[0]


def test_a_damaged_ledger_is_named(out):
    hand_in(out, "state/ledger.json", '{"format": 1, "set')
    with pytest.raises(ValueError, match="ledger.json is damaged: restore"):
        report(HANDED_IN, out)
