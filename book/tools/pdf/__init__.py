"""Print the built website's pages, and join them into one PDF."""

import io
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup
from playwright.sync_api import Page, PdfMargins
from pypdf import PdfReader, PdfWriter
from pypdf.constants import PageLabelStyle
from pypdf.generic import ArrayObject, NameObject, TextStringObject

from book.tools import ROOT, SUBTITLE, TITLE, contents
from book.tools.rendering import plain_text, templates
from book.tools.site import downloads

HTML = templates.Macros("pdf.html")
SITE = ROOT / "_build" / "html"
SIDE = "22mm"
SCREEN_ONLY = {"book/your-table"}
#: A section's id and its heading, which may follow the section's other anchors.
HEADING = re.compile(
    r'<section[^>]* id="([^"]+)">\s*(?:<span[^>]*></span>)*(<h[12]\b.*?</h[12]>)', re.S
)
PREPARE = Path(__file__).with_name("prepare.js").read_text(encoding="utf-8")


@dataclass
class Section:
    """One page of the website, printed."""

    name: str
    part: str  # the caption of the part that it opens, if it opens one
    headings: list[tuple[str, str]]  # (anchor, text); the first is the title
    pdf: PdfReader
    start: int  # how many numbered pages come before it

    def page_of(self, anchor: str) -> int:
        """Return the printed number of the page that holds `anchor`."""
        place = self.pdf.named_destinations[f"/{anchor}"]
        return self.start + (self.pdf.get_destination_page_number(place) or 0) + 1


def order() -> list[tuple[str, str]]:
    """List each page to print, with the caption of the part that it opens, if any."""
    pages = [page for page in contents.pages() if page.name not in SCREEN_ONLY]
    before = ["", *(page.part for page in pages)]
    return [
        (p.name, "" if p.part == part else p.part) for p, part in zip(pages, before)
    ]


def headings_of(name: str) -> list[tuple[str, str]]:
    """Return the anchor and text of a page's title, and of each of its sections."""
    html = (SITE / f"{name}.html").read_text("utf-8")
    return [
        (anchor, plain_text.of_html(BeautifulSoup(heading, "html.parser")))
        for anchor, heading in HEADING.findall(html)
    ]


def _print(page: Page, top: str = "20mm", bottom: str = "24mm") -> PdfReader:
    page.evaluate("document.fonts.ready")
    margins: PdfMargins = {"top": top, "bottom": bottom, "left": SIDE, "right": SIDE}
    data = page.pdf(format="A4", print_background=True, margin=margins)
    return PdfReader(io.BytesIO(data))


def _print_html(page: Page, body: str, **margins: str) -> PdfReader:
    """Print `body` with the fonts and styles of the page that is open."""
    page.evaluate("html => document.body.innerHTML = html", body)
    page.wait_for_function("[...document.images].every(image => image.complete)")
    return _print(page, **margins)


def _print_sections(page: Page) -> list[Section]:
    pages, sections, start = order(), [], 0
    addresses = [f"{SITE.as_uri()}/", downloads.site_address()]
    for name, part in pages:
        page.goto((SITE / f"{name}.html").as_uri())
        page.evaluate(PREPARE, [*addresses, [name for name, _ in pages]])
        sections.append(Section(name, part, headings_of(name), _print(page), start))
        start += len(sections[-1].pdf.pages)
    return sections


def _subtitle() -> str:
    """Return the subtitle. It names the book if a course has its own title."""
    return SUBTITLE if contents.title() == TITLE else f"From {TITLE}: {SUBTITLE}"


def _front_matter(sections: list[Section]) -> str:
    logo = (SITE / "_static" / "logo.svg").as_uri()
    return HTML.front_matter(contents.title(), _subtitle(), logo, sections)


def _add_links_and_bookmarks(
    book: PdfWriter, sections: list[Section], front: int
) -> None:
    """Turn each `book:page#anchor` link into a jump, and add the bookmarks."""
    places = {}
    for section in sections:
        for key, place in section.pdf.named_destinations.items():
            target = book.pages[front + section.page_of(key[1:]) - 1]
            array = ArrayObject([target.indirect_reference, *place.dest_array[1:]])
            places[f"{section.name}#{key[1:]}"] = array
        places[f"{section.name}#"] = places[f"{section.name}#{section.headings[0][0]}"]
    for page in book.pages:
        for link in (note.get_object() for note in page.get("/Annots", [])):
            address = link.get("/A", {}).get("/URI", "")
            if isinstance(address, TextStringObject) and address.startswith("book:"):
                del link["/A"]
                link[NameObject("/Dest")] = places[unquote(address[5:])]
    book.add_outline_item(title="Contents", page_number=1)
    part = None
    for section in sections:
        if section.part:
            part = book.add_outline_item(
                title=section.part, page_number=front + section.start
            )
        chapter = None
        for anchor, text in section.headings:
            number = front + section.page_of(anchor) - 1
            item = book.add_outline_item(
                title=text, page_number=number, parent=chapter or part, is_open=False
            )
            chapter = chapter or item


def write(page: Page, file: Path) -> int:
    """Print the site to `file`, and return the number of pages."""
    sections = _print_sections(page)
    front = _print_html(page, _front_matter(sections))
    feet = _print_html(page, HTML.footers(sections), top="278mm", bottom="5mm")
    book = PdfWriter()
    for sheet in front.pages:
        book.add_page(sheet)
    sheets = [sheet for section in sections for sheet in section.pdf.pages]
    for sheet, foot in zip(sheets, feet.pages, strict=True):
        added = book.add_page(sheet)
        added.merge_page(foot, over=False)
        added.compress_content_streams()
    _add_links_and_bookmarks(book, sections, len(front.pages))
    book.set_page_label(0, len(front.pages) - 1, PageLabelStyle.LOWERCASE_ROMAN)
    book.set_page_label(len(front.pages), len(book.pages) - 1, PageLabelStyle.DECIMAL)
    book.add_metadata({"/Title": f"{contents.title()}: {_subtitle()}"})
    book.page_mode = "/UseOutlines"
    with file.open("wb") as buffered:  # given a path, pypdf writes a word at a time
        book.write(buffered)
    return len(book.pages)
