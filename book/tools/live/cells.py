"""Decide which of a chapter's cells can run in the page, and why others cannot.

The page skips each statement that it cannot run, and loads the values that the
statement had in the book's run. A cell runs if the only statements that it skips are
imports, and assignments that use nothing but those imports: loading a data set.
"""

import ast
import base64
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from book.tools.live import statements
from book.tools.live.inpage.stored import Entry
from book.tools.live.statements import Statement
from book.tools.source.notebooks import code_cells, is_question, tags

TITLES = {"sklearn": "scikit-learn", "scipy": "SciPy"}
#: For a kind of cell, the kinds whose names a reader may not have seen.
HIDDEN_FROM = {
    "visible": ("solution", "figure", "folded"),
    "solution": ("figure", "folded"),
}


@dataclass(frozen=True)
class Verdict:
    cell: NotebookNode
    #: The libraries for which it needs Jupyter.
    missing: list[str]
    #: The names whose values it takes, directly or not, from the book's run.
    book_values: list[str]
    #: Its own statements that the page skips, and the files of their values.
    stored: list[Entry]
    files: dict[str, bytes]
    #: The names that it takes from cells that are folded when it is not.
    folded_names: list[str]

    @property
    def runs(self) -> bool:
        return not self.missing

    @property
    def kind(self) -> str:
        return _kind(self.cell)


def judge(notebook: NotebookNode) -> list[Verdict]:
    """Judge each code cell but the questions and the figures of `radlib.touch`.

    Only a notebook from `cache.run_for_site` has stored values.
    """
    cells = [cell for cell in code_cells(notebook) if not is_question(cell)]
    chapter = statements.of_cells(cells)
    kinds = [_kind(cell) for cell in cells]
    verdicts = []
    for number, cell in enumerate(cells):
        own = [statement for statement in chapter if statement.cell == number]
        needs = [need for statement in own for need in statement.step.needs.values()]
        if not any("radlib.touch" in need.imports for need in needs):
            verdicts.append(_verdict(cell, own, kinds))
    return verdicts


def write_files(files: dict[str, bytes], folder: Path) -> None:
    """Write the `files` of verdicts into the site's folder of Python."""
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)


def _verdict(cell: NotebookNode, own: list[Statement], kinds: list[str]) -> Verdict:
    skipped = [s for s in own if s.missing]
    # A function of this cell could never run without a value that was not stored.
    used = _names_in_functions(own)
    blocked = [s for s in skipped if not _loads_data(s) or used & s.unstored]
    missing = {TITLES.get(name, name) for s in blocked for name in s.missing}
    imported = {name for s in own if s.step.imports for name in s.step.gives}
    from_folded = {
        name
        for statement in own
        for name, origin in statement.needs.items()
        if kinds[origin.cell] in HIDDEN_FROM.get(_kind(cell), ())
    }
    return Verdict(
        cell,
        missing=sorted(missing),
        book_values=[] if missing else sorted(_book_values(own, set())),
        stored=[s.entry for s in skipped],
        files={s.file: base64.b64decode(s.data) for s in own if s.data},
        folded_names=sorted(from_folded - imported),
    )


def _kind(cell: NotebookNode) -> str:
    if "hide-input" in tags(cell):
        return "figure" if "explore(" in cell.source else "folded"
    return "solution" if "solution" in tags(cell) else "visible"


def _loads_data(statement: Statement) -> bool:
    """Whether no edit of another statement could change what this one gives."""
    simple = isinstance(statement.node, ast.Import | ast.ImportFrom | ast.Assign)
    return simple and all(
        _loads_data(origin) and (origin.missing or origin.step.imports)
        for origin in statement.needs.values()
    )


def _names_in_functions(own: list[Statement]) -> set[str]:
    return {
        node.id
        for statement in own
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
        for node in ast.walk(statement.node)
        if isinstance(node, ast.Name)
    }


def _book_values(needed: list[Statement], seen: set[Statement]) -> set[str]:
    """Find the names whose stored values these statements use, directly or not."""
    found: set[str] = set()
    for statement in set(needed) - seen:
        seen.add(statement)
        if statement.missing:
            found.update(statement.stored)
            continue
        needs = statement.needs
        found.update(name for name, origin in needs.items() if origin.missing)
        found |= _book_values([s for s in needs.values() if not s.missing], seen)
    return found
