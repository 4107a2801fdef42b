"""A printed rule, worked out by Python, labels the sample as the real one does."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import radlib as rl
from tests.radlib.test_shapes import as_written

CLASSES = [
    (rl.Stumps(), 2),
    (rl.Intervals(), 1),
    (rl.Rectangles(), 2),
    (rl.Halfplanes(), 2),
    (rl.Halfplanes(through_origin=True), 2),
]
SCALES = [
    (1, 1 / 3),
    (0.1, 0.1),
    (1, 1e-9),
    (1, 2**-52),
    (1e-7 / 3, 1e-16),
    (20240101, 1),
    (1.7e12, 1),
    (51.507421, 1e-6),
    (-1e5 / 3, 0.01),
    (1e300, 1e291),
]


def read_out(rule, x):
    """The labels from the rule's text: in fractions if it has them, else in floats."""
    text = re.sub(r"([\d)]) x", r"\1 * x", str(rule).removeprefix("always "))
    text, exact = re.subn(r"\((-?\d+(/\d+)?)\)", r"F('\1')", text)
    rows = [list(map(as_written, row)) if exact else row for row in x.tolist()]
    return [eval(text, {"x": row, "F": Fraction}) for row in rows]


@pytest.mark.parametrize(("start", "step"), SCALES)
@pytest.mark.parametrize(("cls", "d"), CLASSES, ids=repr)
def test_the_best_function_of_each_class(cls, d, start, step):
    rng = np.random.default_rng(0)
    for _ in range(15):
        x = start + step * rng.integers(8, size=(7, d))
        rule = cls.best(x, rng.choice([-1, 1], 7))
        assert read_out(rule, x) == rule(x).tolist()


@pytest.mark.parametrize("method", ["union", "rademacher"])
def test_a_certified_stump_on_rows_that_the_groups_left_out(method):
    rng = np.random.default_rng(0)
    for _ in range(30):
        x = 1 / 3 + rng.normal(size=(40, 1)) * 10.0 ** rng.integers(-9, -3, (40, 1))
        y, groups = np.where(x[:, 0] > 1 / 3, 1, -1), np.arange(40) % 5
        options = {"groups": groups, "method": method, "draws": 1, "rng": rng}
        rule = rl.certificate(rl.Stumps(), x, y, **options).hypothesis
        assert read_out(rule, x) == rule(x).tolist()


def test_an_interval_that_ends_at_a_third():
    x = np.array([[0], [1 / 3], [1]])
    rule = rl.certificate(rl.Intervals(), x, [-1, 1, -1], draws=1).hypothesis
    assert read_out(rule, x) == [-1, 1, -1]


def test_a_midpoint_is_short_where_there_is_room():
    assert str(rl.Stumps().best([0, 2 / 3], [-1, 1])) == "+1 if x[0] > 0.333333 else -1"
    assert str(rl.Stump(0, 1 / 3, 1)) == f"+1 if x[0] > {1 / 3} else -1"


def test_a_stump_parts_two_neighbouring_floats():
    for low in 1 + 2.0**-52 * np.arange(2):  # the midpoint rounds down, and then up
        x = [low, np.nextafter(low, 2)]
        assert rl.Stumps().best(x, [-1, 1])(x).tolist() == [-1, 1]


@pytest.mark.parametrize("method", ["union", "rademacher"])
@pytest.mark.parametrize(("start", "step"), [("2024", "1us"), ("1971", "100ns")])
def test_a_rule_about_close_moments(method, start, step):
    x = pd.DataFrame({"t": pd.date_range(start, periods=4, freq=step, unit="ns")})
    rule = rl.certificate(rl.Stumps(), x, [0, 0, 1, 1], method=method).hypothesis
    moment = pd.Timestamp(re.search("after (.*) else", str(rule))[1])
    new = pd.DataFrame({"t": [moment]})
    assert rule(x).tolist() == [0, 0, 1, 1]
    assert abs(moment - x["t"][1]) < x["t"][2] - x["t"][1]
    assert method == "rademacher" or rule(new).tolist() == [0]
