"""Write the site's downloads: notebooks for plain Jupyter, and radlib's wheel."""

import os
import posixpath
import re
import tomllib
import zipfile
from pathlib import Path
from urllib.parse import urljoin

import nbformat
from hatchling.builders.wheel import WheelBuilder
from nbformat import NotebookNode, v4

from book.tools import ROOT, BookError, contents, questions, slides
from book.tools.rendering import templates
from book.tools.source import links, markup, notebooks
from book.tools.translation import editions, languages
from radlib.words import tr

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
VERSION = PROJECT["project"]["version"]
WHEEL = f"radlib-{VERSION}-py3-none-any.whl"
BUNDLE = "fitting-noise.zip"
PAGES = ["summary", "background", "notation", "glossary", "bibliography"]
COLAB_BRANCH = "colab-notebooks"  # where the publishing workflow puts these files

HTML = templates.Macros("downloads.html")
SETUP = templates.Macros("setup-cell.txt")


def _setting(name: str, pattern: str, example: str) -> str:
    value = os.environ.get(name, "")
    if value and not re.fullmatch(pattern, value):
        raise BookError(f"{name} must look like {example}, not {value!r}")
    return value


def site_address() -> str:
    """Return the published site's address with a final slash, or '' if unknown."""
    address = _setting("BOOK_URL", r"https?://[\w.:~%/-]+", "https://HOST/PATH")
    return address and address.rstrip("/") + "/"


def buttons(path: Path) -> str:
    """Return the links that go under a chapter's title."""
    repository = _setting("GITHUB_REPOSITORY", r"[\w.-]+/[\w.-]+", "OWNER/NAME")
    # Neither Colab nor Binder can open a private repository for a reader.
    public = os.environ.get("BOOK_PRIVATE", "false") == "false"
    return HTML.buttons(
        path,
        BUNDLE,
        translated=editions.current() is not None,
        deck=slides.source_of(path).exists(),
        repository=repository if public else "",
        branch=COLAB_BRANCH,
        pdf=os.environ.get("BOOK_PDF"),
    )


def _relink(text: str, folder: str, bundled: bool) -> str:
    """Point links at the site or, when its address is unknown, at files alongside.

    A notebook that is not in the zip has no files beside it. Its links stay plain
    text until book/_static/download.js fills in the address.
    """
    edition = editions.current()

    def change(link: links.Link) -> str:
        address, mark = f"{link.page}.html{link.anchor}", ""
        if edition and link.page not in languages.translated_pages():
            address, mark = f"../{address}", edition.tr(editions.IN_ENGLISH)
        if site := site_address():
            home = site + edition.language.folder if edition else site
            return f"[{link.words}]({urljoin(home, address)}){mark}"
        if not bundled:
            return HTML.pending_link(address, link.words) + mark
        name = posixpath.basename(link.page)
        if link.page.startswith("notebooks/") or name in PAGES:
            return f"[{link.words}]({name}.ipynb{link.anchor}){mark}"
        return link.words

    return links.rewrite(links.within_site(text, folder), folder, change)


def _edition_of(path: Path) -> editions.Edition | None:
    """Return the edition that is being built, if it translates this page."""
    name = path.relative_to(path.parents[1]).with_suffix("").as_posix()
    return editions.current() if name in languages.translated_pages() else None


def _read(path: Path) -> NotebookNode:
    edition = _edition_of(path)
    if path.suffix == ".md":
        text = path.read_text(encoding="utf-8")
        text = edition.page(path, text, for_site=False) if edition else text
        parts = re.split(r"\n(?=## )", text)
        notebook: NotebookNode = v4.new_notebook()
        notebook.cells = [v4.new_markdown_cell(part) for part in parts]
    else:
        notebook = notebooks.read(path)
        if edition:
            edition.translate(path, notebook, for_site=False)
    if edition:
        credit = f"\n\n> {edition.tr(editions.CREDIT)}\n"
        notebook.cells[0].source = notebook.cells[0].source.replace("\n", credit, 1)
    return notebook


def _setup_cells(path: Path) -> list[NotebookNode]:
    packages = {"pandas": "pandas", "scipy": "scipy", "sklearn": "scikit-learn"}
    cells = []
    if edition := _edition_of(path):
        packages["noto_cjk_sans_otc"] = "noto-cjk-sans-otc"
        cells.append(v4.new_code_cell(edition.words_code(path)))
        _fold(cells[0], edition.tr(editions.WORDS_CELL))
    version = [int(part) for part in VERSION.split(".")[:2]]
    code = SETUP.code(site_address(), WHEEL, version, packages)
    return [v4.new_code_cell(code), *cells]


def plain_notebook(path: Path, *, bundled: bool = False) -> NotebookNode:
    """Turn a chapter or a Markdown page into a notebook that needs no extension."""
    notebook = _read(path)
    named = markup.names(notebooks.prose(notebook), contents.chapter_number(path))
    for cell in notebooks.prose_cells(notebook):
        plain = markup.plain(cell.source, named)
        cell.source = _relink(plain, path.parent.name, bundled)
    for cell in notebooks.code_cells(notebook):
        cell.outputs, cell.execution_count = [], None
        tags = notebooks.tags(cell)
        if "solution" in tags:
            _fold(cell, tr("The solution's code"))
            cell.metadata.jupyter["outputs_hidden"] = True
        elif notebooks.is_question(cell):
            cell.outputs = [questions.as_output(cell)]
            _fold(cell, tr("Run this cell for a question"))
        elif "hide-input" in tags:
            _fold(cell, tr("The figure's code"))
    if notebooks.code_cells(notebook):
        notebook.cells[:0] = _setup_cells(path)
    return notebook


def _fold(cell: NotebookNode, title: str) -> None:
    """Hide a cell's code. Jupyter reads `source_hidden`, and Colab the title."""
    cell.source = f"# @title {title}\n{cell.source}"
    cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")


def write_all(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    [wheel] = WheelBuilder(str(ROOT)).build(
        directory=str(folder), versions=["standard"]
    )
    sources = [page.path for page in contents.chapters()]
    sources += [ROOT / "book" / f"{name}.md" for name in PAGES]
    with zipfile.ZipFile(folder / BUNDLE, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.write(wheel, f"fitting-noise/{WHEEL}")
        for path in sources:
            name = f"{path.stem}.ipynb"
            nbformat.write(plain_notebook(path), folder / name)
            text = nbformat.writes(plain_notebook(path, bundled=True))
            bundle.writestr(f"fitting-noise/{name}", text)
