"""Turn the sheets' rows into edits, and submit them. A doubtful row is an error."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from urllib.parse import unquote

from coursework.files import check_format, digest
from coursework.marks.current import Mark
from coursework.marks.keys import KEY, StudentNames, shown_hash
from coursework.marks.log import ADJUSTMENT, PAGE, Edit, Log
from coursework.marks.sheets import Row
from coursework.problem_set import ProblemSet
from coursework.spreadsheet import from_number, from_text

CLEAR = "clear"  # typed in place of a mark, it withdraws the mark
NO_MARK = ("", "n/a", "na", "#n/a", "-", "–", "—")
NO_REASON = "an adjustment needs a comment, to tell the student why"
SUMMARY = re.compile(r"((grand|sub) ?)?(totals?|sum|mean|average)\W*", re.IGNORECASE)


def _question(typed: str, points: dict[str, float]) -> str:
    known = [*points, ADJUSTMENT]
    plain = unicodedata.normalize("NFKC", typed).lower()
    found = [typed] if typed in known else [q for q in known if q.lower() == plain]
    if not found:
        raise ValueError(f"the question {typed!r} is not one of {', '.join(known)}")
    return found[0]


def _mark(text: str, question: str, points: dict[str, float]) -> float | None:
    if text.lower() in (*NO_MARK, CLEAR):
        return None
    most = points.get(question, sum(points.values()))
    least = 0 if question in points else -most
    value = from_number(text)
    if question not in points and text.endswith("%"):
        value = (share := from_number(text[:-1])) and round(share * most / 100, 4)
    if value is None or not least <= value <= most:
        raise ValueError(
            f"the mark {text!r} is not a number from {least:g} to {most:g}"
        )
    return value


def _is_aside(cells: dict[str, str], names: StudentNames) -> bool:
    """Whether a row gives no mark: it is unfilled, a note, or a spreadsheet's sum."""
    if re.search(r"[,;\t].*[,;\t].*[,;\t]", cells["key"]):
        raise ValueError("the whole row is in one cell: part it as the other rows are")
    shown = cells["current_mark"], cells["current_comment"]
    written = cells["key"].partition("~")[2]
    if written and any(shown) and written != shown_hash(*shown):
        raise ValueError(
            "current_mark or current_comment was changed. Type under mark and comment "
            "instead, and empty those two cells"
        )
    if cells["mark"].lower() in NO_MARK:
        if cells["question"].lower() == ADJUSTMENT and not cells["key"]:
            raise ValueError("an adjustment goes under mark, and not under out_of")
        if not (cells["comment"] or cells["source"]):
            return True
    labels = filter(None, (cells["key"], cells["student"], cells["question"]))
    return not names.code(cells["student"]) and all(map(SUMMARY.fullmatch, labels))


def _target(cells: dict[str, str], set_name: str, names: StudentNames) -> list[str]:
    """The student's code, the answer's hash or "", and the edits to replace."""
    if not cells["key"]:
        if not (code := names.code(cells["student"])):
            raise ValueError(f"no key, and no student is called {cells['student']!r}")
        return [code, ""]
    key = KEY.fullmatch(cells["key"].lower())
    if key:
        check_format(key[1], "the row")
    if not (key and key[2] and key[4]):
        raise ValueError(f"{cells['key']!r} is not a key: restore or empty the cell")
    if unquote(key[2]).lower() != set_name.lower():
        raise ValueError(
            f"this mark is for {unquote(key[2])}, not {set_name}: move the sheet out "
            "of this folder"
        )
    names.check(key[3], cells["student"])
    return [key[3], *key[4].split(".")[1:]]


