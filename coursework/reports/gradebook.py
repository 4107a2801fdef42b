"""gradebook.csv: the new scores, in the rows of the course system's own export."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from coursework import files
from coursework.intake.submissions import Submission
from coursework.marks.grades import Grade
from coursework.marks.log import Log
from coursework.options import Names
from coursework.reports.exports import Entry, Export
from coursework.spreadsheet import from_number, number

NAME = "gradebook.csv"
Rows = dict[str, list[Entry]]  # by the submission's code
NO_GROUPS = (
    " Canvas does not say who is in each group. For groups, leave out --gradebook, and "
    "enter each score from grades.csv in SpeedGrader."
)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", name).casefold())


def _fits(name: str, entry: Entry) -> bool:
    """Canvas puts the surname first, and Moodle may hide the name in one of the two."""
    if _letters(entry.cells[0]) == name + entry.number or entry.number in entry.name:
        return True
    return Counter(name) <= Counter(_letters(entry.name))


def _rows(export: Export, members: list[Submission]) -> Rows:
    """The rows of each submission: its student's by number, or its group's by name."""
    path, system, entries = export.path, export.system.title(), export.entries
    members = [m for m in members if m.system == export.system and m.number]
    if not members:
        raise ValueError(
            f"{path} is from {system}, but no submission bears a {system} number. "
            "Students are never matched by name: grade the zip as it was downloaded"
        )
    names = {m.code: _letters(m.student.removesuffix(m.number)) for m in members}
    for column in (i for i, name in enumerate(export.columns) if name == "group"):
        groups = defaultdict(list)
        for entry in entries.values():
            groups[_letters(entry.cells[column])].append(entry)
        if found := {code: groups[n] for code, n in names.items() if n and groups[n]}:
            spelt = {entry.cells[column] for own in found.values() for entry in own}
            if not len(spelt) == len({names[code] for code in found}) == len(found):
                raise ValueError(f"two groups in {path} have similar names: rename one")
            return found
    found = {m.code: [entries[m.number]] for m in members if m.number in entries}
    # A group's file bears a number too, so most names must fit. A few may have changed.
    fitting = sum(_fits(names[code], entry) for code, [entry] in found.items())
    if not found or 2 * fitting < len(found):
        raise ValueError(
            f"the people in {path} are not those who handed in: is it for this "
            "assignment?" + NO_GROUPS * (export.system == Names.CANVAS)
        )
    return found


def match(log: Log, export: Export, members: list[Submission]) -> Rows:
    """Find each submission's rows, and record who Moodle says was late."""
    for code, [entry, *_] in (rows := _rows(export, members)).items():
        if entry.status:
            log.record("late", code, bool(re.search(r"\d \w+ late\b", entry.status)))
    return rows


def _decide(log: Log, entry: Entry, theirs: str, ours: str, forced: bool) -> list[str]:
    """The account's lists for this row. With "exported", our score goes into it.

    The log has the score last exported, and the row as it stood then. We replace only
    that score, or that same row: with its time, so that an appeal back to it shows.
    """
    row = f"{theirs} at {entry.modified}" if theirs else ""
    before, sent = log.latest("exported", entry.number, ["", None])
    again = ["again"] * (row == before and sent not in (None, theirs))
    if theirs == ours:
        if not again:
            log.record("exported", entry.number, [None, ours])
        return again
    if forced or row == before or theirs == sent:
        log.record("exported", entry.number, [row, ours])
        return ["exported", *again]
    if theirs:  # an older export must not be written over now
        log.record("exported", entry.number, [None, sent])
    return ["changed there"]


def write(
    log: Log, export: Export, rows: Rows, grades: list[Grade], replace: Sequence[str]
) -> dict[str, list[str]]:
    """Write the rows that have a new score. Return the lists for the account."""
    lists, table, unmatched = defaultdict(list), [], dict(export.entries)
    lists["not in the class list"] = [g.student for g in grades if g.code not in rows]
    for grade, entry in ((g, entry) for g in grades for entry in rows.get(g.code, [])):
        name = grade.student + f" ({entry.name})" * (len(rows[grade.code]) > 1)
        del unmatched[entry.number]
        lists["draft"] += [name] * entry.status.startswith("Draft")
        lists["locked"] += [name] * entry.locked
        if entry.locked or (score := grade.final) is None:
            continue
        if export.system == Names.MOODLE and score > sum(grade.points.values()):
            lists["capped"].append(name)
            score = sum(grade.points.values())
        ours = number(round(score, 2))
        theirs = number(from_number(entry.grade)) or entry.grade
        entry.cells[export.columns.index("grade")] = ours
        forced = grade.student in replace or "all" in replace
        for kind in _decide(log, entry, theirs, ours, forced):
            lists[kind].append(name + f" ({theirs} there, {ours} here)" * bool(theirs))
            table += [entry.cells] * (kind == "exported")
    lists["missing"] = [f"{e.name} ({e.number})" for e in unmatched.values()]
    log.save()  # a score that may be uploaded must be known as ours
    files.write(log.out / NAME, export.text(table))
    return lists
