"""What a student gets back: one page that loads nothing, or for Canvas a notebook."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from coursework.marks.answers import content
from coursework.marks.grades import Grade
from coursework.notes import TELL
from coursework.reports import pages, prose, rubric
from coursework.reports.pictures import SVG, Gallery
from coursework.running.result import STOPS, Cell, Outcome

STAMP = "coursework_feedback"  # in a notebook's metadata
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def fate(cell: Cell) -> str:
    """What became of a cell that did not pass, in a few words."""
    errors = [text.strip() for kind, text in cell.outputs if kind == "error"]
    last_lines = [text.rpartition("\n")[2] for text in errors]
    if cell.outcome in STOPS:
        return cell.outcome.replace("_", " ").replace("out of", "ran out of")
    if cell.outcome == Outcome.FAILED_HIDDEN:
        return cell.case or "failed a hidden test"
    if any(line.startswith("NotImplementedError") for line in last_lines):
        return "not attempted"
    checked = "AssertionError" in "".join(errors)
    return "failed a visible check" if checked else "raised an error"


def _markdown(source: str, **more: Any) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": source} | more


@dataclass(frozen=True)
class Feedback:
    title: str
    grade: Grade
    written: dict[str, rubric.Question]
    gallery: Gallery

    def _words(self, template: str, **values: Any) -> str:
        values |= {"fate": fate, "TELL": TELL, "STOPS": STOPS}
        return pages.render(template, **vars(self), **values).strip()

    def story(self) -> Iterator[tuple[Cell | None, str, str]]:
        """Each cell, with the question that it ends and a verdict, if it has them."""
        cells = list(self.grade.result.cells)
        while cells and cells[-1].role == "text":  # such as the advice on handing in
            cells.pop()
        last = {cell.name: cell for cell in cells if cell.name in self.grade.points}
        for cell in cells:
            question, outputs = cell.name * (last.get(cell.name) is cell), cell.outputs
            if cell.outcome == Outcome.FAILED_HIDDEN:  # they would say that all is well
                outputs = [["error", cell.raised]] if cell.raised else []
            elif fate(cell) == "not attempted":
                outputs = [output for output in outputs if output[0] != "error"]
            verdict = ""
            if question or cell.outcome in STOPS:
                verdict = self._words("verdict.md", question=question, cell=cell)
            yield replace(cell, outputs=outputs), question, verdict
        for name, mark in self.grade.given.items():  # of a file that was not run
            if name not in last and mark.standing:
                yield None, name, self._words("verdict.md", question=name, cell=None)

    def page(self) -> str:
        summary = self._words("summary.md")
        return self._words("feedback.html", summary=summary, story=self.story())

    def _bundles(self, image: str) -> Iterator[dict[str, str]]:
        for address in self.gallery.pasted(image):
            kind, data = address.removeprefix("data:").split(";base64,")
            # Jupyter hides an SVG, or else lets it run scripts.
            as_html = {"text/html": str(prose.TAGS.plot(address))}
            yield as_html if kind.endswith(SVG) else {kind: data}

    def _notebook_cell(self, cell: Cell) -> dict[str, Any]:
        if not cell.code:
            text, pasted = content(cell)
            bundles = (bundle for image in pasted for bundle in self._bundles(image))
            attached = {f"image-{i}": bundle for i, bundle in enumerate(bundles)}
            text += "".join(f"\n\n![Your image](attachment:{n})" for n in attached)
            return _markdown(text, attachments=attached)
        outputs: list[dict[str, Any]] = []
        for kind, data in cell.outputs:
            if kind == "image":
                shown = {"output_type": "display_data", "metadata": {}}
                outputs += [shown | {"data": bundle} for bundle in self._bundles(data)]
            else:
                name = "stderr" if kind == "error" else "stdout"
                outputs.append({"output_type": "stream", "name": name, "text": data})
        code = {"cell_type": "code", "execution_count": None, "outputs": outputs}
        return _markdown(cell.source) | code

    def notebook(self) -> str:
        """Canvas names feedback after the file handed in, so it must be a notebook."""
        cells = [_markdown(prose.inert(self._words("summary.md")))]
        for cell, _, verdict in self.story():
            if cell:
                cells.append(self._notebook_cell(cell))
            if verdict:
                cells.append(_markdown(f"---\n\n{prose.inert(verdict)}\n\n---"))
        top = {"metadata": {STAMP: True, "kernelspec": KERNEL}, "nbformat": 4}
        return json.dumps(top | {"nbformat_minor": 4, "cells": cells})
