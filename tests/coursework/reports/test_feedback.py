"""What students get back, and the marks that need no marker."""

import base64
import io
import zipfile

import nbformat
import pytest
from course_kit import cell_of, code, hand_in, place, set_named, solved
from PIL import Image
from report_kit import (
    add_rows,
    answering,
    mark_in_page,
    markdown,
    page_data,
    paste,
    picture,
    report,
)

from coursework.notes import Kind, Note
from coursework.reports.pictures import Gallery
from coursework.running.result import Outcome

PROOF = "It is twice a whole number, and a number of that form is what we call even."


def page(out, student):
    return (out / "feedback" / f"{student}.html").read_text("utf-8")


def test_only_an_answer_that_is_surely_blank_gets_0_unread(folder, out):
    below, above, named = answering(None), answering(None), answering(None)
    below["cells"].append(markdown("Even."))
    above["cells"].insert(0, markdown(PROOF))
    named["cells"][:0] = [markdown("Name: Ada"), code("print(1)")]
    for student, notebook in [
        ("untouched", answering(None)),
        ("emptied", answering("")),
        ("named", named),
        ("below", below),
        ("above", above),
        ("photo", answering(None)),
    ]:
        hand_in(folder, f"{student}/tiny.ipynb", notebook)
    hand_in(folder, "photo/proof.jpg", picture("JPEG"))
    summary, rows = report(folder, out)
    blank = {student for student, row in rows.items() if row["proof"] == "0"}
    assert blank == {"untouched", "emptied", "named"}
    assert rows["named"]["status"] == "graded" and "marking/: 3 for you" in summary
    assert "No answer was found" in page(out, "emptied")
    assert PROOF in (out / "marking" / "proof.html").read_text("utf-8")

    hand_in(folder, "emptied/tiny.ipynb", answering(PROOF))
    assert report(folder, out)[1]["emptied"]["status"] == "graded; to mark: proof"


@pytest.mark.parametrize("source", [f"# Proof\n\n# {PROOF}", f'r"""\n{PROOF}\n"""'])
def test_a_proof_in_a_code_cell_elsewhere_reaches_the_marker(folder, out, source):
    notebook = answering(None)
    notebook["cells"].insert(0, code(source))
    hand_in(folder, "ada.ipynb", notebook)
    assert report(folder, out)[1]["ada"]["status"] == "graded; to mark: proof"
    assert PROOF in (out / "marking" / "proof.html").read_text("utf-8")


def test_feedback_ends_with_the_last_question(folder, out):
    hand_in(folder, "ada.ipynb", answering(PROOF, "ps1", "q6_proof"))
    report(folder, out, "ps1")
    assert page(out, "ada").rpartition("<h2>")[2].startswith("6. A floor")


@pytest.mark.parametrize(
    "typed, change, score",
    [
        ("-2.5", "-2.5", "6.5"),
        ("+3", "3", "12"),
        ("-10", "-10", "0"),
        ("-15 %", "-1.5", "7.5"),
    ],
)
def test_a_total_is_adjusted_with_a_reason(folder, out, typed, change, score):
    hand_in(folder, "ada.ipynb", answering(PROOF))
    add_rows(out, "ada,proof,4,", f"ada,Adjustment,{typed},Two days <late>.")
    row = report(folder, out)[1]["ada"]
    assert (row["score"], row["adjustment"]) == (score, change)
    assert f"{score} / 10<" in page(out, "ada")
    assert "Two days &lt;late&gt;." in page(out, "ada")


