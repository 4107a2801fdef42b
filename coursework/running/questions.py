"""What a set says about each of its tests: where it runs, and what it may build on."""

import re
import textwrap
from dataclasses import dataclass

from coursework import source
from coursework.authoring import markers
from coursework.problem_set import LAST_CELL, ProblemSet, name_of, role

CASE = re.compile(r"\s*# Case: *(.*\S)\s*")
REACHES_IN = re.compile(r"\b(patch(\.\w+)?|setattr|random\.seed|eval|exec|sympify)\(")
CHANGES = re.compile(
    r"(?m)^\s*(\w+)(\[.*\]|\.\w+)* [-+*/|]?= |\b(\w+)\.(append|add|extend|update)\("
)


@dataclass(frozen=True)
class Answer:
    model: str
    names: set[str]  # what the student is asked to define
    tests: set[str]  # those that stand between it and the next question


@dataclass
class Question:
    hidden: str
    given: list[str]  # the given cells above, and the imports of the answers above
    inside: bool  # whether it cannot cross, and so runs in the notebook's process
    asked: set[str]  # the names that are taken from the student
    own: set[str]  # those of them that this question is about
    earlier: list[Answer]  # the answers to earlier questions, which it may build on
    answers: list[Answer]  # those, and its own

    def case(self, line: int) -> str:
        """The sentence that stands above this line of the hidden tests."""
        above = [CASE.fullmatch(text) for text in self.hidden.split("\n")[:line]]
        return next((found[1] for found in reversed(above) if found), "")


def _changed_by(cell: str) -> set[str]:
    """The global values that a cell's functions change, such as a count of calls."""
    found = CHANGES.finditer("\n".join(source.functions(cell).values()))
    return {change[1] or change[3] for change in found} & source.used_globally(cell)


def _shares_state(test: str, given: list[str], answers: list[Answer]) -> bool:
    """Whether a test could pass in another process, but check something else there."""
    helpers = {n: text for cell in given for n, text in source.functions(cell).items()}
    code = "\n".join([test, *(helpers[name] for name in source.reached(test, helpers))])
    words, models = set(re.findall(r"\w+", code)), [answer.model for answer in answers]
    read = {name for cell in [*given, *models] for name in source.used_globally(cell)}
    modules = {name for cell in [*given, test] for name in source.imported(cell)}
    return bool(
        REACHES_IN.search(code)
        or not any(words & answer.names for answer in answers)  # as after an import
        or source.assigned(test) & read  # it replaces what an answer uses
        or modules & set(re.findall(r"(?m)^\s*(\w+)\.[\w.]+ *= ", code))
        or any((words - modules) & _changed_by(cell) for cell in given)
    )


def _question(name: str, test: str, given: list[str], above: list[Answer]) -> Question:
    lines = markers.split(test, "test").get(markers.HIDDEN, [])
    hidden = source.python(textwrap.dedent("\n".join(lines)))
    asked = {n for answer in above for n in answer.names}
    own = {n for answer in above if name in answer.tests for n in answer.names}
    earlier = [answer for answer in above if name not in answer.tests]
    if own.isdisjoint(re.findall(r"\w+", test)):  # a late test of an earlier answer
        own, earlier = asked, []
    inside = _shares_state(test, given, above)
    return Question(hidden, [*given], inside, asked, own, earlier, [*above])


def questions(problem_set: ProblemSet) -> dict[str, Question]:
    found: dict[str, Question] = {}
    given: list[str] = []
    answers: list[Answer] = []
    tests: set[str] = set()
    for cell in problem_set.notebook.cells:
        if role(cell) == "given" and name_of(cell) != LAST_CELL:
            given.append(source.python(cell.source))
        elif role(cell) == "answer":
            tests = set() if tests else tests  # answers with no test between share one
            model = source.python(cell.source)
            answers.append(Answer(model, source.assigned(model), tests))
            given.append(source.definitions(model, source.IMPORTS))
        elif role(cell) == "test":
            tests.add(name := name_of(cell))
            found[name] = _question(name, cell.source, given, answers)
    return found
