"""Open a page as a reader would, and list its faults as "kind: detail".

Checks that every page gets use no locator, since the first one on a page is slow.
"""

import base64
import io
import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from PIL import Image

from radlib import plots

from . import audit_cells
from .visits import DESKTOP as DESKTOP
from .visits import LIGHT, emulate, new_tab
from .visits import PHONE as PHONE

MOST_BYTES = 2_500_000
PALETTE = ["BLUE", "ORANGE", "GREEN", "RED", "PURPLE", "SKY", "GREY", "INK"]


def script(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


SCRIPT = script("audit.js")
KINDS = script("audit_kinds.js")
ENGLISH = script("english_left.js")


class Auditor:
    """Audits one page after another, and keeps one tab for each screen.

    Pages share their scripts and styles. So a formula is parsed, a kind of cell is
    edited and a kind of element goes to axe only until a page that has it is sound.
    """

    def __init__(self, browser):
        self.browser = browser
        self.tabs = {}
        self.sound = set()  # formulas, kinds of cell, kinds of element and style hooks
        self.seen = set()  # those, and what the open page has added

    def audit(self, folder, base, path, screen, also_on=None, patience=20_000):
        """List the faults of `folder/path`, where `base` is the folder's address.

        The page is loaded once, on `screen`. If it has markup or styles that no sound
        page had, it is resized to the screen `also_on` and checked again.
        `patience` is how many milliseconds a slider's next picture may take.
        """
        self.seen = set(self.sound)
        tab = self.load(base + path, screen)
        page, faults = tab.page, tab.faults
        formulas = self.new(page.evaluate("audit.settle().then(() => undrawn)"))
        faults += page.evaluate("formulaErrors", list(formulas))
        if (weight := page.evaluate("audit.weight()")) >= MOST_BYTES:
            faults.append(f"too heavy: {weight:,} bytes before anything is moved")
        faults += content_faults(page, folder, base)
        page.evaluate("audit.thinFormulas()")
        if self.new(audit_cells.kinds(page)):
            faults += audit_cells.edit_one(page)
        faults += move_sliders(page, patience)
        faults += press_other_controls(page)
        faults += self.shared_faults(page, screen, also_on)
        if not faults:
            self.sound = self.seen
        return list(dict.fromkeys(faults))

    def new(self, things):
        """Those of `things` that have not been seen, and now have."""
        unseen = set(things) - self.seen
        self.seen |= unseen
        return unseen

    def shared_faults(self, page, screen, also_on):
        """Check new kinds of element, and new styles. This takes the page apart."""
        first, second = self.new(kinds(page)), set()
        if also_on and (self.new(page.evaluate("audit.styleHooks()")) or first):
            resize(page, also_on)
            yield from page.evaluate("audit.read()")
            second = self.new(kinds(page))
        if first or second:
            page.evaluate("audit.keepOnly", list(first | second))
        if second:
            yield from accessibility(page)
        if first:
            resize(page, screen)
            yield from accessibility(page)
        if first and screen["color_scheme"] == "dark":
            yield from faint_colours(page)

    def load(self, url, screen):
        if str(screen) not in self.tabs:
            self.tabs[str(screen)] = new_tab(self.browser, screen | LIGHT)
        tab = self.tabs[str(screen)]
        tab.leave()
        emulate(tab.page, screen)  # the last audit may have left it resized
        tab.load(url).page.evaluate(SCRIPT + KINDS)
        return tab


def content_faults(page, folder, base):
    page.evaluate("audit.unfold(), audit.settle()")
    yield from page.evaluate("[...audit.read(), ...audit.cells()]")
    if page.evaluate("document.documentElement.lang") != "en":
        yield from (f"English left: {text}" for text in page.evaluate(ENGLISH))
    yield from broken_links(page.evaluate("audit.links()"), folder, base)
    yield from missing_frames(page, folder)
    yield from audit_cells.faults(page, folder, base)


def kinds(page):
    return set(json.loads(page.evaluate("audit.noteKinds()")))


def resize(page, screen):
    """Change the size and the theme while the page is hidden, to lay it out once."""
    page.evaluate("document.body.style.display = 'none'")
    emulate(page, screen)
    page.evaluate("audit.settle()")
    page.evaluate("document.body.style.display = '', audit.settle()")


@cache
def anchors(file):
    text = file.read_text(encoding="utf-8")
    return set(re.findall(r'<\w[^<>]*?\sid="([^"]*)"', text))


def broken_links(links, folder, base):
    for link in links:
        if urlsplit(link)[:2] != urlsplit(base)[:2]:
            continue  # another site
        address, _, anchor = link.partition("#")
        file = folder / unquote(address.partition("?")[0].removeprefix(base))
        if address.endswith("/"):
            file /= "index.html"
        if not address.startswith(base) or not file.is_file():
            yield f"broken link: {link.removeprefix(base)}"
        elif anchor and file.suffix == ".html" and unquote(anchor) not in anchors(file):
            yield f"broken anchor: {link.removeprefix(base)}"


@cache
def axe_script():
    return Axe().axe_script


def accessibility(page, within=None):
    """What axe-core finds serious or critical in the book's own content."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe_script())
    return page.evaluate(
        """async (within) => {
            const include = within ?? window.audit?.article ?? "article";
            axe.configure(
                {rules: [{id: "color-contrast", selector: ":not([data-repeat])"}]});
            const lesser = axe._audit.rules.filter(
                ({impact}) => impact === "minor" || impact === "moderate");
            const rules = Object.fromEntries(
                lesser.map(({id}) => [id, {enabled: false}]));
            const {violations} = await axe.run(
                {include, exclude: "mjx-math, mjx-assistive-mml"},
                {rules, resultTypes: ["violations"], preload: false});
            return violations
                .map(({id, nodes}) => `axe: ${id}, ${nodes.length} times, first in `
                    + `${nodes[0].html.slice(0, 160)} ${nodes[0].failureSummary}`);
        }""",
        within,
    )


def luminance(rgb):
    light = np.array(rgb[:3]) / 255
    linear = np.where(light < 0.04045, light / 12.92, ((light + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def faint_colours(page):
    """Show the palette as a figure is shown. Each colour needs a contrast of 3."""
    if not page.evaluate("audit.attributes('figure.explore .panels img', 'src')"):
        return
    swatches = Image.new("RGB", (300, 20), "white")
    for i, name in enumerate(PALETTE):
        swatches.paste(getattr(plots, name), (30 * i, 0, 30 * i + 30, 20))
    swatches.save(file := io.BytesIO(), "png")
    data = base64.b64encode(file.getvalue()).decode()
    page.evaluate("src => audit.overlay(src)", f"data:image/png;base64,{data}")
    shot = page.screenshot(clip={"x": 0, "y": 0, "width": 300, "height": 20})
    page.evaluate("document.getElementById('overlay').remove()")
    seen = Image.open(io.BytesIO(shot)).convert("RGB")
    paper = luminance(seen.getpixel((285, 10)))
    for i, name in enumerate(PALETTE):
        low, high = sorted([paper, luminance(seen.getpixel((30 * i + 15, 10)))])
        if (contrast := (high + 0.05) / (low + 0.05)) < 3:
            yield f"faint colour: {name} has a contrast of {contrast:.1f}"


def missing_frames(page, folder):
    lists = page.evaluate("audit.attributes('[data-frames]', 'data-frames')")
    for name in " ".join(frame for text in lists for frame in json.loads(text)).split():
        if not (folder / "_frames" / f"{name}.webp").is_file():
            yield f"missing frame: {name}"


def move_sliders(page, patience):
    """Take one step of every slider by keyboard.

    The build names a picture after its pixels, and has already refused a step that
    changes nothing, or the figure's size.
    """
    keys = page.evaluate("audit.findControls('figure.explore input[type=range]')")
    for i, key in enumerate(keys):
        yield from watched(page, f"audit.watch(audit.focus({i}), {patience})", key)


def press_other_controls(page):
    # These have tests of their own, and some would start Python.
    apart = (
        ".copybtn, .explore *, .figure-tools *, .live-bar *, #your-table *, .question *"
    )
    others = f"article :is(button, input[type=range]):not({apart})"
    for i, key in enumerate(page.evaluate("s => audit.findControls(s, true)", others)):
        yield from watched(page, f"audit.watchOther(audit.focus({i}))", key)


def watched(page, watch, key):
    """Press a key, and return what the script `watch` finds wrong with its effect."""
    page.evaluate(f"() => {{ audit.finish = {watch} }}")
    page.keyboard.press(key)
    return page.evaluate("audit.finish()")
