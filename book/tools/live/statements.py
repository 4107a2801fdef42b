"""Find the statements of a chapter that the page cannot run.

Such a statement imports a library that the page lacks, or uses a value that the page
cannot have. The page can have each plain value that the site's run has stored.
"""

import ast
import hashlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

from nbformat import NotebookNode

from book.tools.live.inpage import pictures
from book.tools.live.inpage.plan import Plan, Step
from book.tools.live.inpage.stored import Entry
from book.tools.source.notebooks import is_folded

IN_THE_PAGE = {"numpy", "radlib", *pictures.PACKAGES}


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

    @property
    def unstored(self) -> set[str]:
        return self.step.gives - set(self.stored)

    @property
    def file(self) -> str:
        """The path of `data` within the site's folder of Python, or "" for none."""
        digest = hashlib.sha256(self.data.encode()).hexdigest()[:12]
        return f"values/{digest}.npz" if self.data else ""

    @property
    def entry(self) -> Entry:
        """What the page needs in order to skip it."""
        return {
            "index": self.index,
            "module": min(self.missing),
            "names": sorted(self.step.gives),
            "file": self.file,
        }


def of_cells(cells: Sequence[NotebookNode]) -> list[Statement]:
    """Read the cells' code, and the records that a run has left in their metadata."""
    places = [
        (number, index, node)
        for number, cell in enumerate(cells)
        for index, node in enumerate(ast.parse(cell.source).body)
    ]
    plan = Plan()
    found: list[Statement] = []
    for number, index, node in places:
        step = plan.add([node], folded=is_folded(cells[number]))
        statement = Statement(number, index, node, step, missing=lacking(step))
        for name, need in step.needs.items():
            statement.needs[name] = origin = found[need.cell]
            if name not in origin.stored:
                statement.missing |= origin.missing
        for record in cells[statement.cell].metadata.get("stored", []):
            if record["index"] == statement.index:
                statement.stored, statement.data = record["names"], record["data"]
        found.append(statement)
    return found


def lacking(step: Step) -> set[str]:
    """Return the modules that the step itself imports and the page lacks."""
    modules = {path.partition(".")[0] for path in step.imports}
    return modules - IN_THE_PAGE - sys.stdlib_module_names
