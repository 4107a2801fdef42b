"""Every page of the built website: _build/html, or the folder in BOOK_HTML."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from book.tools import contents
from book.tools.site import downloads
from book.tools.translation import languages

from .audit import Auditor
from .server import SITE
from .visits import DESKTOP, PHONE

pytestmark = pytest.mark.site

FRONT = "book/intro.html"
PAGES = [
    path
    for path in sorted(f.relative_to(SITE).as_posix() for f in SITE.rglob("*.html"))
    # index.html only redirects, and _static holds the theme's templates.
    # The slides have tests of their own.
    if path != "index.html" and not path.startswith(("_static/", "slides/"))
    if path.partition("/")[0] not in languages.known()
]
TRANSLATED = [
    f"{code}/{name}.html"
    for code in languages.known()
    for name in [*languages.translated_pages(), "book/glossary", "search"]
]
# One page of each kind. test_a_chapter_works_from_a_file_with_a_mouse has the other.
TEMPLATES = [FRONT, "book/your-table.html", "search.html"]


@pytest.fixture(scope="module")
def auditor(browser):
    return Auditor(browser)


def test_every_page_of_the_contents_is_among_the_pages(served):
    listed = {f"{page.name}.html" for page in contents.pages()}
    assert listed | {FRONT, "search.html"} <= set(PAGES)


@pytest.mark.parametrize("path", PAGES + TRANSLATED)
def test_page(auditor, served, path):
    faults = auditor.audit(SITE, served, path, PHONE, also_on=DESKTOP)
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("path", TEMPLATES)
def test_template_with_a_mouse(auditor, served, path):
    faults = auditor.audit(SITE, served, path, DESKTOP)
    assert not faults, "\n".join(faults)


def test_a_chapter_works_from_a_file_with_a_mouse(auditor, served):
    chapter = "notebooks/02-stumps.html"  # it has formulas and both kinds of figure
    faults = auditor.audit(SITE, f"{SITE.as_uri()}/", chapter, DESKTOP)
    assert not faults, "\n".join(faults)


def test_the_sites_address_opens_the_front_page_and_its_menu_opens(read, base):
    phone = read("index.html", "finger", base, formulas="none")
    phone.wait_for_url(base + FRONT)
    expect(phone.locator("html")).to_have_attribute("data-theme", "dark")
    link = phone.locator(".bd-sidebar-primary a[href*='notebooks/01-']")
    expect(link).not_to_be_in_viewport()
    phone.locator(".primary-toggle:visible").tap()
    expect(link).to_be_in_viewport()
    link.tap()
    phone.wait_for_url(re.compile("notebooks/01-"), wait_until="commit")


def test_a_chapter_is_light_on_a_desktop_and_its_download_knows_the_site(read, served):
    page = read("notebooks/01-definition.html", formulas="none")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download notebook").click()
    setup = nbformat.read(saved.value.path(), as_version=4).cells[0].source
    assert f'SITE = "{downloads.site_address() or served}"' in setup
    assert (SITE / "downloads" / downloads.WHEEL).is_file()
