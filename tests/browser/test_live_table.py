"""The page "Your table", by mouse, keyboard and touch."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

from . import audit
from .live_kit import PATIENCE, TABLE, opened, sideways_scrolling, switch
from .server import SITE
from .visits import DESKTOP, PHONE

pytestmark = pytest.mark.site

DROP = """async (files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text, times] of files) {
        dataTransfer.items.add(new File(Array(times).fill(new Blob([text])), name));
    }
    const options = {dataTransfer, bubbles: true, cancelable: true};
    document.querySelector("h1").dispatchEvent(new DragEvent("drop", options));
}"""

LETTER = """Dear Sam,

Thank you for the parcel, which came on Monday. We are all well, and the garden is dry.
I hope to see you in the spring, if the trains are running again by then.

Yours,
Alex
"""


@pytest.fixture(scope="module")
def shared(browser, live_site):
    """One page, so that Python starts once."""
    with opened(browser, live_site + TABLE, PHONE) as seen:
        seen.page.wait_for_timeout(500)
        assert not seen.page.workers
        yield seen.page


@pytest.fixture
def page(shared):
    switch(shared, DESKTOP)
    return shared


@pytest.fixture
def phone(shared):
    """The page on a phone, before Python has started."""
    if shared.workers:
        shared.reload()
    switch(shared, PHONE)
    return shared


def layout_faults(page):
    """Sideways scrolling in the page as it now stands, and faint text and the like."""
    faults = sideways_scrolling(page)
    page.evaluate(audit.KINDS + "audit.markRepeats()")
    return faults + audit.accessibility(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, text):
    expect(page.locator("#table-status")).to_contain_text(text, timeout=PATIENCE)


def answer(page):
    says(page, "Here is the answer")
    return page.locator("#table-answer")


def choose_file(page, name, data, then="Check the choices"):
    page.set_input_files("#table-file", {"name": name, "mimeType": "", "buffer": data})
    expect(page.locator("#table-name")).to_have_text(name, timeout=PATIENCE)
    says(page, then)


def test_by_touch_on_a_dark_phone_with_a_stop_on_the_way(phone):
    held = []
    phone.context.route("**/*.wasm", lambda route: held.append(route), times=1)
    with phone.context.expect_event("request", lambda r: r.url.endswith(".wasm")):
        phone.get_by_role("button", name="Pure noise").tap()
    phone.get_by_role("button", name="Stop").tap()
    says(phone, "Stopped")
    phone.get_by_role("button", name="Pure noise").tap()
    expect(answer(phone).locator(".table-headline")).to_be_in_viewport()
    assert layout_faults(phone) == []


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ("Biopsies", "wrong on 44 of your 569 rows"),
        ("Pure noise", "promises nothing"),
        ("Repeat visits", "of 150 rows, one from each group"),
        ("Twelve models", "ruled out as worse"),
        ("Fifty strategies", "within reach of luck"),
    ],
)
def test_a_sample_is_one_click_away(page, sample, expected):
    press(page, sample)
    expect(answer(page)).to_contain_text(expected)
    expect(answer(page).locator("svg[role=img], table")).to_be_visible()
    assert layout_faults(page) == []


def test_a_dropped_file_stays_in_the_browser_and_its_text_stays_text(page):
    column, label = "<img src=x onerror=alert(1)>", "<b>ill</b>"
    rows = [f"{i}.5,{i % 3 or ''},{label if i > 60 else 'well'}" for i in range(100)]
    press(page, "Biopsies")
    answer(page)
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.evaluate(DROP, [["<i>.csv", "\n".join([f"{column},gappy,y", *rows]), 1]])
    says(page, "Check the choices")
    press(page, "Work it out")
    expect(answer(page).locator(".table-headline")).to_contain_text(
        f"'{label}' if {column}"
    )
    expect(answer(page).locator(".table-notes")).to_contain_text("gappy")
    expect(answer(page)).to_contain_text("The union bound")
    expect(answer(page)).to_contain_text("The Rademacher certificate")
    assert page.locator("#table-form :is(img, i, b:not([id], label > b))").count() == 0
    assert requests == [] and "ill" not in page.evaluate("JSON.stringify(localStorage)")
    with page.expect_download() as saved:
        press(page, "Save as text")
    assert "wrong on 0 of your 100 rows" in saved.value.path().read_text("utf-8")

    page.get_by_role("checkbox", name=column).uncheck()
    expect(page.locator("#table-answer")).to_be_empty()
    press(page, "Work it out")
    expect(answer(page).locator(".table-headline")).not_to_contain_text(column)
    press(page, "None")
    press(page, "Work it out")
    press(page, "Go to “Columns to use”")
    expect(page.get_by_role("checkbox", name=column)).to_be_focused()


def test_each_problem_comes_with_the_choices_that_settle_it(page):
    rows = [f"{i}.5,{i % 7}.25,{'abc'[i // 20]}" for i in range(60)]
    choose_file(page, "no names.csv", "\n".join(rows).encode())
    press(page, "Work it out")
    press(page, "First row: Data, with no names")
    says(page, "Check the choices")
    press(page, "Work it out")
    says(page, "needs settling")
    assert layout_faults(page) == []
    press(page, "Against the rest: c")
    expect(answer(page)).to_contain_text("wrong on 0 of your 60 rows")


def test_a_column_of_patients_is_chosen_and_is_then_no_feature(page):
    rows = [f"{i // 5},{i * 37 % 101},{'ab'[i >= 100]}" for i in range(200)]
    choose_file(page, "visits.csv", "\n".join(["who,size,y", *rows]).encode())
    page.get_by_label("Person or group").select_option(label="who")
    expect(page.get_by_role("checkbox", name="who")).to_be_hidden()
    press(page, "Work it out")
    expect(answer(page)).to_contain_text("of 40 rows, one from each group")
    expect(answer(page).locator(".table-headline")).not_to_contain_text("who")


def test_a_second_row_that_could_be_the_header(page):
    rows = [f"{i}.5,{i % 7},{'ab'[i > 9]}" for i in range(30)]
    text = "\n".join(["Trial,Spring,Ward", "dose,age,y", *rows])
    choose_file(page, "title.csv", text.encode(), then="needs settling")
    press(page, "Lines to skip: 1")
    says(page, "Check the choices")
    press(page, "Work it out")
    expect(answer(page)).to_contain_text("To predict y: 'b' if dose > 9.5")


def test_a_table_on_its_side_is_asked_about(page):
    choose_file(page, "wide.csv", b"a,b,c,d\n0,1,0,0\n1,0,0,1\n0,0,0,1\n")
    page.get_by_label("The best model").check()
    page.get_by_label("What 1 means").select_option(label="Wrong (lower is better)")
    press(page, "Work it out")
    press(page, "Go to “Wide table”")
    page.locator("select:focus").select_option(label="Is the right way round")
    press(page, "Work it out")
    expect(answer(page)).to_contain_text("'c' is the best of 4")
    page.get_by_label("The best rule").check()


def test_a_workbook_by_keyboard(page):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for sheet, name in [(book.active, "height"), (book.create_sheet("Later"), "重さ")]:
        for row in [["kind", name], *[["xy"[i > 9], i * 1.5] for i in range(30)]]:
            sheet.append(row)
    book.save(data)
    choose_file(page, "two sheets.xlsx", data.getvalue(), then="Check the choices")
    page.get_by_text("How the file is read").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    expect(page.locator("#table-preview")).to_contain_text("重さ", timeout=PATIENCE)
    page.locator("[name=label]").press("Home")
    page.get_by_role("button", name="Work it out").press("Enter")
    expect(answer(page)).to_be_focused()
    expect(answer(page)).to_contain_text("To predict kind: 'y' if 重さ > 13.5 else 'x'")


def test_scores_in_an_old_encoding_and_a_range_that_was_just_typed(page):
    rows = [f"{3 + i % 5},5;{i % 4},5" for i in range(200)]
    choose_file(page, "notes.csv", "\n".join(["modèle é;bêta", *rows]).encode("cp1252"))
    press(page, "Go to “Encoding”")  # a guess, so it has a note
    page.locator("select:focus").select_option(label="Western (cp1252)")
    says(page, "Check the choices")
    page.get_by_label("The best model").check()
    press(page, "Work it out")
    press(page, "What 1 means: Right (higher is better)")
    press(page, "Go to “Greatest possible”")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("10")
    press(page, "Work it out")
    expect(answer(page)).to_contain_text("'modèle é' is the best of 2")
    expect(answer(page)).to_contain_text("200 rows is 5.5")


def test_files_that_cannot_be_read_say_why(page):
    for name, data, why in [
        ("a.pdf", b"%PDF-1.7", "not a table"),
        ("a.gif", b"GIF89a\x01\0\x01\0\x80\0\0", "not a table"),
        ("a.txt", LETTER.encode(), "not a table"),
        ("b.csv", b"", "empty"),
    ]:
        choose_file(page, name, data, then="needs settling")
        expect(page.locator("#table-answer")).to_contain_text(why)
    page.evaluate(DROP, [["huge.csv", "1,2\n" * 250_000, 201]])
    says(page, "over 200 MB")
    page.evaluate(DROP, [["a.csv", "", 1], ["b.csv", "", 1]])
    says(page, "one file at a time")


def test_the_page_opened_from_a_file_says_what_to_do(read, live_site):
    says(read(TABLE, base=f"{SITE.as_uri()}/"), "make serve")
