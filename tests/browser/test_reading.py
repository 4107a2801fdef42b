"""Finding one's way in the built site: anchors, folds, drawers and wide boxes."""

import re

import pytest
from playwright.sync_api import expect

from .visits import SETTLED, press

pytestmark = pytest.mark.site

CHAPTER = "notebooks/02-stumps.html"


def top(locator):
    return locator.bounding_box()["y"]


def test_a_link_lands_on_a_fold_opens_it_and_marks_it(read):
    address = "notebooks/04-uniform-law.html#thm-zero-one-proof"
    page = read(address, "finger", formulas="all")
    page.evaluate(SETTLED)
    proof = page.locator("#thm-zero-one-proof")
    expect(proof.locator("p").first).to_be_visible()
    expect(proof).to_have_css("outline-style", "solid")
    assert 48 < top(proof) < 120  # just below the bar

    page.evaluate("location.hash = 'lem-symmetrisation-proof'")
    expect(page.locator("#lem-symmetrisation-proof p").first).to_be_in_viewport()


@pytest.mark.parametrize("hand", ["finger", "keyboard"])
def test_back_finds_the_solution_open_and_in_its_place(read, hand):
    page = read(CHAPTER, hand)
    page.evaluate(SETTLED)
    away = "a.internal:not([href^='#'])"
    solution = page.locator(f".fold-solution:has({away})").first
    press(solution.locator("summary").first, hand)
    link = solution.locator(away).first
    link.evaluate(
        """a => a.onclick = () => {
            sessionStorage.top = a.getBoundingClientRect().y;
            onbeforeunload = () => {  // the shift that a busy phone makes as it leaves
                scrollBy({top: -250, behavior: "instant"});
                dispatchEvent(new Event("scroll"));
            };
        }"""
    )
    press(link, hand)
    page.wait_for_url(lambda url: CHAPTER not in url)
    page.go_back()
    page.evaluate(SETTLED)
    assert page.locator("details.fold[open]").count() == 1
    before = float(page.evaluate("sessionStorage.top"))
    assert top(link) == pytest.approx(before, abs=5)


def test_the_drawer_closes_after_a_choice_and_back_to_top_covers_nothing(read):
    page = read(CHAPTER, "finger")
    page.evaluate(SETTLED)
    page.locator(".secondary-toggle").tap()
    page.locator("dialog[open]").get_by_role("link", name="Exercises").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#exercises > h2")).to_be_in_viewport()

    page.evaluate(SETTLED)
    page.evaluate("scrollBy(0, -300)")
    button = page.locator("#pst-back-to-top")
    expect(button).to_be_visible()
    box, bar = button.bounding_box(), page.locator(".bd-header-article").bounding_box()
    assert box["y"] + box["height"] <= bar["y"] + bar["height"]
    for icon in page.locator(".bd-header-article button:visible").all():
        other = icon.bounding_box()
        left, right = sorted([box, other], key=lambda one: one["x"])
        assert left["x"] + left["width"] <= right["x"]
    button.tap()
    expect(page.locator("article h1")).to_be_in_viewport()


def test_exactly_the_boxes_that_are_cut_say_that_they_scroll(read):
    page = read("book/notation.html", "finger", formulas="all")
    page.evaluate(SETTLED)
    boxes = page.locator("div.math, .pst-scrollable-table-container").evaluate_all(
        """boxes => boxes.map(box => [
            box.scrollWidth > box.clientWidth + 1,
            getComputedStyle(box).backgroundImage !== "none"])"""
    )
    assert [True, True] in boxes and all(cut == arrow for cut, arrow in boxes)

    box = page.locator(".scrolls").first
    box.press("ArrowRight")
    expect(box).to_have_class(re.compile("more-left"))
    box.evaluate("box => box.scrollTo({left: 1e4, behavior: 'instant'})")
    expect(box).to_have_css("background-image", "none")
