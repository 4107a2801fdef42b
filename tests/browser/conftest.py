import pytest
from playwright.sync_api import sync_playwright

from book.tools import chromium
from book.tools.live.runtime import FOLDER

from .audit import DESKTOP, PHONE, visit
from .server import SITE, serve


# Playwright keeps an event loop running, which must end before a notebook is run.
@pytest.fixture(scope="module")
def browser():
    if chromium.find() is None:
        pytest.skip(chromium.HOW_TO_INSTALL)
    with sync_playwright() as playwright:
        launched = chromium.launch(playwright)
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def served():
    """The address of the built website."""
    if not (SITE / "index.html").exists():
        pytest.skip(f"There is no website in {SITE}. Build it with `make book`.")
    with serve(SITE) as address:
        yield address


@pytest.fixture(scope="module")
def live_site(served):
    """The same address, for tests that need Python in the page."""
    if not (SITE / FOLDER).is_dir():
        pytest.skip(f"{SITE} has no Python for the page. Run `make book`, with npm.")
    return served


@pytest.fixture(params=["sub-path", "file"])
def base(request, served):
    return served if request.param == "sub-path" else f"{SITE.as_uri()}/"


@pytest.fixture
def read(browser, served):
    """Open a page of the site. A finger gets a phone in dark mode."""
    visits = []

    def open_page(path, hand="mouse", base=served):
        screen = PHONE if hand == "finger" else DESKTOP
        visits.append(visit(browser, base + path, screen))
        return visits[-1].page

    yield open_page
    for seen in visits:
        seen.page.context.close()
        assert seen.faults == []
