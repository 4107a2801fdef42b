"""Plan a chapter's cells as the reader has edited them."""

import ast
import hashlib
import linecache
from typing import TypedDict

from .plan import Step, plan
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


def steps(cells: list[Cell]) -> tuple[list[Step], dict[int, SyntaxError]]:
    """Return a step for each cell, and the errors of the cells that do not parse.

    Such a cell is planned as the book had it, and fails if it is needed.
    """
    parsed, broken = [], {}
    for index, cell in enumerate(cells):
        try:
            tree = ast.parse(cell["source"], f"<cell {index}>")
        except SyntaxError as error:
            tree, broken[index] = ast.parse(cell["original"]), error
        parsed.append(substitute(tree.body, cell["original"], cell.get("stored", [])))
    return plan(parsed, [i for i, c in enumerate(cells) if c["folded"]]), broken


def remember_lines(cells: list[Cell]) -> None:
    """Let tracebacks quote these cells."""
    for index, cell in enumerate(cells):
        source, file = cell["source"], f"<cell {index}>"
        linecache.cache[file] = (len(source), None, source.splitlines(True), file)


def code(step: Step) -> list[str]:
    """The step's statements, without their comments and layout."""
    return [ast.dump(statement) for statement in step.code]


def survey(cells: list[Cell]) -> list[Dependence]:
    """Say what each cell's result depends on, so that the page can mark stale ones."""
    book = dependence([cell | {"source": cell["original"]} for cell in cells])
    now = dependence(cells)
    for before, after in zip(book, now):
        if after["version"] == before["version"]:
            after["version"] = ""
        after["needs"] = sorted({*before["needs"], *after["needs"]})
    return now


def dependence(cells: list[Cell]) -> list[Dependence]:
    """A stored value counts as depending on the code that made it in the book's run."""
    planned, broken = steps([cell | {"stored": []} for cell in cells])
    needed = [step.with_needs() for step in planned]
    texts = {
        step: cells[step.cell]["source"] if step.cell in broken else str(code(step))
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
