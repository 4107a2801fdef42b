"""What the build downloads, and what it does when it cannot."""

import json
import re
import subprocess
import sys
import urllib.request
from unittest.mock import Mock

import pytest
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from book.tools import ROOT, deno
from book.tools import build as site_build
from book.tools.live import extension, runtime
from book.tools.running import cache
from tests.live import page_python


@pytest.fixture
def bare(monkeypatch, tmp_path):
    """A machine with no Deno and nothing cached."""
    monkeypatch.setattr(runtime, "CACHE", tmp_path / "cache" / "live")
    monkeypatch.setattr(deno, "find_deno_bin", Mock(side_effect=FileNotFoundError))
    monkeypatch.delenv("CI", raising=False)
    extension.available.cache_clear()
    yield
    extension.available.cache_clear()


def build(folder, **settings):
    """A site with one chapter and the table's page, both in a folder."""
    (folder / "part").mkdir()
    chapter = (ROOT / "notebooks" / "01-definition.ipynb").read_text(encoding="utf-8")
    notebook = json.loads(chapter)
    title, code = notebook["cells"][0], {"cell_type": "code", "metadata": {}}
    code |= {"outputs": [], "execution_count": None}
    notebook["cells"] = [
        title | {"source": "# Chapter"},
        code | {"id": "a", "source": "1"},
        code | {"id": "b", "source": "from sklearn.svm import SVC\nprint(SVC())"},
    ]
    (folder / "part" / "chapter.ipynb").write_text(json.dumps(notebook))
    (folder / "index.md").write_text(f"# Table\n\n{extension.TABLE_FORM}\n")
    settings |= {
        "extensions": ["myst_nb", "book.tools.live.extension"],
        "nb_execution_mode": "off",
    }
    site = folder / "_build"
    Sphinx(folder, None, site, site / "trees", "html", settings, None, None).build()
    return [
        (site / name).read_text("utf-8") for name in ("part/chapter.html", "index.html")
    ]


def test_without_deno_the_site_has_no_buttons_and_the_build_says_why(
    bare, tmp_path, capsys
):
    chapter, table = build(tmp_path)
    assert "live-bar" not in chapter and "start.js" not in chapter + table
    assert "built without Python" in table and "<form id" not in table
    assert "no Run buttons, because Deno is missing" in capsys.readouterr().err


def test_in_ci_a_missing_deno_is_an_error(bare, monkeypatch):
    monkeypatch.setenv("CI", "true")
    with pytest.raises(ExtensionError, match="Deno is missing"):
        extension.available()


def test_a_build_does_not_repeat_a_download_that_failed(bare, monkeypatch, tmp_path):
    tried = []

    def offline(failure, command, folder):
        tried.append(command)
        raise runtime.Unavailable("offline")

    def sphinx(output, language, settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        with pytest.raises(runtime.Unavailable, match="offline"):
            runtime.fetch()

    monkeypatch.setattr(deno, "program", lambda: "deno")
    monkeypatch.setattr(runtime, "_run", offline)
    monkeypatch.setattr(cache, "cached_run", lambda *run: None)
    monkeypatch.setattr(site_build, "_sphinx", sphinx)
    monkeypatch.setattr(site_build.search, "write", lambda *site: None)
    site_build.build(tmp_path, "1")
    assert len(tried) == 1


@pytest.fixture
def fetched():
    return page_python.fetched()


def test_an_edition_shares_the_large_files_of_the_site_around_it(
    fetched, monkeypatch, tmp_path
):
    monkeypatch.setenv("BOOK_LANGUAGE", "ja")
    chapter, table = build(tmp_path)
    assert (
        'data-folder="../../_live/"' in chapter and 'data-folder="../_live/"' in table
    )
    assert chapter.count(">Run<") == 1
    assert "needs Jupyter, since it relies on scikit-learn" in chapter
    assert not (tmp_path / "_build" / runtime.FOLDER).exists()


def serve(folder, port):
    command = [sys.executable, "-m", "book.tools.live.serve", folder, f"--port={port}"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, cwd=ROOT, text=True, **pipes)


def test_the_server_names_types_and_explains_a_taken_port_or_a_missing_site(tmp_path):
    assert "make book" in serve(tmp_path, 0).communicate()[0]
    for name in ("index.html", "a.wasm"):
        (tmp_path / name).write_text("")
    with serve(tmp_path, 0) as server:
        try:
            address = re.search(r"http://127.0.0.1:(\d+)/", server.stdout.readline())
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(address[0] + "a.wasm") as response:
                assert response.headers["Content-Type"] == "application/wasm"
            assert "PORT=8001" in serve(tmp_path, address[1]).communicate()[0]
        finally:
            server.terminate()
