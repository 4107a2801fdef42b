"""Intervals, rectangles and half-planes against brute force in exact arithmetic."""

import math
from decimal import Context
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer

import radlib as rl
from radlib.classes import halfplanes

ORIGIN = rl.Halfplanes(through_origin=True)
PLANAR = [rl.Rectangles(), rl.Halfplanes(), ORIGIN]


def every_sign(n):
    return np.array(list(product([-1, 1], repeat=n)))


def box_can(x, y):
    """A box gives y if the bounding box of the +1 points holds no -1 point."""
    plus, minus = x[y > 0], x[y < 0]
    if len(plus) == 0:
        return True
    return not ((plus.min(0) <= minus) & (minus <= plus.max(0))).all(1).any()


def feasible(rows):
    """Whether some w has row · w > 0 for every row: Fourier–Motzkin elimination."""
    while rows and rows[0]:
        up, down = [r for r in rows if r[0] > 0], [r for r in rows if r[0] < 0]
        rows = [r[1:] for r in rows if r[0] == 0] + [
            [p[0] * b - q[0] * a for a, b in zip(p[1:], q[1:])]
            for p in up
            for q in down
        ]
    return not rows


def as_written(value):
    short = Context(prec=12).create_decimal(value)
    return Fraction(short if float(short) == value else value)


def labelings(cls, x):
    """Every labeling that the class gives x, found without radlib."""
    signs = every_sign(len(x))
    if not isinstance(cls, rl.Halfplanes):
        return signs[[box_can(x, y) for y in signs]]
    points = [list(map(as_written, point)) for point in x.tolist()]
    scale = math.lcm(*(v.denominator for point in points for v in point))
    bias = [] if cls.through_origin else [1]
    rows = [bias + [int(v * scale) for v in point] for point in points]
    return signs[
        [
            feasible([[s * v for v in row] for s, row in zip(y, rows)])
            for y in signs.tolist()
        ]
    ]


lattice = st.integers(-2, 2).map(float)
tenths = st.integers(-4, 4).map(lambda k: k / 10)
last_bits = st.integers(0, 3).map(lambda k: 1 + k * 2.0**-52)
extremes = st.sampled_from([0.0, -0.0, 5e-324, -5e-324, 1.0, 1.7e308, -1.7e308])
anything = st.floats(allow_nan=False, allow_infinity=False)


@st.composite
def samples(draw, cls, most=6):
    number = draw(st.sampled_from([lattice, tenths, last_bits, extremes, anything]))
    point = st.tuples(*[number] * (1 if cls == rl.Intervals() else 2))
    point = point.filter(any) if cls == ORIGIN else point
    n = draw(st.integers(1, most))
    return np.array(draw(st.lists(point, min_size=n, max_size=n)))


@pytest.mark.parametrize("cls", [rl.Intervals(), *PLANAR], ids=repr)
@given(data=st.data())
def test_sup_and_best_match_brute_force(cls, data):
    x = data.draw(samples(cls))
    signs = every_sign(len(x))
    truth = (signs @ labelings(cls, x).T).max(axis=1) / len(x)
    assert np.array_equal(cls.sup(x, signs), truth)
    for t in data.draw(st.lists(st.sampled_from(range(len(signs))), min_size=3)):
        assert np.mean(signs[t] * cls.best(x, signs[t])(x)) == truth[t]


@pytest.mark.parametrize(
    ("cls", "dimension"), [(rl.Intervals(), 2), *zip(PLANAR, [4, 3, 2])], ids=repr
)
@given(data=st.data())
def test_counting_bounds_lie_above_the_exact_value(cls, dimension, data):
    x = data.draw(samples(cls, most=10))
    n = len(x)
    values = cls.sup(x, every_sign(n))
    count = int(np.sum(values == 1))
    assert count <= rl.bounds.sauer(n, dimension)
    assert values.mean() <= rl.bounds.massart(n, count) <= rl.bounds.vc(n, dimension)


def greedy_cover_sizes(table):
    """Entry k counts rows that leave every row within k disagreements of one."""
    apart = (table[:, None] != table).sum(axis=2)
    sizes = []
    for k in range(table.shape[1] + 1):
        left, size = np.ones(len(table), dtype=bool), 0
        while left.any():
            left &= apart[left.argmax()] > k
            size += 1
        sizes.append(size)
    return np.minimum.accumulate(sizes)