def _edit(
    row: Row, problem_set: ProblemSet, names: StudentNames, form: list[str]
) -> Edit:
    cells, points = row.cells, problem_set.points()
    student, answer, *replaces = _target(cells, problem_set.name, names)
    question = _question(cells["question"], points)
    mark, comment = _mark(cells["mark"], question, points), from_text(cells["comment"])
    if comment == "#NAME?":
        raise ValueError("a spreadsheet took the comment for a formula: retype it")
    if question not in points:
        if not comment and not replaces:
            raise ValueError(NO_REASON)
        answer = answer or digest(comment)
    edit = Edit("", student, question, answer, replaces, "", row.sheet, mark)
    edit = replace(edit, ticked=from_text(cells["ticked"]), comment=comment)
    if cells["source"] == "page" and from_number(cells["page_mark"]) == mark:
        edit = replace(edit, marker=cells["marker"], source=PAGE)
        marked = cells["marked"]
        commented = cells["commented"] or marked * bool(comment)
        made: object = marked, commented
    else:
        marked = row.saved * (cells["mark"].lower() not in NO_MARK)
        commented = row.saved * bool(comment)
        # Saving the sheet again makes no new edit, but typing in a later form does.
        made = bool(marked), [] if cells["key"] else [k for k in form if student in k]
    name = digest(student, question, answer, replaces, mark, comment, made)
    return replace(edit, id=name, marked=marked, commented=commented)


def parse(
    rows: list[Row], problem_set: ProblemSet, names: StudentNames
) -> dict[str, Edit]:
    """The edit in each filled row, by the row's place."""
    edits, reasons = {}, dict[tuple[str, ...], str]()
    forms: dict[str, list[str]] = defaultdict(list)  # each sheet's keys from the form
    for row in sorted(rows, key=lambda row: row.cells["key"]):
        forms[row.sheet] += [row.cells["key"]] * ("~" in row.cells["key"])
    for row in rows:
        with row.naming_errors():
            if _is_aside(row.cells, names):
                continue
            edit = edits[row.where] = _edit(row, problem_set, names, forms[row.sheet])
            reason = row.sheet, edit.student, edit.answer
            if edit.question == ADJUSTMENT and reason in reasons:
                raise ValueError(
                    f"{reasons[reason]} has this adjustment too. If they are two, give "
                    "this one an empty key and a comment of its own"
                )
            reasons[reason] = row.where
    return edits


def _completed(log: Log, edit: Edit, hashes: dict[str, str], where: str) -> Edit:
    """Fill in what a typed row leaves out.

    With no key, or one copied from another question's row, it is about the answer and
    the marks that the last run showed, or else the adjustment with its reason. A mark
    keeps the ticks of the mark that it replaces.
    """
    shown = hashes | log.latest("graded", edit.student, {}).get("answers", {})
    held = log.edits_of[edit.student, edit.question]
    copied = edit.answer in shown.values() and edit.answer != shown.get(edit.question)
    names_an_edit = any(e.id in edit.replaces for e in held)
    by_reason = edit.question == ADJUSTMENT and not names_an_edit
    if by_reason:
        if not edit.comment:
            raise ValueError(f"{where}: {NO_REASON}")
        edit = replace(edit, answer=digest(edit.comment))
    if copied or by_reason or not edit.answer:
        answer = shown.get(edit.question, edit.answer)
        ids = Mark(log, edit.student, edit.question, answer).standing
        edit = replace(edit, answer=answer, replaces=ids)
    replaced = [e for e in held if e.id in edit.replaces]
    clears = edit.mark is None and edit.marked
    if edit.question == ADJUSTMENT and clears and not replaced:
        raise ValueError(
            f"{where}: no adjustment has the reason {edit.comment!r}, to clear"
        )
    ticks = [e.ticked for e in replaced if e.ticked and edit.mark is not None]
    return replace(edit, ticked=edit.ticked or "".join(ticks[-1:]))


def submit(
    log: Log, edits: dict[str, Edit], hashes: dict[str, dict[str, str]]
) -> dict[str, Edit]:
    """Add the edits that the log lacks. Return those, and every typed one, by place."""
    logged = {}
    for where, edit in edits.items():
        if edit.source != PAGE:
            own = hashes.get(edit.student, {})
            logged[where] = log.edits.get(edit.id) or _completed(log, edit, own, where)
        elif edit.id not in log.edits:
            logged[where] = edit
    for edit in logged.values():
        log.add(edit)
    return logged
