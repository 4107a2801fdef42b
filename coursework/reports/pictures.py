"""Photos, figures and the pages of PDFs, made small enough for a page."""

import base64
import hashlib
import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps

from coursework import files
from coursework.intake.uploads import Upload
from coursework.notes import Refused

LONGEST_SIDE = 1600  # pixels: handwriting on a whole sheet is still easy to read
SMALL_BYTES = 150_000  # a PNG under this size is most likely a plot, and is kept
MOST_PAGES = 20
FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF"]
FOLDER = "_pictures"  # beside the marking pages; no marker can have this name
SVG = "svg+xml"


def _jpeg(image: Image.Image) -> bytes:
    image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
    image = ImageOps.exif_transpose(image)
    if image.has_transparency_data:  # ink from a tablet often has no paper behind it
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    image = image.convert("RGB")
    # A long, narrow scan is limited by its area, so that it stays legible.
    side = max(LONGEST_SIDE, int(1200 * (max(image.size) / min(image.size)) ** 0.5))
    image.thumbnail((side, side))
    image.save(saved := io.BytesIO(), "JPEG", quality=70)
    return saved.getvalue()


def _pages(data: bytes) -> Iterator[Image.Image]:
    if not data.startswith(b"%PDF"):
        yield Image.open(io.BytesIO(data), formats=FORMATS)
        return
    with pypdfium2.PdfDocument(data) as document:
        for page in map(document.get_page, range(min(len(document), MOST_PAGES))):
            yield page.render(scale=LONGEST_SIDE / max(page.get_size())).to_pil()


class Gallery:
    """Gives each picture an address: its own data, or if `linked`, one of `files`."""

    def __init__(self, out: Path, *, linked: bool = False) -> None:
        self.store = out / "state" / "pictures"  # so that a photo is shrunk only once
        self.linked, self.files = linked, dict[str, bytes]()

    def _address(self, data: bytes, kind: str) -> str:
        if not self.linked or kind == SVG:  # as a file, an SVG could run a script
            return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
        self.files[path := f"{FOLDER}/{hashlib.sha256(data).hexdigest()}.{kind}"] = data
        return path

    def _shrunk(self, data: bytes) -> list[str]:
        if data.startswith(b"\x89PNG") and len(data) < SMALL_BYTES:
            return [self._address(data, "png")]
        if data.startswith(b"<") and b"<svg" in data[:500]:
            return [self._address(data, SVG)]
        kept = self.store / hashlib.sha256(data).hexdigest()
        if not kept.exists():
            pages = []
            with suppress(Exception):  # each decoder has errors of its own
                pages = [base64.b64encode(_jpeg(image)) for image in _pages(data)]
            files.write(kept, b"\n".join(pages))
        lines = kept.read_bytes().split()
        return [self._address(base64.b64decode(line), "jpeg") for line in lines]

    def pasted(self, address: str) -> list[str]:
        """The picture in a ``data:`` address; none if it cannot be read."""
        with suppress(ValueError):
            return self._shrunk(base64.b64decode(address.partition(",")[2]))
        return []

    def attached(self, upload: Upload) -> tuple[str, list[str], str]:
        """A file's kind, its pages, and a link if those may not be all of it."""
        kind, pages, link = upload.name.rpartition(".")[2].lower(), [], ""
        with suppress(Refused):
            if not 0 < len(pages := self._shrunk(data := upload.read())) < MOST_PAGES:
                link = self._address(data, kind)
        return kind.upper(), pages, link
