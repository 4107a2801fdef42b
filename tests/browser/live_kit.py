"""What the tests of Python in the page share."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from . import audit
from .visits import emulate, visit

CHAPTER = "notebooks/01-definition.html"
TABLE = "book/your-table.html"
#: The cells that were edited or run. test_site.py audits the rest of a chapter.
USED_CELLS = ".cell:has(.live-editor, .live-output)"
PATIENCE = 240_000  # milliseconds: enough for any machine, however busy
#: A line of Python that never ends and, unlike a loop, uses no processor.
HANG = (
    "__import__('js').eval('Atomics.wait(new Int32Array("
    "new WebAssembly.Memory({initial: 1, maximum: 1, shared: true}).buffer), 0, 0)')"
)
#: Axe is slow over a whole chapter, even when it judges only a part.
SHOW_ONLY = """(selector) => {
    for (const block of document.querySelectorAll("article section > *")) {
        const needed = block.matches(selector) || block.querySelector(selector);
        block.style.display = needed ? "" : "none";
    }
}"""


@contextmanager
def opened(browser, url, screen):
    """A visit that must end with no script error and no request to another host."""
    seen = visit(browser, url, screen)
    seen.page.set_default_timeout(PATIENCE)
    seen.page.on("response", seen.on_response)
    try:
        yield seen
    finally:
        seen.page.context.close()
    assert not seen.faults, "\n".join(seen.faults)


def switch(page, screen):
    """Make a phone's page a desktop's, or a phone's again, so both use one Python."""
    touch = {"enabled": screen.get("has_touch", False)}
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setTouchEmulationEnabled", touch)
    emulate(page, screen)
    assert page.evaluate("matchMedia('(pointer: coarse)').matches") == touch["enabled"]


def sideways_scrolling(page):
    page.evaluate(audit.SCRIPT)
    return [f for f in page.evaluate("audit.read()") if f.startswith("sideways")]


def cell_faults(page):
    """Sideways scrolling in a chapter, and what axe finds in its used cells."""
    faults = sideways_scrolling(page)
    page.evaluate(SHOW_ONLY, USED_CELLS)
    faults += audit.accessibility(page, USED_CELLS)
    page.evaluate(SHOW_ONLY, "*")
    return faults


def control(cell, name):
    return cell.get_by_role("button", name=name, exact=True)


def says(cell, text):
    """Each miss of `expect` on a hidden element describes the whole page, so wait."""
    status = cell.locator(".live-status")
    status.filter(has_text=re.compile(r"\S")).wait_for(state="attached")
    expect(status).to_contain_text(text, timeout=PATIENCE)


def code(cell):
    return "\n".join(cell.locator(".cm-line").all_text_contents())


def write(cell, source):
    if control(cell, "Edit").is_visible():
        control(cell, "Edit").click()
    cell.locator(".cm-content").click()
    cell.page.keyboard.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(source)
    says(cell, "Edited")


def run(cell, ending="Ran in"):
    control(cell, "Run").click()
    says(cell, ending)
    return cell.locator(".live-output").text_content()
