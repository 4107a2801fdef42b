"""Run, Edit, Stop and Reset on a chapter's page, by mouse, keyboard and touch."""

import json
import re

import pytest
from playwright.sync_api import expect

from book.tools import contents
from book.tools.live import cells
from book.tools.running.cache import run_for_site
from book.tools.source import notebooks

from .live_kit import (
    CHAPTER,
    HANG,
    PATIENCE,
    cell_faults,
    code,
    control,
    opened,
    run,
    says,
    switch,
    write,
)
from .server import SITE
from .visits import DESKTOP, LIGHT, NO_FORMULAS, PHONE, SETTLED

pytestmark = pytest.mark.site

REGRESSION = "notebooks/13-regression.html"
EDITS = "readersEdits().then((edits) => [...edits.values()])"
FETCHED = "performance.getEntriesByType('resource').map((file) => file.name)"
FULL_STORAGE = """() => {
    Storage.prototype.setItem = (key) => {
        if (key.startsWith("fitting-noise:")) throw Error("full");
    };
}"""


@pytest.fixture(scope="module")
def seen(browser, live_site):
    """One page, so that Python starts seldom."""
    with opened(browser, live_site + REGRESSION, PHONE | LIGHT | NO_FORMULAS) as visit:
        yield visit


def reset_cells(page):
    for number in range(3):
        if (reset := control(cell(page, number), "Reset")).is_visible():
            reset.click()
            says(cell(page, number), "Back to the book")


@pytest.fixture
def page(seen):
    switch(seen.page, DESKTOP)
    yield seen.page
    reset_cells(seen.page)


@pytest.fixture
def phone(seen):
    """The page on a phone, with no editor and no Python yet."""
    if seen.page.workers or seen.page.locator(".live-editor").count():
        seen.fetched.clear()
        seen.page.reload()
    switch(seen.page, PHONE)
    yield seen.page
    reset_cells(seen.page)


def cell(page, number):
    return page.locator(".live-cell:not(.tag_hide-input)").nth(number)


def run_on_the_books_values_after_a_failed_download(seen):
    """The values are named, and load only when the cell is run."""
    verdicts = cells.judge(run_for_site(*contents.notebooks("13")))
    verdict = next(v for v in verdicts if v.book_values and v.cell.outputs)
    box = seen.page.locator(f".cell:has([data-cell='{verdict.cell.id}'])")
    note = box.locator(".live-values").inner_text()
    assert "book’s values" in note and "patients" in note
    assert not [url for url in seen.page.evaluate(FETCHED) if url.endswith(".npz")]
    seen.page.context.route("**/*.wasm", lambda route: route.abort(), times=1)
    control(box, "Run").tap()
    says(box, "Python did not load")
    control(box, "Run").tap()
    expect(box.get_by_role("progressbar")).to_be_visible()
    says(box, "Ran in")
    expect(box.get_by_role("progressbar")).to_have_count(0)
    assert box.locator(".live-stdout").text_content() == verdict.cell.outputs[0].text
    assert len([url for url in seen.fetched if url.endswith(".npz")]) == 1


def test_by_touch_on_a_dark_phone_with_the_books_values(seen, phone):
    run_on_the_books_values_after_a_failed_download(seen)
    first = cell(phone, 0)
    first.locator(".cell_input pre").tap()
    expect(first.locator(".cm-content")).to_be_focused(timeout=PATIENCE)
    phone.keyboard.press("ControlOrMeta+a")
    phone.keyboard.insert_text("if True:\nprint('long ' * 40)")
    for name, spaces in [
        ("Indent", 4),
        ("Undo", 0),
        ("Indent", 4),
        ("Indent", 8),
        ("Outdent", 4),
    ]:
        control(first, name).tap()
        assert code(first).endswith(f"\n{' ' * spaces}print('long ' * 40)")

    control(first, "Run").tap()
    says(first, "Ran in")
    expect(first.locator(".live-output")).to_contain_text("long long")
    assert control(first, "Run").bounding_box()["height"] >= 44
    assert cell_faults(phone) == []


def test_a_result_takes_the_place_of_the_books(page):
    second = cell(page, 1)
    expected = second.locator(".cell_output pre").text_content()
    assert run(second) == expected
    expect(second.locator(".cell_output")).to_be_hidden()


