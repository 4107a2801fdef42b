"""Mark a class in Chromium, as its assistants would."""

import json
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from course_kit import TINY, V1, enter_marks, hand_in, table
from playwright.sync_api import expect
from report_kit import answering, paste, picture, report

from tests.browser.conftest import open_browser
from tests.browser.visits import Tabs

browser = pytest.fixture(open_browser, scope="module", name="browser")

SCREEN = {"viewport": {"width": 1280, "height": 720}}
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
        hand_in(folder, f"{student}.ipynb", answering(text))
    return lambda **chosen: report(folder, out, name, **chosen)


@pytest.fixture(scope="module")
def tabs(browser):
    return Tabs(browser)


@pytest.fixture
def page(tabs):
    """A tab with nothing stored. It must end with no fault."""
    with tabs.open("about:blank", SCREEN) as opened:
        yield opened
        opened.set_viewport_size(SCREEN["viewport"])


def go_to(page, word):
    for key in ["ArrowLeft"] * 5 + ["ArrowRight"] * 5:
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
    keys = {"One": f"12-c{remark}", "Two": "=", "Three": "13", "Four": "m2,5"}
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
        assert download(page, out).startswith(f"marks-tiny-proof-{marker}-")
        assert page.inner_text("#progress") == "2 of 2 marked"
        assert page.title() == "Marking proof of tiny"
    summary, rows = grade()
    assert [row["proof"] for row in rows.values()] == ["4.5", "5", "2", "2.5", "0"]
    assert "to mark" not in summary and "Finished: 5" in summary

    page.goto((out / "feedback" / "adalovelace.html").as_uri())
    verdict = page.locator(".verdict").last.inner_text()
    assert "+3: names the quotient" in verdict and "+1.5 of 2: says that" in verdict
    assert '\n-1 for "x"; see' in verdict and "<b>" in verdict
    assert "Secret" not in page.content() and "quotes a theorem" not in page.content()
    sizes = page.locator("use").evaluate_all("all => all.map(u => u.getBBox().width)")
    assert len(sizes) == 6 and min(sizes) > 0
    assert not Axe().run(page).violations_count


def test_remarks_are_reused_and_photos_wait_their_turn(page, grade, folder, out):
    hand_in(folder, "cydharma.ipynb", paste(answering("Three."), picture("JPEG")))
    grade()
    fetched = []

    def note(request):
        fetched.append(request.url)

    page.on("request", note)
    page.goto((out / "marking" / "proof.html").as_uri())
    page.remove_listener("request", note)
    assert len(fetched) == 1 + page.inner_text("#answer").count("Three")
    page.keyboard.type("0cToo short.\n5")
    page.keyboard.press("Escape")
    page.keyboard.type("n2r")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert (page.input_value("#mark"), page.input_value("#comment")) == ("2", "5")
    page.keyboard.type("nm9\n")
    assert (
        page.inner_text("#fault")
        == "Give a number from 0 to 5. The mark is still empty."
    )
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


def proofs(grade):
    return [row["proof"] for row in grade()[1].values()][:4]


def mark(page, word, keys):
    go_to(page, word)
    page.keyboard.type(keys)
    page.keyboard.press("Escape")


def test_marks_from_two_browsers_both_stand(page, grade, out):
    grade()
    page.goto((out / "marking" / "proof.html").as_uri())
    for word, keys in [("One", "1"), ("Two", "2")]:
        mark(page, word, keys)
        (out / download(page, out)).replace(out / "marks-mine.csv")
        grade()
        page.evaluate("localStorage.clear()")
    assert proofs(grade) == ["3", "2", "", ""]


