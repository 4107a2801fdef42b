"""Work that changes, or whose author's name changes, after it has been marked."""

import os
import shutil
import zipfile
from pathlib import Path

import pytest
from course_kit import (
    TINY,
    cell_of,
    enter_marks,
    hand_in,
    save_table,
    set_named,
    solved,
    table,
)
from report_kit import (
    add_rows,
    answering,
    mark_in_page,
    page_data,
    page_row,
    picture,
    report,
)

from coursework.options import Options


def page(out, marker=""):
    return (out / "marking" / marker / "proof.html").read_text("utf-8")


def test_changed_work_goes_to_a_marker_of_today_s_team(folder, out):
    hand_in(folder, "ada.ipynb", answering("First."))
    report(folder, out, markers=("Bo",))
    enter_marks(out, {("ada", "proof"): ("2", "")})
    assert "to mark" not in report(folder, out, markers=("Cy",))[0]
    hand_in(folder, "ada.ipynb", answering("Second."))
    assert "marking/: 1 for Cy" in report(folder, out)[0]
    assert "Second." in page(out, "Cy")


def test_an_answer_that_is_taken_out_can_be_marked_again(folder, out):
    hand_in(folder, "ada.ipynb", answering("First."))
    report(folder, out)
    enter_marks(out, {("ada", "proof"): ("2", "")})
    report(folder, out)
    hand_in(folder, "ada.ipynb", answering(None))
    assert "marking/: 1 for you" in report(folder, out)[0]
    assert "The cell for this answer is blank" in page(out)


def test_marks_follow_the_number_through_changes_of_name(folder, out):
    def called(name, text="Even."):
        shutil.rmtree(folder, ignore_errors=True)
        hand_in(folder, f"{name}_assignsubmission_file/tiny.ipynb", answering(text))
        summary, rows = report(folder, out)
        return rows[name], summary

    called("Participant_1")
    enter_marks(out, {("Participant_1", "proof"): ("2", "")})
    assert "marks: Ada_1 (was Participant_1)" in called("Ada_1")[1]
    for name in ("Ada Lee_1", "Ada Lee_1", "Ada_1"):
        row, summary = called(name)
        assert (row["proof"], row["status"]) == ("2", "graded")
        assert "Students: 1. Finished: 1." in summary
    assert called("Ada_11")[0]["proof"] == ""
    assert "changed after the marking" in called("Zoe_1", "Other work.")[0]["status"]


def test_a_resubmission_under_a_new_name_reopens_only_what_changed(folder, out):
    notebook = solved(set_named("ps1"))
    hand_in(folder, "Ada_1_assignsubmission_file/ps1.ipynb", notebook)
    marks = ["q5_experiment,4,Neat.", "q6_proof,6,Old remark.", "q2_quota,0,Copied."]
    add_rows(out, *(f"Ada_1,{mark}" for mark in marks))
    assert report(folder, out, "ps1")[1]["Ada_1"]["score"] == "24"
    cell_of(notebook, "q6_proof")["source"] += " And more."
    cell_of(notebook, "q1_code")["source"] += "\n# Tidied."
    late = hand_in(
        folder.parent, "Ada King_1_assignsubmission_file/ps1.ipynb", notebook
    )
    [row] = report(late, out, "ps1")[1].values()
    assert [row[q] for q in ("q2_quota", "q5_experiment", "q6_proof")] == ["0", "4", ""]
    draft = (out / "feedback" / "Ada King_1.html").read_text("utf-8")
    assert "Neat." in draft and "Old remark." not in draft and "/ 30" not in draft
    assert zipfile.ZipFile(out / "feedback.zip").namelist() == []


def test_a_change_to_the_set_reopens_no_written_answer(tmp_path, folder, out):
    hand_in(folder, "ada.ipynb", answering("Even."))
    add_rows(out, "ada,proof,4,")
    report(folder, out)
    reworded = Path(TINY).read_text().replace("Why is", "Show, in a line, why")
    row = report(folder, out, str(hand_in(tmp_path, "tiny.ipynb", reworded)))[1]["ada"]
    assert (row["proof"], row["status"]) == ("4", "graded")


