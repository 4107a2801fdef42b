"""The words for notes and outcomes, which are values everywhere else."""

from coursework.marks.grades import Grade
from coursework.notes import TELL, Kind
from coursework.running.result import Cell, Outcome, Result
from coursework.spreadsheet import number

STOPS = {
    Outcome.TIMED_OUT: "timed out",
    Outcome.OUT_OF_MEMORY: "ran out of memory",
    Outcome.CRASHED: "crashed",
}
HAND_IN_AGAIN = (
    "Open your notebook, save it again, and check that the saved file opens. Then ask "
    "your instructor how to hand it in."
)


def status(grade: Grade) -> str:
    refusal = grade.work.result.refusal
    parts = ["graded", *map(str, grade.notes)]
    if refusal:
        wrong = refusal.kind in (Kind.OTHER_SET, Kind.NO_QUESTIONS)
        parts[0] = "wrong notebook: " * wrong + str(refusal)
    for cell in grade.work.result.cells:
        if cell.role == "test" and grade.given[cell.name].value is not None:
            parts.append(f"{cell.name} set by the instructor")
    if grade.adjustment:
        parts.append(f"adjusted by {grade.adjustment:+g}")
    if changed := ", ".join(filter(grade.reopened, grade.waiting)):
        parts.append(f"changed after the marking of {changed}")
    if grade.waiting and not refusal:
        parts.append(f"to mark: {', '.join(grade.waiting)}")
    return "; ".join(parts)


def for_student(grade: Grade) -> list[str]:
    """Sentences for the top of the feedback, without the instructor's notes."""
    refusal = grade.work.result.refusal
    notes = [refusal] * bool(refusal) + [n for n in grade.notes if TELL in n.kind.use]
    said = [str(note) for note in notes if note]
    # A question's name keeps its small letter.
    return [
        (text if text.startswith(tuple(grade.points)) else text[0].upper() + text[1:])
        + "."
        for text in said
    ] + [HAND_IN_AGAIN] * (bool(refusal) and grade.final is None)


def is_unattempted(cell: Cell) -> bool:
    """Whether the cell met an answer that is still as it was released."""
    errors = (text.strip() for kind, text in cell.outputs if kind == "error")
    return any(
        text.rpartition("\n")[2].startswith("NotImplementedError") for text in errors
    )


def outcome(cell: Cell, result: Result) -> str:
    """What became of a cell, for the student."""
    if cell.role == "test" and cell.name in result.noted(Kind.UNDECIDED):
        return "The tests could not decide whether your answer is right."
    if cell.outcome == Outcome.FAILED and is_unattempted(cell):
        return "Not attempted."
    if cell.outcome in STOPS:
        limits = {name: number(n) for name, n in (result.stopped_by or {}).items()}
        limit = ""
        if limits and cell.outcome == Outcome.TIMED_OUT:
            limit = (
                f": the limit is {limits['cell_seconds']} s for a cell, and "
                f"{limits['notebook_seconds']} s for the notebook"
            )
        elif limits and cell.outcome == Outcome.OUT_OF_MEMORY:
            limit = f": the limit is {limits['memory_mb']} MB"
        subject = "Your answer" if cell.role == "test" else "This cell"
        return f"{subject} {STOPS[cell.outcome]}{limit}."
    if cell.outcome == Outcome.FAILED_HIDDEN:
        case = f": {cell.case}" if cell.case else ""
        return f"Your answer passed the visible checks, but failed a hidden test{case}."
    return f"Your answer {'passed' if cell.outcome == Outcome.PASSED else 'failed'}."


def points(given: float, most: float) -> str:
    """Such as "+2", "−1" and "+1 of 2"."""
    part = "" if given == most else f" of {most:g}"
    return f"**{given:+g}{part}**".replace("-", "−")
