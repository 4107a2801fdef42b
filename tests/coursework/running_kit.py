"""Small sets of many questions, so that one start of a sandbox tries many cases."""

import json
from unittest.mock import patch

from course_kit import cell_of, code, hand_in, place, solved
from nbformat import v4

from coursework.limits import Limits
from coursework.problem_set import load
from coursework.running.batch import Batch
from coursework.running.sandbox import Sandbox

PATIENT = Limits(cell_seconds=600, notebook_seconds=3000)  # the machine may be busy
CRASH = "__import__('os')._exit(1)"


def _cell(name, source, solution=False, grade=False):
    about = {"grade_id": name, "solution": solution, "grade": grade}
    about |= {"schema_version": 3, "locked": not solution} | (
        {"points": 1} if grade else {}
    )
    return v4.new_code_cell(source, id=name, metadata={"nbgrader": about})


def own_set(folder, questions, given="", plot=None):
    """For each name and (model, test): the answer NAME_code and the test NAME."""
    cells = [v4.new_markdown_cell("# A set of my own"), _cell("setup", given)]
    for name, (model, test) in questions.items():
        cells.append(_cell(f"{name}_code", model, solution=True))
        cells.append(_cell(name, test, grade=True))
    if plot:
        cells.append(_cell("plot", plot, solution=True, grade=True))
    return load(str(hand_in(folder, "own.ipynb", v4.new_notebook(cells=cells))))


def hidden(source):
    return f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"


def answering(problem_set, **sources):
    """The solved notebook, with other answers to some questions."""
    notebook = solved(problem_set)
    for name, source in sources.items():
        cell_of(notebook, f"{name}_code")["source"] = f"# Answer: {name}_code\n{source}"
    return notebook


def after(notebook, name, source):
    notebook["cells"].insert(place(notebook, name) + 1, code(source))
    return notebook


def batch(problem_set):
    return Batch(problem_set, problem_set.path.parent / "unused", PATIENT, Sandbox())


def sit(problem_set, notebook, grader=None):
    """One notebook's result, without the run of the model answers that comes first."""
    grader = grader or batch(problem_set)
    return grader._run(json.dumps(notebook).encode(), {}, grader.limits)


def lost(result):
    tests = [cell for cell in result.cells if cell.role == "test"]
    return {cell.name: cell for cell in tests if cell.name not in result.passed}


def unchecked():
    """Grade without running the model answers first, which other tests cover."""
    return patch.object(Batch, "check_the_set", lambda _: [])
