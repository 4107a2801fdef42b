"""A file's bytes, the limits on its size, and the form of its rows and columns."""

import os
import re
from collections.abc import Hashable
from pathlib import Path

from radlib.tables.report import refuse

LARGEST_FILE = 200 * 10**6  # bytes
MOST_CELLS = 10**7
TOP = 200  # how many rows are used to find the separator, the sheet and the header

# A row or a column is one string, with NUL between its cells. With lists of cells, a
# large table takes twice the time and memory.
NUL = "\0"
Rows = dict[int, str]  # by line number
Columns = dict[Hashable, str]
is_blank = re.compile(r"[\s\0]*").fullmatch
Source = str | os.PathLike[str]


def split(cells: str) -> list[str]:
    """The cells of a row or a column, without their padding."""
    return list(map(str.strip, cells.split(NUL)))


def read_bytes(path: Source) -> bytes:
    """The file's content, unless it is too large."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must be a file's name, not a {type(path).__name__}")
    file = Path(path).expanduser().absolute()  # so that an error names the folder
    if "://" in str(path) or file.is_dir():
        refuse(f"{str(path)!r} is a folder or a web address; name a file on this disk")
    with file.open("rb") as stream:
        data = stream.read(LARGEST_FILE + 1)
    check_limits(size=len(data))
    return data


def check_limits(*, size: int = 0, cells: int = 0) -> None:
    """Refuse a table of too many bytes or cells."""
    if size > LARGEST_FILE or cells > MOST_CELLS:
        limit = f"{MOST_CELLS:,} cells" if cells else f"{LARGEST_FILE // 10**6} MB"
        advice = (
            "save fewer rows or columns, or delete any stray cell far from the rest"
        )
        refuse(f"the table is past the limit of {limit}; {advice}")
