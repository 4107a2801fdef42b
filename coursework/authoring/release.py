"""Make the student's copy of a set, or refuse if it would give something away."""

import copy
import hashlib
import json
from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors  # type: ignore[import-untyped]

from coursework import files
from coursework.authoring import markers
from coursework.problem_set import LAST_CELL, ProblemSet, name_of, role

TELLING_LENGTH = 40  # a shorter line, such as "return total", can recur by chance
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def header(cell: NotebookNode) -> str:
    """The first line, by which a cell is known when an editor drops its metadata."""
    word = {"given": "Given", "test": "Check"}.get(role(cell), "Answer")
    label = f"{word}: {name_of(cell)}"
    return f"# {label}\n" if cell.cell_type == "code" else f"**{label}**\n\n"


def secrets(problem_set: ProblemSet) -> list[tuple[str, str]]:
    """Every line that students must not see, with where it is. Checks the markers."""
    found = []
    for number, cell in enumerate(problem_set.notebook.cells, 1):
        where = f"cell {number} ({name_of(cell) or 'text'}) of {problem_set.path}"
        try:
            regions = markers.split(cell.source, role(cell))
        except ValueError as error:
            raise ValueError(f"{where}: {error}") from None
        if role(cell) not in ("answer", "written") or markers.SOLUTION in regions:
            del regions[""]
        found += [(line.strip(), where) for part in regions.values() for line in part]
    return found


def _last_cell(problem_set: ProblemSet) -> str:
    """It is copied in whole, since a student may have nothing but the notebook."""
    source = Path(__file__).with_name("last_cell.py").read_text("utf-8")
    function = source[source.index(f"def {LAST_CELL}") :]
    cells = problem_set.notebook.cells
    answers = " ".join(name_of(c) for c in cells if role(c) in ("answer", "written"))
    return f"{function}\n\n{LAST_CELL}({problem_set.name!r}, {answers!r}, globals())"


def _stamp(set_name: str, cells: list[NotebookNode]) -> dict[str, object]:
    """What a copy says of itself, with a hash of its cells as released."""
    text = json.dumps(["".join(cell["source"]) for cell in cells])
    hashed = hashlib.sha256(text.encode()).hexdigest()[:16]
    return {"format": 1, "set": set_name, "cells": hashed}


def student_copy(problem_set: ProblemSet) -> NotebookNode:
    hidden = secrets(problem_set)
    notebook: NotebookNode = copy.deepcopy(problem_set.notebook)
    lenient = {"enforce_metadata": False, "check_attachment_leakage": False}
    preprocessors.ClearMarkScheme(**lenient).preprocess(notebook, {})
    preprocessors.ClearSolutions().preprocess(notebook, {})
    preprocessors.ClearHiddenTests().preprocess(notebook, {})
    preprocessors.ClearOutput().preprocess(notebook, {})
    preprocessors.LockCells().preprocess(notebook, {})
    for number, cell in enumerate(notebook.cells):
        # Metadata and attachments can hold a solution too: keep only what is needed.
        for key in set(cell.metadata) - {"nbgrader", "deletable", "editable"}:
            del cell.metadata[key]
        for name in list(cell.get("attachments", {})):
            if f"attachment:{name}" not in cell.source:
                del cell.attachments[name]
        cell.id = name_of(cell)[:64] or f"text-{number}"
        if name_of(cell) == LAST_CELL:
            cell.source = _last_cell(problem_set)
            cell.metadata.jupyter = NotebookNode(source_hidden=True)
        if name_of(cell):
            cell.source = header(cell) + cell.source.rstrip()
    shown = "\n".join(cell.source for cell in notebook.cells)
    for line, where in hidden:
        if len(line) >= TELLING_LENGTH and line in shown:
            raise ValueError(f"{where}: hidden {line!r} is also in the student's copy")
    notebook.nbformat_minor = 5
    notebook["metadata"] = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook.metadata["coursework"] = _stamp(problem_set.name, notebook.cells)
    return notebook


def _is_untouched(path: Path) -> bool:
    """Whether a file is a student's copy, just as it was released."""
    with suppress(ValueError, KeyError, TypeError):
        old = json.loads(path.read_bytes())
        return bool(old["metadata"]["coursework"] == _stamp(path.stem, old["cells"]))
    return False


def release(problem_set: ProblemSet, out: Path) -> Path:
    """Write the student's copy into the folder ``out``, and return its path."""
    target = out / f"{problem_set.name}.ipynb"
    if target.exists() and not _is_untouched(target):
        raise ValueError(f"{target} may hold answers or solutions: change --out")
    files.write(target, nbformat.writes(student_copy(problem_set)) + "\n")
    return target
