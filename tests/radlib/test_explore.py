"""`explore` in Jupyter, and the site's checks on what it draws."""

import gc
import re
import subprocess
import sys
import weakref

import ipywidgets
import matplotlib.pyplot as plt
import nbformat
import pytest
from IPython.core.formatters import DisplayFormatter
from nbformat import v4

from book.tools import BookError
from book.tools.running import execute, frames
from book.tools.running.frames import FRAMES
from book.tools.site import figures
from radlib import plots, touch
from radlib.explore import explore


def line(height, title=""):
    ax = plots.panels()
    ax.plot([0, height])
    ax.set(ylim=(0, 9), title=title)
    return ax


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(
        "IPython.display.display", lambda bundle, raw: bundles.append(bundle)
    )
    return bundles


@pytest.fixture
def site_html(shown, monkeypatch, tmp_path):
    monkeypatch.setattr("radlib.explore.show", frames.show)
    monkeypatch.setattr(frames, "display", lambda bundle, raw: shown.append(bundle))

    def build(draw, sliders, **options):
        explore(draw, sliders, **{"alt": "A line."} | options)
        return figures.figure_html(shown[-1][FRAMES], "1.1", tmp_path)

    return build


def widgets(bundle):
    model = bundle["application/vnd.jupyter.widget-view+json"]["model_id"]
    return ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{model}", None)


def test_a_live_slider_redraws_its_own_figure_alone(shown):
    for _ in range(2):
        explore(line, {"height": [1, 2]}, alt="A line.")
    (slider, picture), (_, other) = (widgets(bundle).children for bundle in shown)
    before = picture.value
    slider.index = 1
    assert picture.value != before == other.value


def test_without_widgets_the_first_picture_is_shown_with_advice(shown):
    explore(line, {"height": [1, 2]}, alt="A line.", start={"height": 2})
    _, picture = widgets(shown[0]).children
    assert picture.value in shown[0]["text/html"] and "reload" in shown[0]["text/html"]
    forms, _ = DisplayFormatter().format(touch.ghost_sample())
    assert "reload" in forms["text/html"]
    assert "application/vnd.jupyter.widget-view+json" in forms


def test_a_page_two_folders_down_finds_its_pictures(site_html, shown, tmp_path):
    site_html(lambda: line(1), {})
    html = figures.figure_html(shown[0][FRAMES], "", tmp_path, root="../../")
    page = tmp_path / "ja" / "slides"
    assert (page / re.search('src="(.*?)"', html)[1]).resolve().is_file()


def test_a_live_error_replaces_the_picture_and_leaves_no_figure_open(shown):
    before = plt.get_fignums()
    explore(lambda k: (line(1), line(1 / k)), {"k": [1, 0]}, alt="A line.")
    slider, picture = widgets(shown[0]).children
    slider.index = 1
    assert "ZeroDivisionError" in picture.value
    assert plt.get_fignums() == before


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"sliders": {"k": [1]}}, "two values"),
        ({"start": {"j": 1}}, "'j'"),
        ({"start": {"k": 3}}, "the value 3"),
        ({"alt": " "}, "alt"),
        ({"draw": lambda k: None}, "must return"),
    ],
)
def test_bad_arguments_name_their_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        explore(**{"draw": line, "sliders": {"k": [1, 2]}, "alt": "A line."} | options)


def test_the_site_gets_every_frame_and_text_stays_text(site_html, tmp_path):
    sliders = {"<i>": [1, 2, 3], "title": ["<u>", "b"]}
    html = site_html(line, sliders, start={"<i>": 3}, alt='"<s>', caption="<em>")
    assert len(list(tmp_path.glob("_frames/*.webp"))) == 6
    assert re.findall(r' value="(\d)"', html) == ["2", "0"]
    assert not re.search("<(i|u|s|em)>", html)


def test_the_site_refuses_a_dead_slider(site_html):
    with pytest.raises(BookError, match="changes nothing"):
        site_html(lambda k: line(min(k, 2)), {"k": [1, 2, 3]})


def test_the_site_refuses_a_clipped_title(site_html):
    with pytest.raises(BookError, match="clipped at its right"):
        site_html(lambda: line(1, "█" * 90), {})


def test_an_exception_at_a_far_position_fails_the_sites_run(tmp_path):
    code = """
from radlib import plots
from radlib.explore import explore
explore(lambda k: plots.panels(k // k), {"k": [1, 2, 0]}, alt="Empty axes.")
"""
    path = tmp_path / "far.ipynb"
    nbformat.write(v4.new_notebook(cells=[v4.new_code_cell(code)]), path)
    with pytest.raises(BookError, match=r"sliders were at \[0\]"):
        execute.run(path, static=True)


def test_a_drawn_figure_is_freed_at_once(shown):
    drawn = []

    def draw():
        ax = line(1)
        drawn.append(weakref.ref(ax.figure))
        return ax

    explore(draw, {}, alt="A line.")
    assert drawn[0]() is None and gc.isenabled()


def test_a_frame_shows_nothing_of_the_one_before(site_html, shown):
    site_html(line, {"height": [1, 8, 1.0]})
    first, second, third = shown[0][FRAMES]["frames"]
    assert first == third != second


def test_the_figure_modules_import_with_numpy_alone():
    heavy = ["matplotlib", "ipywidgets", "IPython", "PIL", "anywidget", "traitlets"]
    code = f"""
import sys
sys.modules.update(dict.fromkeys({heavy}))  # importing any of them now fails
from radlib import explore, plots, touch
"""
    subprocess.run([sys.executable, "-c", code], check=True)
