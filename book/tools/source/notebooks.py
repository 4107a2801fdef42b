"""Read a notebook, and select its cells."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode


def read(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    return notebook


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def prose_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "markdown"]


def prose(notebook: NotebookNode) -> str:
    """Join the notebook's Markdown cells into one text."""
    return "\n".join(cell.source for cell in prose_cells(notebook))


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def is_question(cell: NotebookNode) -> bool:
    return "question" in tags(cell)


def is_folded(cell: NotebookNode) -> bool:
    return bool(tags(cell) & {"hide-input", "solution"})
