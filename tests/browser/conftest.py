from collections import defaultdict

import pytest
from playwright.sync_api import expect, sync_playwright

from book.tools import chromium
from book.tools.live.runtime import FOLDER

from .server import SITE, serve
from .visits import DESKTOP, LIGHT, NO_FORMULAS, PHONE, new_tab

expect.set_options(timeout=120_000)  # other tests share the machine
#: A test leaves a page too soon to repay the optimising of any but its busiest code.
OPTIMISE_LATE = (
    "--js-flags=--no-maglev --invocation-count-for-turbofan=30000"
    " --wasm-tiering-budget=500000000 --wasm-lazy-validation"
)
#: How many of a page's formulas `read` has typeset.
FORMULAS = {"all": {}, "some": LIGHT, "none": LIGHT | NO_FORMULAS}


def open_browser():
    """A fixture's body. Playwright's event loop must end before other tests run."""
    if chromium.find() is None:
        pytest.skip(chromium.HOW_TO_INSTALL)
    with sync_playwright() as playwright:
        launched = chromium.launch(playwright, OPTIMISE_LATE)
        yield launched
        launched.close()


browser = pytest.fixture(open_browser, scope="package", name="browser")


@pytest.fixture(scope="package")
def served():
    """The address of the built website."""
    if not (SITE / "index.html").exists():
        pytest.skip(f"There is no website in {SITE}. Build it with `make book`.")
    with serve(SITE) as address:
        yield address


@pytest.fixture(scope="package")
def live_site(served):
    """The same address, for tests that need Python in the page."""
    if not (SITE / FOLDER).is_dir():
        pytest.skip(f"{SITE} has no Python for the page. Run `make book`.")
    return served


@pytest.fixture(params=["sub-path", "file"])
def base(request, served):
    return served if request.param == "sub-path" else f"{SITE.as_uri()}/"


@pytest.fixture(scope="package")
def idle_tabs(browser):
    """The tabs that earlier tests have finished with, for each screen."""
    return defaultdict(list)


@pytest.fixture
def load(browser, idle_tabs):
    """Open an address, with nothing stored. A fault on the way fails the test.

    Without `reuse` the tab is new, and no later test gets it.
    """
    taken = []

    def open_address(url, screen, reuse=True):
        idle = idle_tabs[str(screen)] if reuse else []
        tab = idle.pop() if idle else new_tab(browser, screen)
        taken.append((tab, idle))
        return tab.load(url).page

    yield open_address
    faults = [fault for tab, _ in taken for fault in tab.faults]
    for tab, idle in taken:
        tab.leave()
        idle.append(tab)
    assert faults == []


@pytest.fixture
def read(load, served):
    """Open a page of the site. A finger gets a phone in dark mode."""

    def open_page(path, hand="mouse", base=served, formulas="some"):
        screen = PHONE if hand == "finger" else DESKTOP
        return load(base + path, screen | FORMULAS[formulas])

    return open_page
