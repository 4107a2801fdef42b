"""The Sphinx extension: the language switch, and an edition's titles and controls."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from book.tools.translation import catalogue, controls, editions, languages
from radlib import words

SHARED = re.compile(r'(?<=["\'])((?:\.\./)*(?:_static|_images)/)')


def configure(app: Sphinx, config: Config) -> None:
    if languages.chosen():
        ends = ["languages.html", "article-header-buttons.html"]
        config.html_theme_options["article_header_end"] = ends
        app.add_js_file("languages.js")
        app.add_css_file("languages.css", priority=900)
    if edition := editions.current():
        config.smartquotes = False
        words.use(edition.python_words())
        table = json.dumps(edition.script_words(), ensure_ascii=False)
        script = f"window.WORDS = {table};".replace("<", r"\u003c")
        app.add_js_file(None, body=script, priority=99)


def titles(app: Sphinx, doctree: nodes.document) -> None:
    """Translate each heading, after Sphinx has made its id from the English."""
    for paragraph in list(doctree.findall(nodes.paragraph)):
        first = paragraph[0] if len(paragraph) else None
        if isinstance(first, nodes.Text) and first.startswith(editions.TITLE_MARK):
            rest = nodes.Text(first.removeprefix(editions.TITLE_MARK).lstrip())
            section = paragraph.parent
            section.remove(paragraph)
            title = next(section.findall(nodes.title))
            title.children = []
            title.extend([rest, *paragraph.children[1:]])


def add_languages(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """Give book/_templates/languages.html this page's address in each language."""
    current = languages.current() or languages.ENGLISH
    root = "../" * (page.count("/") + current.folder.count("/"))
    context["language"] = current.tag
    context["editions"] = {
        language: f"{root}{language.folder}{page}.html"
        for language in [languages.ENGLISH, *languages.chosen()]
    }


def translate_article(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    if (edition := editions.current()) and doctree is not None:
        body = controls.in_article(context["body"], edition.catalogue("site"))
        if page in languages.translated_pages():
            credit = editions.HTML.credit(edition.tr(editions.CREDIT))
            body = body.replace("</h1>", f"</h1>{credit}", 1)
        context["body"] = body


def finish(app: Sphinx, error: Exception | None) -> None:
    """Translate the theme's words, share the English site's files, write templates."""
    if error or not (edition := editions.current()):
        return
    site = Path(app.outdir)
    for shared in ("_static", "_images"):
        shutil.rmtree(site / shared, ignore_errors=True)
    known = edition.catalogue("site")
    for file in sorted(site.rglob("*.html")):
        html = controls.around_article(file.read_text("utf-8"), known)
        file.write_text(SHARED.sub(r"../\1", html), "utf-8")
    folder = catalogue.TEMPLATES / edition.language.code
    # A course's site looks up only some passages, so its templates would be partial.
    if not os.environ.get("BOOK_CHAPTERS"):
        shutil.rmtree(folder, ignore_errors=True)
        pages = [Path(name).name for name in languages.translated_pages()]
        for name in ["site", "figures", *pages]:
            catalogue.write(edition.catalogue(name).requested, folder / f"{name}.pot")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", configure)
    app.connect("doctree-read", titles, priority=100)  # before contents are collected
    app.connect("html-page-context", add_languages)
    app.connect("html-page-context", translate_article, priority=940)  # after ids
    app.connect("build-finished", finish, priority=990)
