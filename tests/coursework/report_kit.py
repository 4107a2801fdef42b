"""Reports without a kernel: every notebook is read, and passes every test."""

import base64
import io
import json
import re
import time
from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from unittest.mock import patch
from uuid import uuid4

from course_kit import TINY, cell_of, run_grade, save_table, set_named, solved
from PIL import Image

from coursework.authoring.release import student_copy
from coursework.intake.restore import restore
from coursework.marks.sheets import iso
from coursework.notes import Refused
from coursework.running.batch import Work
from coursework.running.result import Outcome, Result


def answering(text, name=TINY, question="proof"):
    """A solved notebook with this written answer; None leaves it blank."""
    notebook = solved(set_named(name), [question])
    if text is not None:
        cell_of(notebook, question)["source"] = f"**Answer: {question}**\n\n{text}"
    return notebook


def markdown(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def picture(kind, size=(3000, 2000), **options):
    saved = io.BytesIO()
    Image.linear_gradient("L").resize(size).save(saved, kind, **options)
    return saved.getvalue()


def paste(notebook, data, question="proof"):
    cell = cell_of(notebook, question)
    cell["source"] += "\n\n![my photo (1).jpg](attachment:photo(1).jpg)"
    encoded = base64.b64encode(data).decode()
    cell["attachments"] = {"photo(1).jpg": {"image/jpeg": encoded}}
    return notebook


@cache
def _blank(path, content):
    return student_copy(set_named(str(path)))


def _result(submission, problem_set):
    blank = _blank(problem_set.path, problem_set.path.read_bytes())
    try:
        restored = restore(submission.read()[0], problem_set, blank)
    except Refused as refused:
        return Result(refusal=refused.note)
    cells = [
        replace(c, outcome=Outcome.PASSED) if c.code else c for c in restored.cells
    ]
    return Result(cells, restored.notes)


def report(folder, out, name=TINY, alter=lambda work: None, **chosen):
    """The summary, and grades.csv by student. ``alter`` may change each result."""

    def run(submissions, jobs):
        works = [Work(each, _result(each, set_named(name))) for each in submissions]
        for work in works:
            alter(work)
        return works, 0

    with patch("coursework.grade.Batch", lambda *_: SimpleNamespace(run=run)):
        return run_grade(name, folder, out, **chosen)


def page_data(out, marker="", question="proof"):
    """What a marking page's script is given, with each answer's HTML."""
    page = (out / "marking" / marker / f"{question}.html").read_text("utf-8")
    data = json.loads(re.search('id="data">(.*?)</', page)[1])
    for answer, html in zip(
        data["answers"], re.findall(r"(?s)<template>(.*?)</template>", page)
    ):
        answer["html"] = html
    return data


def page_row(data, says, mark, seconds, comment="", ticked=""):
    """The row that a page would download for the answer that says this."""
    [answer] = [a for a in data["answers"] if says in a["html"]]
    return {
        "key": answer["key"],
        "student": "",
        "question": data["question"],
        "mark": f"{mark:g}",
        "comment": comment,
        "ticked": ticked,
        "marker": data["marker"],
        "page_mark": f"{mark:g}",
        "marked": iso(seconds),
        "commented": iso(seconds) * bool(comment),
        "source": "page",
    }


def mark_in_page(out, says, mark, marker="", question="proof", **parts):
    row = page_row(page_data(out, marker, question), says, mark, time.time(), **parts)
    save_table(out / f"marks-{uuid4().hex}.csv", [row])


def add_rows(out, *rows, name="marks-extra.csv"):
    """Write a sheet of rows "student,question,mark,comment"."""
    out.mkdir(exist_ok=True)
    lines = ["key,student,question,mark,comment", *(f",{row}" for row in rows)]
    (out / name).write_text("\n".join(lines), "utf-8")
