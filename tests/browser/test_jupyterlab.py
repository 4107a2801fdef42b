"""Chapter 2 in a real JupyterLab, on localhost."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

from book.tools import ROOT, contents, questions
from book.tools.source import notebooks
from radlib import ask

from .audit import SCRIPT
from .visits import visit

CHAPTER = contents.chapters()[1].path
PATIENCE = 180_000  # milliseconds; other tests share the machine
SOLUTION = "The solution's output"
NOTEBOOK = "jupyterapp.shell.currentWidget"
NO_BUILD_CHECK = {"page_config_data": {"buildCheck": False}}
#: Extensions of the server and of the page that a chapter does not use.
UNUSED_SERVICES = [
    "jupyter_lsp",
    "notebook",
    "nbgrader.server_extensions.assignment_list",
    "nbgrader.server_extensions.course_list",
    "nbgrader.server_extensions.formgrader",
    "nbgrader.server_extensions.validate_assignment",
]
UNUSED_PLUGINS = [
    "@jupyter/nbgrader",
    "@jupyterlab/apputils-extension:splash",  # an animation, which is slow to draw
    "@jupyterlab/debugger-extension",
    "@jupyterlab/extensionmanager-extension",
    "@jupyterlab/lsp-extension",
]
SETTINGS = {
    "config/jupyter_server_config.json": {
        "ServerApp": {"jpserver_extensions": dict.fromkeys(UNUSED_SERVICES, False)}
    },
    "config/labconfig/page_config.json": {
        "disabledExtensions": dict.fromkeys(UNUSED_PLUGINS, True)
    },
    # Keep every cell in the page, and ask no outside server for news.
    "settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings": {
        "windowingMode": "none"
    },
    "settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings": {
        "fetchNews": "false"
    },
}


def shortened():
    """The chapter's text, and only the code that these tests use. nbval runs it all."""
    notebook = notebooks.read(CHAPTER)
    code = notebooks.code_cells(notebook)
    first_figure = next(i for i, cell in enumerate(code) if "explore(" in cell.source)
    task = next(i for i, cell in enumerate(code) if "task" in notebooks.tags(cell))
    for cell in code[first_figure + 1 : task]:
        if not notebooks.is_question(cell) and "touch." not in cell.source:
            notebook.cells.remove(cell)
    return notebook


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    """Serve a copy of the chapter, with none of the user's settings."""
    home = tmp_path_factory.mktemp("lab")
    nbformat.write(shortened(), home / CHAPTER.name)
    shutil.copy(ROOT / "book" / "background.md", home)
    for name, values in SETTINGS.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(json.dumps(values))
    token = secrets.token_hex()
    folders = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    env = os.environ | {key: str(home / name) for key, name in folders.items()}
    env["JUPYTER_PREFER_ENV_PATH"] = "0"  # so that these settings come first
    env.pop("RADLIB_STATIC", None)
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        f"--LabApp.app_settings_dir={ROOT / 'book' / 'tools' / 'lab'}",
        "--LanguageServerManager.autodetect=False",  # this and the next run Node.js
        f"--ServerApp.tornado_settings={NO_BUILD_CHECK}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = home / "log.txt"
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=home,
            env=env | {"JUPYTER_TOKEN": token},
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not any(home.glob("runtime/jpserver-*-open.html")):
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        [info] = home.glob("runtime/jpserver-*.json")
        url = json.loads(info.read_text())["url"]
        yield f"{url}lab/tree/{CHAPTER.name}?token={token}"
    finally:
        server.terminate()
        server.wait(60)


@pytest.fixture(scope="module")
def opened(browser, address):
    page = visit(browser, address, {"viewport": {"width": 1280, "height": 900}}).page
    page.set_default_timeout(PATIENCE)
    page.wait_for_function(
        f"window.{NOTEBOOK.replace('.', '?.')}?.sessionContext?.session?.kernel"
        "?.status === 'idle'",
        polling=250,  # or it asks for a new frame 60 times a second
    )
    yield page
    page.context.close()


@pytest.fixture(scope="module")
def text_before_running(opened):
    last = opened.locator(".jp-CodeCell").last
    expect(last).to_contain_text(SOLUTION, timeout=PATIENCE)
    opened.locator(".jp-OutputArea", has_text="Question.").last.wait_for()
    return opened.locator(".jp-Notebook").inner_text()


@pytest.fixture(scope="module")
def lab(opened, text_before_running):
    """The page after Run All Cells."""
    opened.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    return opened


