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


def as_text(value: str) -> str:
    """Keep text from becoming a formula, also where a semicolon starts a new cell."""
    return re.sub(rf"(^|[;\t\r\n]){FORMULA}", r"\1'", value)


def from_text(value: str) -> str:
    """Undo ``as_text``."""
    return re.sub(rf"(^|[;\t\r\n])'{FORMULA}", r"\1", value)


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4) + 0:.10g}"


def from_number(text: str) -> float | None:
    """The number in a cell, with a decimal point or comma; None if it is not one."""
    plain = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    found = NUMBER.fullmatch(plain)
    return float(found[1].replace(",", ".")) if found else None


def to_csv(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def save(path: Path, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """No text becomes a formula. Excel needs the byte-order mark to read UTF-8."""
    files.write(path, "\ufeff" + to_csv([header, *(map(_cell, row) for row in rows)]))


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value if isinstance(value, AsTyped) else as_text(value)
    return number(value)


def headings(cells: list[str]) -> list[str]:
    plain = (unicodedata.normalize("NFKC", cell).lower() for cell in cells)
    return [" ".join(cell.split()).strip("\"' ") for cell in plain]


def read(
    path: Path, fits: Callable[[list[str]], bool]
) -> tuple[str, list[tuple[str, list[str]]]]:
    """The delimiter, and each row with its place, from the first row that fits down."""
    try:
        text = decode(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    # Files joined end to end have a byte-order mark where the next one starts.
    lines = list(io.StringIO(text.replace("\ufeff", "\n"), newline=None))
    for above, delimiter in product(range(min(20, len(lines))), ",;\t|"):
        if fits(lines[above].split(delimiter)):
            break
    else:
        return "", []
    reader = csv.reader(
        lines[above:], delimiter=delimiter, strict=True, skipinitialspace=True
    )
    rows = []
    while True:
        where = f"{path}, line {above + reader.line_num + 1}"
        try:
            rows.append((where, next(reader)))
        except StopIteration:
            return delimiter, [row for row in rows if any(map(str.strip, row[1]))]
        except csv.Error as error:
            raise ValueError(f"{where}: {error}") from None
