"""Cells, work and edits that are built directly, with no notebook and no run."""

from uuid import uuid4

from coursework.intake.submissions import Submission
from coursework.intake.uploads import Upload
from coursework.marks.log import PAGE, Edit
from coursework.marks.sheets import iso
from coursework.options import Names
from coursework.running.result import Cell


def written(name, text=None):
    """The cell for a written question; with no text, as it was released."""
    return Cell("written", name, False, text or "YOUR ANSWER HERE", blank=not text)


def upload(name, content):
    return Upload(name, len(content), content.encode)


def submission(student="ada", number="", text="first", beside=(), notes=()):
    """With a number it comes from Moodle. With no text it has no notebook."""
    return Submission(
        student=student,
        system=Names.MOODLE if number else Names.PLAIN,
        number=number,
        late=None,
        came_as=f"{student}/tiny.ipynb" if number else f"{student}.ipynb",
        notebook=upload("tiny.ipynb", text) if text else None,
        beside=list(beside),
        notes=list(notes),
        at_hand={each.name: each for each in beside},
    )


def give(log, mark, second, by="", **parts):
    """Log a mark that was given in a page at this second, by a marker or by ""."""
    fields = {
        "id": uuid4().hex[:12],
        "student": submission().code,
        "question": "proof",
        "answer": "today",
        "replaces": [],
        "source": PAGE,
        "marked": iso(second),
        "commented": iso(second) if "comment" in parts else "",
    }
    log.add(edit := Edit(marker=by, mark=mark, **fields | parts))
    return edit
