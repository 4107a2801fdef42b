"""A cell in the page prints what it would if the notebook ran from the top."""

import contextlib
import io
import json
import random

import pytest
from nbformat import v4

from book.tools import contents
from book.tools.live.cells import judge
from book.tools.live.inpage import chapter, pictures, printing, requests
from book.tools.live.inpage.session import Session
from book.tools.source import notebooks

RNG = "import numpy as np\nrng = np.random.default_rng(0)"
CHAPTERS = {
    "rebinding": ["x = 1", "x = x + 1", "y = x", "x = 10", "print(x, y)"],
    "methods": ["a = []", "a.append(1)", "b = a.pop()", "a += [2]", "print(a, b)"],
    "items": [
        "d = {'k': [0]}",
        "d['k'][0] += 1",
        "d['j'] = 2",
        "del d['k']",
        "print(d)",
    ],
    "generator": [
        RNG,
        "print(rng.random())",
        "v = rng.random()",
        "print(rng.random())",
    ],
    "generator in a function": [
        "import random\nsource = random.Random(1)",
        "def toss():\n    return source.random()",
        "def twice():\n    return toss(), toss()",
        "print(twice())",
        "print(twice())",
    ],
    "late binding": [
        "def f():\n    return k",
        "k = 1\nprint(f())",
        "k = 2",
        "print(f())",
    ],
    "default": ["k = 1", "def f(k=k):\n    return k", "k = 2", "print(f())"],
    "global": [
        "n = 0",
        "def up():\n    global n\n    n += 1",
        "up()",
        "up()",
        "print(n)",
    ],
    "changed global": ["log = []", "def f():\n    log.append(1)", "f()", "print(log)"],
    "argument": [
        "def f(a, w):\n    w[0] += a",
        "v = [0]",
        "f(2, v)",
        "f(1, w=v)",
        "print(v)",
    ],
    "numpy": [
        f"{RNG}\na = np.arange(4)",
        "rng.shuffle(a)",
        "b = np.add(a, 1, out=a)",
        "np.add.at(a, [0], 5)",
        "print(a)",
    ],
    "alias": ["t = [[1], [2]]", "for row in t:\n    row.append(0)", "print(t)"],
    "closure": [
        "import math",
        "def make(c):\n    return lambda x: math.sqrt(c * x) + k",
        "k = 1\nfs = {'a': make(4)}",
        "k = 5",
        "print(fs['a'](1))",
    ],
    "appended function": [
        "fs, k = [], 1",
        "fs.append(lambda: k)",
        "k = 2",
        "print(fs[0]())",
    ],
    "object": [
        "import math",
        "class A:\n    n = 0\n    def up(self):\n        self.n += math.e",
        "def make():\n    return A()",
        "a = make()",
        "a.up()",
        "a.up()\nprint(a.n, isinstance(a, A))",
    ],
    "branch": ["x = 1", "if x > 5:\n    x = 0", "if x > 5:\n    x = 3\nprint(x)"],
    "comprehension": ["x, k = [1, 2], 3", "print([x * k for x in x], x)"],
    "spent": ["g = (i for i in range(9))", "print(next(g))", "print(next(g))"],
    "cached": [
        "from functools import cache\nk = 2",
        "@cache\ndef f():\n    return k",
        "print(f())",
    ],
    "star": ["from math import *", "print(sqrt(4))"],
    "walrus": ["print(y := 2)", "z: int = y", "print(z)"],
}


