"""The instructor's spreadsheets: the form marks.csv, grades.csv and history.csv."""

from coursework.marks.current import Mark
from coursework.marks.grades import Grade
from coursework.marks.keys import KEY, StudentNames, key_of, shown_hash
from coursework.marks.log import ADJUSTMENT, Edit, Log
from coursework.marks.sheets import Row
from coursework.spreadsheet import COLUMNS, AsTyped, number, save

FORM = ["key", "student", "question", "out_of", "mark", "comment"]
FORM += ["current_mark", "given_by", "current_comment"]
HISTORY = ["student", "question", "time", "given_by", "source", "mark", "comment"]
HISTORY += ["previous_mark", "state"]


def write_form(
    log: Log, grades: list[Grade], read: list[Row], names: StudentNames
) -> None:
    """Write marks.csv afresh, with the columns that the instructor has added to it."""
    added, codes = {}, set(names.codes.values())
    for cells in (row.cells for row in read if row.sheet == "marks.csv"):
        key = KEY.fullmatch(cells["key"])
        code = key[3] if key and key[3] in codes else names.code(cells["student"])
        own = {c: v for c, v in cells.items() if v and c not in FORM}
        if own and "ticked" not in cells:  # a download's columns are the page's
            added[code, cells["question"].lower()] = own
    extra = list(dict.fromkeys(column for own in added.values() for column in own))
    rows = []
    for grade in grades:
        for question, mark in grade.marks:
            own = added.get((grade.code, question.lower()), {})
            if question in [*grade.written, *grade.waiting] or mark.standing or own:
                check = shown_hash(number(mark.value), mark.comment)
                name = f"{key_of(log.set_name, grade.code, mark)}~{check}"
                rows.append(
                    [name, grade.student, question, grade.points.get(question), "", ""]
                    + [mark.value, mark.given_by, mark.comment]
                    + [AsTyped(own.get(column, "")) for column in extra]
                )
    save(log.out / "marks.csv", FORM + extra, rows)


def write_grades(log: Log, points: dict[str, float], grades: list[Grade]) -> None:
    late = {True: "yes", False: "no", None: ""}
    rows = [
        [grade.student, grade.score, sum(points.values()), grade.status]
        + [*grade.earned.values(), late[grade.late], grade.adjustment]
        for grade in grades
    ]
    save(log.out / "grades.csv", [*COLUMNS, *points, "late", ADJUSTMENT], rows)


def _state(edit: Edit, mark: Mark | None) -> str:
    if mark is None:
        return "for an earlier answer"
    if edit not in (mark.marks if edit.marked else mark.comments):
        return "replaced"
    if edit.mark is None or edit in mark.deciding:
        return "in conflict" if mark.conflict else "counts"
    return "outranked"


def write_history(log: Log, grades: list[Grade]) -> None:
    """Every edit to each answer, oldest first, with the mark that came before it."""
    rows = []
    for grade in grades:
        marks = {mark.answer: mark for _, mark in grade.marks}
        previous: dict[str, float | None] = {}
        for question in [*grade.points, ADJUSTMENT]:
            for e in sorted(log.edits_of[grade.code, question], key=lambda e: e.time):
                row = [grade.student, question, e.time, e.author, e.source, e.mark]
                state = _state(e, marks.get(e.answer))
                rows.append([*row, e.comment, previous.get(e.answer), state])
                previous |= {e.answer: e.mark} if e.marked else {}
    save(log.out / "history.csv", HISTORY, rows)
