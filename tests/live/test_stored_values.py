"""The page takes from the book's run the values that it cannot compute."""

import ast
import contextlib
import io
from collections import OrderedDict
from fractions import Fraction

import nbformat
import numpy as np
import pytest
from nbformat import v4

from book.tools.live.cells import judge, write_files
from book.tools.live.inpage import arrays, files, stored
from book.tools.live.inpage.session import Session
from book.tools.running import cache

# pandas stands for any library that the page lacks.
CELLS = {
    "start": "import numpy as np\nscale = 2",
    "data": "import pandas as pd\nx = pd.Series([1, 2, 3]).to_numpy()\nprint(x.sum())",
    "use": "x = scale * x\nprint(x)",
    "model": (
        "model = pd.Series(x)\nmeans = {}\n"
        "for k in (1, 2):\n    means[k, 'é'] = model[:k].mean()\n"
        "before = model.to_numpy().copy()\nbefore += 1\nmodel.size"
    ),
    "results": "print(means, before)",
    "method": "print(model.mean())",
    "function": "from pandas import Series\n\n\ndef make():\n    return Series([1])",
    "call": "n = len(make())",
    "count": "print(n)",
    "generator": "rng = np.random.default_rng(0)\none = model.sample(random_state=rng)",
    "next draw": "print(rng.random())",
    "unrelated": "print(scale)",
}
BOOK_VALUES = {
    "start": [],
    "data": ["x"],
    "use": ["x"],
    "results": ["before", "means"],
    "count": ["n"],
    "unrelated": [],
}


@pytest.fixture(scope="module")
def chapter(tmp_path_factory):
    """The verdict on each cell, with the files where the page would find them."""
    folder = tmp_path_factory.mktemp("values")
    path = folder / "01-tiny.ipynb"
    made = [v4.new_code_cell(source) for source in CELLS.values()]
    nbformat.write(v4.new_notebook(cells=made), path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "FOLDER", folder / "cache")
        patch.setattr(files, "FOLDER", folder)
        verdicts = judge(cache.run_for_site(path))
        for verdict in verdicts:
            write_files(verdict.files, folder)
        yield dict(zip(CELLS, verdicts, strict=True))


def run(chapter, last, **edits):
    """What a cell prints in the page, and any failure."""
    cells = [
        {"source": edits.get(name, source), "original": source, "folded": False}
        | {"stored": chapter[name].stored}
        for name, source in CELLS.items()
    ]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        failure = Session().run(cells[: [*CELLS].index(last) + 1], lambda news: None)
    return printed.getvalue(), failure


def test_a_cell_runs_unless_it_uses_the_library_for_more_than_data(chapter):
    assert {name: v.book_values for name, v in chapter.items() if v.runs} == BOOK_VALUES
    assert all(v.missing == ["pandas"] for v in chapter.values() if not v.runs)


@pytest.mark.parametrize("name", BOOK_VALUES)
def test_a_cell_prints_what_the_notebook_does(chapter, name):
    expected = "".join(output.text for output in chapter[name].cell.outputs)
    assert run(chapter, name) == (expected, None)


def test_recording_leaves_the_outputs_as_they_were(chapter):
    (output,) = chapter["model"].cell.outputs
    assert output.data == {"text/plain": "3"}


def test_an_edit_changes_what_is_computed_but_not_the_books_values(chapter):
    edit = {"start": "import numpy as np\nscale = 10"}
    assert run(chapter, "use", **edit) == ("[10 20 30]\n", None)
    assert run(chapter, "results", **edit) == run(chapter, "results")


def test_a_stored_statement_may_move_and_lines_keep_their_numbers(chapter):
    edit = "import pandas as pd\né = 1; x = pd.Series(\n  [1, 2, 3],  # three\n"
    printed, failure = run(chapter, "data", data=f"{edit}).to_numpy(); print(x)\n1 / 0")
    assert printed == "[1 2 3]\n" and "Line 5: 1 / 0" in failure["text"]


@pytest.mark.parametrize(
    ("last", "edit"),
    [
        ("data", CELLS["data"].replace("3]", "4]")),
        ("results", "print(model)"),
        ("results", "model[0]"),
        ("results", "print(model == 1)"),
        ("results", "print(np.asarray(model))"),
        ("results", "print(bool(model))"),
    ],
)
def test_an_edit_that_needs_the_library_fails_and_names_it(chapter, last, edit):
    printed, failure = run(chapter, last, **{last: edit})
    assert printed == "" and "needs the module 'pandas'" in failure["text"]


def test_two_equal_statements_keep_their_own_values():
    source = "x = f()\ny = x\nx = f()"
    entries = [
        {"index": i, "module": "m", "names": ["x"], "file": f"file{i}"} for i in (0, 2)
    ]
    code = stored.substitute(ast.parse(source).body, source, entries)
    first, second, third = map(ast.unparse, code)
    assert "file0" in first and second == "y = x" and "file2" in third


def test_plain_data_comes_back_with_its_types():
    value = {
        (1, "a"): [np.arange(6, dtype=np.int8).reshape(2, 3), np.array(["é", "bc"])],
        0.5: (np.float64(0.1), np.True_, np.array(3.0), np.str_("s")),
        None: [2**80, float("nan"), -float("inf"), True, "array", ["array", 0], {}],
    }
    assert repr(arrays.unpack(arrays.pack(value))) == repr(value)


@pytest.mark.parametrize(
    "value",
    [np.array([None]), np.ma.array([1]), OrderedDict(), Fraction(1), {len: 1}, [{1}]],
    ids=lambda value: type(value).__name__,
)
def test_what_would_need_a_pickle_is_refused(value):
    with pytest.raises(TypeError, match="not plain data"):
        arrays.pack(value)
