"""Read the file that was given to the page "Your table", and put its question."""

from dataclasses import asdict
from typing import Any

import numpy as np

import radlib as rl
from radlib.tables.files import split
from radlib.tables.reading import read_columns
from radlib.tables.report import Problem, Reading

from . import findings
from .messages import reworded

PREVIEW_OPTIONS = ("header", "sheet", "encoding", "sep", "quotes", "skip")
READING_OPTIONS = (*PREVIEW_OPTIONS, "decimal", "dayfirst", "gaps", "drop")
Form = dict[str, Any]


def answer(task: str, form: Form) -> dict[str, Any]:
    """`form` holds the file's `path` and `name`, and each control's value or None."""
    try:
        found = _preview(form) if task == "preview" else asdict(_work_out(form))
        return found | {"notes": list(map(reworded, found["notes"]))}
    except rl.TableError as error:
        problems = error.problems
    except ValueError as error:
        problems = (Problem(str(error)),)
    except MemoryError:
        text = "the browser has too little memory for this table; use fewer rows"
        problems = (Problem(text),)
    return {"problems": [asdict(p) | {"text": reworded(p.text)} for p in problems]}


def _preview(form: Form) -> dict[str, Any]:
    """The columns to choose from. Problems that a later choice may mend can wait."""
    reading = Reading(**_given(form, PREVIEW_OPTIONS))
    columns, _ = read_columns(form["path"], reading)
    rows = list(zip(*(split(column)[:5] for column in columns.values())))
    found = {"columns": list(columns), "rows": rows}
    return found | {"sheets": reading.sheets, "notes": reading.notes}


def _work_out(form: Form) -> findings.Finding:
    labelled = form["question"] == "stump"
    options = _given(form, ("label", "positive") * labelled + READING_OPTIONS)
    table = rl.read_table(form["path"], quiet=True, **options)
    reading = findings.call("rl.read_table", repr(form["name"]), **options)
    if labelled:
        x, y = table
        label = form["label"] if isinstance(form["label"], str) else "the label"
        if form.get("positive") is not None:
            label = f"whether {label} is {form['positive']!r}"
        options = _given(form, ("delta",)) | _groups(x, form)
        found = findings.stump(x, y, label, form["method"], options)
        found.code.insert(0, f"x, y = {reading}")
    else:
        x, found = table, _judge_scores(table, form)
        found.code.insert(0, f"x = {reading}")
    found.notes[:0] = x.notes
    found.code.insert(0, "import radlib as rl\n")
    return found


def _groups(table: rl.Table, form: Form) -> dict[str, Any]:
    """The argument `groups`, if any. The form has False for "every row alone"."""
    name = form.get("groups")
    if name is None or name is False:
        return {} if name is None else {"groups": range(len(table))}
    if name not in table.columns:
        text = f"column {name!r} is the label, or was left out; choose another"
        raise rl.TableError(Problem(f"{text} under “Person or group”"))
    if blank := int(np.sum(table.cells[name].codes == 0)):
        raise ValueError(
            f"column {name!r} is empty in {blank:,} of the rows; fill it in, or "
            "choose another under “Person or group”"
        )
    return {"groups": name}


def _judge_scores(table: rl.Table, form: Form) -> findings.Finding:
    groups = _groups(table, form) if form["question"] == "best_of" else {}
    named = [name for name in table.columns if name == groups.get("groups")]
    numeric = [name for name in table.numeric if name not in named]
    if not numeric:
        raise ValueError(
            "none of the “Columns to use” holds only numbers, as scores do"
        )
    x = table[numeric + named]
    if form["question"] == "luck":
        found = findings.luck(x, _given(form, ("block", "benchmark", "wide")))
    elif form.get("marks") is None:
        text = "does 1 mean right or wrong? The best model depends on it"
        raise rl.TableError(Problem(text, "marks", (False, True)))
    else:
        kind = "scores" if form["marks"] else "losses"
        options = _given(form, ("low", "high", "delta")) | groups
        if len(numeric) == 1:
            found = findings.one_model(x, numeric[0], kind, options)
        else:
            found = findings.best_of(x, kind, options | _given(form, ("wide",)))
    if others := [name for name in table.columns if name not in x.columns]:
        found.code.insert(0, f"x = x.drop({others!r})")
        left_out = ", ".join(map(repr, others))
        found.notes.insert(0, f"Left out, as not all numbers: {left_out}.")
    return found


def _given(form: Form, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: form[name] for name in names if form.get(name) not in (None, [])}