def test_a_chapter_not_yet_run_shows_questions_and_no_solution(text_before_running):
    titles = re.findall(r"^(?:Question|Make a guess)\. \w", text_before_running, re.M)
    assert len(titles) == len(questions.of_chapter(CHAPTER))
    assert "<question" not in text_before_running
    assert "returns nothing yet" in text_before_running
    assert "checks pass" not in text_before_running


def test_a_solutions_output_stays_folded_until_it_is_opened(lab):
    cells = shortened().cells
    solutions = [cell for cell in cells if "solution" in notebooks.tags(cell)]
    folds = lab.locator(".jupyter-widget-Collapse", has_text=SOLUTION)
    expect(folds).to_have_count(len(solutions), timeout=PATIENCE)
    result = lab.locator(".jp-OutputArea").get_by_text("checks pass")
    expect(result).to_be_hidden()
    folds.last.get_by_text(SOLUTION).click()
    expect(result).to_be_visible(timeout=PATIENCE)


def test_every_cell_runs(lab):
    text = lab.evaluate(f"JSON.stringify({NOTEBOOK}.model.toJSON())")
    cells = [c for c in nbformat.reads(text, 4).cells if c.cell_type == "code"]
    outputs = [output for cell in cells for output in cell.outputs]
    assert [output for output in outputs if output.output_type == "error"] == []
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    # Stored outputs hold text alone, so a widget proves that the cells really ran.
    assert "application/vnd.jupyter.widget-view+json" in text


def test_a_slider_changes_its_picture(lab):
    figure = lab.locator(".widget-vbox:has(.noUi-handle)").first
    picture = "box => [...box.querySelectorAll('img')].map(image => image.src).join()"
    figure.locator("img").first.wait_for()
    before = figure.evaluate(picture)
    handle = figure.locator(".noUi-handle").first
    at_start = float(handle.get_attribute("aria-valuenow")) == 0
    handle.press("ArrowRight" if at_start else "ArrowLeft")
    lab.wait_for_function(
        f"([box, before]) => !['', before].includes(({picture})(box))",
        arg=[figure.element_handle(), before],
    )
    assert figure.locator("img").first.evaluate("i => i.decode().then(() => i.width)")


def test_a_figure_to_touch_responds(lab):
    figure = lab.get_by_role("figure", name="Beat the stump")
    grip = figure.get_by_role("slider")
    grip.press("ArrowDown")  # which JupyterLab would take to select the next cell
    expect(grip).to_have_attribute("aria-valuenow", "9")
    answer = figure.locator('[data-readout="best stump"] .t-answer')
    expect(answer).to_be_hidden()
    figure.get_by_role("button", name="Reveal the best").click()
    expect(answer).to_be_visible()


def test_solutions_are_folded_and_no_markup_is_raw(lab):
    solutions = CHAPTER.read_text(encoding="utf-8").count(":::{solution}")
    folds = lab.locator(".jp-MarkdownCell details", has_text="Solution to")
    assert solutions >= 5
    expect(folds).to_have_count(solutions, timeout=PATIENCE)
    expect(lab.locator(".jp-MarkdownCell details[open]")).to_have_count(0)
    lab.evaluate(SCRIPT)
    prose = lab.locator(".jp-MarkdownCell .myst")
    assert prose.count() > solutions
    assert prose.evaluate_all("cells => cells.flatMap(c => audit.markup(c))") == []
    expect(lab.locator(".katex-error, mjx-merror")).to_have_count(0)


def test_a_question_is_typeset_and_marked(lab):
    asked = questions.of_chapter(CHAPTER)
    shown = next(q for q in asked if isinstance(q, ask.Number)).public[0]
    box = lab.locator(".widget-vbox:has(input[type=text])").first
    box.locator("input").fill(shown.written(shown.answer + 10.0**-shown.decimals))
    box.locator("input").press("Enter")
    expect(box).to_contain_text("Check the last digit.", timeout=PATIENCE)
    box.locator("input").fill(shown.written(shown.answer))
    box.get_by_role("button", name="Check").click()
    expect(box).to_contain_text("Right.", timeout=PATIENCE)
    expect(box).not_to_contain_text("$", use_inner_text=True, timeout=PATIENCE)


def test_a_markdown_page_opens_typeset(lab):
    lab.evaluate(
        "void jupyterapp.commands.execute('docmanager:open', {path: 'background.md'})"
    )
    viewer = lab.locator(".jp-MarkdownViewer")
    expect(viewer.locator("h2", has_text="McDiarmid")).to_be_attached(timeout=PATIENCE)
    expect(viewer).not_to_contain_text(":::", use_inner_text=True)
