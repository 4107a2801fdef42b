"""The Sphinx extension. With BOOK_CHAPTER set, it runs that chapter's code alone."""

import os
import re
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from book.tools import contents, exit_on_book_error, slides
from book.tools.rendering.markdown import CLOSING
from book.tools.site import downloads, pages

THEBE_SETTINGS = re.compile(r'<script type="text/x-thebe-config">.*?</script>', re.S)

_sources: dict[str, str] = {}


@exit_on_book_error()
def prepare_pages(app: Sphinx) -> None:
    notebooks = contents.notebooks(os.environ.get("BOOK_CHAPTER", ""))
    for page in contents.pages():
        if page.path.suffix == ".md" or page.path in notebooks:
            _sources[page.name] = pages.source(page, Path(app.outdir))
        else:
            _sources[page.name] = pages.outline(page.path)


def swap_source(app: Sphinx, docname: str, source: list[str]) -> None:
    source[0] = _sources[docname]


def keep_chapter_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Number chapters by their file names, even when a course leaves some out."""
    for page in contents.chapters():
        env.titles[page.name]["secnumber"] = [page.number]
        for entry in env.tocs[page.name].findall(nodes.reference):
            if entry.get("secnumber"):
                entry["secnumber"] = [page.number]
        figures = env.toc_fignumbers.get(page.name, {})
        for numbers in (env.toc_secnumbers[page.name], *figures.values()):
            numbers.update({k: (page.number, *v[1:]) for k, v in numbers.items() if v})
    return []


def keep_punctuation_with_formulas(
    app: Sphinx, doctree: nodes.document, _: str
) -> None:
    """Stop the punctuation after a formula from starting a new line."""
    for formula in list(doctree.findall(nodes.math)):
        parent = formula.parent
        at = parent.index(formula)
        after = parent[at + 1] if at + 1 < len(parent) else None
        if isinstance(after, nodes.Text) and (mark := CLOSING.match(after)):
            parent[at + 1] = nodes.Text(after[mark.end() :])
            pair = [formula, nodes.Text(mark[0])]
            parent[at] = nodes.inline("", "", *pair, classes=["unbroken"])


def drop_unused_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """Remove Thebe, which calls another server, and the unused toggles and cards."""
    context["body"] = THEBE_SETTINGS.sub("", context.get("body", ""))
    for kind in ("script_files", "css_files"):
        context[kind] = [
            file
            for file in context.get(kind, [])
            if not any(
                word in f"{file.filename} {file.attributes.get('body', '')}".lower()
                for word in ("thebe", "toggle", "design")
            )
        ]


def configure(app: Sphinx, config: Config) -> None:
    # The parts that _config.yml lists weigh 400 kB less than MathJax's bundle.
    config.mathjax_path = "mathjax/startup.js"
    config.html_title = contents.title()
    config.html_theme_options["logo"]["text"] = escape(contents.title())


def replace_sphinx_search(app: Sphinx) -> None:
    """Keep the search page, but write no index: `book.tools.search` does that."""
    setattr(app.builder, "search", False)  # noqa: B010
    app.config.html_additional_pages["search"] = "search.html"


@exit_on_book_error()
def write_other_files(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        downloads.write_all(Path(app.outdir) / "downloads")
        slides.copy_player(Path(app.outdir))


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("book.tools.live.extension")
    for name in ("icons", "anchors", "docstrings"):
        app.setup_extension(f"book.tools.site.{name}")
    app.setup_extension("book.tools.translation.extension")
    app.add_css_file("questions.css", priority=900)
    app.add_js_file("words.js", priority=100)
    app.add_js_file("questions.js")
    app.add_js_file("download.js")
    app.connect("config-inited", configure)
    app.connect("builder-inited", prepare_pages)
    app.connect("builder-inited", replace_sphinx_search)
    app.connect("env-get-updated", keep_chapter_numbers, priority=900)
    app.connect("source-read", swap_source)
    app.connect("doctree-resolved", keep_punctuation_with_formulas)
    app.connect("html-page-context", drop_unused_scripts, priority=900)
    app.connect("build-finished", write_other_files)
    return {"parallel_read_safe": False}
