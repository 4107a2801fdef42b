"""log.jsonl: all that an output folder remembers. Lines are added, and never changed.

After the heading, a line is an edit to a mark, or a fact such as a marker's share.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout

from coursework import files

WORK = Path("state", "work")  # copies of the students' files, named by their hashes
PAGE = "marking page"  # the source of an edit that was not typed into a sheet
ADJUSTMENT = "adjustment"  # in place of a question, it changes the total


@dataclass(frozen=True)
class Edit:
    id: str
    student: str  # the student's code
    question: str
    answer: str  # a hash of the answer that was marked, or of an adjustment's reason
    replaces: Sequence[str]
    marker: str  # "" for the instructor
    source: str  # PAGE, or the name of a sheet
    mark: float | None = None
    ticked: str = ""  # rubric lines, as rubric.ticked reads them
    marked: str = ""  # when, in ISO 8601 and UTC; "" if the edit leaves the mark alone
    comment: str = ""
    commented: str = ""  # likewise

    @property
    def time(self) -> str:
        return max(self.marked, self.commented)

    @property
    def author(self) -> str:
        return self.marker or "the instructor"


def _checked(start: bytes) -> bytes:
    """Close a JSON object with a checksum of what stands before it."""
    return start + b', "check": "%08x"}' % zlib.crc32(start)


class Log:
    def __init__(self, out: Path, set_name: str) -> None:
        self.out, self.path, self.set_name = out, out / "log.jsonl", set_name
        self.edits: dict[str, Edit] = {}
        self.edits_of: dict[tuple[str, str], list[Edit]] = defaultdict(list)
        self.facts: dict[str, dict[str, list[Any]]] = defaultdict(dict)  # oldest first
        self._lines = self.path.read_bytes().splitlines() if self.path.exists() else []
        for number, line in enumerate(self._lines, 1):
            if line != _checked(line.rpartition(b', "check": ')[0]):
                raise ValueError(f"{self.path}, line {number} is damaged: restore it")
            self._apply(json.loads(line))
        if not self._lines and (out / WORK).exists():
            raise ValueError(f"{self.path} is missing. It held the marks: restore it")
        if not self._lines:  # the id keeps two folders apart in a browser's storage
            self._append(format=files.FORMAT, set=set_name, id=uuid4().hex[:12])

    def _apply(self, record: dict[str, Any]) -> None:
        if "format" in record:
            files.check_format(record["format"], str(self.path))
            self.check_set(record["set"])
            self.id: str = record["id"]
        elif "edit" in record:
            edit = self.edits[record["edit"]["id"]] = Edit(**record["edit"])
            self.edits_of[edit.student, edit.question].append(edit)
        else:
            values = self.facts[record["fact"]].setdefault(record["key"], [])
            values.append(record["value"])

    def _append(self, **record: object) -> None:
        self._lines.append(line := _checked(json.dumps(record)[:-1].encode()))
        self._apply(json.loads(line))

    def check_set(self, held: str) -> None:
        if held != self.set_name:
            raise ValueError(
                f"--out holds the grades of {held}. Choose another, or if this set is "
                f"a corrected copy, call the file {held}.ipynb, in any folder"
            )

    def add(self, edit: Edit) -> None:
        """An edit that comes twice counts once."""
        if edit.id not in self.edits:
            self._append(edit=vars(edit))

    def latest(self, kind: str, key: str = "", default: Any = None) -> Any:
        return self.facts[kind].get(key, [default])[-1]

    def record(self, kind: str, key: str, value: object) -> None:
        """Add a fact, unless it is the latest of its kind and key already."""
        if json.loads(json.dumps(value)) != self.latest(kind, key):
            self._append(fact=kind, key=key, value=value)

    def save(self) -> None:
        """Replace the file in one step, so that a killed run leaves no half line."""
        files.write(self.path, b"\n".join(self._lines) + b"\n", durable=True)


def locked(out: Path) -> AbstractContextManager[object]:
    """Keep other runs out of the folder. The lock ends with the process."""
    try:
        return FileLock(out / ".lock").acquire(timeout=0)
    except Timeout:
        raise ValueError(f"another run is using {out}: wait until it ends") from None