def test_a_late_file_joins_the_class_and_only_remove_takes_anybody_out(folder, out):
    hand_in(folder, "ada/tiny.ipynb", answering("First."))
    hand_in(folder, "ada/photo.heic", "a photo")
    add_rows(out, "ada,proof,4,")
    report(folder, out)
    late = hand_in(folder.parent, "bob.ipynb", answering("Late."))
    _, rows = report(late, out)
    assert {s: row["score"] for s, row in rows.items()} == {"ada": "9", "bob": "5"}
    assert zipfile.ZipFile(out / "feedback.zip").namelist() == ["ada/tiny.html"]
    assert "A HEIC" in page(out)
    for name in ("ada", "cy"):
        with pytest.raises(ValueError, match=f"--remove {name}"):
            report(folder, out, remove=(name,))
    assert list(report(late, out, remove=("ada",))[1]) == ["bob"]
    assert list(report(late, out)[1]) == ["bob"]
    assert report(folder, out)[1]["ada"]["score"] == "9"


def test_an_older_download_does_not_bring_back_replaced_work(folder, out):
    first = hand_in(folder, "ada.ipynb", answering("First."))
    report(folder, out)
    report(hand_in(folder.parent, "ada.ipynb", answering("Second.")), out)
    assert "notebook alone: ada" in report(folder, out)[0] and "Second." in page(out)
    report(first, out)
    assert "First." in page(out)


def test_markers_who_disagree_leave_it_to_the_instructor(folder, out):
    hand_in(folder, "ada.ipynb", answering("Even."))
    for marker, mark in [("Ann", 2), ("Bo", 4)]:
        report(folder, out, markers=(marker,))
        row = page_row(page_data(out, marker), "Even.", mark, mark)
        save_table(out.parent / f"marks-{marker}.csv", [row])
    for sheet in out.parent.glob("marks*.csv"):
        shutil.copy(sheet, out)
    summary, rows = report(folder, out)
    assert summary.startswith("Marks disagree") and "Ann gave 2, Bo gave 4" in summary
    assert rows["ada"]["proof"] == ""
    assert "Ann gave 2, Bo gave 4" in page_data(out)["answers"][0]["given"]
    mark_in_page(out, "Even.", 3)
    assert report(folder, out)[1]["ada"]["proof"] == "3"
    assert [
        [row[column] for column in ("given_by", "mark", "previous_mark", "state")]
        for row in table(out / "history.csv")
    ] == [
        ["Ann", "2", "", "replaced"],
        ["Bo", "4", "2", "replaced"],
        ["the instructor", "3", "4", "counts"],
    ]


def test_a_mark_above_the_points_that_are_left_is_given_again(tmp_path, folder, out):
    hand_in(folder, "ada.ipynb", answering("Even."))
    report(folder, out)
    enter_marks(out, {("ada", "proof"): ("5", "")})
    report(folder, out)
    fewer = hand_in(
        tmp_path,
        "tiny.ipynb",
        Path(TINY).read_text().replace('"points": 5', '"points": 4'),
    )
    assert (
        report(folder, out, str(fewer))[1]["ada"]["status"] == "graded; to mark: proof"
    )


def test_no_file_beside_a_notebook_passes_unmentioned(folder, out):
    hand_in(folder, "ada/tiny.ipynb", answering("See the files."))
    hand_in(folder, "ada/lovelace.jfif", picture("JPEG"))
    for name in ("lovelace.docx", "lovelace.html"):
        hand_in(folder, f"ada/{name}", "<script>")
    hand_in(folder, "bob/scan.pdf", "%PDF")
    assert "marking/: 2 for you" in report(folder, out)[0]
    html = page(out)
    assert html.count("<img") == 1 and "lovelace" not in html
    assert "A DOCX cannot be shown here: <a" in html
    assert "not shown here: 1 × .html." in html


def shares(out):
    return {
        page.parent.name: {
            f"s{i}" for i in range(9) if f"Proof {i}." in page.read_text("utf-8")
        }
        for page in out.glob("marking/*/proof.html")
    }


