"""The marking pages: one for each written question, with no server and no names."""

import hashlib
import json
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from html import escape
from pathlib import Path, PurePosixPath

from coursework.intake.submissions import Submission
from coursework.intake.uploads import Upload
from coursework.notes import Kind, Refused
from coursework.reports import answers, pages, pictures, prose, rubric
from coursework.reports.grades import Grade
from coursework.reports.keys import key_of
from coursework.reports.ledger import file_tag
from coursework.reports.marks import Mark, Marks
from coursework.reports.pictures import Picture
from coursework.reports.rubric import Question
from coursework.reports.spreadsheet import number
from coursework.running.result import Cell

PICTURES = "_pictures"  # a folder beside the pages; no marker can have this name
DOWNLOADED = re.compile(r"( ?\(\d+\))?\.csv$", re.IGNORECASE)  # what a browser adds


@dataclass
class Answer:
    """What a page shows of one student."""

    grade: Grade
    html: str = ""
    files: dict[str, bytes] = field(default_factory=dict)  # by path from the page

    def keep(self, picture: Picture) -> str:
        path = f"{PICTURES}/{picture.name}"
        self.files[path] = picture.data
        return path


def _attachment(upload: Upload, answer: Answer, viewer: pages.Viewer) -> str:
    """A photo or document. Its name may give the student away, so it gets another."""
    kind = upload.name.rpartition(".")[2].lower()
    try:
        data = upload.read()
    except Refused:
        return (
            f'<p class="verdict short">A {kind.upper()} file is damaged or too large. '
            "The instructor can look for it among the submissions.</p>"
        )
    shown = viewer.images(data, "A page handed in beside the notebook")
    count = shown.count("<img")
    if 0 < count < pictures.MOST_PAGES:
        return shown
    trouble = "may have more pages" if count else "cannot be shown here"
    link = f'<a href="{answer.keep(Picture(data, kind))}" download>open the file</a>'
    return f'{shown}<p class="verdict short">A {kind.upper()} {trouble}: {link}.</p>'


def _unseen(submission: Submission) -> str:
    """The other files by their kind, since a name may give the student away."""
    others = set(submission.beside) - set(submission.attachments)
    kinds = Counter(PurePosixPath(upload.name).suffix[:6].lower() for upload in others)
    parts = [f"{count} × {kind or 'other'}" for kind, count in sorted(kinds.items())]
    several = any(note.kind == Kind.SEVERAL_NOTEBOOKS for note in submission.notes)
    return ", ".join(parts + ["another notebook"] * several)


def _cell(cell: Cell, viewer: pages.Viewer) -> str:
    html = viewer.source(cell)
    if cell.role == "answer" and any(kind == "image" for kind, _ in cell.outputs):
        html = pages.folded("The code that drew this", html)
    return html + viewer.outputs(cell.outputs)


def _answer(grade: Grade, question: str, store: Path) -> Answer:
    answer = Answer(grade)
    cells, submission = grade.work.result.cells, grade.work.submission
    viewer = pages.Viewer.of(cells, store, answer.keep)
    own = answers.section(cells, question)
    html = "".join(_cell(cell, viewer) for cell in own)
    if grade.work.result.refusal:
        html = '<p class="muted">There is no notebook that could be graded.</p>'
    blank = not any(cell.role == "written" for cell in own)
    if blank and cells:
        html += '<p class="muted">The cell for this answer is blank.</p>'
    if stray := "".join(viewer.source(cell) for cell in answers.elsewhere(cells)):
        state = "open" * blank
        html += pages.folded("Text from elsewhere in the notebook", stray, state)
    if blank and (photos := answers.photos([c for c in cells if c not in own])):
        html += "<h3>Images from the rest of the notebook</h3>"
        html += "".join(
            viewer.images(data, "An image from an answer") for data in photos
        )
    if submission.attachments:
        html += "<h3>Handed in beside the notebook</h3>"
        html += "".join(_attachment(u, answer, viewer) for u in submission.attachments)
    if unseen := _unseen(submission):
        html += (
            f'<p class="muted">Also handed in, and not shown here: {escape(unseen)}. '
            "If the answer may be there, ask the instructor.</p>"
        )
    answer.html = html
    return answer