def test_a_student_sees_the_case_and_the_limit_but_no_note_to_the_instructor(
    folder, out
):
    def spoil(work):
        cells = {cell.name: cell for cell in work.result.cells}
        cells["doubling"].outcome = Outcome.FAILED_HIDDEN
        cells["doubling"].outputs = [["text", "These checks pass."]]
        cells["doubling"].case = "wrong when `x` is 0"
        cells["doubling"].raised = "ZeroDivisionError: <x>"
        cells["negating"].outcome = Outcome.TIMED_OUT
        work.result.stopped_by = {"cell_seconds": 7, "notebook_seconds": 70}
        work.result.notes += [Note(Kind.PASSED_AT_HOME, ("doubling",))]

    hand_in(folder, "ada.ipynb", answering("Old."))
    add_rows(out, "ada,proof,4,")
    report(folder, out)
    hand_in(folder, "ada.ipynb", answering("New."))
    status = report(folder, out, alter=spoil)[1]["ada"]["status"]
    shown = page(out, "ada")
    for words in ("<code>x</code> is 0", "ZeroDivisionError: &lt;x&gt;", "limit is 7"):
        assert words in shown
    for words in ("but not here", "changed after"):
        assert words in status and words not in shown
    assert "These checks pass" not in shown and "<script" not in shown


@pytest.mark.parametrize(
    "mark, ticked, said, unsaid",
    [
        (
            3,
            "[2 of 2] both curves and the point are right, with labelled axes, a "
            "legend and a logarithmic axis. [1 of 1] random columns repeat, so some "
            "labelings are missing.",
            ["why the curves come in this order (1 lost)", "about the code (1 lost)"],
            ["the plot and its labels", "fall short"],
        ),
        (3, "", ["The marks were for", "the plot and its labels (2)"], ["lost)"]),
        (5, "", [], ["The marks were for", "lost)"]),
    ],
)
def test_a_student_is_told_what_was_missing_but_no_solution(
    folder, out, mark, ticked, said, unsaid
):
    hand_in(folder, "ada.ipynb", answering(PROOF, "ps1", "q5_experiment"))
    report(folder, out, "ps1")
    mark_in_page(out, PROOF, mark, question="q5_experiment", ticked=ticked)
    summary, _ = report(folder, out, "ps1")
    assert ("no tick or comment" in summary) == (mark < 5 and not ticked)
    for words in [*said, *unsaid, "spread or overlap", "within one flip"]:
        assert (words in page(out, "ada")) == (words in said)


def test_a_list_in_a_comment_is_not_joined_to_what_was_missing(folder, out):
    hand_in(folder, "ada.ipynb", answering(PROOF))
    add_rows(out, "ada,proof,0,'- Neatly set out.")
    report(folder, out)
    assert "(5 lost)</li>\n</ul>\n<ul>\n<li>Neatly set out." in page(out, "ada")


def test_two_answers_in_one_cell_both_reach_the_marker(folder, out):
    notebook = solved(set_named("ps1"), ["q6_proof"])
    cell_of(notebook, "q5_experiment")["source"] += f"\n\nQuestion 6. {PROOF}"
    hand_in(folder, "ada.ipynb", notebook)
    assert report(folder, out, "ps1")[1]["ada"]["q6_proof"] == ""
    [answer] = page_data(out, question="q6_proof")["answers"]
    assert PROOF in answer["html"].partition("<details open>")[2]


def test_a_student_whose_file_is_cut_off_is_told_what_to_do(folder, out):
    hand_in(folder, "ada.ipynb", '{"cells": [')
    assert "Ask for a good file" in report(folder, out)[0]
    returned = zipfile.ZipFile(out / "feedback.zip").read("ada.html").decode()
    assert "cut off" in returned and "save it again" in returned


def test_a_name_stays_text_in_feedback(folder, out):
    hand_in(folder, "$a$ _b_ `c` [d] &lt;.ipynb", answering(PROOF))
    report(folder, out)
    [path] = out.glob("feedback/*")
    assert "for $a$ _b_ `c` [d] &amp;lt;</h1>" in path.read_text("utf-8")


def test_stale_pages_go_and_other_files_stay(folder, out):
    hand_in(folder, "ada.ipynb", answering(PROOF))
    old = hand_in(folder, "bob.ipynb", paste(answering(PROOF), picture("JPEG")))
    report(folder, out, markers=("Ann",))
    kept = [hand_in(out, name, "mine") for name in ("feedback/a.html", "marking/b.txt")]
    assert len(list(out.glob("marking/**/*.jpeg"))) == 2
    old.unlink()
    report(folder, out, markers=(), remove=("bob",))
    assert sorted([*out.glob("feedback/*"), *out.glob("marking/*")]) == sorted(
        [*kept, out / "feedback" / "ada.html", out / "marking" / "proof.html"]
    )


