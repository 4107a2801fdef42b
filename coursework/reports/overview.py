"""The instructor's own page: how each question went, and what to look at again."""

from collections import Counter
from html import escape
from statistics import mean
from urllib.parse import quote

from coursework.problem_set import ProblemSet
from coursework.reports import pages, rubric, similar, words
from coursework.reports.grades import Grade
from coursework.reports.keys import key_of
from coursework.reports.rubric import Question
from coursework.reports.spreadsheet import number
from coursework.running.result import Outcome

STYLE = "main { max-width: 62rem; } meter { width: 5rem; margin-right: 0.5rem; }"
BLANKS = NOT_ATTEMPTED, LEFT_BLANK = "not attempted", "left blank"


def _test_failure(grade: Grade, question: str) -> str:
    cell = next(c for c in grade.work.result.cells if c.name == question)
    if cell.outcome in words.STOPS:
        return words.STOPS[cell.outcome]
    if cell.outcome == Outcome.FAILED_HIDDEN:
        return pages.inline(cell.case) or "failed a hidden test"
    errors = "".join(text for kind, text in cell.outputs if kind == "error")
    if "NotImplementedError" in errors:
        return NOT_ATTEMPTED
    return "failed a visible check" if "AssertionError" in errors else "raised an error"


def _is_lost(given: float, points: float) -> bool:
    """A line that earned half its points at most, or a penalty that was given."""
    return given <= points / 2 if points > 0 else given < 0


def _written_failures(grade: Grade, question: Question) -> list[str]:
    mark = grade.given[question.name]
    if mark.value is None:
        return [LEFT_BLANK]
    given = {line.text: points for points, line in rubric.ticked(mark.ticked)}
    reworded = given.keys() - {line.text for line in question.lines}
    if reworded or (mark.value and not given):  # the lines missed are not known
        return []
    return [
        ("missed: " if line.points > 0 else "")
        + pages.inline(line.text, question.macros)
        for line in question.lines
        if _is_lost(given.get(line.text, 0), line.points)
    ]


def _question(name: str, written: Question | None, grades: list[Grade]) -> list[str]:
    marks = [mark for grade in grades if (mark := grade.earned(name)) is not None]
    if not marks:
        return [name, "0", "", ""]
    most = grades[0].points[name]
    failures: Counter[str] = Counter()
    for grade in grades:
        if grade.earned(name) in (None, most):
            continue
        if written:
            failures.update(_written_failures(grade, written))
        elif not grade.work.result.refusal and name not in grade.work.result.passed:
            failures[_test_failure(grade, name)] += 1
    # In a tie, a mistake says more than a blank.
    ranked = sorted(failures, key=lambda why: (-failures[why], why in BLANKS))
    average = round(mean(marks), 1)
    return [
        name,
        str(len(marks)),
        f'<span class="mark"><meter aria-hidden="true" max="{most}" value="{average}">'
        f"</meter>{average:.1f} / {number(most)}</span>",
        "".join(f"{why} ({failures[why]})" for why in ranked[:1]),
    ]


def _second_look(
    problem_set: ProblemSet, grades: list[Grade], links: dict[str, str]
) -> str:
    rows = [
        [links[grade.student], "holds the markers of the instructor's copy", ""]
        for grade in grades
        if similar.has_markers(grade.work)
    ]
    for group in similar.groups(problem_set, [grade.work for grade in grades]):
        what = "close to the model answer" if group.like_model else "nearly identical"
        who = ", ".join(links[student] for student in group.students)
        rows.append([who, what, ", ".join(group.places)])
    if not rows:
        return "<p>Nothing stands out. Short answers and photos are not compared.</p>"
    return (
        "<p>Likeness has innocent causes too, such as a hint given in class. Read the "
        "work before you conclude anything. Nothing here changes a mark.</p>"
    ) + pages.table(["Who", "What", "Where"], rows)


def page(
    problem_set: ProblemSet,
    questions: list[Question],
    grades: list[Grade],
    page_names: dict[str, str],
) -> str:
    written = {question.name: question for question in questions}
    links = {
        student: f'<a href="feedback/{quote(name)}">{escape(student)}</a>'
        for student, name in page_names.items()
    }

    def mark(grade: Grade, question: str) -> str:
        earned = number(grade.earned(question))
        if question in grade.automatic or grade.work.result.refusal:
            return earned
        key = key_of(grade.student, problem_set.name)
        return f'<a href="marking/{question}.html#{key}">{earned or "to mark"}</a>'

    finals = [grade.final for grade in grades if grade.final is not None]
    most = number(sum(problem_set.points().values()))
    average = f" Their mean is {mean(finals):.1f} / {most}." if finals else ""
    title = f"How {problem_set.name} went"
    body = [
        f"<main><h1>{escape(title)}</h1>",
        '<p class="muted">For the instructor alone: this page names students.</p>',
        f"<p>Students: {len(grades)}. Fully marked: {len(finals)}.{average}</p>",
        "<h2>The questions</h2>",
        pages.table(
            ["Question", "Marked", "Mean", "Commonest failure (students)"],
            [_question(q, written.get(q), grades) for q in problem_set.points()],
        ),
        "<h2>Worth a second look</h2>",
        _second_look(problem_set, grades, links),
        "<h2>The students</h2>",
        pages.table(
            ["Student", "Score", *written, "Status"],
            [
                [links[g.student], number(g.score), *(mark(g, q) for q in written)]
                + [escape(words.status(g)) + "; late" * bool(g.late)]
                for g in grades
            ],
        ),
    ]
    return pages.page(title, "\n".join(body) + "</main>", style=STYLE)
