"""The list of chapters, the cache of runs, and finding a browser."""

import ast
import shutil
import subprocess
import sys
import threading

import nbformat
import pytest
from nbformat import v4

from book.tools import ROOT, BookError, build, chromium, contents, refresh
from book.tools.live import __main__ as live_command
from book.tools.live import statements
from book.tools.running import cache, dependencies, execute
from book.tools.site import downloads, stamp
from book.tools.source import links, markup


@pytest.mark.parametrize(
    "choice, numbers",
    [("1-4", [1, 2, 3, 4]), ("9, 02", [2, 9]), ("3 – 4 3", [3, 4]), ("16", [16])],
)
def test_chapters_are_chosen_by_number(choice, numbers, monkeypatch):
    monkeypatch.setenv("BOOK_CHAPTERS", choice)
    assert [page.number for page in contents.chapters()] == numbers
    assert "book/background" in [page.name for page in contents.pages()]


@pytest.mark.parametrize("choice", ["4-1", "one", "1-", "0", "99", "1-99999999999"])
def test_a_wrong_choice_of_chapters_is_refused(choice):
    with pytest.raises(BookError, match="by number|no chapter"):
        contents.numbered(choice)


def test_only_links_to_absent_chapters_become_text(monkeypatch):
    monkeypatch.setenv("BOOK_CHAPTERS", "1")
    kept = "[a](01-definition.ipynb#x) [b](../book/notation.md) [c](99-typo.ipynb)"
    text = f"{kept} [values in $[0,1]$](05-counting.ipynb#thm-massart)"
    assert links.within_site(text, "notebooks") == f"{kept} values in $[0,1]$"


def test_a_notebook_that_is_not_listed_is_neither_run_nor_shipped(
    monkeypatch, tmp_path
):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "_toc.yml").write_text(
        "root: notebooks/front\nparts:\n- caption: I\n"
        "  chapters:\n  - file: notebooks/01-listed\n"
    )
    for name in ("front", "01-listed", "02-draft", "Untitled", "ps1"):
        nbformat.write(v4.new_notebook(), tmp_path / "notebooks" / f"{name}.ipynb")
    monkeypatch.setattr(contents, "ROOT", tmp_path)
    assert [path.stem for path in contents.notebooks()] == ["front", "01-listed"]
    downloads.write_all(tmp_path / "out")
    shipped = {path.stem for path in (tmp_path / "out").glob("*.ipynb")}
    assert shipped - set(downloads.PAGES) == {"01-listed"}


def test_a_fingerprint_follows_only_the_code_that_is_used(tmp_path):
    shutil.copytree(ROOT / "radlib", tmp_path / "radlib")
    edits = [
        ("classes/stumps.py", '"""', '"""A new docstring. '),
        ("classes/stumps.py", "\nclass ", "\n# A comment.\nclass "),
        ("classes/kernels.py", "\nimport numpy", "\nUNUSED = 1\nimport numpy"),
        ("classes/stumps.py", "\nimport numpy", "\nUSED = 1\nimport numpy"),
        ("inputs/arrays.py", "\nimport numpy", "\nINDIRECT = 1\nimport numpy"),
    ]
    program = f"""
import sys; sys.path[:0] = [{str(tmp_path)!r}, {str(ROOT)!r}]
from pathlib import Path
from book.tools.running.dependencies import fingerprint
chapter = "import radlib as rl\\nrl.Stumps()"
for name, old, new in {edits!r}:
    before, file = fingerprint(chapter), Path({str(tmp_path)!r}, "radlib", name)
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")
    print(fingerprint(chapter) != before)
"""
    changed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert changed.split() == ["False", "False", "False", "True", "True"]


def test_a_figure_to_touch_depends_on_its_scripts():
    names = [file.name for file in dependencies.files("from radlib import touch")]
    assert "beat.js" in names


