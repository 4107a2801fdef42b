"""What the tests of Python in the page share."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from . import audit
from .visits import visit

CHAPTER = "notebooks/01-definition.html"
TABLE = "book/your-table.html"
#: The cells that were edited or run. test_site.py audits the rest of a chapter.
USED_CELLS = ".cell:has(.live-editor, .live-output)"
TYPESET = "Promise.resolve(window.MathJax?.startup?.promise).then(() => {})"
PATIENCE = 240_000  # milliseconds: enough for any machine, however busy


@contextmanager
def opened(browser, url, screen):
    """A visit that must end with no script error and no request to another host."""
    seen = visit(browser, url, screen)
    seen.page.set_default_timeout(PATIENCE)
    # Playwright's "networkidle" never comes if a font is requested after a pause.
    seen.page.evaluate(TYPESET)
    loaded = None
    while loaded != len(seen.sizes):
        loaded = len(seen.sizes)
        seen.page.wait_for_timeout(500)
    try:
        yield seen
    finally:
        seen.page.context.close()
    assert not seen.faults, "\n".join(seen.faults)


def layout_faults(page, within=None):
    """Sideways scrolling in the page as it now stands, and faint text and the like."""
    page.evaluate(audit.SCRIPT)
    wide = [f for f in page.evaluate("audit.read()") if f.startswith("sideways")]
    page.evaluate("audit.thinFormulas()")
    return wide + audit.accessibility(page, within)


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
