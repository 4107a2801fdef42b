"""Read the chapters' questions from their cells.

The quizzes of `coursework` use only the names in `__all__`.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from nbformat import NotebookNode, v4

import radlib as rl
from book.tools import TITLE, BookError, contents
from book.tools.rendering.markdown import block, inline
from book.tools.source import notebooks
from radlib import ask

__all__ = ["TITLE", "block", "for_quiz", "inline", "key", "mistakes", "prompt"]

Question = ask.Choice | ask.Number


def for_quiz(chapters: str) -> Iterator[tuple[int, str, Question]]:
    """Yield (chapter, title, question) for chapters such as "1-4,9". Skip guesses."""
    for page in contents.numbered(chapters):
        asked = of_chapter(page.path)
        named = titles(asked, page.number)
        yield from ((page.number, named[q.label], q) for q in asked if not is_guess(q))


def of_cell(cell: NotebookNode) -> Question:
    """Run one cell alone, and return the question that it ends with."""
    names = {"ask": ask, "np": np, "rl": rl}
    try:
        *steps, last = ast.parse(cell.source).body
        if not isinstance(last, ast.Expr):
            raise ValueError("its last statement is no expression")
        exec(compile(ast.Module(steps, []), "<question>", "exec"), names)
        found = eval(compile(ast.Expression(last.value), "<question>", "eval"), names)
        if not isinstance(found, Question):
            raise ValueError("it must end with ask.choice(...) or ask.number(...)")
        first_shown(found)
    except Exception as error:
        raise BookError(f"{error!r}, in this question:\n{cell.source}") from None
    return found


def as_output(cell: NotebookNode) -> NotebookNode:
    """Return the output that shows a cell's question until the cell is run."""
    question = of_cell(cell)
    data = {"text/markdown": first_shown(question).markdown}
    output: NotebookNode = v4.new_output(
        "display_data", data | {"text/plain": repr(question)}
    )
    return output


def of_notebook(notebook: NotebookNode) -> list[Question]:
    return [of_cell(cell) for cell in notebook.cells if notebooks.is_question(cell)]


def of_chapter(path: Path) -> list[Question]:
    return of_notebook(notebooks.read(path))


def is_guess(question: Question) -> bool:
    return isinstance(question, ask.Choice) and question.guess


def first_shown(question: Question) -> ask.Choice | ask.Variant:
    return question if isinstance(question, ask.Choice) else question.public[0]


def titles(questions: list[Question], chapter: int) -> dict[str, str]:
    """Map each question's label to its title, such as "Question 5.1"."""
    counted = [question for question in questions if not is_guess(question)]
    return {question.label: "Make a guess" for question in questions} | {
        question.label: f"Question {chapter}.{i}"
        for i, question in enumerate(counted, 1)
    }


def prompt(shown: ask.Choice | ask.Variant) -> str:
    """Return the question's text as HTML."""
    extra = f" {shown.instruction}" if isinstance(shown, ask.Variant) else ""
    return block(shown.text + extra)


def key(shown: ask.Choice | ask.Variant) -> tuple[str, str]:
    """Return the right letter or number, and its explanation in Markdown."""
    if isinstance(shown, ask.Variant):
        return shown.written(shown.answer), shown.why
    return next((c, o.why) for c, o in shown.lettered.items() if o.right)


def mistakes(shown: ask.Choice | ask.Variant) -> list[tuple[str, str]]:
    """Return each wrong letter or number that is explained, with its explanation."""
    if isinstance(shown, ask.Variant):
        return [(shown.written(value), why) for value, why in shown.slips]
    return [(c, o.why) for c, o in shown.lettered.items() if not o.right]
