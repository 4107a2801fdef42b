"""Run the notebooks that have no stored result, several at a time."""

import hashlib
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from threading import Event

import msgspec
from tqdm import tqdm

from coursework.authoring.release import student_copy
from coursework.files import write
from coursework.intake.restore import restore
from coursework.intake.submissions import Submission
from coursework.limits import Limits
from coursework.notes import Kind, Note, Refused
from coursework.problem_set import ProblemSet, earlier_wordings, name_of, role
from coursework.running import fairness
from coursework.running.questions import questions
from coursework.running.result import Result
from coursework.running.run import Sitting
from coursework.running.sandbox import Sandbox, Wasm

PACKAGE = Path(__file__).parents[1]
FILES_EACH, FILES_SPARE = 16, 40  # open files for one notebook, and for all else


@dataclass(frozen=True)
class Work:
    submission: Submission
    result: Result


def at_once(jobs: int | None) -> int:
    """As many as were asked for, or one for each core, if the open files allow it."""
    cores = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    most = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
    room = (most - FILES_SPARE) // FILES_EACH if most > 0 else sys.maxsize
    return max(1, min(jobs or cores, room))


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class Batch:
    """A result is stored under a hash of everything that could change it."""

    def __init__(
        self, problem_set: ProblemSet, store: Path, limits: Limits, sandbox: Sandbox
    ) -> None:
        self.problem_set, self.store = problem_set, store
        self.limits, self.sandbox, self.cancelled = limits, sandbox, Event()
        self.blank, self.questions = student_copy(problem_set), questions(problem_set)
        # Rubrics and written solutions are left out, since no run depends on them.
        cells = [
            [role(cell), name_of(cell), blank.source, *earlier_wordings(cell)]
            + [cell.source] * (role(cell) != "written")
            for cell, blank in zip(problem_set.notebook.cells, self.blank.cells)
        ]
        ours = [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.js")]
        grader = {_hash(path.read_bytes()) for path in ours}
        grader |= {p.name for path in sys.path for p in Path(path).glob("*.dist-info")}
        self.version = [sorted(grader), sandbox.version, problem_set.name, cells]

    def _path(self, data: bytes, files: dict[str, bytes]) -> Path:
        beside = {name: _hash(files[name]) for name in sorted(files)}
        key = json.dumps([self.version, _hash(data), beside])
        return self.store / f"{_hash(key.encode())}.json"

    def _run(self, data: bytes, files: dict[str, bytes], limits: Limits) -> Result:
        try:
            notebook = restore(data, self.problem_set, self.blank)
        except Refused as refused:
            return Result(refusal=refused.note)
        sitting = Sitting(notebook.cells, self.questions, limits)
        sitting.run(self.sandbox, files, self.cancelled)
        cells, wasm = notebook.cells, isinstance(self.sandbox, Wasm)
        notes = notebook.notes + fairness.notes(cells, self.questions, files, wasm)
        stopped_by = asdict(limits) if sitting.fatal else None
        if notebook.wrong_set and not Result(cells).passed:
            # It is another set's notebook, which should not be shown these tests.
            return Result(refusal=notebook.wrong_set, stopped_by=stopped_by)
        notes += [notebook.wrong_set] if notebook.wrong_set else []
        return Result(cells, notes, stopped_by=stopped_by)

    def check_the_set(self) -> list[str]:
        """Run the model answers, and name the tests that cannot cross.

        A broken test or a missing package must not become everybody's zero.
        """
        data, tests = self.problem_set.path.read_bytes(), self.questions.keys()
        generous = Limits(*map(max, astuple(self.limits), astuple(Limits())))
        result = self._run(data, {}, generous)
        if failed := tests - result.passed | result.noted(Kind.PASSED_WITH_MODEL):
            for name in failed:
                self.questions[name].inside = True
            result = self._run(data, {}, generous)
        if failed := tests - result.passed:
            reasons = [cell.errors or cell.case for cell in result.cells]
            reasons += [str(n) for n in result.notes if n.kind != Kind.TESTED_INSIDE]
            why = next(filter(None, reasons), result.refusal or "a hidden test fails")
            raise ValueError(
                f"the solutions in {self.problem_set.path} do not pass its own tests "
                f"here: {', '.join(sorted(failed))}\n{why}\n{self.sandbox.lacks}"
            )
        return [name for name, question in self.questions.items() if question.inside]

    def _recall(self, submission: Submission) -> Result | None:
        try:
            stored = self._path(*submission.read()).read_bytes()
            result = msgspec.convert(json.loads(stored), Result)
        except Refused as refused:
            return Result(refusal=refused.note)
        except (OSError, ValueError, msgspec.ValidationError):  # missing or damaged
            return None
        return result if result.stopped_by in (None, asdict(self.limits)) else None

    def _grade(self, submission: Submission) -> Result:
        try:
            data, files = submission.read()
            result = self._run(data, files, self.limits)
            write(self._path(data, files), json.dumps(asdict(result)))
        except Exception as error:  # whatever it is, the others are still graded
            return Result(refusal=Note(Kind.GRADER_FAILED, (f"{error!r:.200}",)))
        return result

    def run(
        self, submissions: list[Submission], jobs: int | None
    ) -> tuple[list[Work], int]:
        """Everybody's work, and how many notebooks had to be read or run."""
        known = [self._recall(submission) for submission in submissions]
        left = [s for s, result in zip(submissions, known) if result is None]
        new: list[Result] = []
        # Threads are enough, because each waits on other processes.
        pool = ThreadPoolExecutor(at_once(jobs))
        try:
            if left:
                pool.submit(self.check_the_set).result()
                new += tqdm(pool.map(self._grade, left), "Grading", len(left))
        finally:
            self.cancelled.set()
            pool.shutdown(cancel_futures=True)
        return [Work(s, r or new.pop(0)) for s, r in zip(submissions, known)], len(left)
