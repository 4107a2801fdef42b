"""A reader redraws chapter 2's figures on a phone, and takes the work away.

The tests share one page, so that Python and matplotlib start as seldom as they can.
"""

import re
from urllib.parse import unquote

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

import radlib as rl

from .live_kit import HANG, cell_faults, control, opened, run, says, write
from .visits import LIGHT, PHONE, SETTLED

pytestmark = pytest.mark.site

CHAPTER = "notebooks/02-stumps.html"
GAP = "...  # your code"
DRAG = """(slider) => {
    for (let value = 1; value <= slider.max; value++) {
        slider.value = value;
        slider.dispatchEvent(new Event("input", {bubbles: true}));
    }
}"""
OWN_SLIDER = """calls = []
def draw(k):
    calls.append(k)
    print(calls)
    while k == 1000:
        pass
    ax = plots.panels()
    ax.set_title(f"{12 // (k - 1)} pieces")
    return ax
"""


@pytest.fixture(scope="module")
def seen(browser, live_site):
    with opened(browser, live_site + CHAPTER, PHONE | LIGHT) as visit:
        visit.page.evaluate(SETTLED)
        yield visit


@pytest.fixture
def page(seen):
    yield seen.page
    resets = seen.page.locator("[data-do=reset]:not([hidden])")
    while count := resets.count():
        resets.first.dispatch_event("click")
        expect(resets).to_have_count(count - 1)


def cell_with(page, text):
    bar = page.locator(".live-cell", has_text=text).first.locator(".live-bar")
    return page.locator(f".cell:has([data-cell='{bar.get_attribute('data-cell')}'])")


def source(cell):
    return cell.locator(".cell_input pre").text_content().removesuffix("\n")


def unfolded(cell):
    if not cell.locator("details[open]").count():
        cell.locator("summary").tap()
    return cell


def pictures(cell):
    return cell.locator(".live-figure img")


def slide(cell, name, key):
    cell.get_by_role("slider", name=name, exact=True).press(key)


def right_answers(n):
    """The title of Figure 2.1 for d = 2 and the first labels, worked out here."""
    x = np.random.default_rng([n, 2]).normal(size=(n, 2))
    sigma = np.random.default_rng(1).choice([-1, +1], size=n)
    return re.compile(f"{np.sum(rl.Stumps().best(x, sigma)(x) == sigma)} of {n} right")


def test_an_error_in_a_task_shows_once_and_loads_no_matplotlib(seen, page):
    task = page.locator(".tag_task")
    write(task, source(task).replace(GAP, "return no_such_name"))
    task.locator(".cm-line", has_text="no_such_name").scroll_into_view_if_needed()
    expect(control(task, "Run")).to_be_in_viewport()
    printed = run(task, "error")
    assert printed.count("NameError") == 1 and "Line 3: return no_such_name" in printed
    expect(task.locator(".live-error")).to_be_in_viewport()
    control(task, "Go to line 3").tap()
    expect(task.locator(".cm-line", has_text="no_such_name")).to_be_in_viewport()
    assert not [url for url in seen.fetched if "plots.zip" in url]


def test_the_first_plot_shows_progress_and_the_readers_svg_is_inert(page):
    task = page.locator(".tag_task")
    write(
        task,
        "print('once')\n"
        "import matplotlib.pyplot as plt\n"
        "plt.plot([1, 2], label='<b>mine</b>', url='javascript:window.ran = 1')\n"
        "plt.xlabel('steps')\n"
        "plt.legend();",
    )
    page.context.route("**/plots.zip", lambda route: route.abort(), times=1)
    control(task, "Run").tap()
    says(task, "matplotlib did not load")
    held, python = [], page.workers
    page.context.route("**/plots.zip", lambda route: held.append(route), times=1)
    control(task, "Run").tap()
    says(task, "Loading matplotlib")
    expect(task.get_by_role("progressbar")).to_be_visible()
    while not held:
        page.evaluate("new Promise(requestAnimationFrame)")
    held[0].continue_()
    says(task, "Ran in")
    assert page.workers == python  # it did not have to start again
    assert task.locator(".live-stdout").text_content() == "once\n"
    expect(pictures(task)).to_have_attribute("alt", re.compile("steps.*<b>mine</b>"))
    address = pictures(task).get_attribute("src")
    assert address.startswith("data:image/svg+xml,") and "javascript:" in unquote(
        address
    )
    assert task.locator(".live-output :is(svg, b, a)").count() == 0


