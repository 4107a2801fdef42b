"""Run one cell of a chapter, as if all the cells above it had just been run.

Each step starts from copies of the values that it needs. So a cell prints the same
however often, and in whatever order, the reader runs the others.
"""

import ast
import contextlib
import copy
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from radlib import explore

from . import chapter, pictures, printing
from .chapter import Cell
from .failures import Failure, describe
from .plan import Step
from .printing import Report


@dataclass(eq=False)
class Result:
    """The values that a step left, and what it made them from."""

    code: str
    inputs: dict[str, "Result"]
    values: dict[str, Any]


@dataclass
class Drawn:
    """A cell's slider figures, with the code and the globals that they came from."""

    cells: list[Cell]
    figures: list[explore.SliderFigure]
    namespace: dict[str, Any]


class Session:
    def __init__(self) -> None:
        # Every function keeps hold of this one dictionary, as its globals.
        self.namespace: dict[str, Any] = {}
        self.planner = chapter.Planner()
        self.kept: dict[tuple[int, str], Result] = {}
        self.drawn: dict[int, Drawn] = {}

    def run(
        self, cells: list[Cell], report: Report, *, shown: bool = True
    ) -> Failure | None:
        """Run the last of `cells`. `report` hears of each step and each figure."""
        chapter.remember_lines(cells)
        pictures.restyle()
        planned, broken = self.planner.steps(cells)
        *earlier, last = steps = planned[-1].with_needs()
        stale = self.stale(earlier)
        slow = [step for step in stale if not step.definition] + [last]
        results = {s: self.kept[_slot(s)] for s in earlier if s not in stale}
        figures: list[explore.SliderFigure] = []

        def show(figure: explore.SliderFigure) -> None:
            if shown:
                report(_first_frame(figure) | {"number": len(figures)})
            figures.append(figure)

        try:
            for step in reversed(steps):
                if step.cell in broken:
                    raise broken[step.cell]
            for step in [*stale, last]:
                if step in slow:
                    place = {"number": slow.index(step) + 1, "count": len(slow)}
                    report({"kind": "step", "cell": step.cell} | place)
                seen = shown and step is last
                with _outputs(show if step is last else None, silent=not seen):
                    results[step], value = self.perform(step, results)
                    if seen:
                        quiet = cells[-1]["source"].rstrip().endswith(";")
                        _show_result(None if quiet else value, report)
        except pictures.MatplotlibNeeded:
            raise
        except BaseException as error:
            return describe(error, step.cell)
        finally:
            self.drawn[last.cell] = Drawn(cells, figures, dict(self.namespace))
        return None

    def redraw(
        self, cells: list[Cell], number: int, position: list[int], report: Report
    ) -> dict[str, Any]:
        """Draw one of the last cell's figures, with its sliders at `position`."""
        cell = len(cells) - 1
        drawn = self.drawn.get(cell)
        if not drawn or drawn.cells != cells or number >= len(drawn.figures):
            failure = self.run(cells, report, shown=False)  # as after Stop
            drawn = self.drawn[cell]
            if failure and number >= len(drawn.figures):
                return {"failure": failure}
        chapter.remember_lines(cells)
        self.namespace.clear()
        self.namespace.update(drawn.namespace)
        try:
            with _outputs(None, silent=True):
                return _frame(drawn.figures[number], position)
        except pictures.MatplotlibNeeded:
            raise
        except BaseException as error:
            return {"failure": describe(error, cell)}

    def stale(self, steps: list[Step]) -> list[Step]:
        """Those that have not run since their code, or what they need, changed."""
        found: list[Step] = []
        for step in steps:
            kept = self.kept.get(_slot(step))
            inputs = {name: self.kept.get(_slot(n)) for name, n in step.needs.items()}
            same = kept and (kept.code, kept.inputs) == (step.text, inputs)
            if not same or any(need in found for need in step.needs.values()):
                found.append(step)
        return found

    def perform(self, step: Step, results: dict[Step, Result]) -> tuple[Result, object]:
        """Run a step. Return also the value of its final expression, if it has one."""
        inputs = {name: results[need] for name, need in step.needs.items()}
        self.namespace.clear()
        self.namespace["__name__"] = "__main__"
        copies: dict[int, Any] = {}
        for name, result in inputs.items():
            if name in result.values:
                self.namespace[name] = value = result.values[name]
                if not isinstance(value, ModuleType):
                    try:
                        self.namespace[name] = copy.deepcopy(value, copies)
                    except Exception:  # a generator, say, which must be made afresh
                        self.kept.pop(_slot(step.needs[name]), None)
        final = _execute(step, self.namespace)
        values = {k: v for k, v in self.namespace.items() if k in step.gives}
        self.kept[_slot(step)] = result = Result(step.text, inputs, values)
        return result, final


def _slot(step: Step) -> tuple[int, str]:
    return step.cell, step.definition


def _execute(step: Step, namespace: dict[str, Any]) -> object:
    file, body = f"<cell {step.cell}>", step.code
    last = body[-1].value if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body[:-1] if last else body, []), file, "exec"), namespace)
    return last and eval(compile(ast.Expression(last), file, "eval"), namespace)


@contextlib.contextmanager
def _outputs(
    show: Callable[[explore.SliderFigure], None] | None, *, silent: bool
) -> Iterator[None]:
    """Send slider figures to `show`, or nowhere. Leave no figure open at the end."""
    with contextlib.ExitStack() as stack:
        if silent:
            stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        stack.callback(setattr, explore, "show", explore.show)
        stack.callback(pictures.take_figures)
        explore.show = show or (lambda figure: None)
        yield


def _show_result(value: object, report: Report) -> None:
    """Show a cell's value and its open figures, as Jupyter does."""
    figures = pictures.take_figures()
    if pictures.is_figure(value):
        figures.append(value)
    elif value is not None:
        print(repr(value), flush=True)
    for figure in dict.fromkeys(figures):
        report({"kind": "picture", "picture": pictures.picture(figure, crop=True)})


def _frame(figure: explore.SliderFigure, position: list[int]) -> dict[str, Any]:
    printed: list[dict[str, Any]] = []
    with printing.reported(printed.append):
        drawn = figure.render(position, pictures.picture)
    return {"pictures": drawn, "printed": printed}


def _first_frame(figure: explore.SliderFigure) -> dict[str, Any]:
    return {
        "kind": "figure",
        "sliders": figure.sliders,
        "start": figure.start,
        "alt": figure.alt,
        "caption": figure.caption,
        "frame": _frame(figure, figure.start),
    }
