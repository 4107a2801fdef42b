"""What a set says about each of its tests: the hidden part, and what it may lean on."""

import re
import textwrap
from dataclasses import dataclass

from nbformat import NotebookNode

from coursework.authoring import markers
from coursework.problem_set import LAST_CELL, ProblemSet, name_of, role
from coursework.running.crossing import cannot_cross
from coursework.source import IMPORTS, assigned, definitions, python

CASE = re.compile(r"\s*# Case: *(.*\S)\s*")


@dataclass(frozen=True)
class Answer:
    """One of the set's answer cells."""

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


def _question(cell: NotebookNode, given: list[str], answers: list[Answer]) -> Question:
    lines = markers.split(cell.source, "test").get(markers.HIDDEN, [])
    name, words = name_of(cell), set(re.findall(r"\w+", cell.source))
    asked = {n for answer in answers for n in answer.names}
    own = {n for answer in answers if name in answer.tests for n in answer.names}
    earlier = [answer for answer in answers if name not in answer.tests]
    if not own & words:  # then it must be a late test of an earlier answer
        own, earlier = asked, []
    inside = cannot_cross(cell.source, given, [answer.model for answer in answers])
    hidden = python(textwrap.dedent("\n".join(lines)))
    return Question(hidden, [*given], inside, asked, own, earlier, [*answers])


def questions(problem_set: ProblemSet) -> dict[str, Question]:
    found: dict[str, Question] = {}
    given: list[str] = []
    answers: list[Answer] = []
    tests: set[str] = set()
    for cell in problem_set.notebook.cells:
        if role(cell) == "given" and name_of(cell) != LAST_CELL:
            given.append(python(cell.source))
        elif role(cell) == "answer":
            tests = set() if tests else tests  # answers with no test between share one
            model = python(cell.source)
            answers.append(Answer(model, assigned(model), tests))
            given.append(definitions(model, IMPORTS))
        elif role(cell) == "test":
            tests.add(name_of(cell))
            found[name_of(cell)] = _question(cell, given, answers)
    return found
