"""Prepare a page's source for Sphinx to read."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from book.tools import SUBTITLE, TITLE, BookError, contents, questions, slides
from book.tools.running import cache
from book.tools.running.frames import FRAMES
from book.tools.site import downloads, figures, question_html
from book.tools.source import links, markup, notebooks
from book.tools.translation import editions, languages


def source(page: contents.Page, site: Path) -> str:
    """Return the text that Sphinx should read for a page, in the current edition."""
    path, edition = page.path, editions.current()
    if edition and page.name not in languages.translated_pages():
        stub = edition.stub(page.name, page.title)
        return stub if path.suffix == ".md" else _notebook_of(stub)
    if path.suffix == ".md":
        text = slides.with_links(path.read_text(encoding="utf-8"))
        text = edition.page(path, text, for_site=True) if edition else text
        return _prose(text, path)
    notebook = cache.run_for_site(path, edition.words_code(path) if edition else "")
    if edition:
        edition.translate(path, notebook, for_site=True)
    return str(nbformat.writes(_prepare(page, notebook, site)))


def outline(path: Path) -> str:
    """Keep only a notebook's headings and labels, so that links to it are checked."""
    return _notebook_of(markup.outline(notebooks.prose(notebooks.read(path))))


def _prepare(page: contents.Page, notebook: NotebookNode, site: Path) -> NotebookNode:
    """Make the page of a notebook that has been run, and a chapter's slides too."""
    path, chapter = page.path, page.number
    _place_figures(notebook, chapter, site)
    if chapter and slides.source_of(path).exists() and not editions.current():
        slides.write(page, notebook, site)
    for cell in notebooks.prose_cells(notebook):
        cell.source = _prose(cell.source, path)
    _fold_solution_code(path, notebook)
    _place_questions(notebook, chapter)
    first = notebook.cells[0]
    heading, _, rest = first.source.partition("\n")
    if chapter:
        first.source = f"{heading}\n\n{downloads.buttons(path)}\n\n{rest}"
    elif contents.title() != TITLE:
        title = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", contents.title())
        rest = re.sub(f"{editions.TITLE_MARK}.*", "", rest, count=1)
        first.source = f"# {title}\n{rest.replace(SUBTITLE, f'{TITLE}: {SUBTITLE}', 1)}"
    return notebook


def _notebook_of(text: str) -> str:
    return str(nbformat.writes(v4.new_notebook(cells=[v4.new_markdown_cell(text)])))


def _prose(text: str, path: Path) -> str:
    text = links.within_site(markup.fold_all(text), path.parent.name)
    edition = editions.current()
    return edition.to_english(text, path.parent.name) if edition else text


def _place_figures(notebook: NotebookNode, chapter: int, site: Path) -> None:
    count, root = 0, "../../" if editions.current() else "../"
    for cell in notebooks.code_cells(notebook):
        for output in cell.outputs:
            if figure := output.get("data", {}).get(FRAMES):
                count += 1
                number = f"{chapter}.{count}" if chapter else ""
                html = figures.figure_html(figure, number, site, root=root)
                output.data = {"text/html": html}
                output.metadata.smallest_text = min(figure["text_sizes"], default="")


def _raw(html: str) -> NotebookNode:
    cell: NotebookNode = v4.new_markdown_cell(f"````{{raw}} html\n{html}\n````")
    return cell


def _place_questions(notebook: NotebookNode, chapter: int) -> None:
    places = [i for i, cell in enumerate(notebook.cells) if notebooks.is_question(cell)]
    asked = questions.of_notebook(notebook)
    titles = questions.titles(asked, chapter)
    for place, question in zip(places, asked):
        notebook.cells[place] = _raw(
            question_html.question(question, titles[question.label])
        )
    if asked:
        notebook.cells.append(_raw(question_html.answers(asked, titles)))


def _fold_solution_code(path: Path, notebook: NotebookNode) -> None:
    """Close each solution after the code cells that belong to it."""
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        if "solution" not in notebooks.tags(cell):
            cells.append(cell)
            continue
        before = cells[-1].source.rstrip()
        if not before.endswith("</details>"):
            raise BookError(f"{path.name}: no solution precedes\n{cell.source}")
        cells[-1].source = before.removesuffix("</details>")
        cells += [cell, v4.new_markdown_cell("</details>")]
    notebook.cells = [cell for cell in cells if cell.source.strip()]
