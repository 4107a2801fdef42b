"""Nearly every cell runs in the page, and gives the same results as in the notebook."""

from functools import cache

import pytest

from book.tools import contents
from book.tools.live.cells import judge
from book.tools.running.cache import run_for_site

from .every_cell import as_sent, other_data, started
from .live_kit import opened
from .visits import NO_FORMULAS, PHONE

FIGURE = """
from radlib import plots
from radlib.explore import explore

def draw():
    ax = plots.panels()
    ax.plot([0, 9], [0, {}])
    ax.scatter([1], [{}])
    ax.bar([2], [{}])
    ax.imshow([[0, {}]])
    ax.set(xlim=(0, 9), ylim=(0, 9), title="{}")
    return ax

explore(draw, dict(), alt="Five numbers.")
"""
NOTEBOOKS = {contents.chapter_number(path): path for path in contents.notebooks()}


@pytest.fixture(scope="module")
def page_python(browser, tmp_path_factory):
    with started(browser, tmp_path_factory.mktemp("live")) as python:
        yield python


@cache
def verdicts(number):
    return judge(run_for_site(NOTEBOOKS[number]))


def every_verdict():
    return [verdict for number in NOTEBOOKS for verdict in verdicts(number)]


@pytest.mark.parametrize(("kind", "share"), [("visible", 0.95), ("figure", 0.8)])
def test_nearly_every_cell_runs(kind, share):
    runs = [v.runs for v in every_verdict() if v.kind == kind]
    assert sum(runs) >= share * len(runs) > 0


def test_only_scikit_learn_keeps_a_visible_cell_or_a_figure_from_running():
    shown = [v for v in every_verdict() if v.kind != "folded"]
    assert {name for verdict in shown for name in verdict.missing} == {"scikit-learn"}


@pytest.mark.parametrize("number", [17, 18, 19, 20])
def test_every_cell_of_part_five_runs(number):
    assert {verdict.runs for verdict in verdicts(number)} == {True}


@pytest.mark.parametrize("number", NOTEBOOKS, ids=lambda n: NOTEBOOKS[n].stem)
def test_the_page_prints_and_plots_what_the_notebook_does(page_python, number):
    differences = page_python.differences(NOTEBOOKS[number], verdicts(number))
    assert not differences, "\n\n".join(differences)


def test_a_small_change_to_any_part_of_a_figure_is_found(page_python):
    def drawn(*numbers):
        return page_python.run([as_sent(FIGURE.format(*numbers))])[1]

    faults = other_data(drawn(*[1] * 5), drawn(*[1.000001] * 5))
    parts = [fault.split()[2] for fault in faults]
    assert parts == ["line", "patch", "collection", "image", "left"]


def test_the_books_values_are_named_and_load_only_when_a_cell_is_run(
    browser, live_site
):
    verdict = next(v for v in verdicts(13) if v.book_values and v.cell.outputs)
    address = f"{live_site}notebooks/13-regression.html"
    with opened(browser, address, PHONE | NO_FORMULAS) as seen:
        bar = seen.page.locator(f".live-bar[data-cell='{verdict.cell.id}']")
        note = bar.locator(".live-values").inner_text()
        assert "book’s values" in note and "patients" in note
        assert not [url for url in seen.sizes if url.endswith(".npz")]
        bar.get_by_role("button", name="Run").tap()
        bar.get_by_text("Ran in").wait_for()
        printed = seen.page.locator(".live-stdout").text_content()
        assert printed == verdict.cell.outputs[0].text
        assert len([url for url in seen.sizes if url.endswith(".npz")]) == 1
