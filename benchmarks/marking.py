"""Time a marking page in Chromium: ``python -m benchmarks.marking [STUDENTS]``.

Each student hands in ps1 with a proof as long as the model's, and one in four pastes a
photo of about 1.7 MB into it. No notebook is run: this times the reports alone, and
then what a log of 20,000 edits adds to them.
"""

import argparse
import base64
import io
import re
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import nbformat
import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from book.tools import chromium
from coursework.authoring.release import header, student_copy
from coursework.files import digest
from coursework.grade import grade
from coursework.intake.restore import restore
from coursework.intake.submissions import Submission
from coursework.marks.log import PAGE, Edit, Log
from coursework.marks.sheets import iso
from coursework.options import Options
from coursework.problem_set import ProblemSet, load, name_of
from coursework.reports import prose, rubric
from coursework.running.batch import Batch, Work
from coursework.running.result import Result

EDITS, MOST_ADDED_SECONDS = 20_000, 2
MOST_SECONDS = 3
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
DECODED = "Promise.all([...document.images].map(image => image.decode()))"


def photo(seed: int) -> bytes:
    """Ruled, grainy paper from a 12-megapixel camera."""
    grain = np.random.default_rng(seed).integers(185, 215, (2000, 1500), np.uint8)
    grain[::50] = 40
    saved = io.BytesIO()
    Image.fromarray(grain).resize((3000, 4000)).convert("RGB").save(saved, "JPEG")
    return saved.getvalue()


def submission(problem_set: ProblemSet, seed: int) -> str:
    notebook = student_copy(problem_set)
    cells = {name_of(cell): cell for cell in notebook.cells}
    for question in rubric.questions(problem_set):
        cell = cells[question.name]
        cell.source = f"{header(cell)}{question.model}\n\nThis is attempt ${seed}$."
    if seed % 4 == 0:
        cell.source += "\n\n![photo](attachment:photo)"
        encoded = base64.b64encode(photo(seed)).decode()
        cell.attachments = {"photo": {"image/jpeg": encoded}}
    return str(nbformat.writes(notebook))


def read_only(batch: Batch, given: list[Submission], _: int) -> tuple[list[Work], int]:
    cells = (restore(s.read()[0], batch.problem_set, batch.blank).cells for s in given)
    return [Work(s, Result(own)) for s, own in zip(given, cells)], 0


def write_reports(problem_set: ProblemSet, folder: Path, out: Path) -> float:
    """Write the output folder, and return the seconds that this took."""
    prose.render.cache_clear()  # as in a new run of the command
    start = time.perf_counter()
    with patch.object(Batch, "run", read_only):
        grade(problem_set, folder, Options(out, isolate=False))
    return time.perf_counter() - start


def add_edits(problem_set: ProblemSet, out: Path, count: int) -> None:
    """Mark the written answers in turn. Each edit replaces the one before."""
    log = Log(out, problem_set.name)
    answers: list[tuple[str, str, str]] = [
        (student, question, log.latest("graded", student)["answers"][question])
        for student in log.facts["graded"]
        for question in problem_set.points("written")
    ]
    for number in range(len(log.edits), count):
        answer = answers[number % len(answers)]
        old = [edit.id for edit in log.edits_of[answer[:2]][-1:]]
        edit = Edit(digest(number), *answer, old, "Ann", PAGE, number % 5)
        when, said = iso(number), f"Remark {number}: say why."
        log.add(replace(edit, marked=when, comment=said, commented=when))
    log.save()


def browse(path: Path, count: int) -> tuple[float, list[float], int]:
    """Seconds to open the page and to mark each answer, and the photos seen."""
    with sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page()
        seconds, photos = [], 0
        for step in range(count):
            start = time.perf_counter()
            if step:
                page.keyboard.type("1\n")
            else:
                page.goto(path.as_uri())
            page.evaluate(f"{DECODED}.then(() => {PAINTED})")
            seconds.append(time.perf_counter() - start)
            photos += page.locator("#answer img").count()
        if not re.match(f"{count - 1} of {count} ", page.inner_text("#progress")):
            sys.exit(f"The page says {page.inner_text('#progress')}")
    return seconds[0], seconds[1:], photos


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=120, metavar="STUDENTS")
    count = parser.parse_args().count
    if count < 2:
        parser.error(f"STUDENTS must be at least 2, not {count}")
    problem_set = load("ps1")
    with tempfile.TemporaryDirectory() as temporary:
        folder, out = Path(temporary, "in"), Path(temporary, "out")
        folder.mkdir()
        for seed in range(count):
            text = submission(problem_set, seed)
            (folder / f"student{seed}.ipynb").write_text(text, "utf-8")
        handed_in = sum(path.stat().st_size for path in folder.iterdir())
        first, again = (write_reports(problem_set, folder, out) for _ in range(2))
        page = out / "marking" / "q6_proof.html"
        opening, steps, photos = browse(page, count)
        marked = []
        for edits in (2 * count, EDITS):  # the least of three runs, as the pace drifts
            add_edits(problem_set, out, edits)
            marked.append(
                min(write_reports(problem_set, folder, out) for _ in range(3))
            )
        sizes = [path.stat().st_size / 1e6 for path in (page, out / "feedback.zip")]
    print(f"{count} students and {photos} photos: {handed_in / 1e6:.0f} MB handed in.")
    print(f"Writing the reports: {first:.1f} s, and {again:.1f} s the second time.")
    print("The page has {:.1f} MB, and feedback.zip {:.1f} MB.".format(*sizes))
    print(f"It opens in {opening:.2f} s; the limit is {MOST_SECONDS} s.")
    print(f"Tick and go on: {np.median(steps):.3f} s, and {max(steps):.3f} s at worst.")
    added = marked[1] - marked[0]
    print(f"A log of {EDITS:,} edits adds {added:.2f} s to {marked[0]:.1f} s.")
    if added > MOST_ADDED_SECONDS:
        sys.exit(f"That is more than {MOST_ADDED_SECONDS} s.")
    if opening > MOST_SECONDS:
        sys.exit("The marking page opens too slowly.")


if __name__ == "__main__":
    main()
