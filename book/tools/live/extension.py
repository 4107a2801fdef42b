"""The Sphinx extension, which gives cells their controls and a site its Python."""

import json
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from book.tools.live import cells, controls, runtime, samples
from book.tools.translation import editions, languages

TABLE_FORM = "<!-- the form -->"
WORDS = "_words"  # an edition's folder of the code that translates each page's figures

#: The files of stored values that the pages read so far may ask for.
_values: dict[str, bytes] = {}


@cache
def available() -> runtime.Runtime | None:
    try:
        return runtime.Runtime()
    except runtime.Unavailable as reason:
        if os.environ.get("CI"):
            message = f"ERROR: CI must build with Run buttons, but {reason}"
            raise ExtensionError(message) from None
        print(f"The site has no Run buttons, because {reason}", file=sys.stderr)
        return None


def prepare_source(app: Sphinx, docname: str, source: list[str]) -> None:
    """Give each cell its controls, as metadata, and a Markdown page its form."""
    if Path(app.env.doc2path(docname)).suffix != ".ipynb":
        if TABLE_FORM in source[0]:
            form = controls.table_form(working=available() is not None)
            source[0] = source[0].replace(TABLE_FORM, f"```{{raw}} html\n{form}\n```")
    elif available():
        notebook = nbformat.reads(source[0], as_version=4)
        verdicts = cells.judge(notebook)
        bars = controls.bars(verdicts, f"{Path(docname).name}.ipynb")
        for verdict, bar in zip(verdicts, bars):
            verdict.cell.metadata["live"] = {"bar": bar, "runs": verdict.runs}
            verdict.cell.metadata.pop("stored", None)
            _values.update(verdict.files)
        source[0] = json.dumps(notebook)


def place_controls(app: Sphinx, doctree: nodes.document) -> None:
    for cell in list(doctree.findall(nodes.container)):
        if live := cell.get("cell_metadata", {}).get("live"):
            cell.insert(1, nodes.raw("", live["bar"], format="html"))  # after the code
            if live["runs"]:
                cell["classes"].append("live-cell")


def add_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    body = context.get("body", "")
    for marker, part in (('class="live-bar', "cells"), ('id="table-form"', "table")):
        if marker in body and (files := available()):
            folder = f"{context['pathto'](runtime.FOLDER, True)}/"
            settings = files.settings() | {"part": part, "folder": folder}
            if editions.current():  # it shares the Python of the site around it
                settings["folder"] = f"../{folder}"
                settings["words"] = context["pathto"](_words_file(page), True)
            data: dict[str, Any] = {f"data-{k}": v for k, v in settings.items()}
            app.add_js_file("live/start.js", loading_method="defer", **data)
            app.add_css_file("live/controls.css")
            app.add_css_file(f"live/{part}.css")


def _words_file(page: str) -> str:
    return f"{WORDS}/{Path(page).name}.txt"


def write_files(app: Sphinx, error: Exception | None) -> None:
    """Give the English site its Python, and an edition its figures' words."""
    if error or not (files := available()):
        return
    site = Path(app.outdir)
    if edition := editions.current():
        (site / WORDS).mkdir(exist_ok=True)
        for page in languages.translated_pages():
            code = edition.words_code(Path(page))
            (site / _words_file(page)).write_text(code, encoding="utf-8")
    else:
        files.install(site)
        samples.write_all(site / runtime.FOLDER / "samples")
        cells.write_files(_values, site / runtime.FOLDER)


def setup(app: Sphinx) -> None:
    app.connect("source-read", prepare_source, priority=900)  # once outputs are in
    app.connect("doctree-read", place_controls)
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", write_files)
