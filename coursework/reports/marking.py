"""The marking pages: one for each written question, with no server and no names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import PurePosixPath

from coursework.files import digest
from coursework.marks import older, roster
from coursework.marks.grades import Grade
from coursework.marks.keys import key_of
from coursework.marks.log import Log
from coursework.notes import Kind
from coursework.problem_set import ProblemSet
from coursework.reports import folder, pages, rubric
from coursework.reports.pictures import Gallery

SCRIPTS = [older.SCRIPT, pages.FOLDER / "outbox.js", pages.FOLDER / "marking.js"]
SCRIPT = "".join(path.read_text("utf-8") for path in SCRIPTS)


def _to_read(grades: list[Grade], question: str) -> list[Grade]:
    """The answers that need a reader, in an order that says nothing of authors."""
    return [
        grade
        for grade in sorted(grades, key=lambda grade: digest(question, grade.code))
        if grade.submission.attachments or not grade.result.refusal
        if question in grade.waiting or grade.given[question].standing
    ]


def _unseen(grade: Grade) -> list[str]:
    """The files that a page cannot show: by kind, as a name may give a student away."""
    others = set(grade.submission.beside) - set(grade.submission.attachments)
    kinds = Counter(PurePosixPath(upload.name).suffix[:6].lower() for upload in others)
    unseen = [f"{count} × {kind or 'other'}" for kind, count in sorted(kinds.items())]
    several = any(note.kind == Kind.SEVERAL_NOTEBOOKS for note in grade.notes)
    return unseen + ["another notebook"] * several


def _data(log: Log, grade: Grade, question: str, marker: str) -> dict[str, object]:
    """What the script needs to know of one answer."""
    mark = grade.given[question]
    given = f"So far, {mark.given_by}." if mark.deciding else ""
    given += " Give your own mark to settle it." * (mark.conflict and not marker)
    if mark.earlier is not None:
        given = f"The answer has changed since it was given {mark.earlier:g}."
    edits = log.edits_of[grade.code, question]
    own = [e for e in edits if (e.answer, e.marker) == (mark.answer, marker)]
    ticks = [asdict(line) | {"given": n} for n, line in rubric.ticked(mark.ticked)]
    return {
        "name": f"{grade.code}.{mark.answer}",
        "key": key_of(log.set_name, grade.code, mark),
        "saved": {"mark": mark.value, "comment": mark.comment, "ticked": ticks},
        "given": given,
        "locked": bool(marker and mark.deciding and not mark.deciding[0].marker),
        # What the browser holds is out of date unless it was made after these times.
        "taken": {
            "marked": max((edit.marked for edit in own), default=""),
            "commented": max((edit.commented for edit in own), default=""),
        },
        "older": log.latest("older pages", grade.code),
    }


def _page(
    log: Log, question: rubric.Question, shown: list[Grade], marker: str, **more: object
) -> str:
    data = {
        "folder": log.id,
        "sheet": "-".join(filter(None, ["marks", log.set_name, question.name, marker])),
        "marker": marker,
        "question": question.name,
        "points": question.points,
        "lines": [{"text": s.text, "points": s.points} for s in question.lines],
        "answers": [_data(log, grade, question.name, marker) for grade in shown],
    }
    more |= {"question": question, "shown": shown, "unseen": _unseen, "log": log}
    return pages.render("marking.html", SCRIPT, data=data, **more)


def write(
    log: Log, problem_set: ProblemSet, grades: list[Grade], team: Sequence[str] | None
) -> list[str]:
    """Write the instructor's pages and each marker's. Say how much waits for whom."""
    questions = rubric.questions(problem_set)
    shown = {question.name: _to_read(grades, question.name) for question in questions}
    waiting = {
        name: [g.code for g in own if name in g.waiting and not g.given[name].conflict]
        for name, own in shown.items()
    }
    team, shares = roster.share(log, team, waiting)
    files: dict[str, str | bytes] = {}
    for marker in ["", *team]:
        gallery, prefix = Gallery(log.out, linked=True), marker and f"{marker}/"
        for question in questions:
            share = shares[name := question.name]
            own = [g for g in shown[name] if marker in ("", share.get(g.code))]
            page = _page(log, question, own, marker, gallery=gallery, names=list(shown))
            files[f"{prefix}{name}.html"] = page
        files |= {prefix + path: data for path, data in gallery.files.items()}
    folder.replace(log.out / "marking", files)
    left = Counter(shares[q].get(code, "") for q in waiting for code in waiting[q])
    return [f"{count} for {who or 'you'}" for who, count in sorted(left.items())]
