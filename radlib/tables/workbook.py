"""Rows from one sheet of an .xlsx, .xls or .ods workbook."""

import io
import re
import zlib
from collections import defaultdict
from datetime import timedelta
from typing import IO, Any
from xml.etree.ElementTree import ParseError, iterparse
from zipfile import BadZipFile, ZipFile

from radlib.tables.cells import TWO_WAYS, folded
from radlib.tables.files import NUL, TOP, Rows, check_limits
from radlib.tables.report import Reading, refuse
from radlib.text import listed

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DAMAGE = (BadZipFile, ParseError, zlib.error, OSError, EOFError, RuntimeError)
Merges = list[tuple[tuple[int, int], tuple[int, int]]]  # first and last (row, column)


def read_workbook(data: bytes, reading: Reading) -> Rows:
    """One sheet's rows. A cell that is merged down a column is in each of its rows."""
    from python_calamine import CalamineError, load_workbook

    try:
        merges = _inspect(ZipFile(io.BytesIO(data))) if data[:2] == b"PK" else {}
        book = load_workbook(io.BytesIO(data))
        sheet = book.get_sheet_by_name(_choose(book, reading))
    except (CalamineError, *_DAMAGE):
        kinds = "a zip archive, a document, or a damaged or locked workbook"
        refuse(f"this is not a table but {kinds}; save it as .xlsx or CSV UTF-8")
    if sheet.start is None or sheet.end is None:
        return {}
    check_limits(cells=(sheet.end[0] + 1) * (sheet.end[1] + 1))
    merged = defaultdict(list)
    for (top, j), (bottom, _) in sheet.merged_cell_ranges or merges.get(sheet.name, []):
        for i in range(top + 1, min(bottom, sheet.end[0]) + 1):
            merged[i].append(slice(j, j + 1))
    rows, above, decimal = {}, [""], reading.decimal or "."
    for i, values in enumerate(sheet.iter_rows()):
        row = [""] * sheet.start[1] + [_text(value, decimal) for value in values]
        for place in merged.get(i, ()):
            row[place] = above[place]
        rows[i + 1], above = NUL.join(row).rstrip(NUL), row
    return rows


def _text(value: Any, decimal: str) -> str:
    if isinstance(value, timedelta):
        value = value / timedelta(hours=1)
    if not isinstance(value, float):
        return str(value).replace(NUL, "")
    text = repr(value).removesuffix(".0")
    if text[-4:-3] == "." and TWO_WAYS.fullmatch(text):
        text += "0"  # with a fourth decimal, 1.234 cannot be taken for thousands
    return text.replace(".", decimal)


def _choose(book: Any, reading: Reading) -> str:
    """The sheet asked for, or else the first large one, preferably with the label."""
    sheet, names = reading.sheet, list[str](book.sheet_names)
    reading.sheets = names
    if sheet is not None or len(names) < 2:
        wanted = folded(sheet) if isinstance(sheet, str) else sheet
        for i, name in enumerate(names):
            if wanted in (None, i, folded(name)):
                return name
        text = f"there is no sheet {sheet!r}; pass one of {listed(names, 20)} as sheet="
        refuse(text, "sheet", names)
    ranks, sizes = {}, {}
    for about in book.sheets_metadata:
        cells = book.get_sheet_by_name(about.name)
        top = {folded(str(cell)) for row in cells.to_python(nrows=TOP) for cell in row}
        is_table = min(cells.height, cells.width) > 1
        visible = about.visible == type(about.visible).Visible
        ranks[about.name] = is_table, reading.label in top, visible
        sizes[about.name] = cells.height * cells.width
    best = {name: sizes[name] for name in names if ranks[name] == max(ranks.values())}
    chosen = next(name for name in best if 2 * best[name] >= max(best.values()))
    reading.note("Read {}; sheet= chooses another.", "sheet", [chosen])
    return chosen


def _inspect(archive: ZipFile) -> dict[str, Merges]:
    """Check the limits first, as calamine reserves memory up to the farthest cell.

    Return each sheet's merges if this is an .ods file, where calamine reports none.
    """
    check_limits(size=sum(part.file_size for part in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            check_limits(cells=_xlsx_extent(archive.open(name)))
        elif name == "content.xml":
            return _walk_ods(archive.open(name))
    return {}


def _xlsx_extent(sheet: IO[bytes]) -> int:
    """The last row that has a value, times the last column that has one."""
    columns, row, xml = {b"A"}, b"0", b""
    while block := sheet.read(10**6):
        xml = xml[-200:] + block
        for cell in re.finditer(rb'c r="([A-Z]{1,3})(\d+)"[^>/]*><[^/]', xml):
            columns.add(cell[1])
            row = cell[2]
    last = max(columns, key=lambda letters: (len(letters), letters))
    return int(row) * sum((c - 64) * 26**k for k, c in enumerate(reversed(last)))


def _walk_ods(xml: IO[bytes]) -> dict[str, Merges]:
    """Each sheet's merges. A sheet with a value past the limit is refused."""
    table = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
    sheets: dict[str, Merges] = {}
    merges: Merges = []
    i = width = 0
    for _, node in iterparse(xml):
        if node.tag == f"{table}table":
            sheets[node.get(f"{table}name", "")], merges, i, width = merges, [], 0, 0
        elif node.tag == f"{table}table-row":
            below, j = i + int(node.get(f"{table}number-rows-repeated", 1)), 0
            for cell in node:
                if span := cell.get(f"{table}number-rows-spanned"):
                    merges.append(((i, j), (i + int(span) - 1, j)))
                j += int(cell.get(f"{table}number-columns-repeated", 1))
                if any(key.endswith("}value-type") for key in cell.attrib):
                    check_limits(cells=below * (width := max(width, j)))
            i = below
            node.clear()
    return sheets
