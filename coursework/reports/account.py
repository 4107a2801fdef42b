"""The account that ends a run: what needs a person, and whose score changed."""

from collections import defaultdict
from pathlib import Path

from coursework.marks.grades import Grade
from coursework.marks.log import ADJUSTMENT, PAGE, Edit, Log
from coursework.notes import CHECK, Kind
from coursework.reports import words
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
    "not on the roll": "Not on the roll, so not in gradebook.csv. Enter the grade by "
    "hand, or grade the course system's copy and --remove this one",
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
    "passed over": "Files of no student",
    "renamed": "Renamed, with their marks",
    "missing": "Missing",
    "late": "Late",
    "absent": "Not among these files, so graded from their stored work",
    "exported": "New scores in gradebook.csv",
}


def _step(old: float | None, new: float | None) -> str:
    return f"{number(old) or 'none'} to {number(new) or 'none'}"


def _changes(log: Log, grade: Grade) -> list[str]:
    """Record a grade, and say which of the marks that it had before are different."""
    before = log.latest("graded", grade.code, {"marks": {}})
    marks = {question: grade.earned(question) for question in grade.points}
    marks[ADJUSTMENT] = grade.adjustment or 0
    hashes = {question: mark.answer for question, mark in grade.given.items()}
    now = {"answers": hashes, "marks": marks, "score": grade.score}
    log.record("graded", grade.code, now)
    steps = ", ".join(
        f"{question} {_step(old, marks.get(question))}"
        for question, old in before["marks"].items()
        if old not in (None, marks.get(question))
    )
    total = _step(before.get("score"), grade.score)
    return [f"{grade.student}: {total} ({steps})"] if steps else []


def of_grades(log: Log, grades: list[Grade]) -> Lists:
    lists: Lists = defaultdict(list)
    for grade in grades:
        name, notes = grade.student, [n for n in grade.notes if CHECK in n.kind.use]
        undecided = grade.work.result.noted(Kind.UNDECIDED)
        lists["changed"] += _changes(log, grade)
        lists["check"] += [f"{name}: {note}" for note in notes]
        lists["late"] += [name] * bool(grade.late)
        if len(changes := [f"{m.value:+g}" for m in grade.adjustments if m.value]) > 1:
            lists["adjustments"].append(f"{name} ({', '.join(changes)})")
        if grade.score is None:
            lists["no score"].append(f"{name}: {words.status(grade)}")
        for question, mark in grade.marks:
            if mark.conflict:
                lists["conflict"].append(f"{name}, {question}: {mark.given_by}")
            elif question in grade.written:
                lost = mark.value is not None and mark.value < grade.points[question]
                if lost and not (mark.ticked or mark.comment):
                    lists["no reason"].append(f"{name}, {question}")
            elif question in grade.waiting and question in undecided:
                lists["undecided"].append(f"{name}, {question}")
            elif question in grade.waiting and question in grade.automatic:
                old = mark.value or (mark.earlier and mark.earlier.mark)
                lists["overruled"].append(
                    f"{name}, {question}: you gave {old:g}, and the test gives "
                    f"{grade.automatic[question]:g}"
                )
    return lists


def unused(edits: dict[str, Edit], grades: list[Grade]) -> list[str]:
    """The rows whose mark does not count, unless a later one of theirs does."""
    marks = {(g.code, m.answer): (g.student, m) for g in grades for _, m in g.marks}
    found = []
    for where, edit in edits.items():
        name, mark = marks.get((edit.student, edit.answer), ("", None))
        if not mark or mark.conflict or edit.mark in (None, mark.value):
            continue
        if edit.source != PAGE or all(e.marker != edit.marker for e in mark.deciding):
            now = mark.given_by or "it was cleared"
            found.append(f"{where} gives {name} {edit.mark:g}, but {now}")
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
