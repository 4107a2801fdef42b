"""Rerun notebooks and store their text: `python -m book.tools.refresh [NUMBER]`."""

import sys
from functools import partial
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from book.tools import contents, exit_on_book_error, questions
from book.tools.running import execute
from book.tools.source import notebooks
from radlib.ask import solutions

# JupyterLab shows the first line of a folded output, which must give nothing away.
SOLUTION_TITLE = v4.new_output("display_data", {"text/markdown": solutions.title()})


def store(notebook: NotebookNode, path: Path) -> None:
    """Write a notebook that has been run, with only the text of its outputs."""
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    notebook.metadata.pop("widgets", None)
    for cell in notebooks.code_cells(notebook):
        tidy(cell)
    nbformat.write(notebook, path)


def tidy(cell: NotebookNode) -> None:
    """Give a cell that has been run the form in which it is stored."""
    cell.outputs = [output for output in cell.outputs if output != SOLUTION_TITLE]
    for output in cell.outputs:
        if "data" in output:
            output.data = {"text/plain": output.data.get("text/plain", "")}
            output.metadata = {}
    if notebooks.is_folded(cell):
        cell.metadata.jupyter = {"source_hidden": True}
    if notebooks.is_question(cell):
        cell.outputs = [questions.as_output(cell)]
    if "solution" in notebooks.tags(cell) and cell.outputs:
        cell.metadata.jupyter["outputs_hidden"] = True
        cell.outputs.insert(0, SOLUTION_TITLE)


@exit_on_book_error()
def main(number: str = "") -> None:
    run = partial(execute.run, static=False)
    for path, notebook in execute.in_parallel(run, contents.notebooks(number)).items():
        store(notebook, path)
        print(f"stored the outputs of {path.name}")
        for cell in notebooks.code_cells(notebook) if number else []:
            for output in cell.outputs:
                text = output.get("text") or output.data.get("text/plain", "")
                print(f"[{cell.execution_count}]\n{text.rstrip()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
