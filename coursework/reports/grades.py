"""One student's marks, put together from the tests and the sheets."""

from dataclasses import dataclass

from coursework.notes import Note
from coursework.reports import answers
from coursework.reports.marks import Mark
from coursework.running.batch import Work


@dataclass(frozen=True)
class Grade:
    work: Work
    points: dict[str, float]
    automatic: dict[str, float]  # the tests' marks, and 0 for each blank answer
    given: dict[str, Mark]  # for every question
    adjustment: Mark
    fingerprint: str  # of what a marker reads now
    outdated: list[str]  # the questions whose mark was given to an earlier file
    late: bool | None  # None if the course system has not said

    @property
    def student(self) -> str:
        return self.work.submission.student

    @property
    def notes(self) -> list[Note]:
        return [*self.work.submission.notes, *self.work.result.notes]

    def earned(self, question: str) -> float | None:
        value = self.given[question].value
        return self.automatic.get(question) if value is None else value

    @property
    def unmarked(self) -> list[str]:
        return [question for question in self.points if self.earned(question) is None]

    def waits(self, question: str) -> bool:
        """Whether the answer needs marking, for the first time or again."""
        return self.earned(question) is None or question in self.outdated

    @property
    def overruled(self) -> list[str]:
        tests = [cell.name for cell in self.work.result.cells if cell.role == "test"]
        return [name for name in tests if self.given[name].value is not None]

    @property
    def score(self) -> float | None:
        """The marks so far; None for a file that could not be graded."""
        if self.work.result.refusal and self.unmarked:
            return None
        total = sum(self.earned(question) or 0 for question in self.points)
        return max(0, total + (self.adjustment.value or 0))

    @property
    def final(self) -> float | None:
        """The score, once every question has a mark that was given to this work."""
        return None if self.unmarked or self.outdated else self.score


def automatic(
    work: Work, tests: dict[str, float], written: list[str]
) -> dict[str, float]:
    """The marks that need no marker."""
    if work.result.refusal:
        return {}
    marks = {q: worth if q in work.result.passed else 0 for q, worth in tests.items()}
    return marks | {q: 0 for q in written if answers.is_blank(work, q)}