def to_mark(grades: list[Grade], question: str, store: Path) -> list[Answer]:
    """The answers that need a reader, in an order that says nothing of authors."""

    def wanted(grade: Grade) -> bool:
        if grade.given[question].value is not None:
            return True
        if grade.work.result.refusal:
            return bool(grade.work.submission.attachments)
        return question not in grade.automatic

    def order(grade: Grade) -> bytes:
        return hashlib.sha256(f"{question} {grade.student}".encode()).digest()

    chosen = sorted(filter(wanted, grades), key=order)
    return [_answer(grade, question, store) for grade in chosen]


def _row(key: str, mark: Mark, file: str, sheet: str) -> dict[str, object]:
    """What the script needs to know of a row. It is ours if a download replaces it."""
    saved = {
        "mark": mark.value,
        "comment": mark.comment,
        "ticked": [
            {"text": line.text, "points": line.points, "given": given}
            for given, line in rubric.ticked(mark.ticked)
        ],
        "file": file,
        "stamp": mark.stamp,
    }
    ours = DOWNLOADED.sub("", mark.sheet) == sheet
    return {"key": key, "sheet": mark.sheet, "ours": ours, "saved": saved, "former": []}


def _rows(
    marks: Marks, question: str, shown: list[Answer], sheet: str
) -> dict[str, list[dict[str, object]]]:
    """The rows of the answers on a page, and the others that its download must keep."""
    others = {key: mark for (key, q), mark in marks.absent.items() if q == question}
    for (student, q), mark in marks.given.items():
        if q == question:
            others[key_of(student, marks.set_name)] = mark
    rows = []
    for grade in (answer.grade for answer in shown):
        key, now = key_of(grade.student, marks.set_name), file_tag(grade.fingerprint)
        mark = others.pop(key, Mark())
        marked = (mark.file or "file-earlier") if question in grade.outdated else now
        names = [
            old for old, new in marks.former.items() if new == grade.student != old
        ]
        former = [key_of(name, marks.set_name) for name in names]
        rows.append(_row(key, mark, marked, sheet) | {"file": now, "former": former})
    kept = [_row(key, mark, mark.file, sheet) for key, mark in others.items()]
    return {"answers": rows, "kept": [row for row in kept if row["ours"]]}


def _line(place: int, line: rubric.Line, macros: tuple[prose.Formula, ...]) -> str:
    least, most = sorted((0, line.points))
    return (
        f'<li><label><kbd>{place if place < 10 else ""}</kbd><input type="checkbox">'
        f"<span>{pages.inline(line.text, macros)}</span></label>"
        f'<input type="number" min="{least:g}" max="{most:g}" step="any" '
        f'placeholder="{line.points:g}" aria-label="Points for line {place}">'
        f'<div class="advice">{prose.render(line.advice, macros)}</div></li>'
    )


def _tab(question: str, here: bool) -> str:
    return f'<a href="{question}.html"{" aria-current=page" * here}>{question}</a>'


def page(
    marks: Marks,
    questions: list[Question],
    question: Question,
    shown: list[Answer],
    marker: str,
) -> str:
    """One question's page: a marker's share, or with no marker the whole class."""
    set_name = marks.set_name
    sheet = "-".join(filter(None, ["marks", set_name, question.name, marker]))
    data = {
        "sheet": sheet,
        "written": time.time(),  # an older page must not undo what a newer one learnt
        "question": question.name,
        "points": question.points,
        "lines": [
            {"text": line.text, "points": line.points} for line in question.lines
        ],
        **_rows(marks, question.name, shown, sheet),
    }
    macros = question.macros
    body = pages.asset("marking.html").format(
        heading=escape(" · ".join(filter(None, [f"Marking {set_name}", marker]))),
        tabs="".join(_tab(other.name, other is question) for other in questions),
        question=prose.render(question.text, macros),
        model=prose.render(question.model, macros),
        lines="".join(
            _line(i, line, macros) for i, line in enumerate(question.lines, 1)
        ),
        advice=prose.render(question.advice, macros),
        points=number(question.points),
        # A template is not laid out, nor are its pictures loaded, until it is shown.
        answers="".join(f"<template>{answer.html}</template>\n" for answer in shown),
        data=json.dumps(data).replace("<", "\\u003c"),
    )
    return pages.page(
        f"Marking {question.name} of {set_name}",
        body,
        style=pages.asset("marking.css"),
        script=pages.asset("marking.js"),
    )