def printed(function, *arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        result = function(*arguments)
    return output.getvalue(), result


def as_cells(sources):
    return [{"source": s, "original": "", "folded": False} for s in sources]


def run(session, sources):
    """What the last cell prints, any failure, and how many whole cells had to run."""
    steps = []
    said = printed(session.run, as_cells(sources), steps.append)
    return *said, len(steps)


@pytest.mark.parametrize("name", CHAPTERS)
def test_any_order_of_clicks_gives_the_notebooks_output(name):
    sources, namespace = CHAPTERS[name], {}
    expected = [printed(exec, source, namespace)[0] for source in sources]
    clicks = [len(sources) - 1, *random.Random(0).choices(range(len(sources)), k=20)]
    session = Session()
    for i in clicks:
        assert run(session, sources[: i + 1])[:2] == (expected[i], None)


def test_only_what_is_needed_runs_and_only_once():
    sources = ["import math\ndef f(x):\n    return x\n1 / 0", "a = 1", "1 / 0", "b = a"]
    session = Session()
    assert run(session, [*sources, "f(b) + math.pi // 1"]) == ("4.0\n", None, 3)
    assert run(session, [*sources, "b"]) == ("1\n", None, 1)
    sources[1] = "a = 7"
    assert run(session, [*sources, "b"]) == ("7\n", None, 3)


def test_a_plan_is_kept_until_a_cell_changes():
    planner, cells = chapter.Planner(), as_cells(["a = 1", "b = a", "b"])
    first_two, _ = planner.steps(cells[:2])
    assert planner.steps(cells[:1])[0] == first_two[:1]
    assert planner.steps(cells)[0][:2] == first_two
    cells[1]["source"] = "b = 2"
    assert planner.steps(cells)[0][1].needs == {}


def test_a_plan_that_had_to_wait_for_matplotlib_is_made_afresh(tmp_path, monkeypatch):
    module = tmp_path / "late_module.py"
    module.write_text(f"import {pictures.__name__} as p\nraise p.MatplotlibNeeded")
    monkeypatch.syspath_prepend(tmp_path)
    session, sources = Session(), ["a = 1", "b = a + 1", "from late_module import *\nb"]
    run(session, sources[:1])
    with pytest.raises(pictures.MatplotlibNeeded):
        run(session, sources)
    module.write_text("")
    assert run(session, sources)[:2] == ("2\n", None)


def test_a_name_that_was_edited_away_is_gone():
    session = Session()
    run(session, ["a = 1", "a"])
    assert "NameError" in run(session, ["b = 1", "a"])[1]["text"]


def test_a_semicolon_or_an_empty_cell_prints_nothing():
    assert run(Session(), ["1 + 1;"])[:2] == run(Session(), [""])[:2] == ("", None)


@pytest.mark.parametrize(
    ("sources", "cell", "text"),
    [
        (["x = 1\n1 / 0"], 0, "Line 2: 1 / 0\nZeroDivisionError"),
        (["x = 1 / 0", "x"], 0, "Line 1: x = 1 / 0"),
        (["def f():\n    [][0]", "f()"], 1, "Line 2 of an earlier cell: [][0]"),
        (["x = 1", "x +"], 1, "Line 1:\n    x +"),
        (["return 1"], 0, "'return' outside function"),
        (["raise SystemExit(3)"], 0, "SystemExit: 3"),
        (["def f():\n    f()\nf()"], 0, "Line 3: f()\nLine 2: f()\nRecursionError"),
    ],
)
def test_an_error_names_the_readers_own_line(sources, cell, text):
    failure = run(Session(), sources)[1]
    assert failure["cell"] == cell and text in failure["text"]


@pytest.mark.parametrize("page", contents.chapters(), ids=lambda page: page.path.stem)
def test_an_error_in_any_task_is_shown_once_with_its_line(page):
    sources = [verdict.cell.source for verdict in judge(notebooks.read(page.path))]
    tasks = [i for i, source in enumerate(sources) if "...  # your code" in source]
    assert tasks
    for i in tasks:
        line = sources[i].partition("...  # your code")[0].count("\n") + 1
        slip = sources[i].replace("...  # your code", "return no_such_name")
        said, failure, _ = run(Session(), [*sources[:i], slip])
        assert (said + failure["text"]).count("NameError") == 1
        assert (failure["cell"], failure["line"]) == (i, line)


def test_a_cell_that_does_not_parse_stops_only_those_that_need_it():
    broken = {"source": "x = (", "original": "x = 1", "folded": False}
    assert Session().run([broken, *as_cells(["x"])], print)["cell"] == 0
    assert Session().run([broken, *as_cells(["2"])], print) is None


@pytest.mark.parametrize("name", CHAPTERS)
def test_an_edit_that_changes_what_a_cell_prints_changes_its_version(name):
    sources = CHAPTERS[name]
    cells = [{"source": s, "original": s, "folded": False} for s in sources]
    assert {found["version"] for found in chapter.survey(cells)} == {""}
    before = run(Session(), sources)[:2]
    for i in range(len(sources) - 1):
        edited = [*cells[:i], cells[i] | {"source": "pass"}, *cells[i + 1 :]]
        if run(Session(), [cell["source"] for cell in edited])[:2] != before:
            found = chapter.survey(edited)[-1]
            assert found["version"] and i in found["needs"]


@pytest.mark.parametrize(
    ("edit", "stale"),
    [
        ("def f():\n    return 1  # a comment\nprint(3)", False),
        ("def f():\n    return 2\nprint(2)", True),
        ("def f():\n    return 1\nk = 5", True),
        ("def f(:", True),
    ],
)
def test_only_code_that_a_cell_needs_changes_its_version(edit, stale):
    book = ["k = 1", "def f():\n    return 1\nprint(2)", "f() + k"]
    cells = [{"source": s, "original": s, "folded": False} for s in book]
    cells[1]["source"] = edit
    assert bool(chapter.survey(cells)[-1]["version"]) == stale


def test_a_flood_of_output_is_cut_and_says_so():
    news = []
    source = "for i in range(10**5):\n    print(i)"
    requests.answer(json.dumps(["run", as_cells([source])]), news.append)
    text = "".join(json.loads(item).get("text", "") for item in news)
    whole = "".join(f"{i}\n" for i in range(10**5))
    assert text == whole[: printing.MOST_CHARACTERS] + printing.CUT


def last_verdict(*cells):
    pairs = [cell if isinstance(cell, tuple) else (cell,) for cell in cells]
    made = [v4.new_code_cell(text, metadata={"tags": tags}) for text, *tags in pairs]
    return judge(v4.new_notebook(cells=made))[-1]


@pytest.mark.parametrize(
    ("cells", "missing"),
    [
        (["import math\nimport scipy", "math.pi"], []),
        (["import scipy\nx = 1", "x"], []),
        (["import scipy\nx = scipy.pi", "y = x", "y"], ["SciPy"]),
        (["def f():\n    import sklearn", "f()"], ["scikit-learn"]),
        (["from radlib import plots", "plots.panels()"], []),
        (["a = []", "import pandas\na.append(pandas.NA)", "a"], ["pandas"]),
    ],
)
def test_a_cell_needs_the_libraries_that_made_its_values(cells, missing):
    verdict = last_verdict(*cells)
    assert (verdict.missing, verdict.runs) == (missing, not missing)


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        ([("x = 1", "hide-input"), "x"], ["x"]),
        ([("import math", "solution"), "math.pi"], ["math"]),
        (["import math", ("import math", "hide-input"), "math.pi"], []),
        ([RNG, ("def f():\n    rng.random()\nmap(f)", "hide-input"), "rng"], ["rng"]),
        (["x = 1", ("def f():\n    x = 2\nf()", "hide-input"), "x"], []),
        ([("x = 1", "solution"), ("x", "solution")], []),
    ],
)
def test_leaning_on_a_folded_cell_is_seen(cells, names):
    assert last_verdict(*cells).folded_names == names
