"""Find the set's cells in a student's notebook, trusting nothing about the file."""

import json
import re
from typing import Any

from nbformat import NotebookNode

from coursework.files import FORMAT, check_format
from coursework.limits import MAX_CELLS
from coursework.notes import Kind, Note, Refused
from coursework.problem_set import ProblemSet, earlier_wordings, name_of, role
from coursework.running.result import Cell

HEADER = re.compile(r"\s*(?:# ?|\*\*)(?:Answer|Check|Given): ([\w-]+)")
IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")


def bare(source: str) -> list[str]:
    """The lines that matter when two cells are compared."""
    lines = [line.rstrip() for line in source.split("\n")]
    return [line for line in lines if line and not HEADER.fullmatch(line.rstrip("*"))]


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    return re.sub(r"\r\n?", "\n", "".join(value)).encode(errors="replace").decode()


class Found:
    """A cell of the file handed in."""

    def __init__(self, place: int, raw: Any) -> None:
        cell = Cell("own", "", raw["cell_type"] == "code", _text(raw["source"]))
        for bundle in (raw.get("attachments") or {}).values():
            kinds = [kind for kind in IMAGES if kind in bundle]
            cell.images += [f"data:{k};base64,{_text(bundle[k])}" for k in kinds]
        count, header = raw.get("execution_count"), HEADER.match(cell.source)
        if isinstance(saved := raw.get("outputs"), list):
            failed = any(_get(output, "output_type") == "error" for output in saved)
            cell.ran_at_home = bool(count or saved) and not failed
        grade_id = _get(raw, "metadata", "nbgrader", "grade_id")
        self.ids = [header and header[1], grade_id, raw.get("id")]
        self.place, self.cell, self.lines = place, cell, bare(cell.source)
        self.count = count if type(count) is int else 0  # when it was last run, if ever
        self.kept = True


class Slot:
    """One of the set's cells, and its copies in the student's notebook."""

    def __init__(self, model: NotebookNode, blank: NotebookNode) -> None:
        self.role, self.name, self.model = role(model), name_of(model), model
        self.cell = Cell(self.role, self.name, model.cell_type == "code", blank.source)
        self.released = [bare(s) for s in (blank.source, *earlier_wordings(model))]
        self.wordings = [*self.released, bare(model.source)]
        self.copies: list[Found] = []

    def unchanged(self) -> list[Found]:
        return [copy for copy in self.copies if copy.lines in self.wordings]

    def filled(self) -> list[Found]:
        unfilled = ([], *self.released)
        return [c for c in self.copies if c.lines not in unfilled or c.cell.images]


def _read(data: bytes) -> tuple[list[Found], Any]:
    """The cells, and the set that the file names."""
    try:
        notebook = json.loads(data)
        found = [Found(*cell) for cell in enumerate(notebook["cells"][: MAX_CELLS + 1])]
    except UnicodeError:
        raise Refused(Kind.UNREADABLE, "the file is not UTF-8 text") from None
    except (ValueError, RecursionError):
        fault = "cut off, or is not JSON" if data.strip() else "empty"
        raise Refused(Kind.UNREADABLE, f"the file is {fault}") from None
    except (KeyError, TypeError, AttributeError):
        raise Refused(Kind.UNREADABLE, "the file is not a version 4 notebook") from None
    if len(found) > MAX_CELLS:
        raise Refused(Kind.TOO_MANY_CELLS, str(MAX_CELLS))
    stamp = _get(notebook, "metadata", "coursework")
    try:
        check_format(_get(stamp, "format") or FORMAT, "the notebook")
    except ValueError as error:
        raise Refused(Kind.UNREADABLE, f"{error!s:.200}") from None
    return found, _get(stamp, "set")


def match(
    data: bytes, problem_set: ProblemSet, blank: NotebookNode
) -> tuple[list[Found], list[Slot], Note | None]:
    """The student's cells, the set's, and a note if this may be another set."""
    found, named_set = _read(data)
    slots = list(map(Slot, problem_set.notebook.cells, blank.cells))
    for cell in found:
        named = [s for name in cell.ids for s in slots if name and s.name == name]
        alike = [slot for slot in slots if cell.lines and cell.lines in slot.wordings]
        # The same words may stand twice in a set, so an empty slot comes first.
        if fitting := named + sorted(alike, key=lambda slot: bool(slot.copies)):
            fitting[0].copies.append(cell)
    if named_set not in (None, problem_set.name):
        return found, slots, Note(Kind.OTHER_SET, (f"{named_set!s:.40}",))
    # Ids prove nothing, since two sets may both have a q1_code.
    own = [s for s in slots if not _get(s.model.metadata, "coursework", "shared")]
    asked = any(slot.unchanged() for slot in own if slot.role in ("test", "text"))
    return found, slots, None if asked else Note(Kind.NO_QUESTIONS, (problem_set.name,))
