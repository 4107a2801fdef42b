"""Make the student's copy of a set, or refuse if it would give something away."""

import copy
import hashlib
import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import (  # type: ignore[import-untyped]
    ClearHiddenTests,
    ClearMarkScheme,
    ClearOutput,
    ClearSolutions,
    LockCells,
)

from coursework import files
from coursework.authoring import markers
from coursework.problem_set import (
    LAST_CELL,
    ProblemSet,
    earlier_wordings,
    name_of,
    role,
)

# A shorter line, such as "return total", can turn up twice by chance.
TELLING_LENGTH = 40
COPY_FORMAT = 1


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


def _fingerprint(sources: list[str]) -> str:
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]


def student_copy(problem_set: ProblemSet) -> NotebookNode:
    hidden = secrets(problem_set)
    notebook: NotebookNode = copy.deepcopy(problem_set.notebook)
    for step in (
        ClearMarkScheme(enforce_metadata=False, check_attachment_leakage=False),
        ClearSolutions(),
        ClearHiddenTests(),
        ClearOutput(),
        LockCells(),
    ):
        notebook, _ = step.preprocess(notebook, {})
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
            raise ValueError(
                f"{where}: the hidden line {line!r} is also in the student's copy; "
                "remove or reword one of the two"
            )
    notebook.nbformat_minor = 5
    notebook.metadata = nbformat.from_dict(
        {
            "kernelspec": {
                "display_name": "Python 3",
                "language": "python",
                "name": "python3",
            },
            "language_info": {"name": "python"},
            "coursework": {
                "format": COPY_FORMAT,
                "set": problem_set.name,
                "cells": _fingerprint([cell.source for cell in notebook.cells]),
            },
        }
    )
    return notebook


def _is_untouched(path: Path, known: set[str]) -> bool:
    """Whether a file is a copy just as it was released, now or earlier."""
    try:
        notebook = json.loads(path.read_bytes())
        sources = ["".join(cell["source"]) for cell in notebook["cells"]]
        stamp = notebook["metadata"].get("coursework", {})
        return stamp.get("cells") == _fingerprint(sources) or set(sources) <= known
    except (ValueError, KeyError, TypeError, AttributeError):
        return False


def release(problem_set: ProblemSet, out: Path) -> Path:
    """Write the student's copy into the folder ``out``, and return its path."""
    target, blank = out / f"{problem_set.name}.ipynb", student_copy(problem_set)
    if target.resolve() == problem_set.path.resolve():
        raise ValueError(f"{target} is the set itself: choose another folder for --out")
    known = {text for c in problem_set.notebook.cells for text in earlier_wordings(c)}
    known |= {"", *(cell.source for cell in blank.cells)}
    if target.exists() and not _is_untouched(target, known):
        raise ValueError(
            f"{target} may hold somebody's answers or solutions: move it, or choose "
            "another folder for --out"
        )
    files.write(target, nbformat.writes(blank) + "\n")
    return target
