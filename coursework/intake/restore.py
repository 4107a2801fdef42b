"""Put the set's given and test cells back into a student's notebook.

nbgrader's OverwriteCells needs a database and intact metadata. This needs neither.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from nbformat import NotebookNode

from coursework.authoring import markers
from coursework.intake.parse import Found, Slot, match
from coursework.notes import Kind, Note
from coursework.problem_set import LAST_CELL, ProblemSet
from coursework.running.result import Cell
from coursework.source import defined, functions, reached


class Restored(NamedTuple):
    cells: list[Cell]
    notes: list[Note]
    wrong_set: Note | None  # a sign that the notebook is for another set


def _repair_locked(slot: Slot) -> Kind | None:
    """A changed copy may hold the student's own code, so it stays, as theirs."""
    same = slot.unchanged()
    for copy in slot.copies:
        copy.kept = copy not in same and markers.HIDDEN not in copy.cell.source
    slot.cell.ran_at_home = any(copy.cell.ran_at_home for copy in same)
    return None if same and same == slot.copies else Kind.RESTORED


def _repair_answer(slot: Slot) -> Kind | None:
    """Every filled copy counts. If none is filled, the first stands for them all."""
    slot.cell.source, slot.cell.blank, filled = "", True, slot.filled()
    for copy in slot.copies:
        copy.kept = copy in (filled or slot.copies[:1])
        copy.cell.role, copy.cell.name = slot.role, slot.name
        copy.cell.blank = copy not in filled
    if slot.role == "answer" and len(filled) == 1:
        filled[0].cell.code = slot.cell.code  # one key press changes a cell's type
    return {0: Kind.MISSING, 1: None}.get(len(slot.copies), Kind.DUPLICATED)


def _goes_after(slots: list[Slot], index: int, count: int) -> int:
    """The place after which a fresh copy of the set's cell belongs."""

    def places(slots: list[Slot]) -> list[int]:
        return [copy.place for slot in slots for copy in slot.copies]

    slot, above = slots[index], slots[:index]
    answers = [s for s in above if s.role == "answer" and slot.role == "test"]
    after = max(places([*answers, slot]), default=-1)
    if slot.copies:
        return after
    latest = min((p for p in places(slots[index:]) if p > after), default=count) - 1
    if slot.role == "given":  # as early as may be, since the student's cells need it
        return min(max(places(above), default=-1), latest)
    return latest


def _runs_at(found: Found, theirs: list[Found]) -> float:
    """An unfilled cell must not replace an answer that stands above it."""
    if found.cell.blank and found.cell.role == "answer":
        for other in theirs:
            if defined(other.cell.source) & defined(found.cell.source):
                return min(found.place, other.place - 0.25)
    return found.place


def _as_checked(slots: list[Slot], theirs: list[Found]) -> Iterator[tuple[float, Cell]]:
    """Repeat the definition that a passed check saw, below any other attempt."""
    defines = {found: functions(found.cell.source) for found in theirs}
    checks = [copy for slot in slots if slot.role == "test" for copy in slot.copies]
    for check in (check for check in checks if check.cell.ran_at_home):
        seen: dict[str, str] = {}
        for found in sorted(theirs, key=lambda found: found.count):
            seen |= defines[found] if 0 < found.count < check.count else {}
        for name in sorted(reached(check.cell.source, seen)):
            last = [found for found in theirs if name in defines[found]][-1]
            if defines[last][name] != seen[name]:
                text = f"# Your own check passed with this {name}.\n{seen[name]}"
                yield last.place + 0.25, Cell("repeated", "", True, text)


def restore(data: bytes, problem_set: ProblemSet, blank: NotebookNode) -> Restored:
    """The cells in the student's order, with each fresh one between two of theirs."""
    found, slots, wrong_set = match(data, problem_set, blank)
    faults, placed = defaultdict(list), []
    for index, slot in enumerate(slots):
        locked = slot.role in ("given", "test")
        if slot.role == "text" or slot.name == LAST_CELL:
            for copy in slot.copies:
                copy.cell = Cell("text", "", False, copy.cell.source)
                copy.kept = slot.name != LAST_CELL  # it would only repeat the checks
            continue
        faults[(_repair_locked if locked else _repair_answer)(slot)].append(slot.name)
        if locked or (slot.role == "written" and not slot.copies):
            placed.append((_goes_after(slots, index, len(found)) + 0.5, slot.cell))
    code = [each for each in found if each.cell.code and not each.cell.blank]
    theirs = [each for each in code if each.cell.role in ("own", "answer")]
    placed += [(_runs_at(each, theirs), each.cell) for each in found if each.kept]
    placed += _as_checked(slots, theirs)
    kinds = (Kind.DUPLICATED, Kind.MISSING, Kind.RESTORED)
    notes = [Note(kind, tuple(faults[kind])) for kind in kinds if faults[kind]]
    return Restored(
        [c for _, c in sorted(placed, key=lambda p: p[0])], notes, wrong_set
    )
