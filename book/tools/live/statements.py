"""Find the statements of a chapter that the page cannot run.

Such a statement imports a library that the page lacks, or uses a value that the page
cannot have. The page can have each plain value that the site's run has stored.
"""

import ast
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

from nbformat import NotebookNode

from book.tools.live.inpage.plan import Step, plan
from book.tools.source.notebooks import tags

IN_THE_PAGE = {
    *("numpy", "matplotlib", "radlib"),
    *("tqdm", "chardet", "dateutil", "msgspec", "python_calamine"),
}


@dataclass(eq=False)
class Statement:
    """A statement at the top level of a cell."""

    cell: int
    index: int  # within the cell
    node: ast.stmt
    step: Step
    #: For each name that it uses, the statement that last set or changed it.
    needs: dict[str, "Statement"] = field(default_factory=dict)
    #: The modules whose absence keeps the page from running it.
    missing: set[str] = field(default_factory=set)
    #: The names whose values after it were stored, and an .npz file of them in base64.
    stored: list[str] = field(default_factory=list)
    data: str = ""


def of_cells(cells: Sequence[NotebookNode]) -> list[Statement]:
    """Read the cells' code, and the records that a run has left in their metadata."""
    places = [
        (number, index, node)
        for number, cell in enumerate(cells)
        for index, node in enumerate(ast.parse(cell.source).body)
    ]
    folded = {i for i, (cell, _, _) in enumerate(places) if is_folded(cells[cell])}
    steps = plan([ast.unparse(node) for _, _, node in places], folded)
    found: list[Statement] = []
    for place, step in zip(places, steps):
        one = Statement(*place, step, missing=lacking(step))
        for name, need in step.needs.items():
            one.needs[name] = giver = found[need.cell]
            if name not in giver.stored:
                one.missing |= giver.missing
        for record in cells[one.cell].metadata.get("stored", []):
            if record["index"] == one.index:
                one.stored, one.data = record["names"], record["data"]
        found.append(one)
    return found


def is_folded(cell: NotebookNode) -> bool:
    return bool(tags(cell) & {"hide-input", "solution"})


def lacking(step: Step) -> set[str]:
    """Return the modules that the step itself imports and the page lacks."""
    modules = {path.partition(".")[0] for path in step.imports}
    return modules - IN_THE_PAGE - sys.stdlib_module_names