def test_answers_are_shared_evenly_and_stay_where_they_are(folder, out):
    for i in range(7):
        hand_in(folder, f"s{i}.ipynb", answering(f"Proof {i}." if i else None))
    summary, _ = report(folder, out, markers=("Ann", "Bo", "Cy"))
    before = shares(out)
    assert "2 for Ann; 2 for Bo; 2 for Cy" in summary
    assert sorted(s for own in before.values() for s in own) == [
        f"s{i}" for i in range(1, 7)
    ]

    hand_in(folder, "s8.ipynb", answering("Proof 8."))
    report(folder, out)
    assert shares(out) == before | {"Ann": before["Ann"] | {"s8"}}

    enter_marks(out, {(student, "proof"): ("1", "") for student in before["Bo"]})
    summary, _ = report(folder, out, markers=("Ann", "Bo"))
    assert shares(out).keys() == {"Ann", "Bo"} and shares(out)["Bo"] > before["Bo"]
    assert sum(map(len, shares(out).values())) == 7


@pytest.mark.parametrize("markers", [("Ann", "ann"), ("../up",), ("_pictures",)])
def test_markers_need_names_that_suit_a_folder(out, markers):
    with pytest.raises(ValueError, match="--markers takes different names"):
        Options(out, markers=markers)


@pytest.mark.parametrize(
    "notebook, photo, given",
    [
        (
            "No_3_assignsubmission_file/tiny.ipynb",
            "No_3_assignsubmission_file/a.heic",
            0,
        ),
        (
            "No_3_assignsubmission_file/tiny.ipynb",
            "No_3_assignsubmission_file/a.heic",
            1,
        ),
        ("no_3_70_tiny.ipynb", "no_3_71_a.heic", 0),
        ("No.ipynb", "No.heic", 0),
    ],
)
def test_a_late_notebook_brings_its_photo_and_no_other_file(
    folder, out, notebook, photo, given
):
    late = hand_in(folder, notebook, answering(None))
    for name in (photo, "Al.jpg", "al_4_72_b.jpg", "Al.ipynb"):
        hand_in(folder, name, "a file")
    [row] = report([late, late.parent][given], out)[1].values()
    assert row["status"] == "graded; to mark: proof"
    assert "A HEIC" in page(out) and "A JPG" not in page(out)


def test_another_assignment_s_download_replaces_nobody_s_work(folder, out):
    hand_in(folder, "ada_1_70_tiny.ipynb", answering("Even."))
    report(folder, out)
    wrong = hand_in(out.parent, "wrong/ada_1_60_ps1.ipynb", solved(set_named("ps1")))
    with pytest.raises(ValueError, match="no notebook in .* is for tiny"):
        report(wrong.parent, out)


def test_a_comment_does_not_settle_an_override_of_code_that_changed(folder, out):
    notebook = answering(None)
    hand_in(folder, "ada.ipynb", notebook)
    add_rows(out, "ada,doubling,0,Copied.")
    assert "Finished: 1" in report(folder, out)[0]
    answer = next(c for c in notebook["cells"] if "def double" in "".join(c["source"]))
    answer["source"] += "\n# Written again."
    hand_in(folder, "ada.ipynb", notebook)
    report(folder, out)
    enter_marks(out, {("ada", "doubling"): ("", "I will look at this.")})
    summary, _ = report(folder, out)
    assert "you gave 0; the test gives 2" in summary and "Finished: 0" in summary


def test_an_answer_typed_under_another_question_is_reopened_with_it(folder, out):
    notebook = solved(set_named("ps1"), ["q6_proof"])
    add_rows(out, "ada,q6_proof,3,")
    for proof, mark in [("Question 6: by induction.", "3"), (" No, by counting.", "")]:
        cell_of(notebook, "q5_experiment")["source"] += proof
        hand_in(folder, "ada.ipynb", notebook)
        assert report(folder, out, "ps1")[1]["ada"]["q6_proof"] == mark


def test_two_sizes_of_one_adjustment_leave_the_score_unfinished(folder, out):
    hand_in(folder, "ada.ipynb", answering(None))
    for size in (1, 2):
        add_rows(out, f"ada,adjustment,-{size},Late.", name=f"marks-{size}.csv")
        os.utime(out / f"marks-{size}.csv", (10**9, 10**9))  # so neither is the later
    summary, _ = report(folder, out)
    assert summary.startswith("Marks disagree") and "Finished: 0" in summary
