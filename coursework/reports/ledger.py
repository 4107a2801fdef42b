"""What an output folder remembers: its set, its files, and the marks seen so far."""

import hashlib
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from coursework import files
from coursework.intake.submissions import Submission
from coursework.notes import Refused
from coursework.reports.answers import fingerprint
from coursework.reports.marks import Mark, Marks

PLACE = Path("state", "ledger.json")


def file_tag(digest: str) -> str:
    """How a downloaded sheet names the file that was marked."""
    return f"file-{digest[:8]}"


@dataclass
class Ledger:
    set_name: str
    digests: dict[str, str] = field(default_factory=dict)  # student -> file's hash
    # student -> question -> [mark, comment, hash of the file that was marked]
    marked: dict[str, dict[str, list[object]]] = field(default_factory=dict)
    # Whether sheets in format 1, which name no set, are at home in this folder.
    format_1: bool = True
    markers: list[str] = field(default_factory=list)
    # question -> student -> marker
    shares: dict[str, dict[str, str]] = field(default_factory=dict)
    late: dict[str, bool] = field(default_factory=dict)  # as Moodle last said
    former: dict[str, str] = field(default_factory=dict)  # old name -> today's
    with_photos: bool = False  # format 1 hashed the notebook alone

    @classmethod
    def load(cls, out: Path, set_name: str) -> "Ledger":
        path, other = out / PLACE, ""
        if path.exists():
            try:
                ledger = cls(**files.load_record(path))
            except TypeError:
                raise ValueError(
                    f"{path} is damaged: delete it and run again; no mark is lost"
                ) from None
        else:
            ledger = cls(set_name)
            other = _set_in_feedback(out, set_name)
        if other or ledger.set_name != set_name:
            raise ValueError(
                f"--out holds the grades of {other or ledger.set_name}: give "
                f"{set_name} a folder of its own"
            )
        return ledger

    def save(self, out: Path) -> None:
        files.save_record(out / PLACE, asdict(self) | {"with_photos": True})

    def follow(self, submissions: list[Submission]) -> list[str]:
        """Carry over the record of each student who has only changed their name.

        They have the same number and the same work. Return who they are.
        """
        new = {s.number: s for s in submissions if s.student not in self.digests}
        renamed = []
        for old in sorted(set(self.digests) - {s.student for s in submissions}):
            found = new.pop(old.rpartition("_")[2], None) if "_" in old else None
            if not (found and found.number and _is_same(found, self.digests[old])):
                continue
            records: list[dict[str, Any]] = [self.digests, self.marked, self.late]
            for record in [*records, *self.shares.values()]:
                if old in record:
                    record[found.student] = record.pop(old)
            earlier = [past for past, now in self.former.items() if now == old]
            self.former |= dict.fromkeys([*earlier, old], found.student)
            renamed.append(f"{found.student} (was {old})")
        return renamed

    def changed(self, marks: Marks, students: list[str]) -> list[str]:
        """The marks that differ from the last run's, as after an outdated download."""
        return [
            f"{student}, {question} (was {entry[0]:g}, now {now:g})"
            for student in students
            for question, entry in self.marked.get(student, {}).items()
            if (now := marks.of(student, question).value) not in (None, entry[0])
        ]

    def vanished(self, marks: Marks, students: list[str]) -> list[str]:
        """The students who had a mark on the last run that the sheets now lack."""
        return [
            student
            for student in students
            if any(
                marks.of(student, question).value is None
                for question in self.marked.get(student, {})
            )
        ]

    def widen(self, student: str, notebook: str, everything: str) -> None:
        """A mark for this notebook, from before photos counted, is for its photos."""
        if self.with_photos:
            return
        if self.digests.get(student) == notebook:
            self.digests[student] = everything
        for entry in self.marked.get(student, {}).values():
            if entry[2] == notebook:
                entry[2] = everything

    def record(self, student: str, digest: str, marks: dict[str, Mark]) -> list[str]:
        """Note a student's file and marks; return the questions marked on another."""
        before = self.marked.get(student, {})
        now = self.marked[student] = {}
        for question, mark in marks.items():
            if mark.value is None:
                continue
            # Unless it says otherwise, a new mark is for the file of the last run.
            entry = [mark.value, mark.comment, self.digests.get(student, digest)]
            if mark.file:
                entry[2] = digest if file_tag(digest) in mark.file else mark.file
            elif before.get(question, [])[:2] == entry[:2]:
                entry[2] = str(before[question][2])
            now[question] = list(entry)
        self.digests[student] = digest
        return [question for question, entry in now.items() if entry[2] != digest]

    def share(self, question: str, waiting: list[str]) -> dict[str, str]:
        """Give each new answer to the marker with the fewest. No answer is moved."""
        shares = self.shares.setdefault(question, {})
        for student in waiting if self.markers else []:
            if student not in shares:
                here = Counter(shares.values())
                total = Counter(m for s in self.shares.values() for m in s.values())
                shares[student] = min(self.markers, key=lambda m: (here[m], total[m]))
        return shares

    def choose_markers(self, markers: list[str], marks: Marks) -> None:
        """A new team shares out afresh whatever has no mark yet."""
        if set(markers) != set(self.markers):
            self.markers = markers
            for question, shares in self.shares.items():
                for student, marker in list(shares.items()):
                    waiting = marks.of(student, question).value is None
                    if waiting or marker not in markers:
                        del shares[student]


def _is_same(submission: Submission, recorded: str) -> bool:
    digest = ""
    with suppress(Refused):
        digest = hashlib.sha256(submission.read()[0]).hexdigest()
    return bool(recorded) and recorded in (digest, fingerprint(submission, digest))


def _set_in_feedback(out: Path, set_name: str) -> str:
    """The other set, if any, whose feedback pages a folder holds."""
    for page in out.glob("feedback/*.html"):
        with page.open(encoding="utf-8", errors="replace") as file:
            title = file.read(2000).partition("<title>Feedback on ")[2]
        if title and not title.startswith(f"{escape(set_name)} for "):
            return title.partition(" for ")[0]
    return ""