@pytest.mark.parametrize("cls", [rl.Intervals(), *PLANAR], ids=repr)
@settings(max_examples=10)
@given(data=st.data(), copies=st.sampled_from([1, 30, 1000]))
def test_every_bound_lies_above_the_exact_value_on_repeated_points(cls, data, copies):
    # Repeating the points makes n large enough for Dudley's bound to fall below 1.
    x = data.draw(samples(cls, most=2 if copies == 1000 else 3))
    table, n = labelings(cls, x), copies * len(x)
    sums = np.arange(-copies, copies + 1, 2)
    mass = np.array([math.comb(copies, k) / 2**copies for k in range(copies + 1)])
    sums, mass = sums[mass > 1e-18], mass[mass > 1e-18]
    outcomes = np.indices([len(sums)] * len(x)).reshape(len(x), -1)
    exact = mass[outcomes].prod(axis=0) @ (table @ sums[outcomes]).max(axis=0) / n
    sizes = greedy_cover_sizes(table)
    dudley = rl.bounds.dudley(n, lambda e: math.log(sizes[int(len(x) * e * e / 4)]))
    assert exact <= min(dudley, rl.bounds.massart(n, len(table)))
    if copies == 1:
        assert rl.exact_rademacher(cls, x) == pytest.approx(exact)
    if copies == 1000:
        assert dudley < 1


