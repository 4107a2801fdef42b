"""Open pages in Chromium, and record what goes wrong while they load and run."""

from collections import defaultdict
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Page

DESKTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"}
PHONE = {
    "viewport": {"width": 360, "height": 780},
    "color_scheme": "dark",
    "has_touch": True,
    "is_mobile": True,
}
#: Add this to a screen if the test does not depend on the formulas of the page's text.
#: Typesetting them is two thirds of the time that a chapter takes to load.
NO_FORMULAS = {"formulas": False}
REPLACE_FORMULAS = """document.addEventListener("readystatechange", () => {
    for (const math of document.querySelectorAll(".math")) math.textContent = "x";
    if (window.MathJax) MathJax.startup = {typeset: false};
}, {once: true})"""
#: Or add this, to draw only some of the formulas and colour only some of the code.
LIGHT = {"light": True}
LIGHTEN = Path(__file__).with_name("lighten.js")
HANDS = ["mouse", "finger", "keyboard"]
SETTLED = """async () => {
    await MathJax.startup.promise;
    await document.fonts.ready;
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
}"""
#: The page is emptied, or it is styled and laid out once more as it closes.
CLEAR = """document.body?.replaceChildren();
    try { localStorage.clear(); sessionStorage.clear() } catch {}"""


@dataclass
class Visit:
    """A tab, with the faults since `load`.

    It hears only of requests that fail, since Playwright is slow to report the rest.
    """

    page: Page
    host: str = ""
    faults: list[str] = field(default_factory=list)
    fetched: list[str] = field(default_factory=list)  # see `on_response`

    def __post_init__(self):
        self.page.context.on("requestfailed", self._on_failure)
        self.page.on("console", self._on_message)
        self.page.on("pageerror", self._on_error)

    def load(self, url):
        """Load `url` as a new reader would, with nothing stored for the site."""
        self.leave()
        self.host, self.faults = urlsplit(url).netloc, []
        self.page.goto(url)
        return self

    def leave(self):
        if self.page.url != "about:blank":
            self.page.evaluate(CLEAR)
            self.page.goto("about:blank")

    def on_response(self, response):
        """A page that starts Python needs this too: a worker's 404 is not logged."""
        self.fetched.append(response.url)
        if response.status >= 400:
            self.faults.append(f"missing file: {response.url}")

    def _on_failure(self, request):
        # An outside request fails: `chromium.launch` resolves no host but this machine.
        scheme, host, *_ = urlsplit(request.url)
        if scheme in ("http", "https") and host != self.host:
            self.faults.append(f"outside request: {request.url}")
        elif "NOT_FOUND" in request.failure:
            self.faults.append(f"missing file: {request.url}")

    def _on_message(self, message):
        if message.type != "error":
            return
        if "Failed to load resource" not in message.text:
            self.faults.append(f"script error: {message.text}")
        elif "the server responded" in message.text:
            self.faults.append(f"missing file: {message.location['url']}")

    def _on_error(self, error):
        self.faults.append(f"script error: {error.message}")


def device(screen):
    """Playwright's options for a screen."""
    return {k: v for k, v in screen.items() if k not in LIGHT | NO_FORMULAS}


def lighten(page, screen):
    """Add the scripts that a screen asks for, and return them."""
    scripts = []
    if not screen.get("formulas", True):
        scripts.append(page.add_init_script(REPLACE_FORMULAS))
    if screen.get("light"):
        scripts.append(page.add_init_script(path=LIGHTEN))
    return scripts


def emulate(page, screen):
    """Give a page the size and the colours of `screen`."""
    page.set_viewport_size(screen["viewport"])
    page.emulate_media(color_scheme=screen["color_scheme"])


def new_tab(browser, screen):
    page = browser.new_context(**device(screen)).new_page()
    lighten(page, screen)
    page.set_default_timeout(120_000)  # other tests share the machine
    return Visit(page)


class Tabs:
    """Lends tabs, since a new one takes about a second more over its first pages."""

    def __init__(self, browser):
        self.browser = browser
        self.idle = defaultdict(list)

    @contextmanager
    def open(self, url, screen, reuse=True):
        """Yield a page at `url`, with nothing stored. It must end with no fault.

        Without `reuse` the tab is new, and is closed afterwards.
        """
        # A tab that goes from a server to a file, or back, starts a new process.
        idle = self.idle[str(device(screen)), urlsplit(url).scheme] if reuse else []
        tab = idle.pop() if idle else new_tab(self.browser, device(screen))
        with ExitStack() as scripts:
            for script in lighten(tab.page, screen):
                scripts.enter_context(script)
            yield tab.load(url).page
        faults = list(tab.faults)
        if reuse:
            tab.leave()
            idle.append(tab)
        else:
            tab.page.context.close()
        assert faults == []


def visit(browser, url, screen):
    """Load `url` in a tab of its own, which the caller closes.

    A tab that has already shown a page of the site loads the next one faster.
    Where that will do, use the fixtures `read`, `load` and `tabs`.
    """
    return new_tab(browser, screen).load(url)


def press(target, hand):
    if hand == "keyboard":
        target.press("Enter")
    elif hand == "finger":
        target.tap()
    else:
        target.click()
