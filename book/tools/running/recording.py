"""Add calls of recorder.py to a notebook's code, and collect what they send."""

import ast
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from book.tools.live import statements
from book.tools.live.inpage import arrays
from book.tools.running import frames, plotted, recorder

START = "from book.tools.running import recorder as _recorder\n_recorder.start()\n"
#: The code that runs in the kernel. A cached run is out of date when it changes.
FILES = [Path(str(one.__file__)) for one in (recorder, frames, plotted, arrays)]


def sources(cells: Sequence[NotebookNode]) -> list[str]:
    """Return each cell's code, with a call after each statement that may be stored."""
    lines = [cell.source.split("\n") for cell in cells]
    found = statements.of_cells(cells)
    for number, statement in reversed(list(enumerate(found))):
        last = statement.node.end_lineno or 0
        final = number + 1 == len(found) or found[number + 1].cell != statement.cell
        echoed = final and isinstance(statement.node, ast.Expr)  # so it must stay last
        if statement.missing and statement.step.gives and not echoed:
            needs = [(need.cell, name) for name, need in statement.step.needs.items()]
            call = (
                f"_recorder.after({number}, {statement.index}, globals(), "
                f"imports={bool(statements.lacking(statement.step))}, "
                f"needs={sorted(needs)}, gives={sorted(statement.step.gives)})"
            )
            lines[statement.cell].insert(last, call)
    return ["\n".join(cell) for cell in lines]


def collect(cell: NotebookNode) -> None:
    """Move the records from the outputs to the metadata, as "stored" and "plotted"."""
    for output in list(cell.outputs):
        if record := output.get("data", {}).get(recorder.RECORD):
            cell.outputs.remove(output)
            cell.metadata.setdefault(record.pop("kind"), []).append(record)
