"""The audit of a page's cells, which starts no Python."""

import json
import re
from urllib.parse import unquote

MARK = "# the reader's own line"
#: `grey` says whether a cell's result looks stale, and is null if it has none.
CELLS = """() => [...document.querySelectorAll(".cell:has(.live-bar)")].map((cell) => {
    const bar = cell.querySelector(".live-bar");
    const result = cell.querySelector(".cell_output :is(pre, .explore .panels)");
    const style = result && getComputedStyle(result);
    return {
        id: bar.dataset.cell,
        needs: JSON.parse(bar.dataset.needs),
        code: cell.querySelector(".cell_input pre").textContent.replace(/\\n$/, ""),
        kind: [cell.className, bar.className, result?.localName].join(),
        grey: style && (style.fontStyle === "italic" || style.opacity < 1),
    };
})"""
DOWNLOADS = "article a[download][href$='.ipynb']"


def kinds(page):
    """The kinds of cell that `edit_one` would check. Scripts treat a kind alike."""
    cells = page.evaluate(CELLS)
    _, users = numpy_users(cells)
    if not users or page.url.startswith("file:"):  # which has no editor
        return set()
    language = page.evaluate("document.documentElement.lang")
    return {f"cells in {language}", *(cells[i]["kind"] for i in users)}


def numpy_users(cells):
    """The index of the first cell that imports NumPy, and of each that relies on it."""
    importers = [i for i, c in enumerate(cells) if "import numpy as np" in c["code"]]
    if not importers:
        return None, []
    first, until, *_ = *importers, len(cells)
    uses = re.compile(r"^\w.*\bnp\.", re.MULTILINE)
    return first, [i for i in range(first, until) if uses.search(cells[i]["code"])]


def sources(file):
    notebook = json.loads(file.read_text(encoding="utf-8"))
    return {cell.get("id"): "".join(cell["source"]) for cell in notebook["cells"]}


def faults(page, folder, base):
    """What would keep an edit from marking results as stale, or from a download."""
    cells = page.evaluate(CELLS)
    importer, users = numpy_users(cells)
    for i in users:
        if cells[i]["grey"] is not None and importer not in [i, *cells[i]["needs"]]:
            yield f"looks current: {cells[i]['code'][:60]}"
    for link in page.evaluate("audit.links", DOWNLOADS):
        file = folder / unquote(link.removeprefix(base))
        if file.is_file() and importer is not None:  # or it is a broken link
            cell = cells[importer]
            if sources(file).get(cell["id"]) != cell["code"]:
                yield f"edit left out: {file.name} lacks the cell {cell['id']}"


def edit_one(page):
    """Edit the cell that imports NumPy, download the notebook, and reset the cell."""
    before = page.evaluate(CELLS)
    importer, users = numpy_users(before)
    cell = page.locator(".cell:has(.live-bar)").nth(importer)
    cell.locator("[data-do=edit]").dispatch_event("click")
    cell.locator(".cm-focused").wait_for()
    page.keyboard.insert_text(f"{MARK}\n")
    edited = page.evaluate(CELLS)
    for i in users:
        if edited[i]["grey"] is False:
            yield f"looks current: {edited[i]['code'][:60]}"
    for link in page.locator(DOWNLOADS).all()[:2]:
        with page.expect_download() as saved:
            link.dispatch_event("click")
        downloaded = sources(saved.value.path()).values()
        if f"{MARK}\n{before[importer]['code']}" not in downloaded:
            yield "edit left out: the downloaded notebook has the book's code"
    cell.locator("[data-do=reset]").dispatch_event("click")
    cell.locator("[data-do=reset]").wait_for(state="hidden")
    if any(user["grey"] for user in page.evaluate(CELLS)):
        yield "looks stale: after Reset"
