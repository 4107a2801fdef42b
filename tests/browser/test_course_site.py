"""`make book CHAPTERS=2,16 TITLE=...`: a site of those chapters alone."""

import re
import zipfile
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from pypdfium2 import PdfDocument

from book.tools import build, pdf
from book.tools.site import downloads

from .audit import broken_links
from .visits import DESKTOP, LIGHT, new_tab

pytestmark = pytest.mark.site

TITLE = "CS <b>229</b> & *more* $5"
KEPT = {"02-stumps", "16-limits"}
#: These are slow to print, and have only formulas, tables and links, as other pages do.
NOT_PRINTED = {"book/summary", "book/notation"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BOOK_CHAPTERS", "2,16")
        patch.setenv("BOOK_TITLE", TITLE)
        yield build.build(tmp_path_factory.mktemp("course"))


def chapters(names):
    return {found[0] for name in names if (found := re.search(r"\d\d-[a-z-]+", name))}


def test_it_holds_the_chosen_chapters_alone(site):
    for folder in ("notebooks", "slides", "downloads"):
        assert chapters(file.name for file in (site / folder).iterdir()) == KEPT
    bundle = zipfile.ZipFile(site / "downloads" / downloads.BUNDLE)
    assert chapters(bundle.namelist()) == KEPT
    teaching = (site / "book" / "teaching.html").read_text("utf-8")
    assert chapters(re.findall(r'href="\.\./slides/[^"]+', teaching)) == KEPT
    assert b"](04-" not in bundle.read("fitting-noise/16-limits.ipynb")


def test_no_link_is_broken(site):
    base = f"{site.as_uri()}/"
    for file in site.rglob("*.html"):
        if "_static" not in file.parts:
            found = re.findall(r'<a [^>]*?href="([^"]+)"', file.read_text("utf-8"))
            links = [urljoin(file.as_uri(), link) for link in found]
            assert list(broken_links(links, site, base)) == [], file.name


def test_chapters_keep_their_numbers_and_the_title_stays_text(site, load):
    page = load((site / "book/intro.html").as_uri(), DESKTOP | LIGHT)
    expect(page.locator("article h1")).to_contain_text(TITLE)
    expect(page.locator(".logo__title")).to_have_text(TITLE)
    page.locator(".bd-sidebar-primary").get_by_role("link", name="16. ").click()
    expect(page.locator("article h1 .section-number")).to_have_text("16. ")
    expect(page.locator(".proof.theorem").first).to_contain_text(
        re.compile(r"\w 16\.\d")
    )
    expect(page.locator(".exercise").first).to_contain_text("Exercise 16.1")
    assert page.title().endswith(TITLE)
    page.get_by_role("link", name="Slides").click()
    expect(page.locator(".cover")).to_contain_text(TITLE)


@pytest.fixture(scope="module")
def book(site, browser):
    """The course's PDF."""
    page, file = new_tab(browser, LIGHT).page, site.parent / "course.pdf"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pdf, "SITE", site)
        patch.setattr(pdf, "SCREEN_ONLY", pdf.SCREEN_ONLY | NOT_PRINTED)
        pdf.write(page, file)
    page.context.close()
    return PdfReader(file)


def test_its_pdf_has_the_title_and_those_chapters(book):
    cover, listing = (page.extract_text() for page in book.pages[:2])
    assert TITLE in " ".join(cover.split())
    assert re.findall(r"^(\d+)\. ", listing, re.MULTILINE) == ["2", "16"]


def squeezed(text):
    return re.sub(r"\s", "", text).replace("ﬁ", "fi").replace("ﬂ", "fl")


def flatten(outline):
    for item in outline:
        yield from flatten(item) if isinstance(item, list) else [item]


def test_bookmarks_contents_and_page_numbers_agree(book):
    listing = squeezed(book.pages[1].extract_text())
    marks = list(flatten(book.outline))
    exercises = [mark for mark in marks if mark.title == "Exercises"]
    assert len(exercises) == 2
    for mark in exercises:
        number = book.get_destination_page_number(mark)
        text, label = book.pages[number].extract_text(), book.page_labels[number]
        assert "Exercises" in text
        assert f"Exercises{label}" in listing
        assert text.splitlines()[0].endswith(label)  # the foot is drawn first


def test_formulas_are_typeset_and_proofs_are_open(book):
    pages = PdfDocument(book.stream.getvalue())  # far quicker than pypdf at this
    text = "".join(page.get_textpage().get_text_bounded() for page in pages)
    assert not re.search(r"\\(frac|sigma|hat)", text)
    assert "∎" in text


def test_links_jump_inside_the_book_and_name_no_local_file(book):
    links = [a.get_object() for page in book.pages for a in page.get("/Annots", [])]
    assert sum("/Dest" in link for link in links) > 10
    assert all("/Dest" in link or link["/A"]["/URI"][:4] == "http" for link in links)
