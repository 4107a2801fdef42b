"""One language's edition: its sources, its words and its links to the English."""

import pprint
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from book.tools import ROOT
from book.tools.rendering import templates
from book.tools.running.frames import FRAMES
from book.tools.source import links, markup, notebooks
from book.tools.translation import catalogue, controls, languages
from book.tools.translation.catalogue import Catalogue
from book.tools.translation.languages import Language
from book.tools.translation.passages import Translator

HTML = templates.Macros("edition.html")

#: Opens the paragraph that holds a heading's translation, until `titles` moves it.
TITLE_MARK = "⟦title⟧"

NOTICE = "This passage has changed in English, and is not translated yet."
IN_ENGLISH = "(in English)"
CREDIT = (
    "This edition was translated from the English by a language model. No person has "
    "reviewed it. Code and what it prints are left as they are."
)
STUB = "This page has not been translated."
STUB_LINK = "Read it in English"
WORDS_CELL = "Run this cell, so that figures and questions are translated"


@dataclass(frozen=True)
class Edition:
    language: Language

    def catalogue(self, name: str) -> Catalogue:
        return catalogue.of(self.language, name)

    def tr(self, english: str) -> str:
        """Translate one of the site's own sentences."""
        return self.catalogue("site").find(english, "page") or english

    @property
    def notice(self) -> str:
        return HTML.untranslated(self.tr(NOTICE))

    def _translations(self, name: str, files: list[Path]) -> dict[str, str]:
        """Translate the texts that `files` pass to `tr`."""
        found = {
            english: self.catalogue(name).find(english, "code", note=file.name)
            for english, file in controls.tr_calls(sorted(files))
        }
        return {english: text for english, text in found.items() if text}

    def script_words(self) -> dict[str, str]:
        return self._translations("site", [*ROOT.glob("book/_static/**/*.js")])

    def python_words(self) -> dict[str, str]:
        patterns = ["radlib/**/*.py", "radlib/**/*.js"]
        patterns += ["book/tools/site/*.py", "book/tools/source/*.py"]
        return self._translations(
            "figures", [f for p in patterns for f in ROOT.glob(p)]
        )

    def words_code(self, path: Path) -> str:
        """Return the code that sets this language for figures and questions."""
        words = self.python_words() | self.catalogue(path.stem).within("figure")
        table = pprint.pformat(words, width=10_000).replace("', '", "',\n '")
        return (
            f"import radlib.words\n\nradlib.words.use({table}, {self.language.font!r})"
        )

    def _translator(self, path: Path, for_site: bool) -> Translator:
        def heading(hashes: str, english: str, words: str) -> str:
            # Either way the heading keeps its English address.
            if for_site:
                return f"{hashes} {english}\n\n{TITLE_MARK} {words}"
            return markup.anchored(hashes, english, words)

        return Translator(self.catalogue(path.stem), self.notice, heading)

    def page(self, path: Path, text: str, *, for_site: bool) -> str:
        """Translate a Markdown page."""
        return self._translator(path, for_site).markdown(text)

    def translate(self, path: Path, notebook: NotebookNode, *, for_site: bool) -> None:
        translator = self._translator(path, for_site)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = translator.markdown(cell.source, cell.id)
            elif notebooks.is_question(cell):
                cell.source = translator.question(cell.source)
            for output in cell.get("outputs", []):
                if figure := output.get("data", {}).get(FRAMES):
                    self._mark_untranslated(figure, translator.catalogue)

    def _mark_untranslated(self, figure: dict[str, Any], known: Catalogue) -> None:
        """Look up all of a figure's texts. Its caption says if any is missing."""
        found = [
            known.find(text, "figure", note="" if example == text else example)
            for text, example in figure["words"].items()
        ]
        if not all(found):
            figure["caption"] += f" {self.tr(NOTICE)}"

    def to_english(self, text: str, folder: str) -> str:
        """Point links to untranslated pages at the English, and say so."""

        def change(link: links.Link) -> str:
            if link.page in languages.translated_pages():
                return link.source
            note = self.tr(IN_ENGLISH)
            return HTML.english_link(link.page, link.anchor, link.words, note)

        return links.rewrite(text, folder, change)

    def stub(self, name: str, title: str) -> str:
        """Return the short page that replaces a page with no translation."""
        link = HTML.english_link(name, "", self.tr(STUB_LINK))
        heading = f"{TITLE_MARK} {self.tr(title)}{self.tr(IN_ENGLISH)}"
        return f"# {title}\n\n{heading}\n\n{self.tr(STUB)}\n\n{link}\n"


def current() -> Edition | None:
    """Return the edition that this process builds, or None for English."""
    language = languages.current()
    return Edition(language) if language else None
