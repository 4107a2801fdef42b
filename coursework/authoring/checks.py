"""What must hold before a set is released: its points agree, and its model passes."""

import re
import tempfile
from pathlib import Path

from coursework.limits import Limits
from coursework.problem_set import ProblemSet, name_of, role
from coursework.reports import rubric
from coursework.running.batch import Batch
from coursework.running.sandbox import Sandbox

HEADING = re.compile(r"^(#+) (.*)", re.MULTILINE)
STATED = re.compile(r"[(\[](\d[^()\[\]]*\b(?:points?|marks?|pts)\b[^()\[\]]*)[)\]]")
CANNOT_CROSS = (
    "\nThese tests cannot cross to a process of their own: {}. They will run inside "
    "each notebook, which could read them or fake a pass. A test can cross if it only "
    "calls the answer and looks at plain data: see docs/coursework.md."
)


def check_headings(problem_set: ProblemSet) -> None:
    """A heading such as "3. Ties (4 points)" must add up the questions under it."""
    cells, points = problem_set.notebook.cells, problem_set.points()
    texts = [cell.source if role(cell) == "text" else "" for cell in cells]
    most = round(sum(points.values()), 4)
    for said in re.findall(r"marked out of (\d+(?:\.\d+)?)", texts[0]):
        if float(said) != most:
            raise ValueError(f"the set says out of {said}, but has {most:g} points")
    headings: list[tuple[int, str, str]] = []  # the cell, the #s and the title
    for i, text in enumerate(texts):
        headings += [(i, level, title) for level, title in HEADING.findall(text)]
    for index, (start, level, title) in enumerate(headings, 1):
        ends = (i for i, other, _ in headings[index:] if len(other) <= len(level))
        under = cells[start : next(ends, None)]
        total = round(sum(points.get(name_of(cell), 0) for cell in under), 4)
        if under and (stated := STATED.search(title)):
            numbers = [float(n) for n in re.findall(r"\d+(?:\.\d+)?", stated[1])]
            if total not in (numbers[0], round(sum(numbers), 4)):
                raise ValueError(f"the questions under {title!r} have {total:g} points")


def check(problem_set: ProblemSet) -> str:
    """Raise ValueError for a faulty set, or else say what it is worth."""
    with tempfile.TemporaryDirectory() as store:
        batch = Batch(problem_set, Path(store), Limits(), Sandbox())  # checks markers
        check_headings(problem_set)
        for question in rubric.questions(problem_set):
            most = round(sum(max(0, line.points) for line in question.lines), 4)
            if 0 < most < question.points:
                raise ValueError(
                    f"the rubric of {question.name} gives at most {most:g} of its "
                    f"{question.points:g} points"
                )
        inside = batch.check_the_set()
    tests, written = (sum(problem_set.points(r).values()) for r in ("test", "written"))
    return (
        f"The model answers pass every test. Total: {tests + written:g} points "
        f"({tests:g} from tests, {written:g} marked by hand)."
    ) + CANNOT_CROSS.format(", ".join(inside)) * bool(inside)
