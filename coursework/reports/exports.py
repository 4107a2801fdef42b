"""Read Moodle's grading worksheet, in any language, or Canvas's gradebook export."""

import re
from pathlib import Path

from coursework import spreadsheet
from coursework.options import Names
from coursework.problem_set import ProblemSet
from coursework.spreadsheet import from_number, headings

ASSIGNMENT = re.compile(r"(.*?) *\(\d+\)")  # Canvas heads one "NAME (NUMBER)"
NUMBER = re.compile(r"\D*(\d+)(\.0+)?")  # Moodle puts a word before it
DATE = re.compile(r"-|(.*\D)?\d{4}\D.*\d.*")  # the year, and then the time
MODIFIED = "last modified (grade)"
MOODLE, CANVAS = {"identifier", "grade", MODIFIED}, {"id", "section"}
# Any other column would overwrite something: a comment, or another assignment.
OF_CANVAS = CANVAS | {"student", "lastname", "firstname"}
SENT_BACK = MOODLE | OF_CANVAS | {"full name", "date"}


class Entry:
    """One row. Only a student's has a number, and only an English one a status."""

    def __init__(self, columns: list[str], cells: list[str]) -> None:
        row = {column: cell.strip() for column, cell in zip(columns, cells)}
        found = NUMBER.fullmatch(row.get("identifier") or row.get("id", ""))
        self.number = found[1] if found else ""
        self.cells, self.grade = cells, row["grade"]
        parts = ("full name", "student", "lastname", "firstname")
        self.name = ", ".join(filter(None, map(row.get, parts))) or cells[0]
        self.status, self.modified = row.get("status", ""), row.get(MODIFIED, "")
        self.locked = row.get("grade can be changed", "").lower() == "no"
        self.locked |= self.grade.upper() in ("EX", "N/A")
        self.is_points = "points possible" in headings(cells)  # Canvas's row of maxima
        stated = row.get("maximum grade") if self.number else None
        self.maximum = self.grade if self.is_points else stated


def _is_heading(cells: list[str]) -> bool:
    """Moodle's headings are translated, but there are many of them, all different."""
    names = set(headings(cells)) - {""}
    return len(names) >= 6 or names >= MOODLE or names >= CANVAS


def _in_english(rows: list[list[str]]) -> list[str]:
    """Name a translated worksheet's columns. The grade is just before the maximum."""
    columns = list(zip(*rows))
    dates = [i for i, c in enumerate(columns) if i > 3 and all(map(DATE.fullmatch, c))]
    before = list(enumerate(columns))[3 : min(dates, default=0)]
    maxima = [i for i, c in before if len(set(c)) == 1 and from_number(c[0])]
    if not maxima:
        return []
    names = dict.fromkeys(range(2, maxima[-1] - 1), "group")  # one of them may be
    names |= {0: "identifier", 1: "full name", maxima[-1] - 1: "grade"}
    names |= {maxima[-1]: "maximum grade", dates[0]: "date", dates[:2][-1]: MODIFIED}
    return [names.get(i, "") for i in range(len(columns))]


def _canvas_columns(path: Path, header: list[str], wanted: str) -> list[str]:
    """Name the set's column "grade", and keep only the names that say who it is."""
    names, [plain] = headings(header), headings([wanted])
    titles = {i: m[1] for i, n in enumerate(names) if (m := ASSIGNMENT.fullmatch(n))}
    found = [i for i, title in titles.items() if plain in (title, names[i])]
    if len(found) != 1:
        raise ValueError(
            f"{path} has {len(found) or 'no'} columns for {wanted!r}. Choose with "
            f"--column from: {', '.join(repr(header[i]) for i in titles) or 'none'}"
        )
    kept = [name if name in OF_CANVAS else "" for name in names]
    return ["grade" if i in found else name for i, name in enumerate(kept)]


class Export:
    """An export in which this set's scores belong."""

    def __init__(self, path: Path, problem_set: ProblemSet, column: str | None) -> None:
        (_, header), *body = spreadsheet.read(path, _is_heading) or [("", [])]
        self.path, self.columns, self.top = path, headings(header), [header]
        self.system = Names.CANVAS if set(self.columns) >= CANVAS else Names.MOODLE
        rows = [(cells + [""] * len(header))[: len(header)] for _, cells in body]
        if self.system == Names.CANVAS:
            self.columns = _canvas_columns(path, header, column or problem_set.name)
        elif column and column.lower() != "grade":
            raise ValueError(f"--column is for Canvas, and {path} is not from there")
        elif not set(self.columns) >= MOODLE:
            self.columns = _in_english(rows)
        if not self.columns:
            raise ValueError(
                f"{path} is neither Moodle's grading worksheet nor Canvas's gradebook "
                "export: give the CSV file as it was downloaded"
            )
        self.entries: dict[str, Entry] = {}
        most = round(sum(problem_set.points().values()), 2)
        for (where, cells), row in zip(body, rows):
            entry = Entry(self.columns, row)
            if any(cells[len(header) :]):
                raise ValueError(f"{where}: more cells than headings: export it again")
            if entry.maximum and from_number(entry.maximum) != most:
                raise ValueError(
                    f"{where}: the assignment is out of {entry.maximum}, but "
                    f"{problem_set.name} is out of {most:g}. Change that, and download"
                    " it again"
                )
            if entry.number in self.entries:
                raise ValueError(f"{where}: a second row has the number {entry.number}")
            self.top += [row] * entry.is_points
            self.entries |= {entry.number: entry} if entry.number else {}

    def text(self, rows: list[list[str]]) -> str:
        """A file to upload. It has no byte-order mark, which Canvas would not read."""
        kept = [i for i, column in enumerate(self.columns) if column in SENT_BACK]
        return spreadsheet.to_csv([row[i] for i in kept] for row in self.top + rows)
