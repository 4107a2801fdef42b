"""The account that ends a run: what needs a person, and whose score changed."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from coursework.marks import sheets
from coursework.marks.grades import Grade
from coursework.marks.log import ADJUSTMENT, PAGE, Edit, Log
from coursework.notes import CHECK
from coursework.spreadsheet import number

Lists = dict[str, list[str]]
MOST_SHOWN = 10
TITLES = {  # the most serious first
    "conflict": "Marks disagree. Settle them in your own marking page, or in marks.csv",
    "changed there": "The course system has another grade, which stands. To send the "
    "score instead, add --replace STUDENT",
    "no score": "No score. Ask for a good file, or type each mark in marks.csv",
    "undecided": "A right answer could have failed in the same way. Read the error "
    "in their feedback, and type the mark in marks.csv",
    "unread": "Not read. Save each as marks-NAME.csv, beside marks.csv",
    "not in the class list": "Not in the class list, so not in gradebook.csv. Enter "
    "the grade by hand, or grade the course system's copy and --remove this one",
    "adjustments": "Several adjustments, which add up",
    "overruled": "The code or test has changed since you overruled it. In marks.csv, "
    "type the mark again, or 'clear'",
    "unused": "Not used, since another mark stands. To change that, type in marks.csv",
    "outdated": "Passed over, since later work was graded. To go back, grade the "
    "notebook alone",
    "again": "This export lacks a score that was exported before. If you have "
    "uploaded since you downloaded it, grade with a fresh one",
    "changed": "Scores that changed",
    "check": "Read their feedback, since the marks may be unfair",
    "to mark": "Written answers to mark, in marking/",
    "no reason": "Marks lost with no tick or comment to say why",
    "by hand": "Canvas cannot take their feedback in the zip. Attach it to a comment",
    "capped": "Held at the maximum, which is all that Moodle takes",
    "locked": "Excused or locked, so not in gradebook.csv",
    "draft": "Graded, but a draft that was never submitted",
    "passed over": "Passed over, as hidden files or the output of an earlier run",
    "renamed": "Renamed, with their marks",
    "missing": "Missing",
    "late": "Late",
    "absent": "Not among these files, so graded from their stored work",
    "exported": "New scores in gradebook.csv",
}


def _step(old: float | None, new: float | None) -> str:
    return f"{number(old) or 'none'} to {number(new) or 'none'}"


def _changes(log: Log, grade: Grade) -> Iterator[tuple[str, str]]:
    """Record a grade, and say which of the marks that it had before are different."""
    before = log.latest("graded", grade.code, {"marks": {}})
    marks = grade.earned | {ADJUSTMENT: grade.adjustment or 0}
    hashes = {question: mark.answer for question, mark in grade.given.items()}
    now = {"answers": hashes, "marks": marks, "score": grade.score}
    log.record("graded", grade.code, now)
    if steps := ", ".join(
        f"{question} {_step(old, marks.get(question))}"
        for question, old in before["marks"].items()
        if old not in (None, marks.get(question))
    ):
        yield "changed", f": {_step(before['score'], grade.score)} ({steps})"


def _to_do(grade: Grade) -> Iterator[tuple[str, str]]:
    """Each list that a student is in, with what follows their name there."""
    yield from (("check", f": {n}") for n in grade.notes if CHECK in n.kind.use)
    if len(changes := [f"{m.value:+g}" for m in grade.adjustments if m.value]) > 1:
        yield "adjustments", f" ({', '.join(changes)})"
    if grade.score is None:
        yield "no score", f": {grade.status}"
    for question, mark in grade.marks:
        if mark.conflict:
            yield "conflict", f", {question}: {mark.given_by}"
        elif question in grade.written:
            lost = mark.value is not None and mark.value < grade.points[question]
            if lost and not (mark.ticked or mark.comment):
                yield "no reason", f", {question}"
        elif question in grade.waiting and question in grade.automatic:
            old, new = mark.value or mark.earlier, grade.automatic[question]
            yield "overruled", f", {question}: you gave {old:g}; the test gives {new:g}"
        elif question in grade.waiting and not grade.result.refusal:
            yield "undecided", f", {question}"


def lists(log: Log, grades: list[Grade], submitted: dict[str, Edit]) -> Lists:
    found: Lists = defaultdict(list, unread=sheets.unread(log.out))
    found["late"] = [grade.student for grade in grades if grade.late]
    for grade in grades:
        for kind, detail in [*_changes(log, grade), *_to_do(grade)]:
            found[kind].append(grade.student + detail)
    # A row whose mark does not count is listed, unless its marker's later one does.
    marks = {(g.code, m.answer): (g.student, m) for g in grades for _, m in g.marks}
    for where, edit in submitted.items():
        name, mark = marks.get((edit.student, edit.answer), ("", None))
        if not mark or mark.conflict or edit.mark in (None, mark.value):
            continue
        if edit.source != PAGE or all(e.marker != edit.marker for e in mark.deciding):
            now = mark.given_by or "it was cleared"
            found["unused"].append(f"{where} gives {name} {edit.mark:g}, but {now}")
    return found


def ordered(lists: Lists) -> Lists:
    return {title: lists[kind] for kind, title in TITLES.items() if lists.get(kind)}


def text(lists: Lists, grades: list[Grade], ran: int, out: Path) -> str:
    lines = []
    for title, items in ordered(lists).items():
        if (rest := len(items) - MOST_SHOWN) > 0:
            items = [*items[:MOST_SHOWN], f"and {rest} more, in overview.html"]
        if all(len(item) < 36 for item in items):
            lines.append(f"{title}: {'; '.join(items)}")
        else:
            lines += [f"{title}:", *(f"  {item}" for item in items)]
    finished = sum(grade.final is not None for grade in grades)
    lines.append(f"Students: {len(grades)}. Finished: {finished}.")
    return "\n".join(lines) + f" Notebooks read or run this time: {ran}. Reports: {out}"