@settings(max_examples=30)
@given(n=st.integers(1, 3000), d=st.integers(1, 1000))
def test_the_stump_bounds_of_chapters_5_and_6_lie_above_the_exact_value(n, d):
    exact = rl.stump_complexity(n, d)
    dimension = max(v for v in range(20) if math.comb(v, v // 2) <= 2 * d)
    assert exact <= rl.bounds.stumps(n, d)
    assert exact <= rl.bounds.vc(n, dimension)
    assert exact <= rl.bounds.dudley(n, lambda e: math.log(d * math.ceil(2 / e**2)))
    assert exact * math.sqrt(n) <= math.pi / math.sqrt(2) + math.sqrt(2 * math.log(d))


@pytest.mark.parametrize("n", [1, 2, 3, 7, 11])
def test_counts_match_the_closed_forms(n):
    def count(cls, x):
        return np.sum(cls.sup(x, every_sign(n)) == 1)

    t = np.arange(1, n + 1)
    parabola, line = np.column_stack([t, t**2]), np.column_stack([t, 3 * t + 1])
    assert count(rl.Intervals(), t) == math.comb(n + 1, 2) + 1
    assert count(rl.Rectangles(), line) == math.comb(n + 1, 2) + 1
    assert count(rl.Halfplanes(), parabola) == n * n - n + 2
    assert count(rl.Halfplanes(), line) == 2 * n
    assert count(ORIGIN, parabola) == 2 * n


@pytest.mark.parametrize("unit", [10, 1000, 10**7])
def test_a_lattice_in_decimals_is_the_lattice_in_whole_numbers(unit):
    rng, cls = np.random.default_rng(0), rl.Halfplanes()
    whole, signs = rng.integers(10, size=(20, 2)), rng.choice([-1, 1], (60, 20))
    assert np.array_equal(cls.sup(whole / unit, signs), cls.sup(whole, signs))
    assert not any("/" in str(cls.best(whole / unit, draw)) for draw in signs)


def test_a_column_and_its_double_are_collinear():
    x = np.random.default_rng(0).normal(size=(8, 1)) * [1, 2]
    assert np.sum(rl.Halfplanes().sup(x, every_sign(8)) == 1) == 2 * 8


def test_a_gap_of_one_bit_is_found():
    sigma, far = [1, -1, 1], 2.0**52
    assert rl.Halfplanes().sup([[0, 0], [far, far], [2, 2]], [1, 1, -1]) == 1 / 3
    # The cross product is 1, between two products near 2**104.
    x = [[0, 0], [far - 1, far - 2], [far, far - 1]]
    assert rl.Halfplanes().sup(x, sigma) == 1
    assert rl.Halfplanes().best(x, sigma)(x).tolist() == sigma


@pytest.mark.parametrize("ties", [False, True])
def test_larger_samples_match_a_search_over_all_shapes(ties):
    rng = np.random.default_rng(0)
    x = rng.integers(1, 7 if ties else 10**6, size=(24, 2))
    signs = rng.choice([-1, 1], size=(40, 24))
    spans = [
        [(a <= v) & (v <= b) for a in set(v) for b in set(v) if a <= b] for v in x.T
    ]
    boxes = (np.array(spans[0])[:, None] & np.array(spans[1])).reshape(-1, 24)
    planes = []
    for p, q in combinations(np.unique(x, axis=0), 2):
        across, along = (x - p) @ ((q - p)[::-1] * [1, -1]), (x - p) @ (q - p)
        for cut, turn in product([*along[across == 0], np.inf], [False, True]):
            side = np.where(across == 0, (along < cut) ^ turn, across > 0)
            planes += [side, ~side]
    for cls, table in [(rl.Rectangles(), boxes), (rl.Halfplanes(), planes)]:
        table = np.vstack([np.where(table, 1.0, -1.0), -np.ones(24)])
        truth = (signs @ table.T).max(axis=1) / 24
        assert np.array_equal(cls.sup(x, signs), truth)
        assert [np.mean(s * cls.best(x, s)(x)) for s in signs] == truth.tolist()


@pytest.mark.parametrize("cls", [rl.Intervals(), *PLANAR], ids=repr)
def test_long_runs_do_not_overflow_and_blocks_of_draws_join_up(cls):
    rng = np.random.default_rng(1)
    d = 1 if cls == rl.Intervals() else 2
    x = rng.integers(1, 5, size=(500, d))
    signs = rng.choice([-1, 1], size=(600, 500))
    signs[0], signs[1] = 1, -1
    values = cls.sup(x, signs)
    assert values[:2].tolist() == [1, 1]
    assert values[::59].tolist() == [cls.sup(x, s) for s in signs[::59]]
    assert np.array_equal(cls.sup(pd.DataFrame(x), signs[:5].tolist()), values[:5])


@pytest.mark.parametrize("method", ["sup", "best"])
@pytest.mark.parametrize(
    ("cls", "x", "message"),
    [
        (rl.Intervals(), np.ones((3, 2)), "exactly 1 feature for Intervals"),
        (rl.Rectangles(), np.ones((3, 3)), "exactly 2 features"),
        (rl.Halfplanes(), np.ones(3), "exactly 2 features"),
        (rl.Rectangles(), np.ones((2001, 2)), "stops at n = 2000"),
        (rl.Halfplanes(), np.ones((2001, 2)), "stops at n = 2000"),
        (rl.Halfplanes(), [[1, np.nan]], "missing value"),
        (ORIGIN, [[1, 0], [0, 0]], "row 1 .* is the origin"),
    ],
)
def test_bad_input_is_named(cls, x, message, method):
    with pytest.raises(ValueError, match=message):
        getattr(cls, method)(x, np.ones(len(x)))


@pytest.mark.parametrize("cls", [rl.Rectangles(), rl.Halfplanes()], ids=repr)
def test_a_huge_sample_is_refused_before_any_search(cls):
    x = np.random.default_rng(0).normal(size=(100_000, 2))
    with pytest.raises(ValueError, match="stops at n = 2000, but x has 100000"):
        rl.empirical_rademacher(cls, x)


def test_hypotheses_print_and_predict_on_new_points():
    assert str(rl.Intervals().best([1, 2], [-1, -1])) == "always -1"
    assert str(rl.Rectangles().best([[1, 2]], [-1])) == "always -1"
    assert str(rl.Halfplanes().best([[1, 2]], [1])) == "always +1"
    plane = rl.Halfplanes().best([[0, 0], [0, 1]], [1, -1])
    assert str(plane) == "+1 if 0 x[0] - 1 x[1] > -0.5 else -1"
    assert plane([[9, 0.4], [9, 0.5], [9, 0.6]]).tolist() == [1, -1, -1]


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("longest", [0, 60], ids=["halving", "sweep"])
def test_rectangles_match_sums_over_all_corners(seed, longest, monkeypatch):
    monkeypatch.setattr("radlib.classes.rectangles.LONGEST_SWEEP", longest)
    rng = np.random.default_rng(seed)
    n, values = rng.integers(1, 60), rng.choice([1, 2, 5, 1000], size=2)
    x = rng.integers(values, size=(n, 2)).astype(float)
    signs = rng.choice(np.int8([-1, 1]), size=(5, n))
    # Entry (k, i) says whether point i has one of the k lowest values.
    across, up = (v <= np.r_[-1, np.unique(v)][:, None] for v in x.T)
    for sigma, value in zip(signs, rl.Rectangles().sup(x, signs)):
        corners = (across * sigma.astype(int)) @ up.T
        strips = np.vstack([corners[k:] - corners[k] for k in range(len(corners))])
        inside = max((strips[:, k:] - strips[:, [k]]).max() for k in range(len(up)))
        assert value == (2 * inside - sigma.sum()) / n
        assert np.mean(sigma * rl.Rectangles().best(x, sigma)(x)) == value


@pytest.mark.parametrize("cls", [rl.Rectangles(), rl.Halfplanes()])
def test_two_columns_of_the_569_patients(cls):
    x, y = load_breast_cancer(return_X_y=True)
    shape, stump = (
        rl.certificate(c, x[:, [20, 27]], y, draws=2, rng=0) for c in (cls, rl.Stumps())
    )
    assert shape.n == 569 and shape.train_error < stump.train_error


def test_points_are_sorted_once_for_all_batches(monkeypatch):
    made, fan = [], halfplanes._Fan
    monkeypatch.setattr(halfplanes, "_Fan", lambda *a: made.append(a) or fan(*a))
    x = np.random.default_rng(0).normal(size=(9, 2))
    rl.empirical_rademacher(ORIGIN, x, draws=3 * ORIGIN._batch(x), rng=0)
    assert len(made) == 1
