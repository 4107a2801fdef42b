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
    every = statements.of_cells(cells)
    for number, one in reversed(list(enumerate(every))):
        last = one.node.end_lineno or 0
        final = number + 1 == len(every) or every[number + 1].cell != one.cell
        echoed = final and isinstance(one.node, ast.Expr)  # so it must stay last
        if one.missing and one.step.gives and not echoed:
            needs = [(need.cell, name) for name, need in one.step.needs.items()]
            call = (
                f"_recorder.after({number}, {one.index}, globals(), "
                f"imports={bool(statements.lacking(one.step))}, "
                f"needs={sorted(needs)}, gives={sorted(one.step.gives)})"
            )
            lines[one.cell].insert(last, call)
    return ["\n".join(cell) for cell in lines]


def collect(cell: NotebookNode) -> None:
    """Move the records from the outputs to the metadata, as "stored" and "plotted"."""
    for output in list(cell.outputs):
        if record := output.get("data", {}).get(recorder.RECORD):
            cell.outputs.remove(output)
            cell.metadata.setdefault(record.pop("kind"), []).append(record)
