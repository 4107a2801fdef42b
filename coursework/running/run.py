"""Run one student's notebook against the set's tests."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from threading import Event

from coursework.limits import Limits
from coursework.notes import Kind
from coursework.running import fairness
from coursework.running.processes import Ended, Pair
from coursework.running.questions import Question
from coursework.running.result import FAILS, STOPS, Cell, Outcome, Outputs
from coursework.running.sandbox import Sandbox
from coursework.source import assigned, defined, definitions, imported, python, reached

Repair = Callable[[Question], bool]  # it says whether it found anything to put right


class Sitting:
    """Fills in outputs and outcomes. After a fatal step, it starts again without it."""

    def __init__(
        self, cells: list[Cell], questions: dict[str, Question], limits: Limits
    ) -> None:
        self.cells, self.questions, self.limits = cells, questions, limits
        self.end = time.monotonic() + limits.notebook_seconds
        self.fatal: set[object] = set()  # the steps that crashed or passed a limit

    def run(self, sandbox: Sandbox, files: dict[str, bytes], cancelled: Event) -> None:
        while not self.fatal or time.monotonic() < self.end:
            with Pair(cancelled) as self.pair:
                self.pair.start(sandbox, files, self.limits.memory_mb)
                try:
                    self._in_order()
                    self._try_again()
                    return self._redraw()
                except Ended:
                    if cancelled.is_set():
                        raise
                    self.fatal.add(self.step)
        for cell in self.cells:
            if cell.code and cell.outcome == Outcome.NOT_RUN:
                cell.outcome = Outcome.TIMED_OUT

    def _begin(self, step: object) -> bool:
        """Start the clock for a step, and say whether it may be taken."""
        self.step = step
        self.pair.deadline = min(self.end, time.monotonic() + self.limits.cell_seconds)
        return step not in self.fatal

    def _in_order(self) -> None:
        for index, cell in enumerate(self.cells):
            if cell.code and self._begin(index):
                self._run_cell(cell)
            # An answer may share a cell with a trial that took too long.
            elif cell.code and cell.role != "test" and self._begin(("rescue", index)):
                self.pair.notebook.do("run", definitions(cell.source))

    def _run_cell(self, cell: Cell) -> None:
        notebook, is_test = self.pair.notebook, cell.role == "test"
        cell.outputs, cell.allowance, cell.case, cell.raised = [], None, "", ""
        try:
            ran = notebook.do("run", python(cell.source), is_test, shown=cell.outputs)
            cell.outcome = Outcome.PASSED if ran is True else Outcome.FAILED
            if cell.role == "given":
                notebook.do("keep", [*assigned(cell.source), *imported(cell.source)])
            if is_test:
                self._judge(cell, self.questions[cell.name])
        except Ended:
            cell.outcome = self.pair.reason
            raise

    def _judge(self, cell: Cell, question: Question) -> None:
        """The notebook ran the visible checks for their output. The examiner judges."""
        judge = self.pair.notebook if question.inside else self.pair.examiner
        if not question.inside:
            self._begin(self.step)
            judge.do("prepare", question.given, [*question.asked])
            shown: Outputs = []
            passed = judge.do("run", python(cell.source), True, shown=shown)
            if passed != (cell.outcome == Outcome.PASSED):
                cell.outputs = shown
                cell.outcome = Outcome.PASSED if passed else Outcome.FAILED
        if cell.outcome == Outcome.PASSED:
            match judge.do("hidden", question.hidden):
                case [int(line), str(raised)] if line:
                    cell.outcome = Outcome.FAILED_HIDDEN
                    cell.case, cell.raised = question.case(line), raised
                case verdict if verdict != [0, ""]:
                    raise Ended

    def _tries(self) -> Iterator[tuple[int, Kind, list[Repair]]]:
        """The further tries that each test may have, with the repairs made for each.

        The model comes last and in the set's order, so no test is run on a notebook
        that can call the model answer to its own question.
        """
        tests = {c.name: i for i, c in enumerate(self.cells) if c.role == "test"}
        for index in tests.values():  # students run cells in any order
            yield index, Kind.PASSED_LATER, []
        for index in tests.values():
            yield index, Kind.PASSED_WITH_NAMES, [self._put_back]
        for name in self.questions:
            yield tests[name], Kind.PASSED_WITH_MODEL, [self._lend]
            yield tests[name], Kind.PASSED_WITH_MODEL, [self._lend, self._put_back]

    def _try_again(self) -> None:
        for step, (index, how, repairs) in enumerate(self._tries()):
            cell, lent = self.cells[index], how == Kind.PASSED_WITH_MODEL
            question = self.questions[cell.name]
            failed = cell.outcome in FAILS or (lent and cell.outcome in STOPS)
            # A set may hand out an answer further down, for later questions to use.
            below = [c.source for c in self.cells[index:] if c.role == "given"]
            if not failed or any(assigned(given) & question.own for given in below):
                continue
            if self._repair((how, step), index, question, repairs):
                self._run_cell(trial := replace(cell))
                self.pair.notebook.do("give_back")
                if trial.outcome == Outcome.PASSED:
                    vars(cell).update(vars(trial), allowance=how)
                    # Once it can call a model answer, nothing that it prints is shown.
                    cell.outputs = [] if lent else trial.outputs

    def _repair(
        self, step: object, index: int, question: Question, repairs: list[Repair]
    ) -> bool:
        """Whether every repair was needed. Cells since the last test then run again."""
        if not self._begin(step) or not all(repair(question) for repair in repairs):
            return False
        tests = [i for i, cell in enumerate(self.cells[:index]) if cell.role == "test"]
        for above in range(max(tests, default=-1) + 1, index) if repairs else []:
            cell = self.cells[above]
            ran = cell.code and not cell.blank and cell.outcome not in STOPS
            if ran and self._begin((step, above)):
                self.pair.notebook.do("run", python(cell.source))
                for repair in repairs:  # the cell may have undone it
                    repair(question)
        return self._begin(step)

    def _put_back(self, question: Question) -> bool:
        """A cell such as ``math = 85``, run last at home, may stand above an answer."""
        theirs = question.asked.union(
            *(assigned(cell.source) for cell in self.cells if cell.role == "answer"),
            *(defined(c.source) for c in self.cells if c.role == "own" and c.code),
        )
        return bool(self.pair.notebook.do("put_back", [*theirs]))

    def _wrong(self, question: Question) -> set[str]:
        lost = {cell.name for cell in fairness.lost(self.cells)}
        return {name for a in question.earlier if a.tests & lost for name in a.names}

    def _lend(self, question: Question) -> bool:
        """One slip costs once, so the earlier answers that lost marks are put right."""
        if wrong := self._wrong(question):
            self.pair.examiner.do("prepare", question.given, [*question.asked])
            self.pair.examiner.do("lend", [a.model for a in question.earlier], [*wrong])
        return bool(wrong)

    def _redraw(self) -> None:
        """Draw a plot that a marker will read again, if it calls a wrong answer."""
        question, roles = None, [cell.role for cell in self.cells]
        for index, cell in enumerate(self.cells):
            if cell.role == "test":
                question = self.questions[cell.name]
                question = replace(question, earlier=question.answers)
            marked = next((r for r in roles[index:] if r in ("test", "written")), "")
            filled = cell.code and cell.role in ("answer", "written") and not cell.blank
            if not (question and filled and marked == "written"):
                continue
            wrong = self._wrong(question)
            known = dict.fromkeys(wrong, "") | dict(fairness.attempts(self.cells))
            if cell.outcome == Outcome.FAILED or reached(cell.source, known) & wrong:
                shown: Outputs = []
                if self._repair(("plot", index), index, question, [self._lend]):
                    self.pair.notebook.do("run", python(cell.source), shown=shown)
                cell.redrawn = [output for output in shown if output[0] == "image"]