def test_a_cell_sees_an_edit_above_it_and_reset_brings_the_book_back(page):
    first, second = cell(page, 0), cell(page, 1)
    write(first, "marker = 41\nprint('not shown')")
    write(second, "print('<b>bold</b>')\nmarker + 1")
    assert run(second) == "<b>bold</b>\n42\n"
    control(second, "Reset").click()
    expect(second.locator(".cell_output")).to_be_visible()
    expect(second.locator(".live-output")).to_have_count(0)
    assert code(second) + "\n" == second.locator(".cell_input pre").text_content()
    control(second, "Undo").click()
    assert code(second).endswith("marker + 1")


def test_an_error_in_an_earlier_cell_leads_there(page):
    first, second = cell(page, 0), cell(page, 1)
    write(first, "marker = 1 / 0")
    write(second, "marker")
    printed = run(second, "begins “marker = 1 / 0”")
    assert "Line 1: marker = 1 / 0\nZeroDivisionError" in printed
    assert cell_faults(page) == []
    control(second, "Go to that cell").click()
    expect(first.locator(".cm-content")).to_be_focused()


def test_a_missing_library_and_input_get_plain_advice(page):
    first = cell(page, 0)
    write(first, "import pandas")
    assert "use Jupyter" in run(first, "error")
    expect(first.get_by_role("link")).to_have_attribute("href", re.compile("ipynb$"))
    write(first, "n = 1\nn = input('n?')")
    printed = run(first, "error")
    assert "Line 2" in printed and "input() does not work in this page" in printed
    assert "Write the value in the code" in printed and "OSError" not in printed


def test_a_result_is_stale_just_while_the_code_that_it_needs_differs(page):
    first, second, stale = cell(page, 0), cell(page, 1), re.compile("live-stale")
    write(first, "marker = 41")
    write(second, "print(marker)")
    run(second)
    expect(second).not_to_have_class(stale)
    write(first, "marker = 42")
    expect(second.locator(".live-note")).to_be_visible()
    expect(second.locator(".live-stdout")).to_have_css("font-style", "italic")
    write(first, "marker = 41  # the same again")
    run(first)
    expect(second).not_to_have_class(stale)
    control(first, "Reset").click()
    expect(second).to_have_class(stale)


def test_a_printed_table_scrolls_and_a_sentence_wraps(page):
    first = cell(page, 0)
    write(first, "for row in range(3):\n    print(*[f'{row:9}'] * 30)")
    run(first)
    table = first.locator(".live-stdout")
    expect(table).to_have_class(re.compile("more-right"))
    table.press("ArrowRight")
    expect(table).to_have_class(re.compile("more-left"))
    write(first, "print('A long sentence. ' * 30)")
    run(first)
    assert table.evaluate("pre => pre.scrollWidth <= pre.clientWidth")


def test_the_keyboard_edits_and_runs_and_is_never_trapped(page):
    first, keys = cell(page, 0), page.keyboard
    write(first, "#")
    editor, run_button = first.locator(".cm-content"), control(first, "Run")
    keys.type("\nfor k in [6]:\nprint(k / 2)")  # the theme would take / for its search
    keys.press("Shift+Tab")
    assert code(first).endswith("\nprint(k / 2)")
    keys.press("Tab")
    assert code(first).endswith("\n    print(k / 2)")
    expect(first.locator(".cm-line .k").first).to_have_text("for")
    keys.press("Shift+Enter")
    says(first, "Ran in")
    expect(first.locator(".live-output")).to_have_text("3.0")

    keys.press("Escape")
    expect(run_button).to_be_focused()
    before = code(first)
    keys.press("Shift+Tab")
    expect(editor).to_be_focused()
    keys.press("Tab")
    expect(run_button).to_be_focused()
    assert code(first) == before


