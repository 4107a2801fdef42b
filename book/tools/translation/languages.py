"""Which editions there are, and which one is being built.

BOOK_LANGUAGES, such as "en" or "en,ja", chooses those that a build makes. The build
sets BOOK_LANGUAGE for each in turn.
"""

import os
from dataclasses import dataclass
from functools import cache
from typing import Any

import yaml

from book.tools import ROOT, BookError

FOLDER = ROOT / "book" / "translations"


@dataclass(frozen=True)
class Language:
    code: str  # its folder, in book/translations and on the site
    name: str
    tag: str  # for HTML's `lang`
    font: str = ""

    @property
    def folder(self) -> str:
        """Its path from the site's root, such as "ja/". English is at the root."""
        return "" if self == ENGLISH else f"{self.code}/"


ENGLISH = Language("en", "EN", "en")


@cache
def _settings() -> Any:
    return yaml.safe_load((FOLDER / "editions.yml").read_text(encoding="utf-8"))


def translated_pages() -> list[str]:
    return list(_settings()["pages"])


def known() -> dict[str, Language]:
    found = _settings()["languages"].items()
    return {code: Language(code, **details) for code, details in found}


def chosen() -> list[Language]:
    """The editions to build beside English. A course's site has none unless asked."""
    codes = os.environ.get("BOOK_LANGUAGES", "").replace(",", " ").split()
    if not codes and not os.environ.get("BOOK_CHAPTERS"):
        return list(known().values())
    if unknown := set(codes) - {"en", *known()}:
        names = ", ".join(["en", *known()])
        raise BookError(f"There is no edition {min(unknown)!r}. Choose among {names}.")
    return [language for code, language in known().items() if code in codes]


def current() -> Language | None:
    """The edition that this process builds, or None for English."""
    return known().get(os.environ.get("BOOK_LANGUAGE", ""))
