"""Index the built site for search.

An edition's index has its translated pages, and the English of all the others.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from book.tools import contents
from book.tools.search import index, passages
from book.tools.search.passages import Passage
from book.tools.translation import languages
from book.tools.translation.editions import IN_ENGLISH, Edition

GLOSSARY = "book/glossary.html"
NUMBERED = re.compile(r"([A-Z][a-z]+) (\d+\.\d+)")


def write(site: Path, editions: list[languages.Language]) -> None:
    terms: dict[str, frozenset[str]] = defaultdict(frozenset)
    glossary = (site / GLOSSARY).read_text("utf-8")
    for address, names in passages.glossary_terms(glossary, GLOSSARY):
        terms[address] |= names
    english = [
        replace(passage, names=passage.names | terms[passage.address])
        for page in contents.pages()
        for passage in _read(site, page.name)
    ]
    index.write(english, site / "_search")
    for language in editions:
        folder = site / language.code
        index.write(_in_edition(english, Edition(language), folder), folder / "_search")


def _read(site: Path, name: str) -> Iterator[Passage]:
    html = (site / f"{name}.html").read_text("utf-8")
    return passages.of_page(html, f"{name}.html")


def _in_edition(
    english: list[Passage], edition: Edition, folder: Path
) -> Iterator[Passage]:
    """Each passage keeps its English names, so that these find it too."""
    translated = {
        passage.address: passage
        for page in contents.pages()
        if page.name in languages.translated_pages()
        for passage in _read(folder, page.name)
    }
    for original in english:
        passage = translated.get(original.address) or _untranslated(original, edition)
        yield replace(passage, names=passage.names | original.names)


def _untranslated(passage: Passage, edition: Edition) -> Passage:
    """Link to the English page, and translate a number such as "Theorem 5.1"."""
    title = passage.title
    if numbered := NUMBERED.match(title):
        kind, number = numbered.groups()
        template = "Figure {0}." if kind == "Figure" else f"{kind} {{0}}"
        words = edition.tr(template).format(number).rstrip(".")
        title = words + title[numbered.end() :]
    page = f"{passage.page} {edition.tr(IN_ENGLISH)}"
    names = passages.names_in(title)
    return Passage(f"../{passage.address}", page, title, passage.text, names)
