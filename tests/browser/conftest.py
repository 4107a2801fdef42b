from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from book.tools import chromium
from book.tools.live.runtime import FOLDER

from .server import SITE, serve
from .visits import DESKTOP, LIGHT, NO_FORMULAS, PHONE, Tabs

expect.set_options(timeout=120_000)  # other tests share the machine
#: A test leaves a page too soon to repay the optimising of any but its busiest code.
OPTIMISE_LATE = (
    "--js-flags=--no-maglev --invocation-count-for-turbofan=30000"
    " --wasm-tiering-budget=500000000 --wasm-lazy-validation"
)
#: Without these, a page takes a tenth less time to load. This list replaces
#: Playwright's own, so all but the first three are those that Playwright must avoid.
UNUSED_FEATURES = [
    "BackgroundResourceFetch",
    "PartitionAllocBackupRefPtr",
    "RenderDocument",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsUpgrades",
    "PaintHolding",
    "ThirdPartyStoragePartitioning",
]
#: How many of a page's formulas `read` has typeset.
FORMULAS = {"all": {}, "some": LIGHT, "none": LIGHT | NO_FORMULAS}


def open_browser():
    """A fixture's body. Playwright's event loop must end before other tests run."""
    if chromium.find() is None:
        pytest.skip(chromium.HOW_TO_INSTALL)
    with sync_playwright() as playwright:
        unused = f"--disable-features={','.join(UNUSED_FEATURES)}"
        launched = chromium.launch(playwright, OPTIMISE_LATE, unused)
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
def tabs(browser):
    return Tabs(browser)


@pytest.fixture
def load(tabs):
    """Open an address as `Tabs.open` does, until the test ends."""
    with ExitStack() as opened:

        def open_address(url, screen, reuse=True):
            return opened.enter_context(tabs.open(url, screen, reuse))

        yield open_address


@pytest.fixture
def read(load, served):
    """Open a page of the site. A finger gets a phone in dark mode."""

    def open_page(path, hand="mouse", base=served, formulas="some"):
        screen = PHONE if hand == "finger" else DESKTOP
        return load(base + path, screen | FORMULAS[formulas])

    return open_page
