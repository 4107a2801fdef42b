"""Mark a class in Chromium, as its assistants would."""

import json
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from course_kit import TINY, enter_marks, hand_in
from playwright.sync_api import expect
from report_kit import answering, paste, picture, report

from tests.browser.conftest import browser as browser

RUBRIC = """Even.

=== BEGIN MARK SCHEME ===
- 3: names the quotient, $x$.
  - Secret advice.
- 2: says that it is whole.
- -1: quotes a theorem.
=== END MARK SCHEME ==="""
ANSWERS = {
    "adalovelace": r"One. \begin{align*} y &= \boldsymbol{x} \end{align*}",
    "bobnoyce": "Two. </template><script>document.title = 'run'</script> {lines}",
    "cydharma": "Three.",
    "dianaprince": "Four.",
    "edwinblank": None,
}


def set_with(tmp_path, rubric):
    notebook = json.loads(Path(TINY).read_text("utf-8"))
    notebook["cells"][-1]["source"] = rubric
    return str(hand_in(tmp_path, "tiny.ipynb", notebook))


@pytest.fixture
def grade(tmp_path, folder, out):
    name = set_with(tmp_path, RUBRIC)
    for student, text in ANSWERS.items():
        notebook = answering(text)
        if student == "cydharma":
            paste(notebook, picture("JPEG"))
        hand_in(folder, f"{student}.ipynb", notebook)
    return lambda **chosen: report(folder, out, name, **chosen)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: said.type == "error" and faults.append(said))
        yield page
        assert not faults


def go_to(page, word):
    for key in ["ArrowLeft"] * 4 + ["ArrowRight"] * 4:
        if word in page.inner_text("#answer"):
            return
        page.keyboard.press(key)
    raise AssertionError(f"no answer says {word}")


def download(page, out):
    with page.expect_download() as event:
        page.keyboard.press("d")
    event.value.save_as(out / event.value.suggested_filename)
    return event.value.suggested_filename


def test_a_whole_round_by_keyboard(page, grade, out):
    grade(markers=("Ann", "Bo"))
    remark = '-1 for "x"; see $x_1$, <b>'
    keys = {"One": f"12-c{remark}", "Two": "f", "Three": "13", "Four": "m2,5"}
    for marker in ("Ann", "Bo"):
        path = out / "marking" / marker / "proof.html"
        assert not any(student in path.read_text("utf-8") for student in ANSWERS)
        page.goto(path.as_uri())
        assert "Why is" in page.inner_text("#question")
        for _ in range(2):
            page.keyboard.type(keys[page.inner_text("#answer").split(".")[0]])
            page.keyboard.press("Control+Enter")
        page.reload()
        assert page.inner_text("#progress") == "2 of 2 marked · 2 to download"
        assert download(page, out) == f"marks-tiny-proof-{marker}.csv"
        assert page.inner_text("#progress") == "2 of 2 marked"
        assert page.title() == "Marking proof of tiny"
    summary, rows = grade()
    assert [row["proof"] for row in rows.values()] == ["4.5", "5", "2", "2.5", "0"]
    assert "to mark" not in summary and "warning" not in summary

    page.goto((out / "feedback" / "adalovelace.html").as_uri())
    verdict = page.locator(".verdict").last.inner_text()
    assert "+3: names the quotient" in verdict and "+1.5 of 2: says that" in verdict
    assert '\n-1 for "x"; see' in verdict and "<b>" in verdict
    assert "Secret" not in page.content() and "quotes a theorem" not in page.content()
    sizes = page.locator("use").evaluate_all("all => all.map(u => u.getBBox().width)")
    assert len(sizes) == 6 and min(sizes) > 0
    assert not Axe().run(page).violations_count


def test_remarks_are_reused_and_photos_wait_their_turn(page, grade, out):
    grade()
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto((out / "marking" / "proof.html").as_uri())
    assert "Three" not in page.inner_text("#answer") and len(fetched) == 1
    page.keyboard.type("0cToo short.\n5")
    page.keyboard.press("Escape")
    page.keyboard.type("n2r")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert (page.input_value("#mark"), page.input_value("#comment")) == ("2", "5")
    page.keyboard.type("nm9\n")
    assert page.inner_text("#fault") == "Give a number from 0 to 5."
    assert page.inner_text("#place") == "Answer 3 of 4"
    page.keyboard.press("Escape")
    go_to(page, "Three")
    width = "async image => (await image.decode(), image.naturalWidth)"
    assert page.locator("#answer img").evaluate(width) == 1600
    assert not Axe().run(page).violations_count
    download(page, out)
    assert sorted(row["proof"] for row in grade()[1].values()) == [
        "",
        "",
        "0",
        "0",
        "2",
    ]


def test_a_second_download_keeps_the_marks_of_the_first(page, grade, out):
    grade()
    enter_marks(out, {("dianaprince", "proof"): ("1", "By hand.")})
    page.goto((out / "marking" / "proof.html").as_uri())
    go_to(page, "One")
    page.keyboard.type("1")
    download(page, out)
    grade()
    page.evaluate("localStorage.clear()")  # as on another computer
    page.reload()
    assert page.inner_text("#progress") == "2 of 4 marked"
    go_to(page, "Two")
    page.keyboard.type("2")
    download(page, out)
    assert [row["proof"] for row in grade()[1].values()] == ["3", "2", "", "1", "0"]

    go_to(page, "Four")
    page.keyboard.type("f")
    assert "marks.csv gives this answer 1." in page.inner_text("#notice")
    download(page, out)
    with pytest.raises(ValueError, match=r"proof.csv, line \d.*marks.csv, line 5"):
        grade()
    page.keyboard.type("x")
    download(page, out)
    assert grade()[1]["dianaprince"]["proof"] == "1"


