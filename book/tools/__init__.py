"""Turn the chapters into the website, its downloads and the PDF.

The commands are `install`, `build`, `refresh`, `lab`, `pdf`, `translation`, `live` and
`live.serve`. docs/architecture.md says what each folder does.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TITLE = "Fitting Noise"
SUBTITLE = "Rademacher Complexity by Proof and Experiment"


class BookError(ValueError):
    """A fault in the book's source or settings, with a message for its author."""


@contextmanager
def exit_on_book_error() -> Iterator[None]:
    """End the program with a BookError's message, and no traceback."""
    try:
        yield
    except BookError as error:
        raise SystemExit(str(error)) from None