@pytest.mark.parametrize("where", ["marks.csv", "her download", "his page"])
def test_a_correction_outlasts_the_marker_s_old_page(page, grade, out, where):
    grade(markers=("Ann",))
    hers = out / "marking" / "Ann" / "proof.html"
    old = hers.read_bytes()
    page.goto(hers.as_uri())
    mark(page, "One", "=cTrès bien 😀 — 很好.")
    sheet = out / download(page, out)
    assert proofs(grade)[0] == "5"
    assert [row["given_by"] for row in table(out / "history.csv")] == ["Ann"]
    if where == "marks.csv":
        enter_marks(out, {("adalovelace", "proof"): ("3", "")})
    elif where == "her download":
        sheet.write_bytes(sheet.read_bytes().replace(b",5,5,", b",5,3,"))
    else:
        page.goto((out / "marking" / "proof.html").as_uri())
        mark(page, "One", "2")
        download(page, out)
    assert proofs(grade)[0] == "3"
    page.goto(hers.as_uri())
    mark(page, "One", "m1")
    assert page.input_value("#mark") == "3" and "instructor" in page.inner_text(
        "#notice"
    )

    hers.write_bytes(old)
    page.reload()
    mark(page, "Two", "2")
    mark(page, "One", "m4")
    download(page, out)
    assert "gives adalovelace 4, but the instructor gave 3" in grade()[0]
    assert proofs(grade) == ["3", "2", "", ""]


def test_the_instructor_s_later_mark_stands_wherever_it_was_given(page, grade, out):
    grade()
    page.goto((out / "marking" / "proof.html").as_uri())
    enter_marks(out, {("adalovelace", "proof"): ("1", "")})
    mark(page, "One", "=")
    download(page, out)
    assert proofs(grade)[0] == "5"
    enter_marks(out, {("adalovelace", "proof"): ("2", "")})
    grade()
    page.reload()
    assert page.input_value("#mark") == "2"
    download(page, out)
    assert proofs(grade)[0] == "2"


def test_a_comment_and_a_mark_leave_each_other_alone(page, grade, out):
    grade()
    page.goto((out / "marking" / "proof.html").as_uri())
    mark(page, "One", "=")
    mark(page, "Two", "2")
    typed = {("adalovelace", "proof"): ("3", ""), ("bobnoyce", "proof"): ("", "Typed.")}
    enter_marks(out, typed)
    grade()
    mark(page, "One", "cIn the old tab.")
    page.reload()
    assert page.inner_text("#progress") == "2 of 4 marked · 2 to download"
    download(page, out)
    assert proofs(grade) == ["3", "2", "", ""]
    comments = [row["current_comment"] for row in table(out / "marks.csv")]
    assert comments[:2] == ["In the old tab.", "Typed."]


def test_a_late_mark_outlasts_a_download_from_the_older_page(page, grade, folder, out):
    grade(markers=("Ann",))
    hers = out / "marking" / "Ann" / "proof.html"
    old = hers.read_bytes()
    hand_in(folder, "zed.ipynb", answering("Late."))
    grade()
    page.goto(hers.as_uri())
    mark(page, "Late", "1")
    hers.write_bytes(old)
    page.reload()
    download(page, out)
    assert grade()[1]["zed"]["proof"] == "3"


def test_a_mark_given_to_an_earlier_answer_is_asked_for_again(page, grade, folder, out):
    grade()
    page.goto((out / "marking" / "proof.html").as_uri())
    hand_in(folder, "bobnoyce.ipynb", answering("Two, but better."))
    grade()
    mark(page, "Two", "2")  # on the page that was sent out before
    download(page, out)
    assert "changed after the marking" in grade()[1]["bobnoyce"]["status"]
    page.reload()
    go_to(page, "Two")
    assert "has changed since it was given 2" in page.inner_text("#notice")
    mark(page, "Two", "1")
    download(page, out)
    assert grade()[1]["bobnoyce"]["status"] == "graded"


def test_no_stray_key_changes_a_mark(page, grade, out):
    grade()
    page.goto((out / "marking" / "proof.html").as_uri())
    mark(page, "One", "m3.5")
    for keys in [
        "-",
        "+",
        "x",
        "X",
        "proof",
        "fine, 2 - 1 = 1",
        "0",
        "=",
        "m9",
        "m12",
        "m4x",
        "m ",
    ]:
        page.keyboard.type(keys)
        page.click("#next")
        page.keyboard.press("Escape")
        go_to(page, "One")
        assert page.input_value("#mark") == "3.5", keys
    page.locator("#lines [type=number]").first.fill("9")
    assert page.input_value("#mark") == "3.5"


