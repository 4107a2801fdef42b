"""The files that each run writes afresh: feedback, marking pages and grades.csv."""

import hashlib
import io
import os
import re
import zipfile
from collections import Counter
from pathlib import Path

from coursework import files
from coursework.intake.uploads import NOTEBOOK
from coursework.options import Names
from coursework.reports import feedback, marking, pages, words
from coursework.reports.grades import Grade
from coursework.reports.ledger import Ledger
from coursework.reports.marks import Marks
from coursework.reports.rubric import Question
from coursework.reports.spreadsheet import COLUMNS, as_text, number, to_csv

STORE = Path("state", "pictures")


def page_names(students: list[str]) -> dict[str, str]:
    """A file name for each student that is safe and distinct on every system."""
    spellings = Counter(student.casefold() for student in students)
    names = {}
    for student in students:
        name = re.sub(r'[<>:"/\\|?*]|^(?i:con|prn|aux|nul|com\d|lpt\d)$', "_", student)
        name = name.encode()[:200].decode(errors="ignore")
        if name != student or spellings[student.casefold()] > 1:
            name += "-" + hashlib.sha256(student.encode()).hexdigest()[:8]
        names[student] = f"{name}.html"
    return names


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(100).decode(errors="replace")
    picture = path.parent.name == marking.PICTURES
    return picture or start.startswith(pages.OPENING) or feedback.STAMP in start


def _replace(folder: Path, contents: dict[str, str | bytes]) -> None:
    """Write these files, and remove what earlier runs wrote. Anything else stays."""
    # Names are stored as UTF-8, whatever the locale.
    wanted = {folder / os.fsdecode(name.encode()): c for name, c in contents.items()}
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_file() and path not in wanted and _is_ours(path):
            path.unlink()
        elif path.is_dir() and not path.is_symlink() and not any(path.iterdir()):
            path.rmdir()
    for path, content in wanted.items():
        files.write(path, content)


def _zip(contents: dict[str, str | bytes]) -> bytes:
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w") as archive:
        for name, content in contents.items():
            data = (
                content.encode(errors="replace")
                if isinstance(content, str)
                else content
            )
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return bundle.getvalue()


def write_feedback(out: Path, set_name: str, grades: list[Grade]) -> list[str]:
    """Write feedback/ and feedback.zip. Return who must be sent theirs by hand."""
    loose: dict[str, str | bytes] = {}
    zipped: dict[str, str | bytes] = {}
    by_hand = []
    for grade, name in zip(grades, page_names([g.student for g in grades]).values()):
        loose[name] = feedback.page(set_name, grade, out / STORE)
        # Course systems know a returned file's owner by the name that it came with.
        submission = grade.work.submission
        came_as = submission.came_as or grade.student
        if submission.system != Names.CANVAS:
            zipped[f"{NOTEBOOK.sub('', came_as)}.html"] = loose[name]
            continue
        notebook = feedback.notebook(set_name, grade, out / STORE)
        loose[name.removesuffix(".html") + ".ipynb"] = notebook
        if NOTEBOOK.search(came_as):
            zipped[came_as] = notebook
        elif came_as.lower().endswith(".zip"):
            zipped[came_as] = _zip({"feedback.ipynb": notebook})
        else:
            by_hand.append(grade.student)
    _replace(out / "feedback", loose)
    files.write(out / "feedback.zip", _zip(zipped))
    return by_hand


def write_marking(
    out: Path,
    questions: list[Question],
    grades: list[Grade],
    marks: Marks,
    ledger: Ledger,
) -> list[str]:
    """Write marking/, and in it a folder that can be sent to each marker.

    Return the marker of each answer that waits, or "" if it has none.
    """
    left = []
    contents: dict[str, str | bytes] = {}
    for question in questions:
        answers = marking.to_mark(grades, question.name, out / STORE)
        waiting = [a.grade.student for a in answers if a.grade.waits(question.name)]
        shares = ledger.share(question.name, waiting)
        left += [shares.get(student, "") for student in waiting]
        for marker in ["", *ledger.markers]:
            shown = [a for a in answers if marker in ("", shares.get(a.grade.student))]
            page = marking.page(marks, questions, question, shown, marker)
            prefix = marker and f"{marker}/"
            contents[f"{prefix}{question.name}.html"] = page
            contents |= {prefix + n: data for a in shown for n, data in a.files.items()}
    _replace(out / "marking", contents)
    return left


def write_grades(out: Path, points: dict[str, float], grades: list[Grade]) -> None:
    rows = [[*COLUMNS, *points, "late", "adjustment"]]
    for grade in grades:
        rows.append(
            [as_text(grade.student), number(grade.score), number(sum(points.values()))]
            + [as_text(words.status(grade))]
            + [number(grade.earned(question)) for question in points]
            + [{True: "yes", False: "no", None: ""}[grade.late]]
            + [number(grade.adjustment.value)]
        )
    # Without a byte-order mark, Excel does not take the file for UTF-8.
    files.write(out / "grades.csv", "\ufeff" + to_csv(rows))
