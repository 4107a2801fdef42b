"""Read a deck's source. docs/authoring.md describes the format."""

import re
from dataclasses import dataclass

from book.tools import BookError


@dataclass(frozen=True)
class Include:
    """A line such as `@statement thm-basic`, which takes something from the chapter."""

    kind: str
    name: str


@dataclass(frozen=True)
class Slide:
    title: str
    #: Each appears on a key press. A string is Markdown.
    steps: list[list[str | Include]]
    minutes: float
    notes: str

    @property
    def includes(self) -> list[Include]:
        return [p for step in self.steps for p in step if isinstance(p, Include)]


def parse(text: str) -> list[Slide]:
    before, *parts = re.split(r"^## ", text, flags=re.MULTILINE)
    if before.strip() or not parts:
        raise BookError("a deck begins with its first slide's heading, '## Title'")
    return [_slide(part) for part in parts]


def _slide(text: str) -> Slide:
    title, _, rest = text.partition("\n")
    found = re.search(r"^@notes +(\d+(?:\.\d+)?) *\n\s*(\S.*)", rest, re.M | re.S)
    if not found:
        raise BookError(f"the slide {title!r} needs '@notes MINUTES' and then notes")
    body = rest[: found.start()]
    if "$$" in body:
        raise BookError(f"the slide {title!r} retypes a formula. Use '@formula'")
    steps = [_pieces(step) for step in re.split(r"^@pause *$", body, flags=re.M)]
    return Slide(title.strip(), steps, float(found[1]), found[2])


def _pieces(text: str) -> list[str | Include]:
    pieces: list[str | Include] = []
    for part in re.split(r"^(@.*)$", text, flags=re.MULTILINE):
        if part.startswith("@"):
            kind, _, name = part[1:].partition(" ")
            pieces.append(Include(kind, name.strip()))
        elif part.strip():
            pieces.append(part)
    return pieces
