"""Nearly every cell runs in the page, and gives the same results as in the notebook.

The other tests of the page's NumPy and radlib are here to share its started Python.
"""

import json
from functools import cache
from pathlib import Path

import pytest

from book.tools import contents
from book.tools.live.cells import judge
from book.tools.running.cache import run_for_site
from tests.radlib.workbooks import ods, xls, xlsx

from . import integer_cases as cases
from .every_cell import as_sent, other_data, started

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
PRODUCT = """
import numpy as np

normal = lambda *shape, rng=np.random.default_rng(0): rng.normal(size=shape)
a, b = {}
terms = (a[..., :, [k]] * b[..., [k], :] for k in range(a.shape[-1]))
np.array_equal(a @ b, sum(terms), equal_nan=True)
"""
SORT = """
import numpy as np

rng = np.random.default_rng(0)
x, options = {}, dict({})
wanted = np.sort(x, kind="stable", **options)  # with a kind, NumPy does it itself
order = np.argsort(x, **options)
found = np.sort(x, **options), np.take_along_axis(x, order, options.get("axis", -1))
assert all(np.array_equal(values, wanted, equal_nan=True) for values in found)
places = wanted.argsort(kind="stable", **options)  # 0, 1, 2, ... along each row
assert np.array_equal(np.sort(order, **options), places)
order.dtype
"""
BYTES = """
import numpy as np

narrow = np.random.default_rng(0).integers(-128, 128, (2, 1003), dtype=np.int8)
wide = narrow.astype(np.int16)
for f in (np.add, np.minimum, np.maximum):
    found, wanted = ({} for x, y in (narrow.copy(), wide.copy()))
    print(np.array_equal(found, wanted.astype(np.int8)))
"""
INTEGERS = """
import json
from pathlib import Path
from inpage import integers

integers.install()  # a second call must change nothing
exec(Path("integer_cases.py").read_text())
expressions = json.loads(Path("expressions.json").read_text())
print(json.dumps(list(outcomes(expressions))))
"""
READ_TABLES = """
import glob, radlib as rl
for path in glob.glob("table.*"):
    x, y = rl.read_table(path, "ok", quiet=True)
    print(ascii([x["größe"].tolist(), y.tolist()]))
print(rl.Table.from_dict({"day": ["31 Jan 2024"]})["day"][0].item().date())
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


@pytest.mark.parametrize(
    "factors",
    [
        "normal(108, 108), normal(108, 108)",
        "normal(131, 259), normal(259, 133)",
        "normal(300, 41).T, normal(7, 300).T",
        "normal(90, 150)[::-2, ::3], np.broadcast_to(normal(30), (50, 30))",
        "normal(3, 1, 30, 40), normal(2, 40, 50)",
        "np.diag([np.inf, np.nan, *normal(28)]), normal(30, 30)",
        "normal(4, 5), normal(5, 6)",
        "normal(3, 5000), normal(5000, 2)",
    ],
)
def test_a_product_of_matrices_is_the_sum_of_its_terms_in_order(page_python, factors):
    assert page_python.run([as_sent(PRODUCT.format(factors))]) == ("True\n", [])


@pytest.mark.parametrize(
    ("values", "options"),
    [
        ("rng.normal(size=1000)", ""),
        ("rng.normal(size=1000).round(1)", ""),
        ("rng.normal(size=(60, 40))[::-2].T", "axis=1"),
        ("rng.normal(size=(60, 40))", "axis=0"),
        ("np.r_[rng.random(1000), 1e9]", ""),
        ("np.r_[np.nan, rng.random(1000)]", ""),
        ("np.r_[np.inf, rng.random(1000)]", ""),
        ("np.ones(1000)", ""),
    ],
)
def test_a_sort_is_numpys(page_python, values, options):
    printed, _ = page_python.run([as_sent(SORT.format(values, options))])
    assert printed == "dtype('int64')\n"


@pytest.mark.parametrize(
    "call",
    [
        "f(x, y)",
        "f(x[:15], y[:15])",
        "f(x, y, out=x)",
        "f(x[3:], y[3:], out=y[:-3])",
        "f(x[::2], y[:502])",
        "f(x, 5)",
        "f(x[:502], y[:502], out=np.zeros_like(x)[::2])",
        "f.accumulate(x, dtype=x.dtype)",
        "f.reduce(x, dtype=x.dtype)",
    ],
)
def test_int8_gives_what_a_wider_type_does(page_python, call):
    assert page_python.run([as_sent(BYTES.format(call))]) == ("True\n" * 3, [])


@pytest.fixture(scope="module")
def integers(page_python):
    """For each group of cases: the expression, its outcome here, and in the page."""
    groups = {
        "written": cases.WRITTEN,
        "refused": cases.REFUSED,
        "too large": cases.TOO_LARGE,
        "functions": list(cases.every_function()),
        "random": cases.random_expressions(1500, seed=0),
    }
    expressions = sum(groups.values(), [])
    files = {
        "expressions.json": json.dumps(expressions).encode(),
        "integer_cases.py": Path(cases.__file__).read_bytes(),
    }
    page = json.loads(page_python.script(INTEGERS, files))
    rows = zip(expressions, cases.outcomes(expressions), page, strict=True)
    return {name: [next(rows) for _ in group] for name, group in groups.items()}


def test_written_cases_of_integers_give_what_jupyter_gives(integers):
    rows = integers["written"]
    assert [row for row in rows if row[1][0] == "error" or row[1] != row[2]] == []


def test_an_integer_that_cannot_be_computed_is_an_error(integers):
    for expression, here, page in integers["refused"]:
        assert (here[0], page[0]) == ("value", "error"), expression


def test_an_index_past_32_bits_is_an_error_as_in_jupyter(integers):
    for expression, here, page in integers["too large"]:
        assert (here[0], page[0]) == ("error", "error"), expression
        kinds = {here[1].partition(":")[0], "OverflowError", "ValueError"}
        assert page[1].partition(":")[0] in kinds, expression


@pytest.mark.parametrize("group, least", [("functions", 2000), ("random", 1000)])
def test_generated_cases_of_integers_give_what_jupyter_gives(integers, group, least):
    values = [row for row in integers[group] if row[1][0] == "value"]
    compared = [row for row in values if row[2][0] == "value"]
    assert [row for row in compared if row[1] != row[2]] == []
    assert len(compared) > least
    # The page's NumPy is newer and refuses a little more, but never for want of bits.
    reasons = ("int32", "C long")
    refused = [row for row in values if row[2][0] == "error"]
    assert [row for row in refused if any(r in row[2][1] for r in reasons)] == []


def test_the_pages_python_reads_text_and_workbooks(page_python):
    rows = [["größe", "ok"], [1.5, "schön"], [2.25, "übel"]]
    files = {
        "table.csv": "größe;ok\r\n1,5;schön\r\n2,25;übel\r\n".encode("cp1252"),
        "table.xlsx": xlsx(data=rows),
        "table.xls": xls(rows),
        "table.ods": ods(rows),
    }
    table = ascii([[1.5, 2.25], ["schön", "übel"]])
    printed = page_python.script(READ_TABLES, files)
    assert printed.splitlines() == [*4 * [table], "2024-01-31"]