def test_a_mark_given_to_an_earlier_file_is_asked_for_again(page, grade, folder, out):
    grade()
    page.goto((out / "marking" / "proof.html").as_uri())
    hand_in(folder, "bobnoyce.ipynb", answering("Two, but better."))
    grade()
    go_to(page, "Two")  # on the page that was sent out before
    page.keyboard.type("2")
    download(page, out)
    assert "changed after the marking" in grade()[1]["bobnoyce"]["status"]
    page.reload()
    assert "has changed since this was given 2" in page.inner_text("#notice")
    page.keyboard.type("1")
    download(page, out)
    assert grade()[1]["bobnoyce"]["status"] == "graded"


def test_a_correction_to_a_download_outlasts_the_next_one(page, grade, out):
    grade()
    page.goto((out / "marking" / "proof.html").as_uri())
    go_to(page, "One")
    page.keyboard.type("2")
    sheet = out / download(page, out)
    grade()
    older = Path(shutil.copy(out / "marking" / "proof.html", out))
    sheet.write_bytes(sheet.read_bytes().replace(b",5,2,,", b",5,4,On appeal.,"))
    assert "last run: adalovelace, proof (was 2, now 4)" in grade()[0]
    page.reload()
    go_to(page, "Two")
    page.keyboard.type("f")
    download(page, out)
    assert [row["proof"] for row in grade()[1].values()][:2] == ["4", "5"]
    assert b"On appeal." in sheet.read_bytes()

    page.goto(older.as_uri())  # which knows of no correction
    download(page, out)
    assert grade()[1]["adalovelace"]["proof"] == "4"


def test_only_a_correction_to_her_latest_mark_replaces_it(page, grade, out, tmp_path):
    grade()
    page.goto((out / "marking" / "proof.html").as_uri())
    go_to(page, "One")
    page.keyboard.type("2")
    sheet = out / download(page, out)
    page.keyboard.type("1")
    download(page, tmp_path)  # not yet sent
    enter_marks(out, {("adalovelace", "proof"): ("", "From the lecturer.")})
    grade()
    page.reload()
    assert page.input_value("#mark") == "5"
    download(page, out)
    sheet.write_bytes(sheet.read_bytes().replace(b",5,5,", b",5,2,"))
    grade()
    page.reload()
    assert page.input_value("#mark") == "2"


def test_work_in_progress_follows_a_change_of_name(page, folder, out):
    name = "{}_1_assignsubmission_file"
    hand_in(folder / name.format("Participant"), "tiny.ipynb", answering("Even."))
    report(folder, out)
    page.goto((out / "marking" / "proof.html").as_uri())
    page.keyboard.type("f")
    (folder / name.format("Participant")).rename(folder / name.format("Ada"))
    report(folder, out)
    page.reload()
    download(page, out)
    assert report(folder, out)[1]["Ada_1"]["proof"] == "5"


def test_a_download_keeps_the_mark_of_an_absent_student(page, grade, folder, out):
    grade()
    page.goto((out / "marking" / "proof.html").as_uri())
    go_to(page, "One")
    page.keyboard.type("1")
    download(page, out)
    away = (folder / "adalovelace.ipynb").rename(out.with_name("away"))
    grade()
    page.evaluate("localStorage.clear()")
    page.reload()
    download(page, out)
    away.rename(folder / "adalovelace.ipynb")
    row = grade()[1]["adalovelace"]
    assert (row["proof"], row["status"]) == ("3", "graded")


def test_the_mark_stays_in_view_beside_a_long_rubric(page, tmp_path, folder, out):
    lines = "".join(f"- 0.5: step {i}.\n  - {'Advice. ' * 30}\n" for i in range(9))
    name = set_with(tmp_path, RUBRIC.replace("- 3:", lines + "- 3:"))
    hand_in(folder, "ada.ipynb", answering("Even."))
    report(folder, out, name)
    page.set_viewport_size({"width": 1366, "height": 660})
    page.goto((out / "marking" / "proof.html").as_uri())
    for keys, line in [("1", 0), ("9", 8), ("1\n", 0)]:
        page.keyboard.type(keys)
        for seen in (page.locator("#mark"), page.locator("#lines label").nth(line)):
            expect(seen).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#fault")).to_be_in_viewport(ratio=0.99)


def test_a_set_with_no_rubric_lines_is_marked_by_number(page, tmp_path, folder, out):
    name = set_with(tmp_path, "Even.")
    hand_in(folder, "ada.ipynb", answering("Even."))
    report(folder, out, name)
    page.add_init_script("Storage.prototype.setItem = () => { throw Error('full'); }")
    page.goto((out / "marking" / "proof.html").as_uri())
    page.keyboard.type("1-m3\n")
    assert "not keeping your work" in page.inner_text("#notice")
    download(page, out)
    assert report(folder, out, name)[1]["ada"]["proof"] == "3"
