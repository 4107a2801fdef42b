"""Each figure's address, Enlarge and Save, on the built site."""

import re

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from radlib import plots

from .audit import SCRIPT, accessibility
from .server import SITE
from .visits import HANDS, press

pytestmark = pytest.mark.site

CHAPTER = "notebooks/04-uniform-law.html"


def tool(figure, name):
    return figure.locator(".figure-tools").get_by_text(name, exact=True)


def saved(page, figure, hand):
    with page.expect_download() as download:
        press(tool(figure, "Save"), hand)
    assert download.value.suggested_filename == f"{figure.get_attribute('id')}.png"
    return np.asarray(Image.open(download.value.path()).convert("RGB"))


@pytest.mark.parametrize("hand", HANDS)
def test_a_figure_is_enlarged_saved_and_linked_to(read, hand):
    page = read(
        f"{CHAPTER}#figure-4-1", hand, formulas="some" if hand == "finger" else "none"
    )
    figure = page.locator("#figure-4-1")
    image, slider = figure.locator("img").first, figure.locator("input").first
    small, first = image.bounding_box()["width"], image.evaluate("image => image.src")
    if hand == "finger":
        assert small >= 352  # which tests/radlib/test_plots.py counts on

    press(tool(figure, "Enlarge"), hand)
    assert image.bounding_box()["width"] > 1.3 * small
    slider.press("ArrowRight")
    expect(image).not_to_have_js_property("src", first)
    if hand == "keyboard":
        page.keyboard.press("Escape")
    else:
        press(page.get_by_role("button", name="Close"), hand)
    expect(tool(figure, "Enlarge")).to_be_focused()
    assert image.bounding_box()["width"] == small

    moved = image.evaluate("image => image.src")
    frame = np.asarray(Image.open(SITE / "_frames" / moved.rpartition("/")[2]))
    height, width, _ = frame.shape
    assert np.array_equal(saved(page, figure, hand)[-height:, :width], frame)

    press(tool(figure, "Link"), hand)
    expect(figure.locator(".figure-tools [role=status]")).not_to_be_empty()
    assert re.search(r"\?at=[\d-]+#figure-4-1$", page.url)
    if hand == "mouse":
        shared = read(page.url, base="").locator("#figure-4-1 img").first
        expect(shared).to_have_js_property("src", moved)
        expect(shared).to_be_in_viewport()

    figure = page.locator("#figure-the-ghost-sample")
    press(tool(figure, "Enlarge"), hand)
    before = figure.locator(".touch-stage").inner_html()
    press(page.locator("dialog[open] button.t-main"), hand)
    assert figure.locator(".touch-stage").inner_html() != before
    pixels = saved(page, figure, hand)
    for colour in ["white", plots.BLUE, plots.ORANGE]:  # even in dark mode
        assert (pixels == ImageColor.getrgb(colour)).all(axis=2).sum() > 500
    if hand == "finger":
        page.evaluate(f"{SCRIPT}; audit.thinFormulas()")
        assert accessibility(page, "dialog[open]") == []


def test_from_a_file_save_offers_the_pictures_themselves(read):
    page = read("book/intro.html", base=f"{SITE.as_uri()}/", formulas="none")
    figure = page.locator("figure.explore").first
    tool(figure, "Save").click()
    source = figure.locator("img").first.evaluate("image => image.src")
    expect(figure.get_by_role("link", name="panel 1")).to_have_attribute("href", source)
