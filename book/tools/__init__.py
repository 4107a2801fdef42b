"""What turns the chapters into the website, its downloads and the PDF."""

import sys
from pathlib import Path

# jsonschema would spend seconds on this grammar of addresses, which is never used.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

ROOT = Path(__file__).resolve().parents[2]
TITLE = "Fitting Noise"
SUBTITLE = "Rademacher Complexity by Proof and Experiment"


class BookError(Exception):
    """A fault in the book's source or settings, with a message for its author."""
