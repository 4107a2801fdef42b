"""The decks at 1280 by 720, with no network. The player is tested from a file."""

import io
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from book.tools import contents

from .server import SITE
from .visits import visit

pytestmark = pytest.mark.site

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
FAULTS = Path(__file__).with_name("deck_faults.js").read_text(encoding="utf-8")
DECKS = [page.path.stem for page in contents.chapters()]


@pytest.fixture(scope="module")
def sample(browser):
    """One deck, for the tests of the player. Each goes to its own slide."""
    seen = visit(browser, (SITE / "slides" / f"{DECKS[1]}.html").as_uri(), PROJECTOR)
    seen.page.evaluate("deckReady")
    return seen


@pytest.fixture
def deck(sample):
    sample.page.evaluate("document.activeElement.blur(), Reveal.slide(0)")
    yield sample.page
    assert sample.faults == []


def go_to(deck, selector):
    """Show the first slide that holds `selector`, and return that part of it."""
    part = deck.locator(selector).first
    part.evaluate("p => Reveal.slide(Reveal.getIndices(p.closest('section')).h, 0, -1)")
    return part


def place(deck):
    return deck.evaluate("[Reveal.getIndices().h, Reveal.getIndices().f ?? -1]")


@pytest.mark.parametrize("name", DECKS)
def test_every_slide_fits_is_legible_and_alone_takes_the_keyboard(load, served, name):
    deck = load(f"{served}slides/{name}.html", PROJECTOR)
    deck.evaluate("deckReady")
    faults = deck.evaluate(
        f"""() => Reveal.getSlides().flatMap((slide, i) => {{
            Reveal.slide(i, 0, 99);
            const title = slide.querySelector("h1, h2").textContent;
            return ({FAULTS})().map(fault => `${{title}}: ${{fault}}`);
        }})"""
    )
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "html, fault",
    [
        ("<p>line</p>" * 20, "overflows"),
        (r"<p>\[" + "x+" * 80 + r"x\]</p>", "overflows"),
        (r"<p>\(\nosuchcommand\)</p>", "has a broken formula"),
        ("<p>$x$</p>", "shows raw markup"),
    ],
)
def test_the_check_notices_a_fault(deck, html, fault):
    step = go_to(deck, ".sheet:not(:has(.stage)) .step")
    write = "(s, html) => (s.innerHTML = html, MathJax.typesetPromise([s]))"
    original = step.inner_html()
    assert deck.evaluate(FAULTS) == []
    step.evaluate(write, html)
    found = deck.evaluate(FAULTS)
    step.evaluate("(s, html) => s.innerHTML = html", original)
    assert fault in found


@pytest.mark.parametrize(
    "part, style",
    [
        (".panels", "flex: 0 0 500px"),
        (".t-panels", "width: 800px"),
        (".sliders", "font-size: 19px"),
    ],
)
def test_the_check_notices_small_text(deck, part, style):
    shown = go_to(deck, part)
    shown.evaluate("(part, style) => part.style = style", style)
    found = deck.evaluate(FAULTS)
    shown.evaluate("part => part.style = ''")
    assert "has small text in a figure" in found


def test_tab_stays_on_the_slide_and_the_overview_still_opens_another(deck):
    go_to(deck, "figure.explore:has(input)")
    visited = set()
    for _ in range(12):
        deck.keyboard.press("Tab")
        visited.add(
            deck.evaluate("document.activeElement.closest('section')?.className")
        )
    assert visited == {"present", None}
    here = place(deck)[0]
    deck.evaluate("Reveal.toggleOverview(true)")
    deck.locator("section.present + section").click()
    assert place(deck)[0] == here + 1


def test_each_chapter_and_the_teaching_page_link_to_the_decks():
    def linked(page):
        html = (SITE / page).read_text(encoding="utf-8")
        return re.findall(r'href="\.\./slides/([^"]+)\.html"', html)

    assert linked("book/teaching.html") == DECKS
    for name in DECKS:
        assert linked(f"notebooks/{name}.html") == [name]


@pytest.mark.parametrize("key", ["ArrowRight", "PageDown"])
def test_the_room_is_asked_before_the_answer_shows(deck, key):
    answer = go_to(deck, ".step:not(.fragment) .ask .answer")
    expect(answer).to_be_hidden()
    deck.keyboard.press(key)
    expect(answer).to_be_visible()


def test_a_slider_takes_the_arrows_and_a_clicker_still_turns_the_page(deck):
    figure = go_to(deck, ".step:not(.fragment) figure.explore:has(input)")
    slider, before = figure.locator("input").first, place(deck)
    pictures = "f => [...f.querySelectorAll('img')].map(i => i.src).join()"
    first = figure.evaluate(pictures)
    slider.press("ArrowRight" if slider.input_value() == "0" else "ArrowLeft")
    deck.wait_for_function(
        f"([f, first]) => ({pictures})(f) !== first",
        arg=[figure.element_handle(), first],
    )
    assert place(deck) == before
    assert figure.bounding_box()["height"] > 400
    value = slider.input_value()
    deck.keyboard.press("PageDown")
    assert place(deck) > before and slider.input_value() == value


def test_a_figure_to_touch_follows_the_mouse_though_it_is_scaled(deck):
    figure = go_to(deck, "figure.touch[aria-label='Beat the stump']")
    assert figure.bounding_box()["height"] > 480
    grip = figure.get_by_role("slider")
    knob = grip.locator(".t-knob")
    box = knob.bounding_box()
    knob.hover()
    deck.mouse.down()
    deck.mouse.move(box["x"] + box["width"] / 2 + 100, box["y"] + 10, steps=4)
    deck.mouse.up()
    assert knob.bounding_box()["x"] == pytest.approx(box["x"] + 100, abs=12)


def test_the_speaker_sees_notes_with_timings(deck):
    deck.evaluate("Reveal.slide(1)")
    with deck.expect_popup() as opened:
        deck.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("from minute 0", timeout=60_000)
    opened.value.close()


def test_a_deck_prints_as_a_handout(deck):
    titles = deck.locator(".sheet h2:not(:has(.math))").all_text_contents()
    pages = PdfReader(io.BytesIO(deck.pdf(format="A4"))).pages
    printed = "".join("".join(page.extract_text().split()) for page in pages)
    assert len(pages) == -(-deck.evaluate("Reveal.getTotalSlides()") // 3)
    assert [title for title in titles if "".join(title.split()) not in printed] == []
