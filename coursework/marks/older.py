"""Open the folders, sheets and browser storage of formats 1 and 2.

They knew a student by a hash of the name, and an answer by a hash of the whole file.
An old row enters the log under those, and ``adopt`` gives it to today's student.
"""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from coursework import files, spreadsheet
from coursework.intake.submissions import Submission
from coursework.marks import roster, sheets
from coursework.marks.keys import KEY, StudentNames
from coursework.marks.log import ADJUSTMENT, Log
from coursework.spreadsheet import COLUMNS, from_number, from_text

ANY_FILE = "file"
SCRIPT = Path(__file__).with_suffix(".js")


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _file_tag(work: Submission, with_photos: bool = True) -> str:
    """How a notebook was named: by format 2, with its photos and documents."""
    notebook = work.notebook.hash if work.notebook else ""
    beside = sorted(u.hash[:20] for u in work.attachments if u.hash and with_photos)
    return "file" + (_hash(" ".join([notebook, *beside])) if beside else notebook)[:8]


def _heads_grades(cells: list[str]) -> bool:
    return [cell.strip('"\n') for cell in cells[:2]] == ["student", "score"]


def _ledger(log: Log) -> Any:
    """What the folder knew, and whether sheets of format 1 are at home in it."""
    if (path := log.out / "state" / "ledger.json").exists():
        with suppress(json.JSONDecodeError, UnicodeError, KeyError, TypeError):
            ledger = {"format_1": True} | json.loads(path.read_bytes())
            log.check_set(ledger["set_name"])
            return ledger
        raise ValueError(f"{path} is damaged: restore it from a backup")
    for page in log.out.glob("feedback/*.html"):
        if title := re.search(rb"<title>Feedback on (.*?) for ", page.read_bytes()):
            log.check_set(unescape(title[1].decode()))
    return {"format_1": any(r.cells["key"][:3] == "v1-" for r in sheets.read(log.out))}