def test_an_endless_loop_leaves_the_page_alive_and_can_be_stopped(page):
    first, second = cell(page, 0), cell(page, 1)
    write(second, "6 * 7")
    write(first, "while True:\n    print('on and on')")
    control(first, "Run").press("Enter")
    expect(first.locator(".live-output")).to_contain_text("is cut", timeout=PATIENCE)
    control(second, "Run").click()
    says(second, "Waiting for the cell that begins “while True:”")
    control(first, "Stop").press("Enter")
    says(first, "Stopped")
    expect(control(first, "Run")).to_be_focused()

    write(first, f"marker = 0\n{HANG}")
    write(second, "marker")
    control(second, "Run").click()
    says(second, "First running the cell that begins “marker = 0”")
    control(second, "Stop").click()
    says(second, "Stopped in the cell that begins “marker = 0”")
    control(second, "Go to that cell").click()
    expect(first.locator(".cm-content")).to_be_focused()


def test_edits_survive_a_reload_but_never_hide_a_newer_cell(read, live_site):
    page = read(CHAPTER, formulas="none")
    first = cell(page, 0)
    page.evaluate(SETTLED)
    page.wait_for_timeout(500)
    assert not [url for url in page.evaluate(FETCHED) if "/_live/" in url]
    assert not page.workers
    original = first.locator(".cell_input pre").text_content()
    write(first, "mine = 1")
    page.reload()
    expect(first.locator(".cm-content")).to_have_text("mine = 1", timeout=PATIENCE)

    ((key, saved),) = [
        item
        for item in page.evaluate("Object.entries(localStorage)")
        if "mine" in item[1]
    ]
    # Readers' browsers hold edits in this form, so it cannot change.
    name = first.locator(".live-bar").get_attribute("data-cell")
    assert key == f"fitting-noise:edit:01-definition:{name}"
    assert json.loads(saved) == {"original": original[:-1], "source": "mine = 1"}
    older = json.dumps(json.loads(saved) | {"original": "an older edition"})
    page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, older])
    page.reload()
    says(first, "has changed this cell")
    assert first.locator(".cell_input pre").text_content() == original
    control(first, "Restore my version").click()
    expect(first.locator(".cm-content")).to_have_text("mine = 1", timeout=PATIENCE)
    control(first, "Reset").click()
    says(first, "Back to the book")
    assert page.evaluate("key => localStorage.getItem(key)", key) is None

    page.evaluate(FULL_STORAGE)
    write(first, "mine = 2")
    says(first, "will not keep")


def test_a_task_is_edited_on_a_phone_and_clearing_forgets_the_work(read, live_site):
    page = read(REGRESSION, "finger")
    page.evaluate(SETTLED)
    task = page.locator(".tag_task")
    original = task.locator(".cell_input pre").text_content()
    control(task, "Edit").tap()
    expect(task.locator(".cm-content")).to_be_focused(timeout=PATIENCE)
    expect(task.locator(".cm-line", has_text="your code")).to_be_in_viewport()
    for name in ("Run", "Indent"):
        expect(control(task, name)).to_be_in_viewport()
    page.keyboard.insert_text("return 0")
    solved = original.replace("...  # your code", "return 0")
    assert page.evaluate(EDITS) == [solved.removesuffix("\n")]
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_event("load"):
        control(page, "Clear my answers and edits").tap()
    assert "return 0" not in page.evaluate("JSON.stringify(localStorage)")
    assert task.locator(".cell_input pre").text_content() == original


def test_a_page_opened_from_a_file_says_what_to_do(read, live_site):
    bar = cell(read(CHAPTER, base=f"{SITE.as_uri()}/", formulas="none"), 0)
    control(bar, "Run").click()
    says(bar, "make serve")


LISTINGS = """async (url) => {
    const html = await (await fetch(url)).text();
    const page = new DOMParser().parseFromString(html, "text/html");
    return [...page.querySelectorAll(".live-bar")].map((bar) => [
        bar.closest(".cell").querySelector(".cell_input pre").textContent,
        bar.textContent.startsWith("Run") !== bar.textContent.includes("needs Jupyter"),
    ]);
}"""


@pytest.mark.parametrize("chapter", contents.chapters(), ids=lambda c: c.path.stem)
def test_every_cell_has_its_own_code_and_a_button_or_a_reason(seen, live_site, chapter):
    verdicts = cells.judge(notebooks.read(chapter.path))
    address = f"{live_site}notebooks/{chapter.path.stem}.html"
    found = seen.page.evaluate(LISTINGS, address)
    assert found == [[verdict.cell.source + "\n", True] for verdict in verdicts]
