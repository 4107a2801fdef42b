"""Ways to play the student and the instructor."""

import csv
import json
import os
from functools import cache
from pathlib import Path

import pytest

from coursework.authoring.release import header, student_copy
from coursework.grade import grade
from coursework.limits import Limits
from coursework.options import Options
from coursework.problem_set import load, name_of, role
from coursework.running.sandbox import choose

ROOT = Path(__file__).parents[2]
# A small set in format 1, with what was released, handed in and stored for it.
V1 = Path(__file__).parent / "v1"
TINY = str(V1 / "tiny.ipynb")
SANDBOXES = ["bubblewrap", "wasm"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such thing")


@cache
def sandbox_named(name):
    """The sandbox, or the reason why it cannot start."""
    try:
        return choose(name, [])
    except ValueError as reason:
        return str(reason)


def need(name):
    if isinstance(sandbox := sandbox_named(name), str):
        pytest.skip(sandbox)
    return sandbox


def can_isolate():
    return not isinstance(sandbox_named("bubblewrap"), str)


@cache
def _loaded(name, content):
    return load(name)


def set_named(name):
    """A set, shared between tests so that it is validated once. Do not change it."""
    return _loaded(name, name.endswith(".ipynb") and Path(name).read_bytes())


def solved(problem_set, skip=(), released=None):
    """A student's copy, by default today's, with the model answers typed in."""
    text = released.read_bytes() if released else json.dumps(student_copy(problem_set))
    notebook = json.loads(text)
    for model in problem_set.notebook.cells:
        if role(model) in ("answer", "written") and name_of(model) not in skip:
            answer = model.source.partition("=== BEGIN MARK SCHEME")[0]
            lines = [line for line in answer.split("\n") if " SOLUTION" not in line]
            cell_of(notebook, name_of(model))["source"] = header(model) + "\n".join(
                lines
            )
    return notebook


def code(source):
    return {"cell_type": "code", "metadata": {}, "outputs": [], "source": source}


def place(notebook, name):
    return [cell.get("id") for cell in notebook["cells"]].index(name)


def cell_of(notebook, name):
    return notebook["cells"][place(notebook, name)]


def hand_in(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    data = content if isinstance(content, str | bytes) else json.dumps(content)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def run_grade(name, folder, out, **chosen):
    """The summary, and the rows of grades.csv by student."""
    limits = Limits(**{k: chosen.pop(k) for k in vars(Limits()) if k in chosen})
    chosen.setdefault("isolate", "sandbox" in chosen)
    summary = grade(set_named(name), folder, Options(out, limits, **chosen))
    return summary, {row["student"]: row for row in table(out / "grades.csv")}


def enter_marks(out, marks):
    """Type {(student, question): (mark, comment)} into marks.csv."""
    rows = table(out / "marks.csv")
    for row in rows:
        if entry := marks.get((row["student"], row["question"])):
            row["mark"], row["comment"] = entry
    save_table(out / "marks.csv", rows)


def save_table(path, rows):
    with open(path, "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