def test_moodle_gets_a_page_under_the_name_that_the_work_came_with(folder, out):
    hand_in(folder, "Ada M_11_assignsubmission_file/mine.ipynb", answering(PROOF))
    hand_in(folder, "Ada M_12_assignsubmission_file/tiny.ipynb", answering("Other."))
    hand_in(folder, "Unmarked_13_assignsubmission_file/tiny.ipynb", answering(PROOF))
    add_rows(out, "Ada M_11,proof,4,", "Ada M_12,proof,0,")
    report(folder, out)
    assert "Marking is not finished" in page(out, "Unmarked_13")
    with zipfile.ZipFile(out / "feedback.zip") as returned:
        assert {
            name: PROOF in returned.read(name).decode() for name in returned.namelist()
        } == {
            "Ada M_11_assignsubmission_file/mine.html": True,
            "Ada M_12_assignsubmission_file/tiny.html": False,
        }


def test_canvas_gets_a_notebook(folder, out):
    notebook = paste(answering(r"$\boldsymbol x$"), picture("JPEG"))
    notebook["cells"].insert(place(notebook, "proof"), code("print(1)"))
    hand_in(folder, "ada_LATE_11_901_tiny.ipynb", notebook)
    hand_in(folder, "bob_12_902_proof.pdf", picture("PDF"))
    by_hand = [
        f"bob_12,{question},0," for question in ("doubling", "negating", "proof")
    ]
    add_rows(out, "ada_11,proof,4,Use <b> for $a<b$.", *by_hand)
    summary, rows = report(folder, out)
    assert [row["late"] for row in rows.values()] == ["yes", "no"]
    assert "to a comment: bob_12" in summary and "Late: ada_11" in summary
    with zipfile.ZipFile(out / "feedback.zip") as returned:
        assert returned.namelist() == ["ada_LATE_11_901_tiny.ipynb"]
        feedback = nbformat.reads(returned.read(returned.namelist()[0]).decode(), 4)
    nbformat.validate(feedback)
    first, *_, answer, verdict = feedback.cells
    assert "9 / 10" in first.source and "Use &lt;b> for $a<b$." in verdict.source
    assert answer.source == "$\\boldsymbol x$\n\n![Your image](attachment:image-0)"
    assert list(answer.attachments) == ["image-0"]
    assert "31337" not in str(feedback) and "names the quotient" not in str(feedback)


def shrunk(data, out):
    gallery = Gallery(out, linked=True)
    [address] = gallery.pasted(f"data:,{base64.b64encode(data).decode()}")
    return gallery.files[address]


def test_a_photo_is_shrunk_and_stood_upright(tmp_path):
    exif = Image.Exif()
    exif[274], exif[315] = 6, "Ada"  # taken sideways, and by whom
    for _ in range(2):
        small = shrunk(picture("JPEG", exif=exif), tmp_path)
        assert Image.open(io.BytesIO(small)).size == (1067, 1600)
        assert b"Ada" not in small


def test_ink_with_no_paper_is_put_on_white(tmp_path):
    saved = io.BytesIO()
    Image.new("RGBA", (20, 20)).save(saved, "WEBP", lossless=True)
    small = shrunk(saved.getvalue(), tmp_path)
    assert Image.open(io.BytesIO(small)).getpixel((0, 0)) == (255, 255, 255)


def test_pdfs_are_shown_and_other_files_are_offered(folder, out):
    second = [Image.new("L", (300, 400))]
    hand_in(folder, "ada/tiny.ipynb", answering(None))
    pdf = picture("PDF", (300, 400), save_all=True, append_images=second)
    hand_in(folder, "ada/ada-proof.pdf", pdf)
    hand_in(folder, "ada/ada-phone.HEIC", b"no decoder reads this")
    report(folder, out)
    marking = (out / "marking" / "proof.html").read_text("utf-8")
    assert marking.count("<img") == 2 and "ada-p" not in marking
    [offered] = out.glob("marking/_pictures/*.heic")
    assert f'href="_pictures/{offered.name}"' in marking
