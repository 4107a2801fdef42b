"""CSV files as spreadsheets write and read them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path
from typing import Any

from coursework import files
from radlib.tables.encodings import decode

COLUMNS = ("student", "score", "max_score", "status")  # with which grades.csv begins
FORMULA = r"(?=[\s\"]*[-=+@＝＋－＠])"
NUMBER = re.compile(r"'?([-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?)", re.ASCII)


class AsTyped(str):
    """A cell that the instructor typed, which is saved as it is."""


def as_cell(value: Any) -> str:
    """Keep text from becoming a formula, also where a semicolon starts a new cell."""
    if type(value) is str:
        return re.sub(rf"(^|[;\t\r\n]){FORMULA}", r"\1'", value)
    return value if isinstance(value, AsTyped) else number(value)


def from_text(value: str) -> str:
    """Undo ``as_cell``."""
    return re.sub(rf"(^|[;\t\r\n])'{FORMULA}", r"\1", value)


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4) + 0:.10g}"


def from_number(text: str) -> float | None:
    """The number in a cell, with a decimal point or comma; None if it is not one."""
    plain = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    found = NUMBER.fullmatch(plain)
    return float(found[1].replace(",", ".")) if found else None


def to_csv(rows: Iterable[Iterable[str]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def save(path: Path, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Without a byte-order mark, Excel does not take the file for UTF-8."""
    files.write(path, "\ufeff" + to_csv([header, *(map(as_cell, row) for row in rows)]))


def headings(cells: list[str]) -> list[str]:
    plain = (unicodedata.normalize("NFKC", cell).lower() for cell in cells)
    return [" ".join(cell.split()).strip("\"' ") for cell in plain]


def read(path: Path, fits: Callable[[list[str]], bool]) -> list[tuple[str, list[str]]]:
    """Each row that is not blank, with its place, from the first row that fits down."""
    where, rows = str(path), []
    try:
        # Files joined end to end have a byte-order mark where the next one starts.
        text = decode(path.read_bytes()).replace("\ufeff", "\n")
        lines = list(io.StringIO(text, newline=None))
        for above, sep in product(range(min(20, len(lines))), ",;\t|"):
            if fits(lines[above].split(sep)):
                break
        else:
            return []
        where, rest = f"{path}, line {above + 1}", lines[above:]
        reader = csv.reader(rest, delimiter=sep, strict=True, skipinitialspace=True)
        for cells in reader:
            rows.append((where, cells))
            where = f"{path}, line {above + reader.line_num + 1}"
    except (csv.Error, ValueError) as error:
        raise ValueError(f"{where}: {error}") from None
    return [(where, cells) for where, cells in rows if "".join(cells).strip()]
