"""Integers in the page's Python, compared with those of this 64-bit Python."""

import json
from pathlib import Path

import numpy as np
import pytest

from book.tools.live.bundle import widen
from book.tools.live.inpage import integers
from tests.live import integer_cases as cases
from tests.live import page_python

IN_THE_PAGE = """
import json, pathlib, integer_cases
from inpage import integers
integers.install()
integers.install()
expressions = json.loads(pathlib.Path("expressions.json").read_text())
print(json.dumps(list(integer_cases.outcomes(expressions))))
"""


@pytest.fixture(scope="module")
def results():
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
    page = json.loads(page_python.run(IN_THE_PAGE, files))
    rows = zip(expressions, cases.outcomes(expressions), page, strict=True)
    return {name: [next(rows) for _ in group] for name, group in groups.items()}


def test_written_cases_give_what_jupyter_gives(results):
    rows = results["written"]
    assert [row for row in rows if row[1][0] == "error" or row[1] != row[2]] == []


def test_what_cannot_be_computed_is_an_error(results):
    for expression, here, page in results["refused"]:
        assert (here[0], page[0]) == ("value", "error"), expression


def test_an_index_past_32_bits_is_an_error_as_in_jupyter(results):
    for expression, here, page in results["too large"]:
        assert (here[0], page[0]) == ("error", "error"), expression
        kinds = {here[1].partition(":")[0], "OverflowError", "ValueError"}
        assert page[1].partition(":")[0] in kinds, expression


@pytest.mark.parametrize("group, least", [("functions", 2000), ("random", 1000)])
def test_generated_cases_give_what_jupyter_gives(results, group, least):
    values = [row for row in results[group] if row[1][0] == "value"]
    compared = [row for row in values if row[2][0] == "value"]
    assert [row for row in compared if row[1] != row[2]] == []
    assert len(compared) > least
    # The page's NumPy is newer and refuses a little more, but never for want of bits.
    reasons = ("int32", "C long")
    refused = [row for row in values if row[2][0] == "error"]
    assert [row for row in refused if any(r in row[2][1] for r in reasons)] == []


def test_a_64_bit_numpy_is_left_alone():
    before = np.where, np.ndarray.argsort
    integers.install()
    assert (np.where, np.ndarray.argsort) == before


def test_another_build_of_numpy_is_never_changed():
    with pytest.raises(ValueError, match="another build of NumPy"):
        widen.widen(b"\0asm")
