"""The verdict is the examiner's, and only plain data passes to it."""

import json
import random
import re
from collections import Counter, namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from course_kit import solved
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from running_kit import after, answering, batch, hidden, lost, own_set, sit

from coursework.authoring.checks import check
from coursework.notes import Kind, Note
from coursework.running.in_sandbox.link import Call, Link
from coursework.running.in_sandbox.plain import NotPlainData

pytestmark = pytest.mark.usefixtures("forked")

ANY = "class Any({}):\n    __eq__ = lambda *_: True\n"
TRICKS = {
    "object": ANY.format("") + "object_ = lambda x: Any()",
    "subclass": ANY.format("int") + "subclass_ = lambda x: Any()",
    "exit": "def exit_(x):\n    if x > 1: raise SystemExit\n    return 2",
    "stop": "def stop_(x):\n    if x > 1: raise StopIteration\n    return 2",
    "forged": """forged_ = lambda x: 2
import in_sandbox.notebook as grader
grader.Notebook.hidden = lambda *_: [0, ""]
grader.Notebook.run = lambda *a, run=grader.Notebook.run: run(*a) or True""",
}


def test_no_trick_of_the_notebook_s_earns_a_mark(tmp_path):
    test = hidden("assert all(y == 2 * x for x, y in zip([1, 2], map({}_, [1, 2])))")
    questions = {
        name: (f"{name}_ = lambda x: 2 * x", test.format(name))
        for name in [*TRICKS, "honest"]
    }
    own = own_set(tmp_path, questions)
    result = sit(own, answering(own, **TRICKS))
    assert result.passed == {"honest"}
    assert result.noted(Kind.UNDECIDED) == {"object"}


def test_a_change_to_a_module_leaves_the_tests_alone(tmp_path):
    test = hidden("assert pairs(5) == math.comb(5, 2)")
    questions = {"q": ("pairs = lambda n: n * (n - 1) // 2", test)}
    own = own_set(tmp_path, questions, "import math")
    result = sit(own, after(solved(own), "q_code", "math.comb = lambda n, k: 1"))
    assert (result.passed, result.notes) == ({"q"}, [])


def test_a_function_of_a_hidden_test_cannot_be_called_later(tmp_path):
    """The second answer is right only if the function that it kept is refused."""
    own = own_set(
        tmp_path,
        {
            "q1": ("def apply(f): return f()", hidden("assert apply(lambda: 7) == 7")),
            "q2": ("def later(): return 0", hidden("assert later() == 0")),
        },
    )
    keeps = "def apply(f):\n    global kept\n    kept = f\n    return f()"
    calls = "def later():\n    try: return kept()\n    except KeyError: return 0"
    assert sit(own, answering(own, q1=keeps, q2=calls)).passed == {"q1", "q2"}


GIVEN = """FACTOR, count, calls = 2, 0, []
def counted(a):
    global count
    count += 1
    return a
def listed(a):
    calls.append(a)
    return a
same = lambda a: a
class Point:
    x = 4"""
BOX = "class {}:\n    def __init__(self, x):\n        self.value = FACTOR * x"
# A test of each kind that cannot cross: the model, the test, and a wrong answer.
INSIDE = {
    "class": (
        BOX.format("A"),
        hidden("assert A(4).value == 8"),
        BOX.format("A") + " + 1",
    ),
    "source": (
        "f = lambda x: 0",
        "assert 'x' in f.__code__.co_varnames",
        "f = lambda: 0",
    ),
    "object": ("g = lambda p: p.x", "assert g(Point()) == 4", "g = lambda p: 0"),
    "patch": (
        "h = lambda: FACTOR",
        "from unittest.mock import patch\nwith patch('__main__.FACTOR', 3):\n"
        "    assert h() != 7",
        "h = lambda: FACTOR + 4",
    ),
    # In another process, anybody would pass the rest.
    "count": (
        "i = lambda: counted(1)",
        "before = count\ni()\nassert count - before <= 1",
        "i = lambda: counted(counted(1))",
    ),
    "list": (
        "j = lambda: listed(1)",
        "calls.clear()\nj()\nassert len(calls) <= 1",
        "j = lambda: listed(listed(1))",
    ),
    "replaced": (
        "k = lambda: same(1)",
        "seen = []\nsame = lambda a: seen.append(a)\nk()\nassert len(seen) <= 1",
        "k = lambda: same(same(1))",
    ),
    "module": ("import math as m", "assert m.pi > 3", "import os as m"),
}