def test_undo_goes_back_one_step_at_a_time_even_after_a_download(page, grade, out):
    grade()
    page.goto((out / "marking" / "proof.html").as_uri())
    mark(page, "One", "1cA long remark.")
    mark(page, "Two", "=")
    page.click("#none")
    download(page, out)
    assert proofs(grade) == ["3", "0", "", ""]
    mark(page, "Four", "2")
    seen = []
    for _ in range(4):
        page.keyboard.press("Control+z")
        word = page.inner_text("#answer").split(".")[0]
        seen.append((word, page.input_value("#mark"), page.input_value("#comment")))
    assert seen == [
        ("Four", "", ""),
        ("Two", "5", ""),
        ("Two", "", ""),
        ("One", "3", ""),
    ]
    download(page, out)
    assert proofs(grade) == ["3", "", "", ""]
    assert "dianaprince" not in (out / "history.csv").read_text("utf-8")


@pytest.mark.parametrize("version", ["v2", "v3"])
def test_work_that_a_released_page_left_in_the_browser_opens(page, out, version):
    """browser.json is what that release's page stored: Ann's mark for Bob, not sent."""
    stored, handed_in = V1.with_name(version), V1.with_name("v2") / "handed-in"
    shutil.copytree(stored / "graded", out)
    report(handed_in, out)
    enter_marks(out, {("Bob_2", "proof"): ("clear", "")})
    report(handed_in, out)
    page.goto((out / "marking" / "Ann" / "proof.html").as_uri())
    items = json.loads((stored / "browser.json").read_text("utf-8"))
    page.evaluate("items => Object.assign(localStorage, items)", items)
    page.reload()
    assert page.inner_text("#progress") == "2 of 2 marked · 1 to download"
    download(page, out)
    rows = report(handed_in, out)[1]
    assert [row["proof"] for row in rows.values()] == ["4.5", "5"]
    feedback = (out / "feedback" / "Bob_2.html").read_text("utf-8")
    assert "Never downloaded." in feedback and "names the quotient" in feedback


def test_work_in_progress_follows_a_change_of_name(page, folder, out):
    name = "{}_1_assignsubmission_file"
    hand_in(folder / name.format("Participant"), "tiny.ipynb", answering("Even."))
    report(folder, out)
    page.goto((out / "marking" / "proof.html").as_uri())
    page.keyboard.type("=")
    (folder / name.format("Participant")).rename(folder / name.format("Ada"))
    report(folder, out)
    page.reload()
    download(page, out)
    assert report(folder, out)[1]["Ada_1"]["proof"] == "5"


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


def test_the_header_never_covers_the_rubric(page, folder, out):
    hand_in(folder, "ada.ipynb", answering("Even.", "ps1", "q6_proof"))
    report(folder, out, "ps1", markers=("Wolfgang Amadeus",))
    page.goto((out / "marking" / "Wolfgang Amadeus" / "q6_proof.html").as_uri())
    for width in (360, 900, 1366):
        page.set_viewport_size({"width": width, "height": 700})
        header, rubric = (page.locator(s).bounding_box() for s in ("header", "#lines"))
        assert header["y"] + header["height"] <= rubric["y"]


def test_a_set_with_no_rubric_lines_is_marked_by_number(page, tmp_path, folder, out):
    name = set_with(tmp_path, "Even.")
    hand_in(folder, "ada.ipynb", answering("Even."))
    report(folder, out, name)
    full = "Storage.prototype.setItem = () => { throw Error('full'); }"
    with page.add_init_script(full):
        page.goto((out / "marking" / "proof.html").as_uri())
    page.keyboard.type("1-m3\n")
    assert "not keeping your work" in page.inner_text("#notice")
    download(page, out)
    assert report(folder, out, name)[1]["ada"]["proof"] == "3"
