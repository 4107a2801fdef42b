"""Rows from text with commas, semicolons, tabs, bars or spaces between the cells."""

import csv
import re
from collections import Counter
from typing import Any

from radlib.tables.encodings import GUESSED, decode, detect
from radlib.tables.files import NUL, TOP, Rows, check_limits
from radlib.tables.report import Reading, refuse

SEPARATORS = "\t;|,"  # a tie goes to the first, as commas also turn up inside cells
_OTHER_FORMATS = re.compile(
    r'\A\s*(\[?\s*\{\s*["\\]|\[\s*\[|<(\?xml|!doctype|html|table))|^@relation\s',
    re.IGNORECASE | re.MULTILINE,
)


def _read_text(data: bytes, reading: Reading) -> str:
    """The file's text, with a note if its encoding was a guess."""
    try:
        text = decode(data, used := reading.encoding or detect(data))
    except (UnicodeError, LookupError) as error:
        refuse(f"{error}; save it as CSV UTF-8, or pass encoding=", "encoding", GUESSED)
    if not reading.encoding and used in GUESSED and not text.isascii():
        at = next(re.finditer(r"[^\0-\x7f]", text)).start()
        word = re.findall(r"\w*[^\0-\x7f]\w*", text[max(at - 15, 0) : at + 15])[0]
        note = f"Read the file as {used}. If {word!r} looks wrong, pass encoding=."
        reading.notes.append(note)
    if _OTHER_FORMATS.search(text[:10_000]):
        refuse("this is not a table but JSON, RTF, ARFF or a web page; save it as CSV")
    return re.sub("\r\r?\n|\r", "\n", text.replace(NUL, ""))


def read_delimited(data: bytes, reading: Reading) -> Rows:
    """The rows below the lines to skip. Sets `reading.sep`, if it was not given."""
    text, skip, quotes = _read_text(data, reading), reading.skip or 0, reading.quotes
    check_limits(cells=text.count("\n"))
    lines = text.rstrip("\n").split("\n")[skip:]
    top = [line[:100_000] for line in lines[:TOP]]
    sep = reading.sep = reading.sep or _separator(top, quotes)
    if sep != " " and '"' not in text:  # then this is all that `csv` would do
        check_limits(cells=len(lines) - 1 + text.count(sep))
        return dict(enumerate((line.replace(sep, NUL) for line in lines), skip + 1))
    # Some separators are padding, or inside quotes. The loop below counts exactly.
    check_limits(cells=text.count(sep) // 4)
    width = _shape(top, sep, quotes)[1]
    rows, start, cells = {}, 0, 0
    try:
        for row in (reader := _reader(lines, sep, quotes)):
            check_limits(cells=(cells := cells + len(row)))
            own = lines[start : reader.line_num]
            if quotes is None and _joins_full_rows(row, own, sep, width):
                raise csv.Error("quotation marks join several rows or cells")
            rows[skip + start + 1], start = NUL.join(row), reader.line_num
    except csv.Error as error:
        cause = f"on line {skip + start + 1}, {error}"
        advice = "pass quotes=False if quotes are text, or True if they enclose cells"
        refuse(f"{cause}; {advice}", "quotes", (False, True))
    joined = [line for line, row in rows.items() if "\n" in row]
    reading.note("Found line breaks inside quotes from {}.", "line", joined)
    return rows


def _reader(lines: list[str], sep: str, quotes: bool | None) -> Any:
    ended = ((line.strip() if sep == " " else line) + "\n" for line in lines)
    quoting: Any = csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL
    return csv.reader(ended, delimiter=sep, quoting=quoting, skipinitialspace=True)


def _shape(top: list[str], sep: str, quotes: bool | None) -> tuple[float, int]:
    """The share of rows that have the commonest width above 1, and that width."""
    try:
        widths = Counter(len(row) for row in _reader(top, sep, quotes) if row)
    except csv.Error:
        return 0, 1
    shapes = [(n / widths.total(), width) for width, n in widths.items() if width > 1]
    return max(shapes, default=(0, 1))


def _separator(top: list[str], quotes: bool | None) -> str:
    """The separator that cuts the most rows into the same number of cells."""
    share = {sep: _shape(top, sep, quotes)[0] for sep in SEPARATORS}
    best = max(share, key=share.__getitem__)
    if share[best] < 0.5 and _shape(top, " ", quotes)[0] > 0.75:
        return " "
    return best if share[best] else ","


def _joins_full_rows(row: list[str], lines: list[str], sep: str, width: int) -> bool:
    """Whether the lines of this row would be full rows if quotes meant nothing."""
    if len(lines) == 1 and len(row) >= width:
        return False
    full = [line.count(sep) + 1 >= width for line in lines if line.strip()]
    joined = any("\n" in cell or cell[:1] == sep == cell[-1:] for cell in row)
    return joined and 2 * sum(full) > len(full)
