"""Work out who handed in what, from a course system's folder or zip."""

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import msgspec

from coursework import files
from coursework.authoring.release import student_copy
from coursework.intake import identity
from coursework.intake.identity import AGAIN, SMALL_COPY, Claim, Progress
from coursework.intake.parse import match
from coursework.intake.uploads import NOTEBOOK, Upload, is_alone, listing
from coursework.limits import MAX_FILE_MB, MB
from coursework.notes import Kind, Note, Refused
from coursework.options import Names
from coursework.problem_set import ProblemSet
from coursework.source import defined

# No web page or SVG: a link to one would run its script beside the marker's work.
ATTACHMENT = re.compile(
    r"(?i)\.(jpe?g|jpe|jfif|png|gif|webp|avif|bmp|tiff?|hei[cf]"
    r"|pdf|docx?|odt|rtf|pages|tex|md|txt)$"
)
EARLIER = {"old", "older", "draft", "backup", "bak", "copy", "scratch", "original"}


@dataclass(frozen=True)
class Submission:
    student: str
    system: Names
    number: str  # the course system's number for the student, or ""
    late: bool | None  # as far as the name says: only Canvas's does
    came_as: str  # the path in the download, by which feedback finds its way back
    notebook: Upload | None
    beside: list[Upload]  # every file that is not a notebook
    notes: list[Note]
    at_hand: dict[str, Upload]  # the files that the notebook finds in its folder

    @property
    def code(self) -> str:
        """Who it is, to the log: the course system's number, or else the name."""
        who = (self.system, self.number) if self.number else (self.student,)
        return files.digest(*who)

    @property
    def attachments(self) -> list[Upload]:
        """The photos and documents, for the marker."""
        return [upload for upload in self.beside if ATTACHMENT.search(upload.name)]

    @cached_property
    def hashes(self) -> dict[str, str]:
        """Of the files that are ever read, by their names."""
        used = [self.notebook, *self.at_hand.values(), *self.attachments]
        return {upload.name: upload.hash for upload in used if upload}

    @property
    def version(self) -> str:
        return files.digest(sorted(self.hashes.values()))

    def read(self) -> tuple[bytes, dict[str, bytes]]:
        """The notebook, and those of the files at hand that can be read."""
        if self.notebook is None:
            for upload in self.beside:
                if upload.name.lower().endswith(".zip"):
                    upload.read()  # it may be too large to open
            raise Refused(Kind.NO_NOTEBOOK, *(upload.name for upload in self.beside))
        at_hand = {path: u.read() for path, u in self.at_hand.items() if u.hash}
        return self.notebook.read(), at_hand

    def store(self, folder: Path) -> None:
        """Keep a copy of each file that is ever read, named by its hash."""
        for upload in filter(None, [self.notebook, *self.beside]):
            if self.hashes.get(upload.name) and not (folder / upload.hash).exists():
                with suppress(Refused):
                    files.write(folder / upload.hash, upload.read())

    def record(self) -> dict[str, Any]:
        """The submission as JSON, in which a file is its name, size and hash."""
        fields = msgspec.to_builtins(
            self, enc_hook=lambda u: [u.name, u.size, self.hashes.get(u.name, "")]
        )
        return dict(fields, version=self.version)

    @classmethod
    def stored(cls, record: dict[str, Any], folder: Path) -> Self:
        def upload(_: type, fields: list[Any]) -> Upload:
            name, size, known_hash = fields
            copy = Upload(name, size, (folder / known_hash).read_bytes)
            copy.hash = known_hash
            return copy

        return msgspec.convert(record, cls, dec_hook=upload)


def _best_first(
    notebooks: list[Claim], set_name: str, progress: Progress
) -> list[Claim]:
    """The fullest of a student's notebooks; of versions of that one, the latest."""

    def family(claim: Claim) -> str:
        stem = NOTEBOOK.sub("", AGAIN.sub("", claim.path))
        return SMALL_COPY.sub("", stem).casefold()

    def merit(claim: Claim) -> tuple[object, ...]:
        versions = [c for c in notebooks if family(c) == family(claim)]
        fullest = max(progress(version.upload) or 0 for version in versions)
        words = set(re.findall(r"[^\W\d_]+", claim.path.casefold()))
        label = ("final" in words) - bool(words & EARLIER)
        base = posixpath.basename(claim.upload.name)
        named = set_name.casefold() in base.casefold()
        # A later download has a higher " (n)", and a later upload a higher id.
        numbers = [int(number) for number in re.findall(r"[0-9]+", base)]
        answered = bool(progress(claim.upload))
        return answered, fullest, label, named, numbers, claim.upload.name

    return sorted(notebooks, key=merit, reverse=True) if notebooks[1:] else notebooks


def _submission(own: list[Claim], set_name: str, progress: Progress) -> Submission:
    ranked = _best_first([c for c in own if c.upload.is_notebook], set_name, progress)
    others = [c for c in own if not (c.upload.is_notebook or c.upload.is_folder)]
    chief, names = (ranked or own)[0], tuple(claim.upload.name for claim in ranked)
    notes = [Note(Kind.SEVERAL_NOTEBOOKS, names)] if names[1:] else []
    # The notebook gets the files in and below its folder, the smallest first.
    folder = chief.path[: chief.path.rfind("/") + 1]
    at_hand, left_out, room = {}, [], MAX_FILE_MB * MB
    below = [claim for claim in others if claim.path.startswith(folder)]
    for claim in sorted(below, key=lambda claim: claim.upload.size):
        path = claim.path.removeprefix(folder) or claim.upload.name
        if (room := room - claim.upload.size) < 0:
            left_out.append(claim.upload.name)
            continue
        at_hand[path] = claim.upload
        if claim.system == Names.CANVAS:
            at_hand.setdefault(AGAIN.sub("", path), claim.upload)
    if ranked and left_out:
        notes.append(Note(Kind.FILES_LEFT_OUT, tuple(left_out)))
    came_as = identity.IN_ZIP.sub("", chief.upload.name) if ranked or others else ""
    who = chief.student, chief.system, chief.number, chief.late, came_as
    notebook, beside = chief.upload if ranked else None, [c.upload for c in others]
    return Submission(*who, notebook, beside, notes, at_hand)


def find(
    root: Path, problem_set: ProblemSet, out: Path, names: Names | None
) -> tuple[list[Submission], list[str]]:
    """One submission for each student, and the paths that were passed over."""
    blank, set_name = student_copy(problem_set), problem_set.name

    @cache
    def progress(upload: Upload) -> int | None:
        try:
            found, slots, wrong_set = match(upload.read(), problem_set, blank)
        except Refused:
            return 0
        added = set(found).difference(*(slot.copies for slot in slots))
        elsewhere = {name for each in added for name in defined(each.cell.source)}
        answered = sum(
            bool(
                (slot.filled() and not wrong_set)
                or defined(slot.cell.source) & elsewhere
            )
            for slot in slots
            if slot.role in ("answer", "written")
        )
        return None if wrong_set and not answered else answered

    uploads, passed_over = listing(root, out)
    if is_alone(root):
        uploads, passed_over = identity.of_one_student(uploads, set_name), []
    if not uploads:
        raise ValueError(f"{root} holds no submissions")
    notebooks = [upload for upload in uploads if upload.is_notebook]
    if notebooks and all(progress(upload) is None for upload in notebooks):
        raise ValueError(
            f"no notebook in {root} is for {set_name}. A corrected copy of a set must "
            "keep the set's file name, in any folder"
        )
    students = identity.identify(uploads, set_name, names, progress)
    return [_submission(own, set_name, progress) for own in students], passed_over