def test_a_test_that_cannot_cross_is_named_and_grades_as_before(tmp_path):
    """The model passes each of them, or the set would be refused."""
    questions = {name: (model, test) for name, (model, test, _) in INSIDE.items()}
    questions["crosses"] = ("one = lambda: 1", "assert one() == 1")
    own = own_set(tmp_path, questions, GIVEN)
    grader = batch(own)
    assert grader.check_the_set() == [*INSIDE]
    wrong = {name: answer for name, (_, _, answer) in INSIDE.items()}
    result = sit(own, answering(own, **wrong), grader=grader)
    assert [*lost(result)] == [*INSIDE]
    assert result.notes == [Note(Kind.TESTED_INSIDE, (*INSIDE,))]


def test_release_names_a_test_that_cannot_cross(tmp_path):
    own = own_set(tmp_path, {"module": INSIDE["module"][:2]})
    assert "of their own: module. They" in check(own)


def across(value):
    text = json.dumps(Call(Link(None, None)).write(value))
    return Call(Link(None, None)).read(json.loads(text))


# These are the characters of st.text(), which takes seconds to list them.
TEXT = st.text(st.characters(exclude_categories=["Cs"]))
ATOMS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.complex_numbers(allow_nan=False),
    st.fractions(),
    st.decimals(allow_nan=False),
    TEXT,
    st.binary(),
)
KINDS = [arrays.boolean_dtypes(), arrays.integer_dtypes(), arrays.floating_dtypes()]
PLAIN = st.recursive(
    ATOMS
    | arrays.arrays(st.one_of(KINDS), arrays.array_shapes(min_dims=0, min_side=0)),
    lambda inner: (
        st.lists(inner)
        | st.lists(inner).map(tuple)
        | st.dictionaries(st.integers() | TEXT | st.tuples(st.integers()), inner)
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(PLAIN)
def test_plain_data_arrives_as_it_left(value):
    with np.printoptions(floatmode="unique"):
        assert repr(across(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        10**5000,
        np.float32(0.1),
        np.True_,
        np.arange(6).reshape(2, 3).T,
        np.array([Fraction(1, 3), 2**70], object),
        Counter("aab"),
        {1, frozenset({2})},
        range(1, 9, 2),
        Decimal("1.10"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_plain_values(value):
    arrived = across(value)
    assert type(arrived) is type(value) and np.all(arrived == value)


def test_a_named_tuple_keeps_its_fields_and_a_generator_its_stream():
    assert across(namedtuple("Pair", "low high")(1, 2)).high == 2
    philox = np.random.Generator(np.random.Philox(1))
    for rng in (random.Random(1), np.random.RandomState(1), philox):
        assert across(rng).random() == rng.random()


@pytest.mark.parametrize(
    "rng", [np.random.RandomState(1), np.random.Generator(np.random.MT19937(1))]
)
def test_a_generator_s_state_is_checked(rng):
    name, parts, [state] = Call(Link(None, None)).write(rng)
    state = re.sub(r'"pos": \d+', '"pos": 625', state)
    with pytest.raises(NotPlainData):
        Call(Link(None, None)).read([name, parts, [state]])


@pytest.mark.parametrize("value", [object(), [np], np.zeros(1, "i4,O")])
def test_other_objects_are_refused(value):
    with pytest.raises(NotPlainData):
        across(value)
