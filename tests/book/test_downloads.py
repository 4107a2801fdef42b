import re
import zipfile
from types import SimpleNamespace
from unittest.mock import patch

import nbformat
import pytest

from book.tools import ROOT, BookError, contents
from book.tools.site import downloads
from book.tools.source import markup, notebooks

CHAPTERS = [page.path for page in contents.chapters()]
each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


@pytest.fixture(autouse=True)
def no_addresses(monkeypatch):
    for name in ("BOOK_URL", "GITHUB_REPOSITORY", "BOOK_PDF", "BOOK_PRIVATE"):
        monkeypatch.delenv(name, raising=False)


def prose(notebook):
    return "\n".join(cell.source for cell in notebooks.prose_cells(notebook))


def links(text):
    return re.findall(r"\]\(([^()\s]*(?:\.ipynb|\.md|\.html|#)[^()\s]*)\)", text)


@each_chapter
def test_a_download_stands_alone_with_its_questions_shown_and_solutions_folded(path):
    notebook = downloads.plain_notebook(path)
    text, source = prose(notebook), prose(notebooks.read(path))
    assert not re.search(r":::|\{[\w:]+\}`|^:(label|class):", text, re.MULTILINE)
    assert [link for link in links(text) if not link.startswith(("#", "http"))] == []
    solutions = text.count("<summary>Solution</summary>")
    assert solutions == source.count(":::{exercise}") >= 5
    for cell in notebooks.code_cells(notebook):
        if notebooks.is_question(cell):
            [output] = cell.outputs
            assert re.match(
                r"\*\*(Question|Make a guess)", output.data["text/markdown"]
            )
        else:
            assert cell.outputs == []
        if "solution" in cell.metadata.get("tags", []):
            assert cell.metadata.jupyter.source_hidden


def test_links_in_the_bundle_reach_its_files_and_labels(tmp_path):
    downloads.write_all(tmp_path / "site")
    zipfile.ZipFile(tmp_path / "site" / downloads.BUNDLE).extractall(tmp_path)
    folder = tmp_path / "fitting-noise"
    texts = {p.name: prose(nbformat.read(p, 4)) for p in folder.glob("*.ipynb")}
    assert (folder / downloads.WHEEL).exists()
    assert [p.name for p in tmp_path.glob("site/*.whl")] == [downloads.WHEEL]
    for name, text in texts.items():
        for link in links(text):
            file, _, anchor = link.partition("#")
            if not file.startswith("http"):
                target = markup.anchor(anchor)
                assert not anchor or target in texts[file or name], link
                assert not file or file in texts


@pytest.mark.site
@each_chapter
def test_a_download_agrees_with_the_site_on_links_and_numbers(path, monkeypatch):
    monkeypatch.setenv("BOOK_URL", "https://book.invalid/sub")
    site, text = ROOT / "_build" / "html", prose(downloads.plain_notebook(path))
    for link in links(text):
        page, _, anchor = link.removeprefix("https://book.invalid/sub/").partition("#")
        if page and not page.startswith("http"):
            html = (site / page).read_text(encoding="utf-8")
            assert not anchor or f'id="{anchor}"' in html, link
    html = (site / "notebooks" / f"{path.stem}.html").read_text(encoding="utf-8")
    named = markup.names(prose(notebooks.read(path)), contents.chapter_number(path))
    for label, name in named.items():
        assert re.search(rf'id="{label}">\s*<p[^>]*><span[^>]*>{name} ', html), label


def test_colab_and_binder_appear_only_with_a_known_repository(monkeypatch):
    assert "http" not in downloads.buttons(CHAPTERS[0])
    monkeypatch.setenv("GITHUB_REPOSITORY", "owner/name")
    assert downloads.buttons(CHAPTERS[0]).count("/owner/name/") == 2
    monkeypatch.setenv("BOOK_PRIVATE", "true")
    assert "http" not in downloads.buttons(CHAPTERS[0])
    monkeypatch.setenv("GITHUB_REPOSITORY", '"><b>/x')
    with pytest.raises(BookError, match="GITHUB_REPOSITORY"):
        downloads.buttons(CHAPTERS[0])


@pytest.mark.parametrize("installed", [[], [SimpleNamespace(version="0.1.0")]])
def test_the_first_cell_asks_for_a_wheel_if_radlib_is_missing_or_old(
    installed, monkeypatch, tmp_path
):
    setup = downloads.plain_notebook(CHAPTERS[0]).cells[0].source
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: installed)
    with pytest.raises(SystemExit, match="beside this notebook"):
        exec(setup, {})


def test_the_first_cell_installs_the_chapters_libraries_if_they_are_missing():
    setup = downloads.plain_notebook(CHAPTERS[0]).cells[0].source
    with (
        patch("importlib.util.find_spec", return_value=None),
        patch("subprocess.run", return_value=SimpleNamespace(returncode=0)) as run,
    ):
        exec(setup, {})
    pip = ["-m", "pip", "install", "--quiet"]
    assert run.call_args.args[0][1:] == [*pip, "pandas", "scipy", "scikit-learn"]
