"""Work that changes, or whose author's name changes, after it has been marked."""

import shutil

from course_kit import enter_marks, hand_in
from report_kit import answering, picture, report


def page(out, marker=""):
    return (out / "marking" / marker / "proof.html").read_text("utf-8")


def test_changed_work_goes_to_a_marker_of_today_s_team(folder, out):
    hand_in(folder, "ada.ipynb", answering("First."))
    report(folder, out, markers=("Bo",))
    enter_marks(out, {("ada", "proof"): ("2", "")})
    assert "to mark" not in report(folder, out, markers=("Cy",))[0]
    hand_in(folder, "ada.ipynb", answering("Second."))
    assert "Written answers to mark: 1 (Cy 1)" in report(folder, out)[0]
    assert "Second." in page(out, "Cy")


def test_an_answer_that_is_taken_out_can_be_marked_again(folder, out):
    hand_in(folder, "ada.ipynb", answering("First."))
    report(folder, out)
    enter_marks(out, {("ada", "proof"): ("2", "")})
    report(folder, out)
    hand_in(folder, "ada.ipynb", answering(None))
    assert "Written answers to mark: 1." in report(folder, out)[0]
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
        assert "warning" not in summary
    assert called("Ada_11")[0]["proof"] == ""
    row, summary = called("Zoe_1", "Other work, as after a rehearsal.")
    assert row["proof"] == "" and "kept but not used" in summary


def test_no_file_beside_a_notebook_passes_unmentioned(folder, out):
    hand_in(folder, "ada/tiny.ipynb", answering("See the files."))
    hand_in(folder, "ada/lovelace.jfif", picture("JPEG"))
    for name in ("lovelace.docx", "lovelace.html"):
        hand_in(folder, f"ada/{name}", "<script>")
    hand_in(folder, "bob/scan.pdf", "%PDF")
    assert "Written answers to mark: 2." in report(folder, out)[0]
    html = page(out)
    assert html.count("<img") == 1 and "lovelace" not in html
    assert "A DOCX cannot be shown here: <a" in html
    assert "not shown here: 1 × .html." in html