class Older:
    """Made on every run, since a marker may still be using an old page."""

    def __init__(self, log: Log, members: list[Submission], remove: Sequence[str]):
        self.log, self.members = log, {work.code: work for work in members}
        self.ledger = log.latest("older") or _ledger(log)
        past = {name: name for name in self.ledger.get("digests", {})}
        past |= self.ledger.get("former", {})
        self.last_name = {_hash(old): name for old, name in past.items()}
        numbered = {f"_{work.number}": work.code for work in members if work.number}
        names = {n: c for n in past if (c := numbered.get(n[n.rfind("_") :]))}
        names |= roster.names(log)
        self.names = StudentNames(names)
        self.codes = {_hash(name): code for name, code in names.items()}
        self.as_downloaded: dict[tuple[str, str], str] = {}
        if not log.latest("older"):
            log.record("older", "", self.ledger)
            self._carry_over(names, remove)

    def _carry_over(self, names: dict[str, str], remove: Sequence[str]) -> None:
        """Take up the markers' shares, who was late, and the last scores."""
        log, grades = self.log, self.log.out / "grades.csv"
        log.record("team", "", self.ledger.get("markers", []))
        for question, shares in self.ledger.get("shares", {}).items():
            log.record("shares", question, {names.get(n, n): shares[n] for n in shares})
        for name, late in self.ledger.get("late", {}).items():
            log.record("late", names.get(name, name), late)
        # A correction was typed into the marker's download, whose first copy was kept.
        for path in sorted(log.out.glob("marks-history/*.csv"), key=os.path.getmtime):
            for c in (row.cells for row in sheets.rows_of(path)):
                self.as_downloaded.setdefault((c["key"][-12:], c["stamp"]), c["mark"])
        rows = spreadsheet.read(grades, _heads_grades) if grades.exists() else []
        if grades.exists() and not rows:
            raise ValueError(f"{grades} was not written by this command: move it")
        scores = {from_text(row[0]): map(from_number, row) for _, row in rows[1:]}
        if missing := sorted(scores.keys() - names.keys() - set(remove)):
            raise ValueError(
                f"an earlier release graded {log.out}, and kept no copy of the work of "
                f"{', '.join(missing)}: give the same files again, or --remove them"
            )
        for name in scores.keys() & names.keys():
            row, work = dict(zip(rows[0][1], scores[name])), self.members[names[name]]
            marks = {q: mark for q, mark in row.items() if q not in COLUMNS}
            log.record("graded", work.code, {"marks": marks, "score": row["score"]})
            if row["score"] is not None and work.number:
                log.record("exported", work.number, ["", f"{round(row['score'], 2):g}"])

    def upgrade(self, rows: list[sheets.Row]) -> list[sheets.Row]:
        """The same rows, with the old ones rewritten as format 3 has them."""
        copies = [replace(row, cells=row.cells.copy()) for row in rows]
        for row in copies:
            with row.naming_errors():
                self._rewrite(row.cells, row.sheet)
        return copies

    def _rewrite(self, cells: dict[str, str], sheet: str) -> None:
        key, ours = KEY.fullmatch(cells["key"].lower()), self.log.set_name
        code = key[3] if key else _hash(from_text(cells["student"]))
        name, question = self.last_name.get(code, ""), cells["question"].lower()
        mark, comment = from_number(cells["mark"]), from_text(cells["comment"])
        seen = self.ledger.get("marked", {}).get(name, {}).get(question, [])
        is_seen, version = seen[:2] == [mark, comment], key and key[1]
        if version not in ("1", "2") and (cells["key"] or not is_seen):
            return
        vouched = sheet.lower() == f"marks-{ours}.csv".lower()
        if version == "1" and not (self.ledger["format_1"] or vouched):
            raise ValueError(
                "this sheet was made for another folder, and does not name its set. "
                f"If it is right, call it marks-{ours}.csv"
            )
        # Format 1 let the name be anything but another student's.
        if version == "2" or self.names.code(cells["student"]):
            self.names.check(self.codes.get(code, ""), cells["student"])
        marked = seen[2] if is_seen else self.ledger.get("digests", {}).get(name, "")
        tag = re.sub(r"\W", "", cells["file"]) or ANY_FILE + marked[:8]
        tag = files.digest(comment) if question == ADJUSTMENT else tag
        cells.update(key=f"v3-{key and key[2] or quote(ours)}-{code}.{tag}", student="")
        if cells["file"]:  # a download, named for its marker
            start = re.escape(f"marks-{ours}-{cells['question']}")
            cells["marker"] = re.sub(rf"^{start}-?|( ?\(\d+\))?\.\w+$", "", sheet)
            stamp = re.fullmatch(r"edit-([0-9a-z]{1,8})", cells["stamp"])
            time = sheets.iso(int(stamp[1], 36) / 1000 if stamp else 0)
            cells["marked"] = time * (mark is not None)
            cells.update(source="page", commented=time)
            given = self.as_downloaded.get((code, cells["stamp"]), cells["mark"])
            cells["page_mark"] = given if stamp else cells["mark"]

    def adopt(self, answers: dict[str, dict[str, str]]) -> None:
        """Give the old edits to today's students, and to their answers if unchanged."""
        log, with_photos = self.log, self.ledger.get("with_photos", False)
        for edit in list(log.edits.values()):
            if work := self.members.get(self.codes.get(edit.student, "")):
                answer, name = edit.answer, files.digest(edit.id)
                if answer in (ANY_FILE, _file_tag(work), _file_tag(work, with_photos)):
                    answer = answers[work.code].get(edit.question, answer)
                log.add(replace(edit, id=name, student=work.code, answer=answer))
        for work in self.members.values() if self.ledger.get("digests") else []:
            own = [old for old, code in self.codes.items() if code == work.code]
            keys = [f"v2-{quote(log.set_name)}-{old}" for old in own]  # for older.js
            log.record("older pages", work.code, [keys, _file_tag(work)])
