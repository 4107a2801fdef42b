"""The instructor's own page: how each question went, and what to look at again."""

from collections import Counter
from pathlib import Path
from statistics import mean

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


def write(
    out: Path, problem_set: ProblemSet, grades: list[Grade], lists: Lists
) -> None:
    written = {question.name: question for question in rubric.questions(problem_set)}
    commonest = {}
    for name in problem_set.points():
        count = Counter(
            f for g in grades for f in _failures(g, name, written.get(name))
        )
        # In a tie, a mistake says more than a blank.
        commonest[name] = sorted(count.items(), key=lambda f: (-f[1], f[0] in BLANKS))[
            :1
        ]
    page = pages.render(
        "overview.html",
        title=f"How {problem_set.name} went",
        points=problem_set.points(),
        written=written,
        grades=grades,
        page_names=folder.page_names([grade.student for grade in grades]),
        account=lists,
        mean=mean,
        earned={name: [grade.earned[name] for grade in grades] for name in commonest},
        commonest=commonest,
        alike=similar.groups(problem_set, {g.student: g.result.cells for g in grades}),
    )
    files.write(out / "overview.html", page)
