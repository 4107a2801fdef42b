"""Run a chapter's cells in the browser, and compare them with the notebook's run.

This needs no built site. To try one chapter, add `-k 13-`.
"""

import base64
import inspect
import json
import shutil
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from book.tools import ROOT, chromium
from book.tools.live import cells, runtime, statements
from book.tools.live.inpage import arrays
from book.tools.running import cache, plotted
from book.tools.running.frames import FRAMES

from .live_kit import opened
from .server import serve
from .visits import DESKTOP

START = """async ({large, code, ...sizes}) => {
    const {Python} = await import("./live/python.js");
    const address = (name) => new URL(`_live/${name}`, location).href;
    window.python = new Python({large: address(large), code: address(code), ...sizes});
}"""
RUN = """async (sent) => {
    const details = JSON.parse(sent);
    let printed = "", pictures = [];
    const news = ({kind, text = "", frame}) => {
        if (kind === "again") [printed, pictures] = ["", []];
        printed += text + (frame?.printed.map((news) => news.text).join("") ?? "");
        pictures.push(...(frame?.pictures ?? []));
    };
    const failure = await python.ask({task: "run", details}, {status() {}, news});
    const data = pictures.map(({svg}) => svg.split("</svg>").pop());
    return [printed + (failure?.text ?? ""), data];
}"""
# The page draws each picture as it does for a reader, and appends the plotted data.
WATCH_PLOTS = f"""
import base64
import matplotlib
from inpage import arrays, plots

def watch(svg=plots.svg, arrays=arrays, base64=base64, names={{}}):
    exec({inspect.getsource(plotted)!r}, names)

    def svg_and_data(figure, **options):
        data = base64.b64encode(arrays.pack(names["plotted"](figure))).decode()
        return svg(figure, **options) + data

    plots.svg = svg_and_data

watch()
"""
SCRIPT = """
import contextlib, pathlib, sys, tempfile

sys.stdout.room = sys.maxsize  # or a long output is cut
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    for name, content in {files!r}.items():
        pathlib.Path(name).write_bytes(content)
    exec({source!r}, {{}})
"""
TOLERANCE = 1e-9  # of an array's greatest size: the two NumPys may round differently


class PagePython:
    """An empty page with the site's Python, which several chapters share."""

    def __init__(self, page, folder):
        self.page, self.folder = page, folder

    def run(self, so_far):
        """What the last cell printed, and the plotted data of its figures."""
        sent = json.dumps(so_far)  # Playwright would pass each value on by itself
        printed, pictures = self.page.evaluate(RUN, sent)
        return printed, [arrays.unpack(base64.b64decode(data)) for data in pictures]

    def script(self, source, files):
        """What a script prints. `files` maps names in its working folder to bytes."""
        return self.run([as_sent(SCRIPT.format(source=source, files=files))])[0]

    def differences(self, path, verdicts):
        """Run each cell that has a Run button, and describe each that differs."""
        run = json.loads(cache.cached_run(path).read_bytes())
        native = {cell["id"]: cell["metadata"] for cell in run["cells"]}
        so_far, found = [], []
        for verdict in verdicts:
            cell = verdict.cell
            so_far.append(
                as_sent(cell.source, statements.is_folded(cell), verdict.stored)
            )
            cells.write_files(verdict.files, self.folder)
            if verdict.runs:
                printed, figures = self.run(so_far)
                expected = _figures(native[cell.id])
                assert bool(expected) == (verdict.kind == "figure"), cell.source
                faults = [*_other_text(cell, printed), *other_data(expected, figures)]
                found += [f"cell {cell.id}: {fault}" for fault in faults]
        assert so_far
        return found


@contextmanager
def started(browser, folder):
    try:
        files = runtime.Runtime()
    except runtime.Unavailable as reason:
        pytest.skip(str(reason))
    files.install(folder)
    shutil.copytree(ROOT / "book" / "_static", folder, dirs_exist_ok=True)
    (folder / "index.html").write_text("<script src='words.js'></script>")
    # The other tests' browser optimises late, which does not suit so long a run.
    own = chromium.launch(SimpleNamespace(chromium=browser.browser_type))
    with own, serve(folder) as base, opened(own, base, DESKTOP) as seen:
        seen.page.evaluate(START, files.settings())
        python = PagePython(seen.page, folder / runtime.FOLDER)
        assert python.run([as_sent(WATCH_PLOTS)]) == ("", [])
        yield python


def as_sent(source, folded=False, stored=()):
    return {"source": source, "original": source, "folded": folded, "stored": [*stored]}


def _figures(metadata):
    records = metadata.get("plotted", [])
    return [one for r in records for one in arrays.unpack(base64.b64decode(r["data"]))]


def _other_text(cell, printed):
    """Jupyter shows what a cell printed and then its value, which it may wrap."""
    data = [output.data for output in cell.outputs if "data" in output]
    values = [one["text/plain"] for one in data if FRAMES not in one]
    text = "".join(o.get("text", "") for o in cell.outputs) + "\n".join(values)
    tidy = (lambda t: "".join(t.split())) if values else str
    if tidy(printed) != tidy(text):
        yield f"the notebook prints\n{text}\nbut the page prints\n{printed}"


def other_data(expected, figures):
    """Describe each part of the figures that is not as expected."""
    if [list(figure) for figure in figures] != [list(figure) for figure in expected]:
        yield "the page draws other figures, or other parts"
        return
    for wanted, figure in zip(expected, figures):
        for name, part in wanted.items():
            if isinstance(part, str):
                if figure[name] != part:
                    yield f"{name} is {figure[name]!r}, not {part!r}"
            elif figure[name].shape != part.shape:
                yield f"{name} has the shape {figure[name].shape}, not {part.shape}"
            else:
                size = np.abs(part[np.isfinite(part)]).max(initial=0)
                close = np.isclose(figure[name], part, 0, TOLERANCE * size, True)
                if not close.all():
                    yield f"{name} has {figure[name][~close][0]}, not {part[~close][0]}"