def test_a_change_to_prose_or_to_a_question_runs_nothing(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(cache, "FOLDER", tmp_path / "cache")
    path = tmp_path / "01-tiny.ipynb"

    def printed(prose, question, code):
        asked = v4.new_code_cell(question, metadata={"tags": ["question"]})
        cells = [v4.new_markdown_cell(prose), asked, v4.new_code_cell(code)]
        nbformat.write(v4.new_notebook(cells=cells), path)
        output = cache.run_for_site(path).cells[2].outputs[0].text
        return output, "running" in capsys.readouterr().out

    assert printed("a", "1", "print(1)") == ("1\n", True)
    assert printed("b", "2", "print(1)") == ("1\n", False)
    assert printed("b", "2", "print(2)") == ("2\n", True)


def test_a_site_is_built_again_only_if_a_source_or_a_setting_changed(
    monkeypatch, tmp_path
):
    built = []

    def sphinx(output, language, settings):
        built.append(site := output / "_build" / "html")
        site.mkdir(parents=True, exist_ok=True)
        return site

    def builds():
        built.clear()
        build.build(tmp_path)
        return bool(built)

    monkeypatch.setenv("BOOK_LANGUAGES", "en")
    monkeypatch.setattr(stamp, "ROOT", tmp_path)
    monkeypatch.setattr(cache, "cached_run", lambda *run: None)
    monkeypatch.setattr(build, "_sphinx", sphinx)
    monkeypatch.setattr(build.search, "write", lambda site, editions: None)
    monkeypatch.setattr(build, "_fetch_python", lambda: "offline")
    assert builds() and builds()
    monkeypatch.setattr(build, "_fetch_python", lambda: "")
    assert builds() and not builds()
    for name, needed in [
        ("book/_static/new.css", True),
        ("notebooks/01-a.ipynb", True),
        ("radlib/deep/new.py", True),
        ("_toc.yml", True),
        ("radlib/__pycache__/new.pyc", False),
        ("docs/new.md", False),
    ]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        for text in ("one", "two"):
            (tmp_path / name).write_text(text)
            assert builds() == needed, name
    monkeypatch.setenv("BOOK_TITLE", "A course")
    assert builds() and not builds()


def test_notebooks_run_in_parallel_leave_no_event_loop_open(tmp_path, event_loops):
    path = tmp_path / "01-tiny.ipynb"
    nbformat.write(v4.new_notebook(cells=[v4.new_code_cell("1")]), path)
    execute.in_parallel(lambda static: execute.run(path, static=static), [True, False])
    assert event_loops and all(loop.is_closed() for loop in event_loops)


def test_notebooks_run_in_parallel_are_parsed_one_at_a_time(monkeypatch, tmp_path):
    """Python 3.11 can raise a SystemError if two threads are in ast.parse at once."""
    parse, locked = ast.parse, []

    def watched(*arguments, **options):
        if threading.current_thread() is not threading.main_thread():
            locked.append(execute.LOCK.locked())
        return parse(*arguments, **options)

    path = tmp_path / "01-tiny.ipynb"
    asked = "ask.choice('q', 'Why?', right=('a', 'b'), wrong=[('c', 'd')])"
    cells = [v4.new_code_cell("1"), v4.new_code_cell(asked)]
    cells[1].metadata.tags = ["question"]
    nbformat.write(v4.new_notebook(cells=cells), path)
    monkeypatch.setattr(ast, "parse", watched)
    monkeypatch.setattr(cache, "FOLDER", tmp_path / "cache")
    monkeypatch.setattr(contents, "notebooks", lambda number: [path])
    monkeypatch.setattr(execute.NotebookClient, "execute", lambda *_, **__: None)
    execute.in_parallel(cache.cached_run, [path])
    refresh.main()
    assert locked and all(locked)


@pytest.mark.parametrize("command", [build, refresh, live_command])
def test_a_command_names_a_wrong_chapter_without_a_traceback(command):
    with pytest.raises(SystemExit, match="There is no chapter '99'"):
        command.main("99")


@pytest.mark.parametrize("role", ["{prf:ref}`thm-far`", "{prf:ref}`it <thm-far>`"])
def test_a_reference_to_another_chapter_is_refused(role):
    with pytest.raises(BookError, match="thm-far.* no statement in its chapter"):
        markup.plain(f"See {role}.", {"thm-near": "Theorem 1.1"})


def test_the_page_has_every_package_of_matplotlib():
    cells = [v4.new_code_cell(f"import {name}") for name in ("mpl_toolkits", "scipy")]
    assert [s.missing for s in statements.of_cells(cells)] == [set(), {"scipy"}]


def test_few_kernels_start_when_few_files_may_be_open(monkeypatch):
    resource = pytest.importorskip("resource")
    monkeypatch.setattr("os.cpu_count", lambda: 12)
    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, 256))
    assert execute.kernels_at_once() == 4


@pytest.mark.parametrize(
    "place",
    [
        "programs/Google/Chrome/Application/chrome.exe",
        "programs/Microsoft/Edge/Application/msedge.exe",
        "local/ms-playwright/chromium-1200/chrome-win64/chrome.exe",
        "home/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        "home/.cache/ms-playwright/chromium-1200/chrome-linux64/chrome",
    ],
)
def test_a_browser_is_found_where_each_system_keeps_it(place, monkeypatch, tmp_path):
    program = tmp_path / place
    program.parent.mkdir(parents=True)
    program.touch()
    monkeypatch.delenv("CHROMIUM", raising=False)
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path / "programs"))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "local"))
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path / "home")
    monkeypatch.setattr("shutil.which", lambda p: p if p == str(program) else None)
    assert chromium.find.__wrapped__() == str(program)
