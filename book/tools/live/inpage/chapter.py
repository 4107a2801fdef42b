"""Plan a chapter's cells as the reader has edited them."""

import ast
import copy
import hashlib
import linecache
from typing import TypedDict

from .plan import Plan, Step
from .stored import Entry, substitute


class Cell(TypedDict, total=False):
    source: str
    original: str
    folded: bool
    stored: list[Entry]


class Dependence(TypedDict):
    #: The earlier cells that a cell's result depends on.
    needs: list[int]
    #: Changes when any code that it depends on does. It is "" for the book's code.
    version: str


class Planner:
    """Keeps its plan, so that running down a chapter reads each cell once."""

    def __init__(self) -> None:
        self.cells: list[Cell] = []
        self.plan = Plan()
        self.broken: dict[int, SyntaxError] = {}

    def steps(self, cells: list[Cell]) -> tuple[list[Step], dict[int, SyntaxError]]:
        """Return a step for each cell, and the errors of the cells that do not parse.

        Such a cell is planned as the book had it, and fails if it is needed.
        """
        known, self.cells = self.cells, []  # an error below leaves no half of a plan
        if not known or any(old != new for old, new in zip(known, cells)):
            known, self.plan, self.broken = [], Plan(), {}
        added = copy.deepcopy(cells[len(known) :])
        for index, cell in enumerate(added, len(known)):
            try:
                tree = ast.parse(cell["source"], f"<cell {index}>")
            except SyntaxError as error:
                tree, self.broken[index] = ast.parse(cell["original"]), error
            code = substitute(tree.body, cell["original"], cell.get("stored", []))
            self.plan.add(code, folded=cell["folded"])
        self.cells = known + added
        return self.plan.steps[: len(cells)], self.broken


_of_the_book = Planner()


def remember_lines(cells: list[Cell]) -> None:
    """Let tracebacks quote these cells."""
    for index, cell in enumerate(cells):
        source, file = cell["source"], f"<cell {index}>"
        linecache.cache[file] = (len(source), None, source.splitlines(True), file)


def survey(cells: list[Cell]) -> list[Dependence]:
    """Say what each cell's result depends on, so that the page can mark stale ones."""
    originals: list[Cell] = [cell | {"source": cell["original"]} for cell in cells]
    book, now = dependence(originals, _of_the_book), dependence(cells, Planner())
    for before, after in zip(book, now):
        if after["version"] == before["version"]:
            after["version"] = ""
        after["needs"] = sorted({*before["needs"], *after["needs"]})
    return now


def dependence(cells: list[Cell], planner: Planner) -> list[Dependence]:
    """A stored value counts as depending on the code that made it in the book's run."""
    planned, broken = planner.steps([cell | {"stored": []} for cell in cells])
    needed = [step.with_needs() for step in planned]
    texts = {
        step: cells[step.cell]["source"] if step.cell in broken else step.text
        for step in set().union(*needed)
    }
    return [
        {
            "needs": sorted({step.cell for step in some} - {index}),
            "version": hashlib.sha256(
                ascii([texts[step] for step in some]).encode()
            ).hexdigest(),
        }
        for index, some in enumerate(needed)
    ]
