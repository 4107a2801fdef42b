"""Find the rows of every marks*.csv: typed sheets, and the marking pages' downloads."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from coursework import spreadsheet

NEEDED = ["key", "student", "question", "mark", "comment"]
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


@dataclass(frozen=True)
class Row:
    cells: dict[str, str]  # by heading; a missing column reads as ""
    where: str
    sheet: str
    saved: str  # when the sheet was saved

    @contextmanager
    def naming_errors(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise ValueError(f"{self.where}: {error}") from None


def iso(seconds: float) -> str:
    """A time as JavaScript writes it, so that times compare as text."""
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%S.%f}"[:-3] + "Z"


def _is_heading(cells: list[str]) -> bool:
    return all(spreadsheet.headings(cells).count(name) == 1 for name in NEEDED)


def rows_of(path: Path) -> Iterator[Row]:
    saved = iso(path.stat().st_mtime)
    delimiter, lines = spreadsheet.read(path, _is_heading)
    if not lines:
        raise ValueError(f"{path} needs a heading row with {', '.join(NEEDED)}")
    for where, cells in lines:
        cells = [cell.strip() for cell in cells]
        if "key" in map(str.lower, cells) and _is_heading(cells):  # sheets get joined
            columns = spreadsheet.headings(cells)
            continue
        if any(cells[len(columns) :]):
            raise ValueError(
                f"{where}: more cells than headings: put quotes round a comment or a "
                f"mark that contains {delimiter!r}, and give each row a line of its own"
            )
        row = defaultdict(str, zip(columns, cells))
        if "page_mark" in columns and row["key"] and row["source"] != "page":
            raise ValueError(f"{where} is cut off: download the marks again")
        whole, part = row["mark"], row["comment"]
        if delimiter == "," and re.fullmatch(r"[-+]?\d+ \d+", f"{whole} {part}"):
            raise ValueError(f"{where}: is the mark {whole},{part}? Use a point")
        yield Row(row, where, path.name, saved)


def _is_sheet(path: Path) -> bool:
    return bool(re.fullmatch(r"(?i)marks.*\.csv", path.name))


def read(out: Path) -> list[Row]:
    paths = [p for p in sorted(out.iterdir()) if _is_sheet(p) and p.stat().st_size]
    return [row for path in paths for row in rows_of(path)]


def unread(out: Path) -> list[str]:
    """Files that seem to hold marks, but have the wrong name, kind or place."""
    paths = [p for p in out.glob("*marks*") if p.suffix in WORKBOOKS]
    paths += out.glob("marking/**/marks*.csv")
    for path in out.glob("*.[cC][sS][vV]"):
        if not _is_sheet(path) and re.search(rb"(?i)\bkey\b", path.read_bytes()[:200]):
            paths.append(path)
    return [str(path) for path in sorted(paths)]