def test_the_books_code_redraws_the_books_figure_with_its_words(page):
    figure = unfolded(cell_with(page, "def draw_stump"))
    shown = figure.locator("#figure-2-1")
    describe = """figure => [
        figure.querySelector("figcaption").innerText,
        ...[...figure.querySelectorAll("img")].map((i) => [i.alt, i.width, i.height]),
    ]"""
    before = shown.evaluate(describe)
    run(figure)
    expect(shown).to_have_class(re.compile("live-figure"))
    assert shown.evaluate(describe) == before
    expect(pictures(figure).first).to_have_css("filter", re.compile("night"))
    with page.expect_download() as saved:
        shown.get_by_role("button", name="Save").tap()
    assert saved.value.suggested_filename == "figure-2-1.png"
    control(figure, "Reset").tap()
    expect(shown).to_have_attribute("data-frames", re.compile("."))
    expect(shown).to_be_visible()


def test_a_drag_skips_positions_and_an_error_hides_the_picture(page):
    mine = cell_with(page, "def article_rule")
    write(
        mine, OWN_SLIDER + "explore(draw, {'k': range(0, 40, 2)}, alt='My own words.')"
    )
    run(mine)
    expect(pictures(mine)).to_have_attribute("alt", "My own words.")
    mine.get_by_role("slider").evaluate(DRAG)
    expect(mine.locator(".live-remarks")).to_have_text("[0, 2, 38]")

    write(mine, OWN_SLIDER + "explore(draw, {'k': [0, 1, 2]}, alt='My own words.')")
    run(mine)
    slide(mine, "k", "ArrowRight")
    expect(mine.locator(".live-error")).to_contain_text(re.compile("Line 8.*\nZeroDiv"))
    expect(pictures(mine)).to_be_hidden()
    other = cell_with(page, "one_function")
    run(other)  # which must not take the figure's globals away
    slide(mine, "k", "ArrowRight")
    expect(mine.locator(".live-remarks")).to_have_text("[0, 1, 2]")
    expect(pictures(mine)).to_be_visible()


def leave_and_come_back(page):
    """Back returns to the link, though the results above it are gone."""
    above = cell_with(page, "def brute_force")
    write(above, "for line in range(25):\n    print(line)")
    run(above)
    link = page.locator("section > p a.internal:not([href^='#'])").last
    link.evaluate("a => a.onclick = () => sessionStorage.y = a.getClientRects()[0].y")
    link.tap()
    page.wait_for_url(lambda url: CHAPTER not in url)
    page.go_back()
    expect(page.locator(".cm-content")).to_have_count(3)
    page.evaluate(SETTLED)
    expect(page.locator(".live-output")).to_have_count(0)
    before = float(page.evaluate("sessionStorage.y"))
    assert link.bounding_box()["y"] == pytest.approx(before, abs=5)


def test_edit_slide_stop_go_back_and_download(page):
    figure, task = cell_with(page, "def draw_stump"), page.locator(".tag_task")
    book_alt = figure.locator(".cell_output img").first.get_attribute("alt")
    edited = source(figure).replace("[30, 100, 300]", "[30, 100, 300, 500, 0]")
    edited = edited.replace(
        "    left, right =", f"    while n == 0: {HANG}\n    left, right ="
    )
    write(unfolded(figure), edited)
    expect(figure.locator(".cell_output .panels")).to_have_css("opacity", "0.5")
    run(figure)
    expect(figure.locator(".cell_output")).to_be_hidden()
    left = pictures(figure).first
    expect(left).to_have_attribute("alt", right_answers(100))
    assert book_alt not in left.get_attribute("alt")
    caption = figure.locator(".live-figure figcaption")
    expect(caption).to_contain_text("Figure 2.1. Drawn by your code.")
    slide(figure, "n", "ArrowRight")
    slide(figure, "n", "ArrowRight")
    expect(left).to_have_attribute("alt", right_answers(500))
    assert "of 500 right" in unquote(left.get_attribute("src"))

    slide(figure, "n", "End")
    control(figure.locator(".live-figure"), "Stop").tap()
    expect(figure.locator(".live-remarks")).to_contain_text("Stopped")
    slide(figure, "n", "Home")
    expect(left).to_have_attribute("alt", right_answers(30))
    solution = source(task).replace(GAP, "return 1")
    write(task, solution)
    assert "2 of 5 checks pass" in run(task)
    assert cell_faults(page) == []

    leave_and_come_back(page)
    expect(figure.locator(".cm-content")).to_contain_text("while n == 0")
    expect(figure).to_have_class(re.compile("live-stale"))
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download notebook").tap()
    notebook = nbformat.read(saved.value.path(), as_version=4)
    nbformat.validate(notebook)
    assert {edited, solution} <= {cell.source for cell in notebook.cells}
