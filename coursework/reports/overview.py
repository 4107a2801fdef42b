"""The instructor's own page: how each question went, and what to look at again."""

from collections import Counter
from pathlib import Path

from coursework import files
from coursework.marks.grades import Grade
from coursework.problem_set import ProblemSet
from coursework.reports import feedback, folder, pages, rubric, similar
from coursework.reports.account import Lists

BLANKS = "not attempted", "left blank"


def _failures(grade: Grade, name: str, written: rubric.Question | None) -> list[str]:
    """Why marks were lost. A rubric's line is missed if it earned half or less."""
    mark, cells = grade.given[name], grade.result.cells
    if grade.earned[name] in (None, grade.points[name]) or name in grade.result.passed:
        return []
    if not written:
        return [feedback.fate(cell) for cell in cells if cell.name == name]
    if mark.value is None:
        return ["left blank"]
    return [
        "missed: " * (line.points > 0) + line.text
        for given, line in written.points_given(mark.ticked, mark.value)
        if (given <= line.points / 2 if line.points > 0 else given < 0)
    ]


def write(out: Path, problem_set: ProblemSet, grades: list[Grade], todo: Lists) -> None:
    written = {question.name: question for question in rubric.questions(problem_set)}
    commonest = {}
    for name in problem_set.points():
        found = [f for g in grades for f in _failures(g, name, written.get(name))]
        found.sort(key=lambda why: why in BLANKS)  # in a tie, a mistake says more
        commonest[name] = Counter(found).most_common(1)
    page = pages.render(
        "overview.html",
        problem_set=problem_set,
        written=written,
        grades=grades,
        page_names=folder.page_names([grade.student for grade in grades]),
        account=todo,
        commonest=commonest,
        earned=lambda name: [grade.earned[name] for grade in grades],
        alike=similar.groups(problem_set, {g.student: g.result.cells for g in grades}),
    )
    files.write(out / "overview.html", page)
