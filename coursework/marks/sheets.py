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
SHEET = re.compile(r"(?i)marks.*\.csv")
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
    names = spreadsheet.headings(cells)
    return all(names.count(name) == 1 for name in NEEDED)


def rows_of(path: Path) -> Iterator[Row]:
    saved, lines = iso(path.stat().st_mtime), spreadsheet.read(path, _is_heading)
    if not lines:
        raise ValueError(f"{path} needs a heading row with {', '.join(NEEDED)}")
    for where, cells in lines:
        if _is_heading(cells):  # sheets get joined end to end
            columns = spreadsheet.headings(cells)
            continue
        row = defaultdict(str, zip(columns, map(str.strip, cells)))
        if "".join(cells[len(columns) :]).strip():
            raise ValueError(f"{where}: more cells than headings: are quotes missing?")
        if "page_mark" in columns and row["key"] and row["source"] != "page":
            raise ValueError(f"{where} is cut off: download the marks again")
        if re.fullmatch(r"[-+]?\d+,\d+", split := f"{row['mark']},{row['comment']}"):
            raise ValueError(f"{where}: is the mark {split}? Write it with a point")
        yield Row(row, where, path.name, saved)


def read(out: Path) -> list[Row]:
    paths = [p for p in out.iterdir() if SHEET.fullmatch(p.name) and p.stat().st_size]
    return [row for path in sorted(paths) for row in rows_of(path)]


def unread(out: Path) -> list[str]:
    """Files that seem to hold marks, but have the wrong name, kind or place."""
    paths = [p for p in out.glob("*marks*") if p.suffix in WORKBOOKS]
    paths += out.glob("marking/**/marks*.csv")
    others = [p for p in out.glob("*.[cC][sS][vV]") if not SHEET.fullmatch(p.name)]
    paths += [p for p in others if re.search(rb"(?i)\bkey\b", p.read_bytes()[:200])]
    return sorted(map(str, paths))
