"""One student's grade, computed from the tests' results and the log."""

from coursework.files import digest
from coursework.marks.answers import Answer, texts
from coursework.marks.current import Mark
from coursework.marks.log import ADJUSTMENT, Log
from coursework.notes import Kind
from coursework.problem_set import ProblemSet, name_of, role
from coursework.running.batch import Work


def answer_hashes(log: Log, problem_set: ProblemSet, work: Work) -> dict[str, str]:
    """What each question's mark belongs to.

    A written answer is hashed once, so that no change to the set or the grader reopens
    it. A mark that overrules a test belongs to the code, the test and its result.
    """
    key = f"{work.submission.code}.{work.submission.version}"
    hashes = {q: Answer(work, q).hash for q in problem_set.points("written")}
    hashes |= log.latest("answers", key, {})
    if work.result.cells:
        log.record("answers", key, hashes)
    for test in (cell for cell in problem_set.notebook.cells if role(cell) == "test"):
        name = name_of(test)
        code = texts(Answer(work, name).own) if work.result.cells else key
        hashes[name] = digest(name, test.source, name in work.result.passed, code)
    return hashes


class Grade:
    def __init__(
        self, log: Log, problem_set: ProblemSet, work: Work, hashes: dict[str, str]
    ) -> None:
        self.submission, self.result = work.submission, work.result
        self.student, self.code = self.submission.student, self.submission.code
        self.notes = self.submission.notes + self.result.notes
        self.late: bool | None = log.latest("late", self.code, self.submission.late)
        self.points = points = problem_set.points()
        self.written = {q: Answer(work, q) for q in problem_set.points("written")}
        self.given = {q: Mark(log, self.code, q, hashes[q]) for q in points}
        reasons = sorted({edit.answer for edit in log.edits_of[self.code, ADJUSTMENT]})
        self.adjustments = [Mark(log, self.code, ADJUSTMENT, r) for r in reasons]
        self.marks = [*self.given.items(), *((ADJUSTMENT, m) for m in self.adjustments)]
        changes = [mark.value for mark in self.adjustments if mark.value is not None]
        self.adjustment = sum(changes) if changes else None

        self.automatic: dict[str, float] = {}
        if not self.result.refusal:
            decided = points.keys() - self.written - self.result.noted(Kind.UNDECIDED)
            self.automatic = {q: points[q] * (q in self.result.passed) for q in decided}
            self.automatic |= {q: 0 for q in self.written if self.written[q].blank}
        by_hand = {q: m.value for q, m in self.given.items() if m.value is not None}
        self.earned = {q: by_hand.get(q, self.automatic.get(q)) for q in points}
        self.waiting = list(filter(self._needs_a_person, points))

    def reopened(self, question: str) -> bool:
        """Whether a mark must be given again, since its answer or test has changed."""
        return self.given[question].earlier not in (None, self.automatic.get(question))

    def _needs_a_person(self, question: str) -> bool:
        earned, most = self.earned[question], self.points[question]
        unsettled = self.reopened(question) or self.given[question].conflict
        return earned is None or earned > most or unsettled  # points can be cut

    @property
    def score(self) -> float | None:
        """The marks so far; None for a file that could not be graded."""
        total = sum(filter(None, [*self.earned.values(), self.adjustment]))
        return None if self.result.refusal and self.waiting else round(max(0, total), 4)

    @property
    def final(self) -> float | None:
        """The score, once nothing needs a person."""
        unsettled = self.waiting or any(mark.conflict for mark in self.adjustments)
        return None if unsettled else self.score

    @property
    def status(self) -> str:
        refusal = self.result.refusal
        parts = [str(note) for note in [refusal or "graded", *self.notes]]
        if refusal and refusal.kind in (Kind.OTHER_SET, Kind.NO_QUESTIONS):
            parts[0] = f"wrong notebook: {refusal}"
        for question, mark in self.given.items():
            if question not in self.written and mark.value is not None and not refusal:
                parts.append(f"{question} set by the instructor")
        if self.adjustment:
            parts.append(f"adjusted by {self.adjustment:+g}")
        if changed := ", ".join(filter(self.reopened, self.waiting)):
            parts.append(f"changed after the marking of {changed}")
        if self.waiting and not refusal:
            parts.append(f"to mark: {', '.join(self.waiting)}")
        return "; ".join(parts)
