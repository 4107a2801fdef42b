"""Fill in Moodle's grading worksheet or Canvas's gradebook export."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from coursework.reports.spreadsheet import Table, from_number, headings, number, to_csv

NUMBERED = re.compile(r"(.*?) *\(\d+\)")  # Canvas heads an assignment "NAME (NUMBER)"


@dataclass(frozen=True)
class Entry:
    """One student's row."""

    name: str
    cells: list[str]
    late: bool | None = None  # Canvas's export does not say
    locked: bool = False
    draft: bool = False  # Moodle's zip holds drafts too


@dataclass(frozen=True)
class Gradebook:
    system: str
    table: Table
    rows: list[list[str]]
    column: int
    roll: dict[str, Entry]  # by the course system's number
    most: float

    def check(self, numbers: dict[str, str]) -> None:
        """Refuse an export that is not about these students, given by their numbers."""
        path, system = self.table.path, self.system.title()
        if not any(numbers.values()):
            raise ValueError(
                f"{path} is from {system}, but no submission bears a {system} number. "
                "Students are never matched by name: grade the zip as it was downloaded"
            )
        if not any(n in self.roll for n in numbers.values()):
            raise ValueError(
                f"nobody in {path} has a submission here: is it for this assignment?"
            )
        for shared, count in Counter(numbers.values()).items():
            if shared and count > 1:
                names = " and ".join(s for s, n in numbers.items() if n == shared)
                raise ValueError(f"{names} have the same number: keep one submission")

    def fill(
        self, numbers: dict[str, str], scores: dict[str, float | None]
    ) -> tuple[str, dict[str, list[str]]]:
        """The export with the finished scores in it, and lists of what to look into."""
        lists: dict[str, list[str]] = defaultdict(list)
        for student, score in scores.items():
            entry = self.roll.get(numbers[student])
            if entry is None:
                lists["Not on the roll"].append(student)
            elif entry.locked:
                lists["Excused or locked, so left as they were"].append(student)
            elif score is None:
                lists["Not fully marked, so left as they were"].append(student)
            else:
                if score > self.most and self.system == "moodle":  # it would skip them
                    lists[f"Held at the maximum of {self.most:g}"].append(student)
                    score = self.most
                old = entry.cells[self.column].strip()
                if from_number(old) != round(score, 2):
                    if old:
                        lists["Grade replaced"].append(f"{student} (was {old})")
                    entry.cells[self.column] = number(round(score, 2))
        handed_in = set(numbers.values())
        lists["Graded, but a draft that was never submitted"] = [
            e.name for n, e in self.roll.items() if e.draft and n in handed_in
        ]
        lists["Missing"] = [e.name for n, e in self.roll.items() if n not in handed_in]
        if self.system == "moodle":
            lists["Moodle will drop what follows the comma in the grade of"] = [
                e.name for e in self.roll.values() if "," in e.cells[self.column]
            ]
        # Each system reads commas unless it is told otherwise; Canvas detects ";".
        kept = (self.system, self.table.delimiter) == ("canvas", ";")
        text = "\ufeff" + to_csv(self.rows, ";" if kept else ",")
        return text, {title: names for title, names in lists.items() if names}


def _system(names: list[str]) -> str:
    if {"identifier", "grade", "last modified (grade)"} <= set(names):
        return "moodle"
    named = "student" in names or "lastname" in names
    return "canvas" if named and {"id", "section"} <= set(names) else ""


def _canvas_column(path: Path, header: list[str], wanted: str) -> int:
    names, [plain] = headings(header), headings([wanted])
    titles = {
        i: m[1] for i, name in enumerate(names) if (m := NUMBERED.fullmatch(name))
    }
    found = [i for i, title in titles.items() if plain in (title, names[i])]
    if len(found) != 1:
        raise ValueError(
            f"{path} has {len(found) or 'no'} columns for {wanted!r}. Choose with "
            f"--column from: {', '.join(repr(header[i]) for i in titles) or 'none'}"
        )
    return found[0]


def _moodle_row(row: dict[str, str], cells: list[str]) -> tuple[str, Entry, str]:
    """A row's number, its entry, and the maximum that it states."""
    found = re.fullmatch(r"Participant\s*(\d+)", row["identifier"], re.IGNORECASE)
    late = bool(re.search(r"\d \w+ late\b", row.get("status", "")))
    entry = Entry(
        row.get("full name") or row["identifier"],
        cells,
        late if "status" in row else None,
        locked=row.get("grade can be changed", "").lower() == "no",
        draft=row.get("status", "").startswith("Draft"),
    )
    return (found[1], entry, row.get("maximum grade", "")) if found else ("", entry, "")


def _canvas_row(
    row: dict[str, str], cells: list[str], column: int
) -> tuple[str, Entry, str]:
    name = row.get("student") or f"{row.get('lastname')}, {row.get('firstname')}"
    grade = cells[column].strip()
    entry = Entry(name, cells, locked=grade.upper() in ("EX", "N/A"))
    found = re.fullmatch(r"(\d+)(\.0+)?", row["id"])
    return found[1] if found else "", entry, grade if "Points Possible" in name else ""


def read(path: Path, set_name: str, column: str | None, most: float) -> Gradebook:
    """Read an export, and make sure that scores out of ``most`` belong in it."""
    table = Table.open(path, lambda names: bool(_system(names)))
    if table is None:
        raise ValueError(
            f"{path} is neither Moodle's grading worksheet, in English, nor Canvas's "
            "gradebook export: give the CSV file as it was downloaded"
        )
    (_, header), *body = table.rows()
    names = headings(header)
    system = _system(names)
    if system == "canvas":
        place = _canvas_column(path, header, column or set_name)
    elif column and column.lower() != "grade":
        raise ValueError(f"--column is for Canvas, and {path} is from Moodle")
    elif "group" in names:
        raise ValueError(
            f"{path} is for a group assignment, whose files bear the numbers of "
            "groups and not of students: enter those grades in Moodle"
        )
    else:
        place = names.index("grade")
    rows, roll = [header], {}
    for where, cells in body:
        if not any(cell.strip() for cell in cells):
            continue
        if any(cells[len(header) :]):
            raise ValueError(f"{where}: more cells than headings: download it again")
        cells += [""] * (len(header) - len(cells))
        rows.append(cells)
        row = {name: cell.strip() for name, cell in zip(names, cells)}
        code, entry, stated = (
            _moodle_row(row, cells)
            if system == "moodle"
            else _canvas_row(row, cells, place)
        )
        if stated and from_number(stated) != round(most, 2):
            raise ValueError(
                f"{where}: the assignment is out of {stated}, but {set_name} is out of "
                f"{most:g}. Change that in {system.title()}, and download it again"
            )
        if code in roll:
            raise ValueError(f"{where}: a second row has the number {code}")
        if code:
            roll[code] = entry
    return Gradebook(system, table, rows, place, roll, most)
