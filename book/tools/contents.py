"""List the book's pages, from _toc.yml. Nothing else reads that file.

BOOK_CHAPTERS, such as "1-4,9", keeps only some chapters. BOOK_TITLE names the course.
"""

import json
import os
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import yaml

from book.tools import ROOT, TITLE, BookError


@dataclass(frozen=True)
class Page:
    name: str  # as in _toc.yml: "notebooks/05-counting"
    part: str  # the caption of its part

    @property
    def path(self) -> Path:
        notebook = ROOT / f"{self.name}.ipynb"
        return notebook if notebook.exists() else ROOT / f"{self.name}.md"

    @cached_property
    def number(self) -> int:
        """The chapter's number, or 0 for a page that is no chapter."""
        return chapter_number(Path(self.name))

    @property
    def title(self) -> str:
        text = self.path.read_text(encoding="utf-8")
        if self.path.suffix == ".ipynb":
            text = "".join(json.loads(text)["cells"][0]["source"])
        return text.partition("\n")[0].removeprefix("# ")


def chapter_number(path: Path) -> int:
    """5 for 05-counting.ipynb, and 0 for a page that is no chapter."""
    return int(path.name[:2]) if path.name[:2].isdigit() else 0


def _toc(root: Path) -> Any:
    return yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))


def listed() -> list[Page]:
    """Every page in _toc.yml, in order."""
    return list(_listed(ROOT))


@cache  # the pages are looked up for every link
def _listed(root: Path) -> list[Page]:
    toc = _toc(root)
    found = [Page(toc["root"], "")] + [
        Page(entry["file"], part["caption"])
        for part in toc["parts"]
        for entry in part["chapters"]
    ]
    for page in found:
        if not page.path.exists():
            raise BookError(f"_toc.yml lists {page.name}, but there is no such file")
    return found


def numbered(choice: str) -> list[Page]:
    """The chapters that a text such as "1-4,9" names, in the book's order."""
    known = {page.number: page for page in listed() if page.number}
    wanted: set[int] = set()
    for piece in filter(None, re.split(r"[,\s]+", re.sub(r"\s*[-–]\s*", "-", choice))):
        span = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", piece)
        numbers = range(int(span[1]), int(span[2] or span[1]) + 1) if span else []
        if not numbers:
            raise BookError(f"Name chapters by number, as in 1-4,9, not {choice!r}.")
        wanted.update(numbers)
    if unknown := wanted - known.keys():
        names = ", ".join(map(str, known))
        raise BookError(f"There is no chapter {min(unknown)}. Choose among {names}.")
    return [page for number, page in known.items() if number in wanted]


def pages() -> list[Page]:
    """The pages of the site that is being built."""
    chosen = numbered(os.environ.get("BOOK_CHAPTERS", ""))
    return [p for p in listed() if not (chosen and p.number) or p in chosen]


def chapters() -> list[Page]:
    return [page for page in pages() if page.number]


def notebooks(number: str = "") -> list[Path]:
    """The front page and the chapters, or the one whose name begins with `number`."""
    paths = [page.path for page in pages() if page.path.suffix == ".ipynb"]
    if not number:
        return paths
    chosen = [path for path in paths if path.stem.split("-")[0] == number.zfill(2)]
    if not chosen:
        names = ", ".join(path.stem.split("-")[0] for path in paths)
        raise BookError(f"There is no chapter {number!r}. Choose one of {names}.")
    return chosen


def title() -> str:
    """The course's title, or else the book's. It is plain text: escape it."""
    return " ".join(os.environ.get("BOOK_TITLE", "").split()) or TITLE


def toc_text() -> str:
    """_toc.yml, cut down to `pages`."""
    toc, kept = _toc(ROOT), {page.name for page in pages()}
    for part in toc["parts"]:
        part["chapters"] = [one for one in part["chapters"] if one["file"] in kept]
    toc["parts"] = [part for part in toc["parts"] if part["chapters"]]
    return str(yaml.safe_dump(toc, allow_unicode=True))


if __name__ == "__main__":  # the Makefile asks which notebooks to check
    print(*(path.relative_to(ROOT).as_posix() for path in notebooks()))
