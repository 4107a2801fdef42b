"""What is particular to the translated editions. The audit covers their pages too."""

import re
from urllib.parse import unquote

import nbformat
import pytest
from playwright.sync_api import expect

from book.tools import contents, questions
from book.tools.translation import languages
from book.tools.translation.editions import Edition
from radlib import ask

from .audit import ENGLISH
from .server import SITE

pytestmark = pytest.mark.site

CHAPTER = contents.chapters()[0]
SCRIPT = re.compile("[\u3040-\u9fff]")


@pytest.fixture(params=languages.known().values(), ids=languages.known())
def language(request):
    return request.param


@pytest.fixture
def opened(read):
    def open_page(address, hand="finger", formulas="some"):
        page = read(address, hand, formulas=formulas)
        page.evaluate("window.MathJax?.startup?.promise")
        return page

    return open_page


@pytest.mark.parametrize("name", languages.translated_pages())
def test_a_page_says_its_language_and_who_translated_it(served, language, name):
    html = (SITE / language.code / f"{name}.html").read_text("utf-8")
    assert re.search(f'<html[^>]* lang="{language.tag}"', html)
    assert re.search(f'class="translated-by">[^<]*{SCRIPT.pattern}', html)


def test_the_switch_keeps_the_readers_place_inside_a_proof(opened):
    page = opened(f"{CHAPTER.name}.html")
    paragraph = page.locator("#thm-basic-proof > p").nth(2)
    page.locator("#thm-basic-proof > summary").tap()
    paragraph.evaluate(
        "p => scrollBy({top: p.getBoundingClientRect().top - 60, behavior: 'instant'})"
    )
    editions = [(f"{one.code}/", one.name) for one in languages.known().values()]
    for code, name in [*editions, ("", "EN")]:
        page.locator("nav.languages").get_by_text(name).tap()
        page.wait_for_url(f"**/sub-path/{code}{CHAPTER.name}.html")
        page.evaluate("MathJax.startup.promise")
        expect(paragraph).to_be_in_viewport()
        assert paragraph.bounding_box()["y"] < 150


def test_every_english_address_is_in_the_edition(language):
    def ids(file):
        return set(re.findall(r'\sid="([^"]+)"', file.read_text("utf-8")))

    for page in contents.pages():
        translated = SITE / language.code / f"{page.name}.html"
        if page.name in languages.translated_pages():
            assert ids(SITE / f"{page.name}.html") <= ids(translated), page.name
        else:
            link = f'href="../../{page.name}.html"'
            assert f'{link} hreflang="en"' in translated.read_text("utf-8")


def test_a_link_to_an_untranslated_chapter_says_so(opened, language, served):
    page = opened(f"{language.code}/book/intro.html", formulas="none")
    link = page.locator("article p a[href*='05-counting']").first
    expect(link.locator("+ .in-english")).to_contain_text(SCRIPT)
    link.tap()
    page.wait_for_url(f"{served}notebooks/05-counting.html*", wait_until="commit")


def test_questions_and_the_download_work_in_an_edition(opened, language, served):
    page = opened(f"{language.code}/{CHAPTER.name}.html", "mouse", formulas="none")
    question = next(
        q for q in questions.of_chapter(CHAPTER.path) if isinstance(q, ask.Number)
    )
    page.locator(f"#{question.label} input").fill(str(question.public[0].answer))
    page.keyboard.press("Enter")
    reply = page.locator(f"#{question.label} .question-reply[data-tone=right]")
    expect(reply).to_contain_text(SCRIPT)
    assert page.evaluate(ENGLISH) == []

    with page.expect_download() as saved:
        page.locator(".take-away a").first.click()
    cells = nbformat.read(saved.value.path(), as_version=4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert f"]({served}{language.code}/notebooks/02-stumps.html" in text
    assert "data-page" not in text and SCRIPT.search(text)


def test_an_editions_figures_have_their_words(served, language):
    file = SITE / language.code / f"{CHAPTER.name}.html"
    [words] = re.findall(r'data-words="([^"]+)"', file.read_text("utf-8"))
    code = (file.parent / words).read_text("utf-8")
    assert code == Edition(language).words_code(CHAPTER.path)


def test_cells_run_in_an_edition(opened):
    """Editions differ only in their words, which test_translation.py finds complete."""
    language = languages.known()["ja"]
    page = opened(f"{language.code}/{CHAPTER.name}.html", "mouse", formulas="none")
    cell = page.locator("div.cell:has([data-do=run])", has_text="def rademacher").first
    printed = cell.locator(".cell_output").inner_text().strip()
    cell.locator("[data-do=run]").click()
    cell.locator(".live-stdout").wait_for()
    expect(cell.locator(".live-output")).to_have_text(printed)
    assert page.evaluate(ENGLISH) == []
    fetched = page.evaluate("performance.getEntriesByType('resource').map(e => e.name)")
    assert fetched and not [url for url in fetched if f"/{language.code}/" in url]

    figure = page.locator(".live-cell:has(figure.explore)").first
    alt = figure.locator("img").first.get_attribute("alt")
    figure.locator("summary").click()
    figure.locator("[data-do=run]").click()
    redrawn = figure.locator(".live-figure img").first
    redrawn.wait_for()
    expect(redrawn).to_have_attribute("alt", alt)
    assert SCRIPT.search(unquote(redrawn.get_attribute("src")))
    assert page.evaluate(ENGLISH) == []
