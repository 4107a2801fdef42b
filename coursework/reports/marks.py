"""The markers' own files, marks*.csv: read forgivingly, and only ever added to."""

import hashlib
import re
import time
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

from coursework import files
from coursework.reports.keys import KEY, Roll, key_of
from coursework.reports.spreadsheet import (
    Table,
    as_text,
    from_number,
    from_text,
    headings,
    number,
    to_csv,
)

COLUMNS = ["key", "student", "question", "out_of", "mark", "comment"]
ADJUSTMENT = "adjustment"  # in place of a question, it changes the total
NO_MARK = ("n/a", "na", "#n/a", "-", "–", "—")
SUMMARY = re.compile(r"((grand|sub) ?)?(totals?|sum|mean|average)\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Mark:
    value: float | None = None
    comment: str = ""
    ticked: str = ""  # rubric lines, as rubric.ticked reads them
    file: str = ""  # which file the marking page showed; one for each row that agrees
    stamp: str = field(default="", compare=False)  # of the last edit in a marking page
    sheet: str = field(default="", compare=False)  # the name of the sheet
    where: str = field(default="", compare=False)


def _is_heading(names: list[str]) -> bool:
    return all(names.count(name) == 1 for name in COLUMNS if name != "out_of")


class Marks:
    """What all the sheets in a folder say. Anything doubtful is an error."""

    def __init__(
        self,
        out: Path,
        set_name: str,
        students: list[str],
        points: dict[str, float],
        *,
        trust_format_1: bool = True,
        former: dict[str, str] | None = None,
    ) -> None:
        self.set_name, self.points, self.trust = set_name, points, trust_format_1
        self.path = out / "marks.csv"
        self.given: dict[tuple[str, str], Mark] = {}
        self.absent: dict[tuple[str, str], Mark] = {}  # by key and question
        self.warnings: list[str] = []
        self.has_format_1 = False
        self.former = former or {}
        self._roll = Roll(students, self.former)
        self._layout = COLUMNS, ",", "utf-8"  # of the end of marks.csv
        self._listed: set[tuple[str, str]] = set()  # the rows that marks.csv has
        self.sheets = sorted(filter(_is_csv, out.glob("[Mm]arks*")))
        for path in self.sheets:
            self._read_sheet(path)
        for path in sorted(set(filter(_is_csv, out.glob("*"))) - set(self.sheets)):
            if Table.open(path, _is_heading):
                self.warnings.append(f"{path} is not read: begin its name with 'marks'")

    def of(self, student: str, question: str) -> Mark:
        return self.given.get((student, question), Mark())

    def _read_sheet(self, path: Path) -> None:
        table = Table.open(path, _is_heading)
        if table is None:
            raise ValueError(
                f"{path} needs a heading row with one each of {', '.join(COLUMNS)}; "
                'it must be saved as "CSV UTF-8"'
            )
        self.warnings += table.warnings
        is_main = self.path.exists() and path.samefile(self.path)
        columns: list[str] = []
        absent = set()
        for where, cells in table.rows(trim=True):
            if _is_heading(headings(cells)):
                if columns:
                    self.warnings.append(f"{where}: a second sheet starts; it is read")
                columns = headings(cells)
                continue
            try:
                row = _row(columns, cells, table.delimiter)
                if self._is_aside(row, where):
                    continue
                student, question = self._student(row, path), self._question(row)
                mark = self._mark(row, question, where)
            except ValueError as error:
                raise ValueError(f"{where}: {error}") from None
            mark = replace(mark, stamp=row["stamp"], sheet=path.name)
            if is_main:
                self._listed.add((student, question))
            if student and mark != Mark():
                self._add(student, question, mark)
            elif mark != Mark():
                absent.add(row["student"] or row["key"])
                self.absent[row["key"], question] = mark
        if is_main:
            self._layout = columns, table.delimiter, table.encoding
        if absent:
            self.warnings.append(
                f"{path} has marks for students with no submission here. They are "
                f"kept but not used: {', '.join(sorted(absent))}"
            )

    def _is_aside(self, row: dict[str, str], where: str) -> bool:
        """Whether a row is about no student: empty, a note, or a spreadsheet's sum."""
        if KEY.fullmatch(row["key"].lower()):
            if not row["question"]:
                raise ValueError("the row has a key but no question")
            return False
        if not any(row[name] for name in ("question", "mark", "comment")):
            parts = re.split(r"\s*[,;\t]\s*", row["key"].lower())
            if parts[2:] and any(
                q.lower() in parts for q in [*self.points, ADJUSTMENT]
            ):
                raise ValueError(
                    "the whole row is in one cell: part its cells as the other rows do"
                )
            return True
        labels = [row[name] for name in ("key", "student", "question") if row[name]]
        if self._roll.named(row["student"]) or not all(map(SUMMARY.fullmatch, labels)):
            return False
        self.warnings.append(f"{where}: this row is no student's, and is passed over")
        return True

    def _student(self, row: dict[str, str], path: Path) -> str:
        """Who a row is for; "" if they are not among the submissions."""
        if not row["key"]:
            if not (named := self._roll.named(row["student"])):
                raise ValueError(f"no key, and no student is called {row['student']!r}")
            return named
        key = KEY.fullmatch(row["key"].lower())
        if not key:
            raise ValueError(f"{row['key']!r} is not a key: restore or empty the cell")
        files.check_format(key[1], "the row")
        self._check_set(None if key[1] == "1" else unquote(key[2] or "no set"), path)
        # Format 1 let the name be anything but another student's, and still does.
        checked = key[1] != "1" or self._roll.named(row["student"])
        return self._roll.keyed(key[3], row["student"] if checked else "")

    def _check_set(self, named: str | None, path: Path) -> None:
        """One set's marks never count for another. A key in format 1 names no set."""
        ours = self.set_name
        if named is not None:
            if named.lower() != ours.lower():
                raise ValueError(
                    f"this mark is for {named}, not {ours}: move the sheet out of "
                    f"this folder, or give {ours} a folder of its own"
                )
        elif path.stem.lower() != f"marks-{ours}".lower():
            if not self.trust:
                raise ValueError(
                    "this sheet was made for another folder, and does not name its "
                    f"set. If it is {ours}'s, call it marks-{ours}.csv"
                )
            self.has_format_1 = True

    def _question(self, row: dict[str, str]) -> str:
        """A spreadsheet may have given the name a capital."""
        typed, known = row["question"], dict.fromkeys([*self.points, ADJUSTMENT])
        plain = unicodedata.normalize("NFKC", typed).lower()
        found = [typed] if typed in known else [q for q in known if q.lower() == plain]
        if len(found) != 1:
            raise ValueError(f"the question {typed!r} is not one of {', '.join(known)}")
        return found[0]

    def _mark(self, row: dict[str, str], question: str, where: str) -> Mark:
        text, comment = row["mark"], row["comment"]
        if comment == "#NAME?":
            raise ValueError("a spreadsheet took the comment for a formula: retype it")
        if text.lower() in NO_MARK:
            self.warnings.append(f"{where}: {text!r} is taken as not marked yet")
            text = ""
        stray = from_number(row["out_of"]) not in (None, *self.points.values())
        if not text and question not in self.points and stray:
            raise ValueError("an adjustment goes under mark, and not under out_of")
        if not text:
            return Mark(None, from_text(comment), where=where)
        most = self.points.get(question, sum(self.points.values()))
        least = 0 if question in self.points else -most
        value = from_number(text)
        if value is None or not least <= value <= most:
            raise ValueError(
                f"the mark {text!r} is not a number from {least:g} to {most:g}"
            )
        if question not in self.points and value and not comment:
            raise ValueError("an adjustment needs a comment, to tell the student why")
        ticked = from_text(row["ticked"])
        return Mark(value, from_text(comment), ticked, row["file"], where=where)

    def _add(self, student: str, question: str, mark: Mark) -> None:
        """Two rows for one answer must give the same mark. No comment is dropped."""
        first = self.given.setdefault((student, question), mark)
        if first == mark:
            return
        if None not in (first.value, mark.value):
            both = f"{student} has two rows for {question}"
            if question not in self.points:
                raise ValueError(
                    f"{first.where}: {both}, here and in {mark.where}. Put their sum "
                    "and both reasons in one row."
                )
            if first.value != mark.value:
                raise ValueError(
                    f"{first.where}: {both}, and they disagree: {number(first.value)} "
                    f"here, and {number(mark.value)} in {mark.where}. Correct or "
                    "delete one; of two downloads by one marker, delete the older."
                )
            if first.comment and mark.comment and first.comment != mark.comment:
                self.warnings.append(
                    f"{both}, and sees the comments of both: {first.where} and "
                    f"{mark.where}"
                )
        lines = first.comment.splitlines()
        lines += [line for line in mark.comment.splitlines() if line not in lines]
        fuller = max(first, mark, key=lambda m: (m.value is not None, bool(m.ticked)))
        shown = " ".join(filter(None, [first.file, mark.file]))
        merged = replace(fuller, comment="\n".join(lines), file=shown)
        self.given[student, question] = merged

    def keep_copies(self, history: Path) -> None:
        """Keep each version of each sheet, once."""
        for sheet in self.sheets:
            data = sheet.read_bytes()
            digest = hashlib.sha256(data).hexdigest()[:12]
            if not any(history.glob(f"*-{digest}.csv")):
                name = f"{time.strftime('%Y%m%d-%H%M%S')}-{sheet.stem}-{digest}.csv"
                files.write(history / name, data)

    def add_rows(self, wanted: list[tuple[str, str]]) -> None:
        """Append to marks.csv an empty row for each (student, question) it lacks."""
        columns, delimiter, encoding = self._layout
        rows = []
        for student, question in wanted:
            if (student, question) not in self._listed:
                key, most = key_of(student, self.set_name), self.points[question]
                row = dict(zip(COLUMNS, [key, as_text(student), question, f"{most:g}"]))
                rows.append([row.get(column, "") for column in columns])
        old = self.path.read_bytes() if self.path.exists() else b""
        new = to_csv(rows, delimiter)
        if not old:
            new = "\ufeff" + to_csv([columns]) + new
        elif new and not old.decode(encoding, "replace").endswith(("\n", "\r")):
            new = "\r\n" + new
        files.write(self.path, old + new.encode(encoding, "replace"))


def _is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv" and path.stat().st_size > 0


def _row(columns: list[str], cells: list[str], delimiter: str) -> dict[str, str]:
    if any(cells[len(columns) :]):
        raise ValueError(
            "more cells than headings: put quotes round a comment or a mark that "
            f"contains {delimiter!r}, and give each row a line of its own"
        )
    row = dict.fromkeys([*COLUMNS, "ticked", "file", "stamp"], "")
    row |= zip(columns, cells)
    whole, part = row["mark"], row["comment"]
    if delimiter == "," and whole.lstrip("+-").isdecimal() and part.isdecimal():
        raise ValueError(f"is the mark {whole},{part}? Write {whole}.{part}")
    return row
